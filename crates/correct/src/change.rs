//! What the layers take and give.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A word as a recogniser wrote it, with its capitals and punctuation.
#[derive(Clone, Copy, Debug)]
pub struct HypothesisWord<'a> {
    pub text: &'a str,
    pub confidence: Option<f64>,
}

#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Layer {
    Terms,
    Script,
    Context,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    /// The words that it replaces; never empty.
    pub words: Range<usize>,
    /// With the punctuation that stood around them.
    pub to: String,
    pub layer: Layer,
    pub reason: String,
}

/// A layer that needs nothing but the line itself.
pub trait Suggester: Send + Sync {
    /// In order, and without overlaps.
    fn suggest(&self, words: &[HypothesisWord]) -> Vec<Change>;
}
