//! The result of an audit. Its serialised form is the `--json` document, so keys only ever get added.

use serde::Serialize;

use crate::summary::Frozen;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Audit {
    pub schema: u32,
    pub rows: u64,
    /// The lock that the references agree with.
    pub frozen: Option<Frozen>,
    /// Absent without training data.
    #[serde(flatten)]
    pub leakage: Option<Leakage>,
    #[serde(flatten)]
    pub checks: RowChecks,
    pub thin_slices: Vec<ThinSlice>,
    /// Absent without hypotheses.
    #[serde(flatten)]
    pub against_systems: Option<AgainstSystems>,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Leakage {
    pub training_rows: u64,
    /// The rows that share no id, text, near text or audio with training. A speaker alone leaves a row clean.
    pub clean: u64,
    pub overlap: Overlap,
    /// The rows that are not clean.
    pub seen_rows: Vec<SeenRow>,
}

/// How many test rows share each thing with training. `None` where a side does not have that thing.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Overlap {
    pub id: Option<u64>,
    pub text: Option<u64>,
    /// Without the rows counted under `text`.
    pub near_text: Option<u64>,
    pub speaker: Option<u64>,
    pub audio: Option<u64>,
}

#[derive(Clone, Debug, Serialize)]
pub struct SeenRow {
    pub id: String,
    /// Keys of [`Overlap`].
    pub shares: Vec<&'static str>,
    /// The first training row with the same text, else with a near one.
    pub training_id: Option<String>,
}

/// What the references show by themselves.
#[derive(Clone, Debug, Default, Serialize)]
pub struct RowChecks {
    /// The ids that several rows have.
    pub duplicate_ids: Vec<String>,
    pub duplicate_texts: Vec<Repeated>,
    /// The rows with no words.
    pub empty_rows: Vec<String>,
    pub tags: Vec<Repeated>,
}

/// A text and the rows that hold it. Lists of these have the commonest first.
#[derive(Clone, Debug, Serialize)]
pub struct Repeated {
    pub text: String,
    pub rows: Vec<String>,
}

/// A slice that `score` would mark as thin. With no column and value, it is the whole set.
#[derive(Clone, Debug, Serialize)]
pub struct ThinSlice {
    pub column: Option<String>,
    pub value: Option<String>,
    pub utterances: u64,
    pub ref_len: u64,
}

/// What the hypotheses show of the references.
#[derive(Clone, Debug, Default, Serialize)]
pub struct AgainstSystems {
    /// The rows for which every system has a hypothesis.
    pub compared_rows: u64,
    pub systems: Vec<Closeness>,
    pub suspicions: Vec<Suspicion>,
    /// Rows on which the systems agree throughout come first.
    pub likely_mistakes: Vec<Mistake>,
}

/// How closely the references follow one system.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Closeness {
    pub name: String,
    /// Places where the other systems agree with each other, and only this one with the reference.
    pub alone_right: u64,
    /// Places where only this one differs from the reference.
    pub alone_wrong: u64,
    /// The words that it or another system spells otherwise than the reference, all numbers counting as one.
    pub spellings: u64,
    /// Those that it mostly spells as the reference does.
    pub spellings_shared: u64,
    #[serde(skip)]
    pub(super) evidence: Evidence,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Evidence {
    pub units: u64,
    pub errors: u64,
    /// Places where every system is wrong, and those of them where the other systems are wrong alike.
    pub all_wrong: u64,
    pub others_alike: u64,
    pub spelling_places: u64,
}

/// A sign, and no proof, that the references were made by correcting a system's output.
#[derive(Clone, Debug, Serialize)]
pub struct Suspicion {
    pub system: String,
    /// `lone_agreement`, `spelling_habits` or `near_copy`.
    pub code: &'static str,
    pub text: String,
}

/// A place where all systems agree against the reference, in normalised units.
#[derive(Clone, Debug, Serialize)]
pub struct Mistake {
    pub id: String,
    pub before: String,
    pub reference: String,
    pub hypothesis: String,
    pub after: String,
}
