//! A saved run: a folder with the summary, every row's alignment and, with a lexicon, the
//! substitutions that it does not list.
//!
//! Every version ever released must stay readable; `crates/cli/tests/fixtures` holds one of each.

mod compare;
mod draft_folder;
mod write;

use std::fmt::Display;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

pub use compare::compare_runs;
pub(crate) use draft_folder::{DraftFolder, FolderKind};
use serde::{Deserialize, Serialize};
pub use write::RunWriter;

use crate::Error;

const FORMAT: &str = "misheard-run";
const VERSION: u32 = 1;
const MANIFEST: &str = "run.json";
const SUMMARY: &str = "summary.json";
const UTTERANCES: &str = "utterances.jsonl";
const UNKNOWN_PAIRS: &str = "unknown_dialect_pairs.csv";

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

pub(crate) fn fault(path: &Path, cause: impl Display) -> Error {
    Error::File { path: path.display().to_string(), line: None, cause: cause.to_string() }
}

/// The folder that holds `path`, made if need be.
fn folder_of(path: &Path) -> Result<PathBuf, Error> {
    let absolute = std::path::absolute(path).map_err(|error| fault(path, error))?;
    let folder = absolute.parent().ok_or_else(|| fault(path, "nothing can be written in place of the root folder"))?;
    fs::create_dir_all(folder).map_err(|error| fault(folder, error))?;
    Ok(folder.to_owned())
}

fn draft() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".misheard-");
    builder
}

/// Writes `path` so that a reader sees the old file or the whole new one.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    // Renaming over a device such as /dev/stdout would replace it.
    if fs::symlink_metadata(path).is_ok_and(|existing| !existing.is_file()) {
        return fs::write(path, bytes).map_err(|error| fault(path, error));
    }
    let mut file =
        draft().make_in(folder_of(path)?, |draft| fs::File::create_new(draft)).map_err(|error| fault(path, error))?;
    file.write_all(bytes).map_err(|error| fault(path, error))?;
    file.persist(path).map(drop).map_err(|error| fault(path, error))
}

/// Fails if writing `output` would destroy one of `inputs`.
pub fn refuse_to_overwrite(output: &Path, inputs: &[PathBuf]) -> Result<(), Error> {
    let target = output.canonicalize().ok();
    if target.is_some() && inputs.iter().any(|input| input.canonicalize().ok() == target) {
        return Err(fault(output, "this is one of the inputs; write to another file"));
    }
    Ok(())
}
