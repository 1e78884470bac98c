//! Where a job tells of itself while it runs.

/// Takes what is known before the result is. Notes and warnings that belong to a result stay in it.
pub trait Sink: Sync {
    fn note(&self, _text: &str) {}

    fn warning(&self, _text: &str) {}

    fn progress(&self, _progress: Progress) {}
}

#[derive(Clone, Copy, Debug)]
pub enum Progress {
    /// The share of the references that is read, from 0 to 1. It stays 0 where their size is not known.
    Scoring(f64),
    /// The stage that was last told of is over.
    Finished,
}

/// A sink for a caller that wants only the result.
pub struct Quiet;

impl Sink for Quiet {}
