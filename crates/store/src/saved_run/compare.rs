//! Reading saved runs back, and setting their systems side by side.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use misheard_core::{Counts, Ledger, MAX_SYSTEMS, Summary};
use misheard_formats::Lines;
use serde::Deserialize;

use super::{FORMAT, MANIFEST, Manifest, RUN, SUMMARY, UTTERANCES};
use crate::{Error, fault};

#[derive(Deserialize)]
struct Utterance {
    id: String,
    system: String,
    #[serde(default)]
    speaker: String,
    #[serde(default)]
    recording: String,
    #[serde(flatten)]
    counts: Counts,
}

struct JoinedRow {
    id: String,
    speaker: String,
    recording: String,
    counts: Vec<Option<Counts>>,
}

/// The rows of all runs, in the order in which they were first met.
#[derive(Default)]
struct Joined {
    rows: Vec<JoinedRow>,
    /// A single table may repeat an id, and its rows then pair in order.
    by_id: HashMap<String, Vec<usize>>,
}

fn scoring_version(signature: &str) -> Option<&str> {
    signature.split('|').next()?.strip_prefix("misheard:")
}

/// One summary with the systems of all `folders`, and a comparison of every pair.
pub fn compare_runs(folders: &[PathBuf]) -> Result<Summary, Error> {
    let runs = folders.iter().map(|folder| open(folder)).collect::<Result<Vec<_>, _>>()?;
    let Some((first_manifest, first)) = runs.first() else { return Ok(Summary::default()) };
    if runs.iter().map(|run| run.1.systems.len()).sum::<usize>() > MAX_SYSTEMS {
        return Err(Error::Mismatch(format!("the runs hold over {MAX_SYSTEMS} systems, the most that are compared")));
    }
    let mut all = Summary {
        frozen: first.frozen.clone().filter(|_| runs.iter().all(|(_, run)| run.frozen.is_some())),
        systems: Vec::new(),
        normalizer_steps: Vec::new(),
        notes: Vec::new(),
        warnings: Vec::new(),
        ..first.clone()
    };
    let mut joined = Joined::default();
    for (folder, (manifest, summary)) in folders.iter().zip(&runs) {
        let other = folders[0].display();
        if let [Some(own), Some(others)] = [summary, first].map(|run| scoring_version(&run.signature))
            && own != others
        {
            let cause = format!(
                "it has scoring version {own} and {other} has version {others}. The versions count the same text \
                 differently, so a difference could come from the scorer; score both again with this misheard"
            );
            return Err(fault(folder, cause));
        }
        if summary.signature != first.signature {
            let cause = format!(
                "its signature differs from that of {other}; score both with the same settings\n  {}\n  {}",
                summary.signature, first.signature
            );
            return Err(fault(folder, cause));
        }
        if manifest.references != first_manifest.references {
            return Err(fault(
                folder,
                format!("its references differ from those of {other}, in ids or in text; score both against one set"),
            ));
        }
        joined.read(folder, summary, all.systems.len())?;
        for mut system in summary.systems.iter().cloned() {
            if runs.iter().flat_map(|run| &run.1.systems).filter(|other| other.name == system.name).count() > 1 {
                system.name = format!("{}/{}", folder.display().to_string().trim_end_matches('/'), system.name);
            }
            all.systems.push(system);
        }
        all.warnings.extend(summary.warnings.iter().map(|warning| format!("{}: {warning}", folder.display())));
    }

    let mut ledger = Ledger::default();
    for row in &joined.rows {
        ledger.add(
            &row.id,
            &row.speaker,
            &row.recording,
            (0..all.systems.len()).map(|system| row.counts.get(system).copied().flatten()),
        );
    }
    all.comparisons = ledger.comparisons(&Vec::from_iter(all.systems.iter().map(|system| system.name.clone())));
    all.resampling = ledger.resampling();
    Ok(all)
}

fn open(folder: &Path) -> Result<(Manifest, Summary), Error> {
    RUN.recover(folder)?;
    let manifest = FORMAT.read(&folder.join(MANIFEST))?;
    let path = folder.join(SUMMARY);
    let text = fs::read_to_string(&path).map_err(|error| fault(&path, format!("{error}; {}", FORMAT.remedy)))?;
    Ok((manifest, serde_json::from_str(&text).map_err(|error| fault(&path, error))?))
}

impl Joined {
    /// Adds a run whose first system is number `offset` among all.
    fn read(&mut self, folder: &Path, summary: &Summary, offset: usize) -> Result<(), Error> {
        let path = folder.join(UTTERANCES);
        let mut lines = Lines::open(&path)?;
        let mut sums = vec![(0, Counts::default()); summary.systems.len()];
        let mut times_seen: HashMap<(usize, usize), usize> = HashMap::new();
        while let Some(line) = lines.next_line()? {
            let parsed = serde_json::from_str::<Utterance>(line);
            let in_line =
                |cause: String| Error::File { path: path.display().to_string(), line: Some(lines.number()), cause };
            let Utterance { id, system, speaker, recording, counts } =
                parsed.map_err(|error| in_line(error.to_string()))?;
            let system = summary
                .systems
                .iter()
                .position(|known| known.name == system)
                .ok_or_else(|| in_line(format!("the summary has no system {system:?}")))?;
            sums[system].0 += 1;
            sums[system].1 += counts;

            let rows = self.by_id.entry(id.clone()).or_default();
            let seen = times_seen.entry((system, rows.first().copied().unwrap_or(self.rows.len()))).or_default();
            if *seen == rows.len() {
                rows.push(self.rows.len());
                self.rows.push(JoinedRow { id, speaker, recording, counts: Vec::new() });
            }
            let row = &mut self.rows[rows[*seen]];
            *seen += 1;
            row.counts.resize(offset + sums.len(), None);
            row.counts[offset + system] = Some(counts);
        }
        match summary.systems.iter().zip(sums).find(|(system, sum)| (system.utterances, system.totals.counts) != *sum) {
            Some((system, _)) => Err(fault(
                &path,
                format!("the rows of {} do not add up to the summary; the run was cut short or edited", system.name),
            )),
            None => Ok(()),
        }
    }
}
