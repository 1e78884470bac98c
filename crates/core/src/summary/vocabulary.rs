//! Figures on listed words: those of a dialect, and terms.

use serde::{Deserialize, Serialize};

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
