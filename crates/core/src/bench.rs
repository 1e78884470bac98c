//! The result of a bench. Its serialised form is the `--json` document, so keys only ever get added.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::disagreement::Disagreement;
use crate::summary::{Comparison, Hiding, Totals};
use crate::{ErrorKind, commands};

/// Everything that decided a system's words, or a run's figures, by name.
pub type Setup = BTreeMap<String, String>;

#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    pub schema: u32,
    pub seed: u64,
    pub recordings: u64,
    pub systems: Vec<System>,
    /// What the systems' setups differ in.
    pub differences: Vec<Difference>,
    /// The first is the baseline of the others.
    pub conditions: Vec<Condition>,
    /// The rows of every condition that all systems were run in.
    pub overall: Scores,
    /// Only where the set has no references.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub disagreement: Option<Disagreement>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub budget: Option<Budget>,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

/// The documents of `score` and `commands`.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Scores {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<crate::Summary>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commands: Option<commands::summary::Summary>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Difference {
    pub what: String,
    /// By system or run. `None` where it has no such setting.
    pub values: Vec<(String, Option<String>)>,
}

#[derive(Clone, Debug, Serialize)]
pub struct System {
    pub name: String,
    pub setup: Setup,
    /// Over all its conditions.
    pub blame: Vec<Blame>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub command_blame: Vec<Blame>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub layers: Vec<Layer>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hiding: Option<Hiding>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sweep: Vec<SweepPoint>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub modes: Vec<Mode>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<Cost>,
}

/// What some hours of audio cost at the plan's price.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Cost {
    pub price_per_hour: f64,
    /// `None` for stored outputs, whose audio is not read.
    pub hours: Option<f64>,
    pub total: Option<f64>,
}

/// What a bench has still to do.
#[derive(Clone, Debug, Serialize)]
pub struct DryRun {
    pub schema: u32,
    pub systems: Vec<Outstanding>,
    /// Of the systems that have a price.
    pub cost: f64,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

/// One system's share of a dry run. A recording counts once in each condition and mode.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Outstanding {
    pub name: String,
    pub to_send: u64,
    /// Of those to send.
    pub hours: f64,
    pub price_per_hour: Option<f64>,
    pub cost: Option<f64>,
    /// Answered before, or shared with another system.
    pub reused: u64,
    /// Jobs that a vendor has taken, whose transcripts are still to be fetched.
    pub to_fetch: u64,
    /// Unreadable, or longer than the system takes.
    pub unusable: u64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Condition {
    pub name: String,
    /// What is done to the audio, in words.
    pub recipe: String,
    #[serde(flatten)]
    pub scores: Scores,
    /// Those that were run in it.
    pub systems: Vec<Cell>,
}

/// One system in one condition.
#[derive(Clone, Debug, Serialize)]
pub struct Cell {
    pub name: String,
    pub failures: Vec<FailedRow>,
    /// Its rate here, less that in the baseline.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub loss: Option<Comparison>,
    /// Most errors first. They add up to the system's.
    pub blame: Vec<Blame>,
    /// The same for commands, where an error is a turn that went wrong.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub command_blame: Vec<Blame>,
}

#[derive(Clone, Debug, Serialize)]
pub struct FailedRow {
    pub id: String,
    #[serde(flatten)]
    pub failure: Failure,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Failure {
    pub kind: FailureKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum FailureKind {
    BadAudio,
    TooLarge,
    Timeout,
    Unreachable,
    /// An HTTP status or an exit status that is no success.
    Error,
    BadReply,
    /// Stored outputs lack the row.
    Missing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Failure,
    CutSpeech,
    DroppedText,
    InventedText,
    Correction,
    Vocabulary,
    NarrowBand,
    Noise,
    SecondVoice,
    Echo,
    Level,
    AddedSilence,
    /// The condition does several things at once.
    MixedCondition,
    /// Of a command: its words were wrong.
    Recognition,
    /// Of a command: the right words would not have helped.
    Understanding,
    /// Of a command: the grammar has no rule for the words, which no reference shows to be right or wrong.
    NoMatch,
    /// Of a command: it was right, and rejected for its confidence.
    Threshold,
    /// No evidence points anywhere.
    Unexplained,
}

#[derive(Clone, Debug, Serialize)]
pub struct Blame {
    pub cause: Cause,
    pub errors: u64,
    /// The ids of the rows that show it best, as in the overall run.
    pub rows: Vec<String>,
}

/// What a correction layer does to the text that the layers above it leave.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Layer {
    pub name: String,
    pub corrections: u64,
    pub fixed: u64,
    pub introduced: u64,
    pub kinds: BTreeMap<ErrorKind, Worth>,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Worth {
    pub fixed: u64,
    pub introduced: u64,
}

#[derive(Clone, Debug, Serialize)]
pub struct SweepPoint {
    pub threshold: f64,
    pub in_use: bool,
    #[serde(flatten)]
    pub totals: Totals,
    pub conditions: BTreeMap<String, Totals>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ModeName {
    Batch,
    Streaming,
}

#[derive(Clone, Debug, Serialize)]
pub struct Mode {
    pub mode: ModeName,
    /// The recordings that were timed; those that failed are not.
    pub recordings: u64,
    pub failed: u64,
    pub audio_seconds: f64,
    pub longest_seconds: f64,
    /// Seconds of work for each second of audio.
    pub real_time_factor: Option<f64>,
    pub latencies: Vec<Latency>,
    /// The share of shown words that a later update changed.
    pub taken_back: Option<f64>,
    /// The error rate before correction.
    pub rate: Option<f64>,
    /// Streaming's rate less that of batch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub loss: Option<Comparison>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub meets_budget: Option<bool>,
    /// The longest recording that batch would finish within the budget, at this real-time factor.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub longest_within_budget: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Wait {
    FirstDraft,
    #[default]
    Final,
    LastWord,
}

impl Wait {
    /// Where it starts and ends.
    pub fn span(self) -> [&'static str; 2] {
        match self {
            Self::FirstDraft => ["speech starts after a pause", "any of it is shown"],
            Self::Final => ["a word ends", "it is final"],
            Self::LastWord => ["the recording ends", "all its words are final"],
        }
    }
}

/// In seconds.
#[derive(Clone, Debug, Serialize)]
pub struct Latency {
    pub name: Wait,
    pub start: &'static str,
    pub end: &'static str,
    pub clock: &'static str,
    pub count: u64,
    pub p50: f64,
    pub p95: f64,
    pub max: f64,
}

/// The 95th percentile of a wait must not pass so many seconds.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Budget {
    pub seconds: f64,
    pub until: Wait,
}

/// The settings that are not the same in all.
pub fn differences(setups: &[(String, &Setup)]) -> Vec<Difference> {
    let names = std::collections::BTreeSet::from_iter(setups.iter().flat_map(|(_, setup)| setup.keys()));
    let difference = |what: &String| {
        let values = Vec::from_iter(setups.iter().map(|(name, setup)| (name.clone(), setup.get(what).cloned())));
        values.iter().any(|value| value.1 != values[0].1).then(|| Difference { what: what.clone(), values })
    };
    names.into_iter().filter_map(difference).collect()
}
