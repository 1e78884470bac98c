//! The result of judging commands. Its serialised form is the `--json` document, so keys only ever get added.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Moment, Outcome, Success};
use crate::Normalizer;
use crate::summary::{Frozen, Interval, Resampling, Totals};

#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    pub schema: u32,
    pub signature: String,
    pub success: Success,
    pub reject_below: Option<f64>,
    pub normalizer: Normalizer,
    pub languages: Vec<String>,
    /// The lock that the labels agree with, or `None` if they were not frozen.
    pub frozen: Option<Frozen>,
    pub systems: Vec<System>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub comparisons: Vec<Comparison>,
    /// Absent where turns are taken as independent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resampling: Option<Resampling>,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct System {
    pub name: String,
    /// Labels with no prediction, judged or not.
    pub missing: u64,
    /// Predictions with no label, which are not judged.
    pub extra: u64,
    #[serde(flatten)]
    pub figures: Figures,
    pub intent_accuracy: Option<f64>,
    pub slot_f1: Option<f64>,
    pub slot_f1_interval: Option<Interval>,
    pub slu_f1: Option<f64>,
    pub slu_f1_interval: Option<Interval>,
    /// Slots that the label lacks, given with the right intent.
    pub extra_slots: u64,
    /// The confusion matrix, a row per labelled intent.
    pub intents: Vec<IntentRow>,
    pub slots: Vec<SlotFigures>,
    /// At each hundredth of threshold, and the chosen one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sweep: Vec<SweepPoint>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub slices: BTreeMap<String, Vec<Slice>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transcripts: Option<Transcripts>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub latency: Vec<Latency>,
    /// Every turn that went wrong, in the order of the labels.
    pub failures: Vec<Failure>,
}

/// The outcomes of some turns.
#[derive(Clone, Debug, Serialize)]
pub struct Figures {
    pub command_turns: u64,
    pub non_command_turns: u64,
    pub outcomes: BTreeMap<Outcome, u64>,
    pub rates: Rates,
}

#[derive(Clone, Debug, Serialize)]
pub struct Rates {
    #[serde(flatten)]
    pub outcomes: BTreeMap<Outcome, Rate>,
    pub wrong_action: Rate,
    pub intent_accuracy: Rate,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Rate {
    pub count: u64,
    pub of: u64,
    pub denominator: Denominator,
    pub rate: Option<f64>,
    pub interval: Option<Interval>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Denominator {
    CommandTurns,
    NonCommandTurns,
    AllTurns,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct IntentRow {
    /// `None` for "no valid command".
    pub intent: Option<String>,
    pub turns: u64,
    /// The turns that were correct, or correctly ignored.
    pub right: u64,
    /// How often the system acted on each intent.
    pub predicted: BTreeMap<String, u64>,
    pub rejected: u64,
    pub no_response: u64,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct SlotFigures {
    pub name: String,
    pub right: u64,
    pub wrong: u64,
    /// An optional slot that was left out is not counted.
    pub missing: u64,
    pub extra: u64,
    pub precision: Option<f64>,
    pub recall: Option<f64>,
    pub f1: Option<f64>,
}

/// The counts if predictions under `threshold` are rejected.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct SweepPoint {
    pub threshold: f64,
    pub correct: u64,
    pub rejected: u64,
    pub wrong_action: u64,
    pub false_accept: u64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Slice {
    pub value: String,
    /// `None` where its turns name no speaker.
    pub speakers: Option<u64>,
    #[serde(flatten)]
    pub figures: Figures,
    /// True where the slice is too small to judge by.
    pub thin: bool,
}

/// The turns that have text on both sides. A command is right if it was correct, or correctly ignored.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Transcripts {
    pub utterances: u64,
    pub unit: String,
    /// What the rate is called.
    #[serde(skip)]
    pub measure: &'static str,
    #[serde(flatten)]
    pub totals: Totals,
    pub interval: Option<Interval>,
    pub transcript_right_command_right: u64,
    pub transcript_right_command_wrong: u64,
    pub transcript_wrong_command_right: u64,
    pub transcript_wrong_command_wrong: u64,
}

/// In seconds.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Latency {
    pub start: Moment,
    pub end: Moment,
    pub turns: u64,
    pub p50: f64,
    pub p90: f64,
    pub p95: f64,
    pub p99: f64,
    pub max: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Failure {
    pub id: String,
    pub outcome: Outcome,
    /// For the views only. Scripts have the rows themselves.
    #[serde(skip)]
    pub meant: Shown,
    #[serde(skip)]
    pub given: Shown,
}

/// One side of a turn in words.
#[derive(Clone, Debug, Default)]
pub struct Shown {
    pub text: Option<String>,
    pub command: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    Correct,
    WrongAction,
}

/// Two systems on the turns that both were judged on.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    pub measure: Measure,
    pub a: String,
    pub b: String,
    pub turns: u64,
    /// b's rate less a's.
    pub difference: Option<f64>,
    pub interval: Option<Interval>,
    /// Corrected by Holm's method for the number of pairs.
    pub p_value: Option<f64>,
}
