//! A saved run: a folder with the summary, every row's alignment and, with a lexicon, the
//! substitutions that it does not list.
//!
//! Every version ever released must stay readable; `crates/cli/tests/fixtures` holds one of each.

mod compare;
mod joined;
mod lines;
mod write;

pub use compare::{ComparedRuns, compare_runs};
use serde::{Deserialize, Serialize};
pub use write::RunWriter;

use crate::StoredFormat;
use crate::draft_folder::FolderKind;

const FORMAT: StoredFormat = StoredFormat {
    name: "saved run",
    tag: "misheard-run",
    version: 1,
    remedy: "give a saved run, which is a folder written by score --out",
};
const MANIFEST: &str = "run.json";
const SUMMARY: &str = "summary.json";
const UTTERANCES: &str = "utterances.jsonl";
const UNKNOWN_PAIRS: &str = "unknown_dialect_pairs.csv";
const RUN: FolderKind =
    FolderKind { format: &FORMAT, manifest: MANIFEST, rows: UTTERANCES, others: &[SUMMARY, UNKNOWN_PAIRS] };

#[derive(Serialize, Deserialize)]
struct Manifest {
    format: String,
    version: u32,
    #[serde(default)]
    inputs: Vec<String>,
    /// A digest of every id with its reference, whatever their order.
    #[serde(default)]
    references: String,
}

/// Whether `run` holds scored transcripts. One of a bench may hold only commands.
pub fn has_words(run: &std::path::Path) -> bool {
    run.join(UTTERANCES).is_file()
}
