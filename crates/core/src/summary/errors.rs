//! What kinds of error a system makes, and the patterns among them.

use serde::{Deserialize, Serialize};

use super::Interval;

/// A sort of critical error that a language or a reference may give no way to find.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum Unchecked {
    Names,
    /// Only the names of the built-in list were looked for.
    UnlistedNames,
    NumberWords,
    Negations,
    Reversals,
    Dates,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct UncheckedRows {
    pub what: Unchecked,
    pub utterances: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct KindFigures {
    pub errors: u64,
    /// The reference units of this kind. For `reversal` it is all of them, since any word can be reversed.
    pub ref_len: u64,
    pub rate: Option<f64>,
    /// Of a whole system, where the kind occurs in two speakers, recordings or rows.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub interval: Option<Interval>,
}

/// One error and how often it was made. A deletion has no `hypothesis`, an insertion no `reference`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Confusion {
    pub reference: Option<String>,
    pub hypothesis: Option<String>,
    pub count: u64,
}

/// A pattern in the errors, and where it points.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// A fixed name, such as `edge_deletions`.
    pub code: String,
    /// What it suggests, as a sentence.
    pub text: String,
    /// The counts behind it, as a sentence.
    pub evidence: String,
    /// The ids of the rows that show it best.
    pub rows: Vec<String>,
    /// Where a switch answers it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub under_switch: Option<UnderSwitch>,
    /// Where it shows best within those of them that are long.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub places: Vec<PlaceInRow>,
}

/// What a run with one more switch would give.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct UnderSwitch {
    /// As the command takes it, such as `--fillers drop`.
    pub switch: String,
    /// Of the system that has the finding.
    pub rate: Option<f64>,
    /// One per system.
    pub rates: Vec<Option<f64>>,
    /// The names of the systems that have a rate, lowest first.
    pub order: Vec<String>,
    /// True where some two systems rank the other way round without the switch.
    pub order_differs: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlaceInRow {
    pub id: String,
    /// Of the row's alignment, from 0.
    pub step: u32,
    /// How many reference units come before it.
    pub position: u64,
    /// From the start of the recording, where either side has times.
    pub seconds: Option<f64>,
}
