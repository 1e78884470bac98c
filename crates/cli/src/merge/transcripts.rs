//! Joins the JSON Lines of `transcribe --shard`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use misheard_formats::Lines;
use misheard_store::{Shard, refuse_to_overwrite, write_atomically};
use serde_json::{Value, json};

use super::MergeOptions;
use crate::transcribe::row::{self, Head, Place};
use crate::{Status, output};

/// A file so named would not be read as JSON Lines.
const OTHER_ENDINGS: [&str; 7] = ["srt", "vtt", "ctm", "txt", "csv", "tsv", "gz"];
const IN_FOLDER: &str = "transcripts.jsonl";

struct Found<'a> {
    /// Its place among the parts, which tells a path that was given twice.
    part: usize,
    path: &'a Path,
    shard: Shard,
    /// As one process would have written it.
    row: String,
}

/// The rows so far, by their place in the manifest.
#[derive(Default)]
struct Joined<'a> {
    first: Option<(&'a Path, Place, Value)>,
    rows: BTreeMap<usize, Found<'a>>,
}

pub(super) fn merge(options: &MergeOptions, json: bool) -> Result<Status> {
    ensure!(
        options.html.is_none() && options.fail_above.is_none(),
        "--html and --fail-above need scores; merge the transcripts first, then score them"
    );
    let file = options.out.as_deref().filter(|&out| out != Path::new("-")).map(file_for);
    file.iter().try_for_each(|file| check_destination(file, &options.parts))?;
    let mut joined = Joined::default();
    options.parts.iter().enumerate().try_for_each(|(part, path)| joined.read(part, path))?;
    let (settings, rows) = joined.finish()?;

    match &file {
        Some(file) => write_atomically(file, rows.concat().as_bytes())?,
        None if !json => output::print(&rows.concat())?,
        None => {}
    }
    if json {
        let mut document = json!({ "schema": 1, "settings": settings, "recordings": rows.len() });
        if file.is_none() {
            document["transcripts"] = rows.iter().map(|row| row.parse::<Value>()).collect::<Result<_, _>>()?;
        }
        output::print_json(serde_json::to_string_pretty(&document))?;
    }
    file.inspect(|file| output::note(&format!("recordings written to {}: {}", file.display(), rows.len())));
    Ok(Status::Done)
}

fn file_for(out: &Path) -> PathBuf {
    let is_folder = if out.exists() { out.is_dir() } else { out.extension().is_none() };
    if is_folder { out.join(IN_FOLDER) } else { out.to_owned() }
}

fn check_destination(file: &Path, parts: &[PathBuf]) -> Result<()> {
    refuse_to_overwrite(file, parts)?;
    let is_rows = file.extension().is_none_or(|ending| !OTHER_ENDINGS.iter().any(|it| ending.eq_ignore_ascii_case(it)));
    ensure!(is_rows, "{}: merged transcripts are JSON Lines; give a name that ends in .jsonl", file.display());
    if file.is_file() {
        let is_ours = Lines::open(file)?.next_line()?.is_none_or(|line| Head::of(line.as_bytes()).is_some());
        ensure!(is_ours, "{}: this holds something other than transcripts; write to another file", file.display());
    }
    Ok(())
}

impl<'a> Joined<'a> {
    fn read(&mut self, part: usize, path: &'a Path) -> Result<()> {
        let mut lines = Lines::open(path)?;
        while let Some(line) = lines.next_line()?.map(str::to_owned) {
            if line.trim().is_empty() {
                continue;
            }
            let at = format!("{}, line {}", path.display(), lines.number());
            let (place, settings) = match Head::of(line.as_bytes()) {
                Some(Head { shard: Some(place), settings, .. }) => (place, settings),
                Some(_) => bail!("{at}: the row names no shard; run transcribe --shard on this file, which adds that"),
                None if row::may_be_cut(line.as_bytes()) && line != "{" => {
                    bail!("{at}: the row is cut short or damaged; run that shard again, and it goes on")
                }
                None => bail!("{at}: this is not a row that transcribe --shard writes with -o"),
            };
            let (first_path, first, first_settings) =
                self.first.get_or_insert_with(|| (path, place.clone(), settings.clone()));
            if let Some((key, ours, theirs)) = row::difference(&settings, first_settings) {
                bail!(
                    "{at}: the settings differ: it was made with {key} {ours}, and {} with {theirs}",
                    first_path.display()
                );
            }
            ensure!(
                (&place.set, place.rows) == (&first.set, first.rows),
                "{at}: it was made from another list of recordings than the first row of {}",
                first_path.display()
            );
            place.part.check_cut(path, (first_path, first.part))?;
            let found = Found { part, path, shard: place.part, row: row::placed(line.as_bytes(), None)? };
            // Within one file the later row is the newer, as when a run goes on.
            if let Some(earlier) = self.rows.insert(place.row, found).filter(|earlier| earlier.part != part) {
                return Err(place.part.repeated([earlier.path, path]).into());
            }
        }
        Ok(())
    }

    /// The settings and the rows, if every recording has one.
    fn finish(self) -> Result<(Value, Vec<String>)> {
        let Some((_, Place { part: Shard { count, .. }, rows, .. }, settings)) = self.first else {
            bail!("the parts hold no rows");
        };
        let present = BTreeSet::from_iter(self.rows.values().map(|found| found.shard.number));
        // A shard past the number of recordings has nothing to give.
        Shard::check_none_missing((1..=count.min(rows)).filter(|number| !present.contains(number)), count)?;
        if let Some(lacking) = (1..=rows).find(|row| !self.rows.contains_key(row)) {
            let shard = Shard { number: (lacking - 1) % count + 1, count };
            bail!(
                "shard {shard} is unfinished: recording {lacking} is missing, and {} of {rows} in all; \
                 run it again, and it goes on",
                rows - self.rows.len()
            );
        }
        Ok((settings, self.rows.into_values().map(|found| found.row).collect()))
    }
}
