//! The rows of several saved runs, paired by id.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use misheard_core::saved::{SavedRow, SavedRows};
use misheard_core::summary::System;
use misheard_core::{Counts, Facts, Hypothesis, Row, Scored, Settings, Summary};
use misheard_formats::Lines;

use super::UTTERANCES;
use super::lines::Utterance;
use crate::{Error, fault};

/// Where the lines of one run went.
struct Source {
    path: PathBuf,
    systems: Range<usize>,
    /// The row and system of each line.
    lines: Vec<(usize, usize)>,
}

/// The rows of all runs, in the order in which they were first met.
pub(super) struct Joined {
    pub saved: SavedRows,
    pub columns: Vec<String>,
    /// The size of the set, with the rows that every system skipped.
    pub references: u64,
    sources: Vec<Source>,
    /// A single table may repeat an id, and its rows then pair in order.
    by_id: HashMap<String, Vec<usize>>,
}

/// Reads the next line of `lines`, if there is one, and gives what `take` makes of it.
fn next<T>(
    lines: &mut Lines,
    path: &Path,
    take: impl FnOnce(Utterance<'_>) -> serde_json::Result<T>,
) -> Result<Option<T>, Error> {
    let taken = lines.next_line()?.map(|line| serde_json::from_str(line).and_then(take)).transpose();
    taken.map_err(|error| Error::at(&path.display().to_string(), lines.number(), error))
}

impl Joined {
    pub fn new(by: Vec<Vec<String>>) -> Self {
        let columns = Settings { slices: by.clone(), ..Settings::default() }.columns();
        let saved = SavedRows { by, ..SavedRows::default() };
        Self { saved, columns, references: 0, sources: Vec::new(), by_id: HashMap::new() }
    }

    pub fn systems_of(&self, run: usize) -> Range<usize> {
        self.sources[run].systems.clone()
    }

    pub fn read(&mut self, folder: &Path, summary: &Summary) -> Result<(), Error> {
        let path = folder.join(UTTERANCES);
        let first = self.sources.last().map_or(0, |source| source.systems.end);
        let mut source =
            Source { path: path.clone(), systems: first..first + summary.systems.len(), lines: Vec::new() };
        let mut lines = Lines::open(&path)?;
        let mut times_seen: HashMap<(usize, usize), usize> = HashMap::new();
        let mut has_kinds = true;
        let mut add = |utterance: Utterance<'_>| {
            let unknown = || serde::de::Error::custom(format!("the summary has no system {:?}", utterance.system));
            let system =
                first + summary.systems.iter().position(|it| it.name == utterance.system).ok_or_else(unknown)?;
            let all = &mut self.saved.rows;
            let rows = self.by_id.entry(utterance.id.clone()).or_default();
            let seen = times_seen.entry((system, rows.first().copied().unwrap_or(all.len()))).or_default();
            if *seen == rows.len() {
                rows.push(all.len());
                all.push(SavedRow { id: utterance.id.clone(), ..SavedRow::default() });
            }
            source.lines.push((rows[*seen], system));
            let row = &mut all[rows[*seen]];
            *seen += 1;
            has_kinds &= utterance.kinds.is_some();
            row.results.resize(source.systems.end, None);
            row.results[system] = Some(utterance.result()?);
            fill(&mut row.facts, utterance, &self.columns);
            Ok(())
        };
        while next(&mut lines, &path, &mut add)?.is_some() {}

        for (index, system) in source.systems.clone().zip(&summary.systems) {
            let results = self.saved.rows.iter().filter_map(|row| row.results.get(index)?.as_ref());
            let mut sum = Counts::default();
            results.clone().for_each(|result| sum += result.counts);
            if (results.clone().count() as u64, sum) != (system.utterances, system.totals.counts) {
                let name = &system.name;
                let cause = format!("the rows of {name} do not add up to the summary; the run was cut short or edited");
                return Err(fault(&path, cause));
            }
            let skipped = system.missing.saturating_sub(results.filter(|result| result.missing).count() as u64);
            self.references = self.references.max(system.utterances + skipped);
            if !has_kinds {
                self.share_kinds(index, system);
            }
        }
        self.sources.push(source);
        Ok(())
    }

    /// Shares each kind's N among the rows by their lengths. The rates are then exact, and their spread is near.
    fn share_kinds(&mut self, index: usize, system: &System) {
        let whole = u128::from(system.totals.ref_len.max(1));
        let mut before = 0;
        for result in self.saved.rows.iter_mut().filter_map(|row| row.results.get_mut(index)?.as_mut()) {
            let after = before + u128::from(result.counts.ref_len());
            for (&kind, figures) in system.analysis.iter().flat_map(|analysis| &analysis.kinds) {
                let [start, end] = [before, after].map(|units| (units * u128::from(figures.ref_len) / whole) as u64);
                match result.kinds.iter_mut().find(|known| known.0 == kind) {
                    Some(known) => known.1[1] = end - start,
                    None => result.kinds.extend((end > start).then_some((kind, [0, end - start]))),
                }
            }
            before = after;
        }
    }

    /// Reads the runs again, side by side, and shows `sink` each row. Only lines that are out of step wait in memory.
    pub fn each_row(&self, mut sink: impl FnMut(&Row, &[Scored])) -> Result<(), Error> {
        let mut readers = Vec::new();
        for source in &self.sources {
            readers.push((Lines::open(&source.path)?, source.lines.iter()));
        }
        let mut waiting = HashMap::new();
        for (at, saved) in self.saved.rows.iter().enumerate() {
            let mut row = Row { id: saved.id.clone(), facts: saved.facts.clone(), ..Row::default() };
            let mut results = Vec::new();
            for (source, (lines, places)) in self.sources.iter().zip(&mut readers) {
                for system in source.systems.clone() {
                    let is_scored = saved.results.get(system).is_some_and(Option::is_some);
                    while is_scored && !waiting.contains_key(&(at, system)) {
                        let read = next(lines, &source.path, |it| Ok((it.reference.to_string(), it.scored()?)))?;
                        let changed = || fault(&source.path, "it changed while it was being read");
                        let (place, read) = places.next().zip(read).ok_or_else(changed)?;
                        waiting.insert(*place, read);
                    }
                    let (hypothesis, scored) = match waiting.remove(&(at, system)) {
                        Some((reference, result)) => {
                            row.reference.text = reference;
                            result
                        }
                        None => (
                            Hypothesis { missing: true, ..Hypothesis::default() },
                            Scored { skipped: true, ..Scored::default() },
                        ),
                    };
                    row.hypotheses.push(hypothesis);
                    results.push(scored);
                }
            }
            sink(&row, &results);
        }
        Ok(())
    }
}

/// Adds what no earlier line of the row knew.
fn fill(facts: &mut Facts, mut utterance: Utterance<'_>, columns: &[String]) {
    facts.columns.resize(columns.len(), String::new());
    let cells = columns.iter().map(|column| utterance.columns.remove(column).unwrap_or_default());
    let known = [&mut facts.speaker, &mut facts.recording, &mut facts.language].into_iter().chain(&mut facts.columns);
    let given = [utterance.speaker, utterance.recording, utterance.language].into_iter().chain(cells);
    known.zip(given).filter(|(known, _)| known.is_empty()).for_each(|(known, given)| *known = given);
}
