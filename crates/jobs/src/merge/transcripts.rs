//! Joins the JSON Lines of `transcribe --shard`.

use std::path::{Path, PathBuf};

use misheard_core::summary::SCHEMA;
use misheard_formats::Lines;
use misheard_store::transcripts::{Merged, is_row, merge};
use misheard_store::{refuse_to_overwrite, write_atomically};
use serde::Serialize;
use serde_json::Value;

use crate::Error;

/// A file so named would not be read as JSON Lines.
const OTHER_ENDINGS: [&str; 7] = ["srt", "vtt", "ctm", "txt", "csv", "tsv", "gz"];
const IN_FOLDER: &str = "transcripts.jsonl";

/// Serialised, it is the `--json` document.
#[derive(Serialize)]
pub struct Outcome {
    schema: u32,
    pub settings: Value,
    pub recordings: usize,
    /// The rows, where no file takes them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transcripts: Option<Vec<Value>>,
    #[serde(skip)]
    pub file: Option<PathBuf>,
}

/// `out` is a file, or a folder for one.
pub fn run(parts: &[PathBuf], out: Option<&Path>) -> Result<Outcome, Error> {
    let file = out.filter(|&out| out != Path::new("-")).map(file_for);
    file.iter().try_for_each(|file| check_destination(file, parts))?;
    let Merged { settings, rows } = merge(parts)?;
    if let Some(file) = &file {
        write_atomically(file, String::from_iter(rows.iter().flat_map(|row| [row, "\n"])).as_bytes())?;
    }
    let transcripts = file.is_none().then(|| rows.iter().map(|row| row.parse().expect("a row is JSON")).collect());
    Ok(Outcome { schema: SCHEMA, settings, recordings: rows.len(), transcripts, file })
}

fn file_for(out: &Path) -> PathBuf {
    let is_folder = if out.exists() { out.is_dir() } else { out.extension().is_none() };
    if is_folder { out.join(IN_FOLDER) } else { out.to_owned() }
}

fn check_destination(file: &Path, parts: &[PathBuf]) -> Result<(), Error> {
    refuse_to_overwrite(file, parts)?;
    if file.extension().is_some_and(|ending| OTHER_ENDINGS.iter().any(|other| ending.eq_ignore_ascii_case(other))) {
        Err(Error::file(file, "merged transcripts are JSON Lines; give a name that ends in .jsonl"))
    } else if file.is_file() && Lines::open(file)?.next_line()?.is_some_and(|line| !is_row(line.as_bytes())) {
        Err(Error::file(file, "this holds something other than transcripts; write to another file"))
    } else {
        Ok(())
    }
}
