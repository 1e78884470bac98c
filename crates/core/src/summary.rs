//! The result of a run. Its serialised form is the `--json` document, so keys only ever get added.
//!
//! Rates are fractions, and `None` where their denominator is zero.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Counts, ErrorKind, Normalizer, Weights};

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
    /// Equal for sets with equal rows and rule.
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
    /// By column: bands in their order, other values worst first.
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

/// The marks `, . ? ! : ;`, counted as words are.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Punctuation {
    /// The punctuation error rate of LibriSpeech-PC: `errors / (errors + hits)`.
    pub rate: Option<f64>,
    pub errors: u64,
    pub ref_len: u64,
    #[serde(flatten)]
    pub counts: Counts,
    /// Each mark that either side has.
    pub marks: BTreeMap<String, MarkFigures>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MarkFigures {
    pub reference: u64,
    pub hypothesis: u64,
    pub correct: u64,
    pub precision: Option<f64>,
    pub recall: Option<f64>,
    pub f1: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Capitals {
    /// `errors / words`.
    pub rate: Option<f64>,
    /// Right words whose capitals differ from the reference's.
    pub errors: u64,
    /// Right words with letters that have a case.
    pub words: u64,
    /// Those of them that have a capital in the reference.
    pub capitalised: u64,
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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Dialect {
    pub raw_wer: Option<f64>,
    /// With the lexicon's faithful variants forgiven.
    pub faithful_wer: Option<f64>,
    /// Raw less faithful.
    pub penalty: Option<f64>,
    /// The errors that were forgiven.
    pub faithful_variants: u64,
    /// The share of errors that are not faithful variants. It does not mean invented text.
    pub hallucination_rate: Option<f64>,
    /// Errors in which a dialect word became the standard one.
    pub overcorrections: u64,
    /// Their share of the errors that are not faithful variants.
    pub overcorrection_rate: Option<f64>,
    pub overcorrections_per_100_words: Option<f64>,
    pub causes: Causes,
}

/// The errors that are not faithful variants, by cause.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Causes {
    pub normalization: u64,
    /// Insertions.
    pub noise: u64,
    /// The rest.
    pub phonetic: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    /// The error rate on the words of terms.
    pub b_wer: Option<f64>,
    /// The error rate on all other words.
    pub u_wer: Option<f64>,
    /// `correct / written`.
    pub precision: Option<f64>,
    /// `correct / spoken`.
    pub recall: Option<f64>,
    pub b_ref_len: u64,
    pub u_ref_len: u64,
    /// Terms in the references.
    pub spoken: u64,
    /// Terms in the hypotheses.
    pub written: u64,
    /// Spoken terms with every word right.
    pub correct: u64,
    /// Written terms that were not spoken there.
    pub invented: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TermFigures {
    /// As it was compared.
    pub term: String,
    pub spoken: u64,
    pub correct: u64,
    /// How often it was written where it was not spoken.
    pub invented: u64,
    /// What stood in its place when it was wrong, commonest first.
    pub transcribed_as: Vec<Rendering>,
}

impl TermFigures {
    pub fn faults(&self) -> u64 {
        self.spoken - self.correct + self.invented
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rendering {
    /// `None` where the term was deleted.
    pub text: Option<String>,
    pub count: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Confidence {
    /// Normalised cross entropy: 1 is perfect, 0 no better than a constant.
    pub nce: Option<f64>,
    /// Expected calibration error over ten equal bins.
    pub ece: Option<f64>,
    pub auroc: Option<f64>,
    /// The hypothesis units that have a confidence.
    pub words: u64,
    pub words_without_confidence: u64,
    /// The bins that hold any word.
    pub reliability: Vec<ReliabilityBin>,
    /// What hiding costs at each hundredth of threshold: the risk and coverage curve.
    pub curve: Vec<Hiding>,
    /// At the chosen threshold.
    pub hiding: Hiding,
    /// The error rate asked of the shown lines, if one was.
    pub error_target: Option<f64>,
    /// The lowest threshold that meets it, if any does.
    pub meets_target: Option<Hiding>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ReliabilityBin {
    pub words: u64,
    pub mean_confidence: f64,
    pub share_right: f64,
}

/// What goes if lines under `threshold` are hidden.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hiding {
    pub threshold: f64,
    pub lines: u64,
    pub lines_hidden: u64,
    pub errors_hidden: u64,
    pub right_words_hidden: u64,
    /// The share of reference units whose lines are still shown.
    pub coverage: Option<f64>,
    /// The error rate of those lines.
    pub risk: Option<f64>,
}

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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NormalizerStep {
    pub normalizer: Normalizer,
    /// One per system.
    pub rates: Vec<Option<f64>>,
    /// True where some two systems rank the other way round under the chosen normaliser.
    pub order_differs: bool,
}
