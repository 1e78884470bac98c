//! Telling that references are those of a sample, over which a plain rate is biased.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use misheard_core::{Row, Rows};
use misheard_formats::{Input, InputOptions, has_column};
use misheard_store::Sample;

use crate::pool::next_command;

const PROBABILITY: &str = "probability";
/// Of each folder. It keeps a folder of a million transcripts from being read twice.
const MAX_NEIGHBOURS: usize = 1000;
/// Nobody types a larger file for a sample, and opening a large workbook twice is slow.
const MAX_BYTES: u64 = 16 << 20;

/// `paths` are the references and then the hypotheses, of which some had no reference if `has_extra`.
pub(crate) fn bias_warning(paths: &[PathBuf], options: &InputOptions, has_extra: bool) -> Option<String> {
    // In one table with both sides, a probability is more likely a system's confidence.
    let [references, _, ..] = paths else { return None };
    let samples = if has_extra { samples_near(paths) } else { Vec::new() };
    let is_small = |path: &&PathBuf| path.metadata().is_ok_and(|file| file.len() <= MAX_BYTES);
    let mut tables = [references].into_iter().chain(&options.meta).filter(is_small);
    let is_weighted = tables.any(|table| has_column(table, PROBABILITY, options));
    if !(references.is_file() || references.is_dir()) || (samples.is_empty() && !is_weighted) {
        return None;
    }

    let columns = Vec::from_iter(is_weighted.then(|| PROBABILITY.to_owned()));
    let options = InputOptions {
        references_only: true,
        columns,
        speaker_column: None,
        system_names: Vec::new(),
        ..options.clone()
    };
    let mut input = Input::open(&paths[..1], &options).ok()?;
    let mut row = Row::default();
    let mut ids = Vec::new();
    let mut is_partial = false;
    while input.next_row(&mut row).ok()? {
        is_partial |= row.facts.columns.iter().any(|cell| cell.parse().is_ok_and(|it: f64| it > 0.0 && it < 1.0));
        ids.push(std::mem::take(&mut row.id));
    }
    let holds_all = |path: &&PathBuf| {
        Sample::read(path).is_ok_and(|sample| {
            let drawn = HashSet::<&String>::from_iter(sample.rows.iter().map(|row| &row.id));
            sample.rows.iter().any(|row| row.probability < 1.0) && ids.iter().all(|id| drawn.contains(id))
        })
    };
    let found = samples.iter().find(holds_all).map(|path| path.display().to_string());
    let sign = match &found {
        Some(sample) => format!("are all of clips in {sample}"),
        None if is_partial => "have the probabilities of a sample".into(),
        None => return None,
    };
    let command = next_command(["estimate", found.as_deref().unwrap_or("SAMPLE"), &references.display().to_string()]);
    Some(format!(
        "these references {sign}. A sample favours clips with errors, so the plain rates here are biased and too \
         high; for those of the whole pool, run {}",
        command.command
    ))
}

/// Beside any of `paths`, or in the working folder.
fn samples_near(paths: &[PathBuf]) -> Vec<PathBuf> {
    let mut folders = Vec::from_iter(paths.iter().filter_map(|path| path.parent()).chain([Path::new("")]));
    folders.sort();
    folders.dedup();
    let files_in = |folder: &Path| {
        let entries = folder.join(".").read_dir().into_iter().flatten().flatten().take(MAX_NEIGHBOURS);
        Vec::from_iter(entries.map(|entry| folder.join(entry.file_name())))
    };
    let is_sample = |path: &PathBuf| path.extension().is_some_and(|it| it == "jsonl") && Sample::is_at(path);
    let mut samples = Vec::from_iter(folders.into_iter().flat_map(files_in).filter(is_sample));
    samples.sort();
    samples
}
