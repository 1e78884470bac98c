//! The result of a run. Its serialised form is the `--json` document, so keys only ever get added.
//!
//! Rates are fractions, and `None` where their denominator is zero.

mod comparisons;
mod confidence;
mod errors;
mod punctuation;
mod slices;
mod vocabulary;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Counts, ErrorKind, Normalizer, Weights};
pub use comparisons::{Comparison, Difference, DifferingRow, Resampled, Resampling, SliceDifference};
pub use confidence::{Confidence, Hiding, ReliabilityBin};
pub use errors::{Confusion, Finding, KindFigures, PlaceInRow, Unchecked, UncheckedRows, UnderSwitch};
pub use punctuation::{Capitals, MarkFigures, Punctuation};
pub use slices::{Slice, SliceGap, SlicePeriod};
pub use vocabulary::{Causes, Dialect, Rendering, TermFigures, Terms};

pub const SCHEMA: u32 = 1;

/// The corrected p-value under which a difference is called real.
pub const LEVEL: f64 = 0.05;

/// The ends of a 95% interval.
pub type Interval = [f64; 2];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub schema: u32,
    /// All that the figures depend on. Figures with different signatures do not compare.
    pub signature: String,
    pub normalizer: Normalizer,
    /// What was counted: `word`, `syllable`, `char`, `mixed`, `grapheme` or `dictionary`.
    /// Where rows differ, their units are joined by `+`.
    pub unit: String,
    pub languages: Vec<String>,
    /// The lock that the references agree with, or `None` if they were not frozen.
    #[serde(default)]
    pub frozen: Option<Frozen>,
    pub systems: Vec<System>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub comparisons: Vec<Comparison>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resampling: Option<Resampling>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub weights: Option<Weights>,
    /// The kinds that make a row critical.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub critical_kinds: Vec<ErrorKind>,
    /// The critical errors that could not be looked for, so that the figures of critical rows leave them out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub not_looked_for: Vec<UncheckedRows>,
    /// The rates under each normaliser, from `none` up to the chosen one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub normalizer_steps: Vec<NormalizerStep>,
    /// How the input was read, and what the figures cannot show.
    pub notes: Vec<String>,
    /// What may make a figure misleading.
    pub warnings: Vec<String>,
}

impl Summary {
    /// What the error rate is called, and the plural of its unit.
    pub fn measure(&self) -> (&'static str, &'static str) {
        let (plain, units) = match self.unit.as_str() {
            "word" => ("WER", "words"),
            "dictionary" => ("WER", "dictionary words"),
            "syllable" => ("WER", "syllables"),
            "char" => ("CER", "characters"),
            "grapheme" => ("CER", "graphemes"),
            "mixed" => ("mixed error rate", "words and CJK characters"),
            _ => ("error rate", "units"),
        };
        // Runs of every version say so in their signature.
        let speakers = self.signature.split('|').find_map(|part| part.strip_prefix("speakers:"));
        let measure = match (speakers, plain) {
            (None, _) => plain,
            (Some("tcp"), "WER") => "tcpWER",
            (Some("tcp"), "CER") => "tcpCER",
            (Some("tcp"), _) => "tcp error rate",
            (Some(_), "WER") => "cpWER",
            (Some(_), "CER") => "cpCER",
            (Some(_), _) => "cp error rate",
        };
        (measure, units)
    }
}

/// What a lock says of its references.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frozen {
    /// As `2025-01-31`, in UTC.
    pub date: String,
    /// 1, and one more for each time that changed references were frozen again.
    pub revision: u64,
    /// How the references were made, in the user's words.
    pub made: Option<String>,
    /// The rule by which a command succeeds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// A digest of the grammar that was frozen with the labels.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grammar: Option<String>,
    /// The rejection threshold that was frozen with them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reject_below: Option<serde_json::Number>,
    /// Equal for sets with equal rows, rule, grammar and threshold.
    pub digest: String,
}

/// Counts with the figures that follow from them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    pub ref_len: u64,
    #[serde(flatten)]
    pub counts: Counts,
    pub errors: u64,
    pub rate: Option<f64>,
}

impl From<Counts> for Totals {
    fn from(counts: Counts) -> Self {
        Self { ref_len: counts.ref_len(), counts, errors: counts.errors(), rate: counts.rate() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct System {
    pub name: String,
    /// The rows scored, those with no hypothesis included unless they were skipped.
    pub utterances: u64,
    /// References for which the system gave nothing.
    pub missing: u64,
    /// Hypotheses with no reference, which are not scored.
    pub extra: u64,
    #[serde(flatten)]
    pub totals: Totals,
    pub mer: Option<f64>,
    pub wil: Option<f64>,
    pub utterances_with_errors: u64,
    pub utterance_error_rate: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub punctuation: Option<Punctuation>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub capitals: Option<Capitals>,
    /// Absent from a brief run.
    #[serde(flatten)]
    pub analysis: Option<Analysis>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Analysis {
    /// `None` where there is nothing to resample, as with one row.
    pub interval: Option<Interval>,
    /// Every kind; their errors add up to the system's.
    pub kinds: BTreeMap<ErrorKind, KindFigures>,
    /// The errors' weights over N.
    pub weighted_rate: Option<f64>,
    /// The sum of the rows' points. Less is better.
    #[serde(default)]
    pub severity: Option<f64>,
    /// That over N, which compares across sets.
    #[serde(default)]
    pub severity_rate: Option<f64>,
    /// The points that each kind of error, `letters` and `meaning` add to it.
    #[serde(default)]
    pub severity_parts: BTreeMap<String, f64>,
    /// Rows with an error of one of [`Summary::critical_kinds`].
    pub critical_utterances: u64,
    pub critical_utterance_rate: Option<f64>,
    /// The commonest errors, commonest first.
    pub confusions: Vec<Confusion>,
    /// The same within each kind that has errors.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub confusions_by_kind: BTreeMap<ErrorKind, Vec<Confusion>>,
    pub findings: Vec<Finding>,
    /// By column: bands and periods in their order, other values worst first.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub slices: BTreeMap<String, Vec<Slice>>,
    /// By column, where it has two slices with a rate.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub slice_gaps: BTreeMap<String, SliceGap>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dialect: Option<Dialect>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub terms: Option<Terms>,
    /// Each term that was spoken or written, with those most often wrong first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub by_term: Vec<TermFigures>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confidence: Option<Confidence>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NormalizerStep {
    pub normalizer: Normalizer,
    /// One per system.
    pub rates: Vec<Option<f64>>,
    /// True where some two systems rank the other way round under the chosen normaliser.
    pub order_differs: bool,
}
