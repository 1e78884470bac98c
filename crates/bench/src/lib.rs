//! Runs systems under conditions, and finds the stage that is to blame.
//!
//! `run` fills a journal with what each system made of each recording; `evaluate` reads only that journal and the
//! references. So a bench resumes, splits into shards, and is scored again without a model, a key or the audio.
#![doc(hidden)]
#![allow(missing_docs)]

mod error;
mod evaluate;
mod folder;
mod plan;
mod recognition;
mod run;
mod scoring;
mod set;
pub mod sound;

pub use error::Error;
use error::Result;
pub use evaluate::Evaluator;
pub use folder::{Folder, REPORT, SUMMARY};
pub use plan::{Draft, KeyGroup, LoneSystem, Plan, PlannedSystem, key_groups};
pub use run::{Host, Progress, Runner, dry_run};
pub use scoring::Scoring;
pub use set::Set;

fn digest(content: &impl serde::Serialize) -> String {
    blake3::hash(&serde_json::to_vec(content).expect("every key is a string")).to_hex()[..32].to_owned()
}
