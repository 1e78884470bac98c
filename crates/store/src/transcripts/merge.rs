//! Joins the rows of `transcribe --shard`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use misheard_formats::Lines;
use serde_json::Value;

use super::row::{Head, Position, difference, with_position};
use crate::{Error, Record, Shard};

pub struct Merged {
    pub settings: Value,
    /// As one process would have written them, without line ends.
    pub rows: Vec<String>,
}

/// Fails unless `parts` have a row for every recording of one set, all made alike.
pub fn merge(parts: &[PathBuf]) -> Result<Merged, Error> {
    let mut joined = Joined::default();
    parts.iter().enumerate().try_for_each(|(part, path)| joined.read(part, path))?;
    joined.finish()
}

struct Found<'a> {
    /// Its number among the parts, which tells a path that was given twice.
    part: usize,
    path: &'a Path,
    shard: Shard,
    row: String,
}

/// The rows so far, by their position in the manifest.
#[derive(Default)]
struct Joined<'a> {
    first: Option<(&'a Path, Position, Value)>,
    rows: BTreeMap<usize, Found<'a>>,
}

impl<'a> Joined<'a> {
    fn read(&mut self, part: usize, path: &'a Path) -> Result<(), Error> {
        let mut lines = Lines::open(path)?;
        while let Some(line) = lines.next_line()?.map(str::to_owned) {
            if line.trim().is_empty() {
                continue;
            }
            let refusal = |cause: &str| Error::at(&path.display().to_string(), lines.number(), cause);
            let (position, settings) = match Head::of(line.as_bytes()) {
                Some(Head { shard: Some(position), settings, .. }) => (position, settings),
                Some(_) => {
                    return Err(refusal(
                        "the row names no shard; run transcribe --shard on this file, which adds that",
                    ));
                }
                None if Head::may_be_cut(line.as_bytes()) && line != "{" => {
                    return Err(refusal("the row is cut short or damaged; run that shard again to resume it"));
                }
                None => return Err(refusal("this is not a row that transcribe --shard writes with -o")),
            };
            let (first_path, first, first_settings) =
                self.first.get_or_insert_with(|| (path, position.clone(), settings.clone()));
            let first_name = first_path.display();
            if let Some((key, ours, theirs)) = difference(&settings, first_settings) {
                let cause =
                    format!("the settings differ: it was made with {key} {ours}, and {first_name} with {theirs}");
                return Err(refusal(&cause));
            } else if position.set != first.set || position.rows != first.rows {
                let cause = format!("it was made from another list of recordings than the first row of {first_name}");
                return Err(refusal(&cause));
            }
            position.part.check_cut(path, (first_path, first.part))?;
            let row = with_position(line.as_bytes(), None).map_err(|error| refusal(&error.to_string()))?;
            let found = Found { part, path, shard: position.part, row };
            // Within one file the later row is the newer, as when a run goes on.
            if let Some(earlier) = self.rows.insert(position.row, found).filter(|earlier| earlier.part != part) {
                return Err(position.part.repeated([earlier.path, path]));
            }
        }
        Ok(())
    }

    fn finish(self) -> Result<Merged, Error> {
        let Some((_, Position { part: Shard { count, .. }, rows, .. }, settings)) = self.first else {
            return Err(Error::Mismatch("the parts hold no rows".into()));
        };
        let present = BTreeSet::from_iter(self.rows.values().map(|found| found.shard.number));
        // A shard past the number of recordings has nothing to give.
        Shard::check_none_missing((1..=count.min(rows)).filter(|number| !present.contains(number)), count)?;
        if let Some(lacking) = (1..=rows).find(|row| !self.rows.contains_key(row)) {
            let shard = Shard { number: (lacking - 1) % count + 1, count };
            return Err(Error::Mismatch(format!(
                "shard {shard} is unfinished: recording {lacking} is missing, and {} of {rows} in all; \
                 run it again to resume it",
                rows - self.rows.len()
            )));
        }
        Ok(Merged { settings, rows: self.rows.into_values().map(|found| found.row).collect() })
    }
}
