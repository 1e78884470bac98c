//! Differences between systems, and how sure they are.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Interval, PlaceInRow};
use crate::ErrorKind;

/// Two systems on the rows that both were scored on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    pub a: String,
    pub b: String,
    pub utterances: u64,
    /// b's rate less a's.
    pub difference: Option<f64>,
    pub interval: Option<Interval>,
    /// Corrected for the number of comparisons by Holm's method.
    pub p_value: Option<f64>,
    pub uncorrected_p_value: Option<f64>,
    /// The rows where they differ most.
    pub rows: Vec<DifferingRow>,
    /// The kinds that have a rate. The p-values are corrected for all kinds of all pairs.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub kinds: BTreeMap<ErrorKind, Difference>,
    /// By column. The p-values are corrected for all of a column's slices of all pairs; thin slices have none.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub slices: BTreeMap<String, Vec<SliceDifference>>,
}

/// Two systems within one kind or slice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    /// b's rate less a's.
    pub difference: Option<f64>,
    pub interval: Option<Interval>,
    pub p_value: Option<f64>,
    pub uncorrected_p_value: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SliceDifference {
    pub value: String,
    #[serde(flatten)]
    pub test: Difference,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DifferingRow {
    pub id: String,
    pub a_errors: u64,
    pub b_errors: u64,
    /// In a long row, where they differ most, in the alignment of the system with more errors.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<PlaceInRow>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Resampled {
    Speakers,
    Recordings,
    /// All the readings of one sentence together.
    Sentences,
    Rows,
}

/// How the intervals were made.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Resampling {
    pub of: Resampled,
    /// How many speakers, recordings or rows there are.
    pub count: u64,
    pub draws: u64,
}
