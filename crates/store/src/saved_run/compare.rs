//! Reading saved runs back, and setting their systems side by side.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use misheard_core::gate::Gate;
use misheard_core::{MAX_SYSTEMS, Row, Scored, Summary};

use super::joined::Joined;
use super::{FORMAT, MANIFEST, Manifest, RUN, SUMMARY};
use crate::{Error, fault};

pub struct ComparedRuns {
    /// The systems of all runs, and a comparison of every pair.
    pub summary: Summary,
    /// What each system is called in its own run.
    own_names: Vec<String>,
    joined: Joined,
}

fn scoring_version(signature: &str) -> Option<&str> {
    signature.split('|').next()?.strip_prefix("misheard:")
}

pub fn compare_runs(folders: &[PathBuf]) -> Result<ComparedRuns, Error> {
    let runs = folders.iter().map(|folder| open(folder)).collect::<Result<Vec<_>, _>>()?;
    let Some((first_manifest, first)) = runs.first() else {
        return Err(Error::Mismatch("give runs to compare".into()));
    };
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
    let analyses = runs.iter().flat_map(|run| &run.1.systems).filter_map(|system| system.analysis.as_ref());
    let by = BTreeSet::from_iter(analyses.flat_map(|analysis| analysis.slices.keys()));
    let mut joined = Joined::new(by.iter().map(|by| by.split(',').map(String::from).collect()).collect());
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
        joined.read(folder, summary)?;
        for mut system in summary.systems.iter().cloned() {
            if runs.iter().flat_map(|run| &run.1.systems).filter(|other| other.name == system.name).count() > 1 {
                system.name = format!("{}/{}", folder.display().to_string().trim_end_matches('/'), system.name);
            }
            all.systems.push(system);
        }
        all.warnings.extend(summary.warnings.iter().map(|warning| format!("{}: {warning}", folder.display())));
    }

    joined.saved.systems = all.systems.iter().map(|system| system.name.clone()).collect();
    (all.comparisons, all.resampling) = joined.saved.comparisons();
    let own_names = runs.iter().flat_map(|run| &run.1.systems).map(|system| system.name.clone()).collect();
    Ok(ComparedRuns { summary: all, own_names, joined })
}

impl ComparedRuns {
    /// The names of each row's values.
    pub fn columns(&self) -> &[String] {
        &self.joined.columns
    }

    pub fn each_row(&self, sink: impl FnMut(&Row, &[Scored])) -> Result<(), Error> {
        self.joined.each_row(sink)
    }

    /// Tests the second run against the first. Runs of one system each are paired whatever their names, and others
    /// by name. Gives the systems that only the second has too, which nothing is known of.
    pub fn gate(&self, limit: f64) -> Result<(Gate, Vec<String>), Error> {
        let [earlier, later] = [0, 1].map(|run| self.joined.systems_of(run));
        let are_alone = earlier.len() == 1 && later.len() == 1;
        let pair = |a: usize| Some([a, later.clone().find(|&b| are_alone || self.own_names[a] == self.own_names[b])?]);
        let pairs = Vec::from_iter(earlier.clone().filter_map(pair));
        let [absent, new] = [earlier.clone(), later.clone()].map(|systems| {
            let unpaired = systems.filter(|system| !pairs.iter().any(|pair| pair.contains(system)));
            Vec::from_iter(unpaired.map(|system| self.own_names[system].clone()))
        });
        if pairs.is_empty() {
            let [absent, new] = [absent, new].map(|names| names.join(", "));
            return Err(Error::Mismatch(format!(
                "--fail-if-worse pairs systems by name, but the earlier run has {absent} and the later one {new}; \
                give them the same names, or save one system in each run"
            )));
        }
        Ok((self.joined.saved.gate(&pairs, self.joined.references, absent, limit), new))
    }
}

fn open(folder: &Path) -> Result<(Manifest, Summary), Error> {
    RUN.recover(folder)?;
    let manifest = FORMAT.read(&folder.join(MANIFEST))?;
    let path = folder.join(SUMMARY);
    let text = fs::read_to_string(&path).map_err(|error| fault(&path, format!("{error}; {}", FORMAT.remedy)))?;
    Ok((manifest, serde_json::from_str(&text).map_err(|error| fault(&path, error))?))
}
