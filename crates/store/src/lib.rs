//! What misheard itself writes: saved runs, locks, the parts of shards, transcript rows and journals. Each has a
//! version, is written so that a reader sees all of it or none, and stays readable in every later release.
//!
//! Internal to misheard. The supported library is the `misheard` crate.
#![doc(hidden)]
#![allow(missing_docs)]

mod atomic;
mod bench_manifest;
mod bench_outputs;
mod command_run;
mod draft_folder;
mod journal;
mod lock;
mod part;
mod provenance;
mod sample;
mod saved_run;
mod shard;
pub mod transcripts;
mod version;

pub use atomic::{refuse_to_overwrite, write_atomically, write_json};
pub use bench_manifest::{BenchManifest, OVERALL, RUNS, SETUPS, is_bench, read_setups, saved_run_in, write_setups};
pub use bench_outputs::BenchOutputs;
pub use command_run::{CommandRun, CommandRunWriter, compare_commands};
pub use journal::{Journal, Record};
pub use lock::{Freezing, Lock, Origin, SystemSettings};
/// Faults in our files are told as those in other people's are: by file, line and cause.
pub use misheard_formats::Error;
pub use part::{Parts, score_part};
pub use provenance::Provenance;
pub use sample::{IdsDigest, PoolSources, Sample, SampleOrigin, SampleRound, SampleRow, SampledPool};
pub use saved_run::{ComparedRuns, RunWriter, compare_runs, has_words};
pub use shard::Shard;
pub use version::StoredFormat;

fn fault(path: &std::path::Path, cause: impl std::fmt::Display) -> Error {
    Error::file(&path.display().to_string(), cause)
}
