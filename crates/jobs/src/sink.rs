//! Where a job tells of itself while it runs.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// Takes what is known before the result is. Notes and warnings that belong to a result stay in it.
pub trait Sink: Sync {
    fn note(&self, _text: &str) {}

    fn warning(&self, _text: &str) {}

    /// One item failed, and the job goes on with the others.
    fn failure(&self, _text: &str) {}

    fn progress(&self, _progress: Progress) {}

    /// So many bytes of a model's file are fetched.
    fn download(&self, _file: &str, _done: u64, _size: u64) {}

    /// A part of a result that has no file to go to, as soon as it is known. An error ends the job.
    fn output(&self, _bytes: &[u8]) -> io::Result<()> {
        Ok(())
    }

    /// Is asked often while a bench runs, which ends once this is true and keeps what it has done.
    fn is_stopped(&self) -> bool {
        false
    }

    /// Is asked for when a job begins to read live audio, which ends once this is set.
    fn end_of_audio(&self) -> Arc<AtomicBool> {
        Arc::default()
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Progress {
    /// The share of the references that is read, from 0 to 1. It stays 0 where their size is not known.
    Scoring(f64),
    /// Recordings, and the seconds of audio so far.
    Transcribing { done: u64, total: u64, seconds: f64 },
    /// Transcripts of a bench.
    Benchmarking { done: u64, total: u64, failed: u64 },
    /// The stage that was last told of is over.
    Finished,
}

/// A sink for a caller that wants only the result.
pub struct Quiet;

impl Sink for Quiet {}
