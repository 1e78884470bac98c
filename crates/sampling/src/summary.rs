//! The results of `sample` and `estimate`. Serialised, they are the `--json` documents.

use std::collections::BTreeMap;

use misheard_core::ErrorKind;
use misheard_core::summary::{Frozen, Interval, SliceDifference, SlicePeriod, UncheckedRows};
use serde::Serialize;

use crate::{Budget, Clip, Margins, Pool};

/// How much some clips hold.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Amount {
    pub clips: u64,
    /// As the systems wrote them.
    pub words: u64,
    /// `None` where no clip's length is known.
    pub minutes: Option<f64>,
}

impl Amount {
    pub fn of(pool: &Pool, clips: impl Iterator<Item = usize> + Clone) -> Self {
        let sum = |value: &dyn Fn(&Clip) -> f64| clips.clone().fold(0.0, |sum, clip| sum + value(&pool.clips[clip]));
        Self {
            clips: clips.clone().count() as u64,
            words: sum(&|clip| clip.words).round() as u64,
            minutes: pool.has_durations().then(|| sum(&|clip| pool.minutes(clip))),
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Sampled {
    pub schema: u32,
    pub systems: Vec<String>,
    pub budget: Budget,
    pub seed: u64,
    pub drawn_by: DrawnBy,
    pub pool: Amount,
    /// The recordings that were cut into clips.
    pub cut_recordings: u64,
    /// The clips of the pool in which no system has a word.
    pub wordless_clips: u64,
    pub sample: Amount,
    /// What is new, where an earlier sample was extended.
    pub added: Option<Amount>,
    pub expected_margins: Option<Margins>,
    /// By column.
    pub slices: BTreeMap<String, Vec<SampledSlice>>,
    /// The file that was written.
    pub out: Option<String>,
    pub next: Option<Next>,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

/// What raises a clip's probability.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum DrawnBy {
    Disagreement,
    Confidence,
    /// Nothing tells where the errors are.
    Chance,
}

#[derive(Clone, Debug, Serialize)]
pub struct SampledSlice {
    pub value: String,
    pub pool: Amount,
    pub sample: Amount,
}

/// The step that follows.
#[derive(Clone, Debug, Serialize)]
pub struct Next {
    /// What must be done by hand first.
    pub first: Option<String>,
    pub command: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct Estimated {
    pub schema: u32,
    /// That of `score` with the same text options.
    pub signature: String,
    pub unit: String,
    /// Such as `WER`.
    pub measure: &'static str,
    pub frozen: Option<Frozen>,
    pub pool: Amount,
    pub sample: Amount,
    pub labelled: Amount,
    pub skipped: Skipped,
    pub systems: Vec<System>,
    pub comparisons: Vec<Comparison>,
    pub between_people: Option<BetweenPeople>,
    /// `None` for one system.
    pub verdict: Option<Verdict>,
    pub not_looked_for: Vec<UncheckedRows>,
    pub next: Option<Next>,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

/// The error rate of one typist against another, on the pool.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct BetweenPeople {
    /// Those that were typed twice.
    pub clips: u64,
    pub rate: f64,
    pub interval: Option<Interval>,
}

/// The clips of the sample that have no reference to score against, by id.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Skipped {
    pub clips: u64,
    /// Of the pool's words, those that these clips stand for.
    pub share: f64,
    pub unlabelled: Vec<String>,
    pub unintelligible: Vec<String>,
    pub wrong_language: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Rate {
    pub rate: Option<f64>,
    pub interval: Option<Interval>,
    /// The counts of the labelled clips. Their plain ratio is biased.
    pub labelled_errors: u64,
    pub labelled_ref_len: u64,
}

#[derive(Clone, Debug, Serialize)]
pub struct System {
    pub name: String,
    #[serde(flatten)]
    pub figures: Rate,
    /// The clips of the pool for which it gave nothing. They count as deletions.
    pub missing: u64,
    /// The critical kinds.
    pub kinds: BTreeMap<ErrorKind, Rate>,
    /// The share of the pool's clips that have a critical error.
    pub critical_clips: Rate,
    /// By column.
    pub slices: BTreeMap<String, Vec<Slice>>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Slice {
    pub value: String,
    /// In the pool. `None` where only the sample has the column.
    pub clips: Option<u64>,
    pub labelled_clips: u64,
    #[serde(flatten)]
    pub figures: Rate,
    /// True where too few clips are labelled to judge by.
    pub thin: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub period: Option<SlicePeriod>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    pub a: String,
    pub b: String,
    #[serde(flatten)]
    pub gap: Gap,
    /// By column. The p-values are corrected for the slices of that column, and a thin slice has none.
    pub slices: BTreeMap<String, Vec<SliceDifference>>,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Gap {
    /// b's rate less a's.
    pub difference: Option<f64>,
    pub interval: Option<Interval>,
}

impl Gap {
    pub fn is_clear(&self) -> bool {
        self.interval.is_some_and(|[low, high]| low > 0.0 || high < 0.0)
    }

    /// Whether no label could part the two.
    pub fn is_tie(&self) -> bool {
        self.interval == Some([0.0; 2])
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Verdict {
    /// The system of the lowest rate.
    pub leader: String,
    /// Whether every other system is either behind it by more than chance, or tied with it exactly.
    pub settled: bool,
    /// Those that may yet be better.
    pub rivals: Vec<String>,
    pub tied: Vec<String>,
    /// About what would settle it, if the gaps are as they now seem. Minutes assume 150 words a minute where the
    /// clips' lengths are not known.
    pub more_minutes: Option<f64>,
    pub more_words: Option<u64>,
    /// True where that is all that is left of the pool.
    pub needs_all: bool,
}
