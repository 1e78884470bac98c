//! How well confidences tell right words from wrong.

use serde::{Deserialize, Serialize};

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
