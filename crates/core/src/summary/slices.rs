//! Figures by the value of a column.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Dialect, Difference, Interval, KindFigures, Resampled, Terms, Totals};
use crate::{ErrorKind, Period};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Slice {
    pub value: String,
    pub utterances: u64,
    /// `None` where its rows name no speaker.
    #[serde(default)]
    pub speakers: Option<u64>,
    /// About how many speakers in all would pin its rate down to a fifth either way, where speakers are named.
    #[serde(default)]
    pub speakers_needed: Option<u64>,
    #[serde(flatten)]
    pub totals: Totals,
    pub interval: Option<Interval>,
    /// What was resampled for this slice's interval.
    pub resampled: Option<Resampled>,
    /// True where the slice is too small to judge by.
    pub thin: bool,
    pub weighted_rate: Option<f64>,
    pub kinds: BTreeMap<ErrorKind, KindFigures>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dialect: Option<Dialect>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub terms: Option<Terms>,
    /// Where the slices are of one column of dates.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub period: Option<SlicePeriod>,
}

/// One day, week or month of a trend.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SlicePeriod {
    pub length: Period,
    /// Its first day, as `2025-01-27`.
    pub start: String,
    /// How many periods it comes after the set's first.
    pub index: u32,
    /// Its rate less that of up to four periods before it. The p-values are corrected for all of the system's periods.
    pub change: Difference,
}

/// The worst and best slices of a column. Thin slices count only where fewer than two are not thin.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SliceGap {
    pub worst: String,
    pub worst_rate: f64,
    pub best: String,
    pub best_rate: f64,
    pub gap: f64,
    /// True where either slice is thin.
    pub thin: bool,
}
