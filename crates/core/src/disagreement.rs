//! Where systems differ on recordings that have no references. None of it measures accuracy: systems that agree may
//! all be wrong. Its serialised form is part of a bench's `--json` document, so keys only ever get added.

use std::collections::BTreeMap;

use serde::Serialize;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Disagreement {
    pub signature: String,
    pub unit: String,
    /// What the units are called, such as "words".
    #[serde(skip)]
    pub units: &'static str,
    /// The condition that all but `pairs` is about.
    pub condition: String,
    pub systems: Vec<Output>,
    /// Each two systems, in each condition.
    pub pairs: Vec<Pair>,
    /// Summed over all pairs, with the highest rate first.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub slices: BTreeMap<String, Vec<Slice>>,
    /// Those with most differences.
    pub passages: Vec<Passage>,
}

/// What one system wrote, on the recordings that it did not fail on.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Output {
    pub name: String,
    pub recordings: u64,
    /// The recordings for which it wrote nothing.
    pub empty: u64,
    /// In units.
    pub length: u64,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Distance {
    /// Those that neither system failed on.
    pub recordings: u64,
    /// Those with the same normalised text.
    pub identical: u64,
    pub edits: u64,
    /// The units of the longer transcript of each recording.
    pub length: u64,
    pub rate: Option<f64>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Pair {
    pub condition: String,
    pub a: String,
    pub b: String,
    #[serde(flatten)]
    pub distance: Distance,
}

#[derive(Clone, Debug, Serialize)]
pub struct Slice {
    pub value: String,
    #[serde(flatten)]
    pub distance: Distance,
}

/// A short recording, or a part of a long one.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Passage {
    pub id: String,
    /// Seconds into the recording, for a part whose words have times.
    pub span: Option<[f64; 2]>,
    /// The units that the systems do not all share, in the version that has most.
    pub differing: u64,
    /// A path from the bench's folder.
    pub audio: Option<String>,
    pub versions: Vec<Version>,
}

/// One system's text of a passage.
#[derive(Clone, Debug, Serialize)]
pub struct Version {
    pub system: String,
    pub pieces: Vec<Piece>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Piece {
    pub text: String,
    pub differs: bool,
}
