//! Runs systems under conditions, and finds the stage that is to blame.
//!
//! `hear` fills a journal with what each system made of each recording; `judge` reads only that journal and the
//! references. So a run resumes, splits into shards, and is scored again without a model, a key or the audio.
#![doc(hidden)]
#![allow(missing_docs)]

mod folder;
mod hear;
mod hearing;
mod judge;
mod plan;
mod set;
pub mod sound;
mod systems;

pub use folder::{Folder, REPORT, SUMMARY};
pub use hear::{Hearer, Progress};
pub use judge::Judge;
pub use plan::Plan;
pub use set::{Scoring, Set};

fn digest(content: &impl serde::Serialize) -> String {
    blake3::hash(&serde_json::to_vec(content).expect("every key is a string")).to_hex()[..32].to_owned()
}
