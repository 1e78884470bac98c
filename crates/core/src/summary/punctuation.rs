//! Marks and capitals, which are scored apart from words.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Counts;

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
