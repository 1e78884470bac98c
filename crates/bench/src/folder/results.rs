//! The transcripts and saved runs of a bench, which are made anew whenever it is scored.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use misheard_core::bench::Setup;
use misheard_formats::write_atomically;
use serde::Deserialize;

use super::{Folder, Manifest, TRANSCRIPTS, VERSION, fault, write_json};
use crate::plan::{OVERALL, Plan, file_name};

const SETUPS: &str = "setup.json";
const RUNS: &str = "runs";
/// Lists the transcripts that a bench wrote, so that it removes no others.
const WRITTEN: &str = ".written";

impl Folder {
    /// Removes what a bench made of an earlier plan, so that no figure is stale. The user's own files stay.
    pub(crate) fn clear(&self, plan: &Plan, has_runs: bool) -> Result<()> {
        let wanted =
            Vec::from_iter(plan.conditions.iter().map(|it| &*it.name).chain([OVERALL]).map(|name| self.run(name)));
        for run in fs::read_dir(self.path.join(RUNS)).into_iter().flatten().flatten().map(|run| run.path()) {
            if run.join(SETUPS).is_file() && !(has_runs && wanted.contains(&run)) {
                fs::remove_dir_all(&run).map_err(|error| fault(&run, error))?;
            }
        }
        let folder = self.path.join(TRANSCRIPTS);
        let list = self.path.join(TRANSCRIPTS).join(WRITTEN);
        for (condition, file) in
            fs::read_to_string(&list).unwrap_or_default().lines().filter_map(|it| it.split_once('/'))
        {
            let folder = folder.join(file_name(condition));
            let _ = fs::remove_file(folder.join(file_name(file) + ".jsonl")).and_then(|()| fs::remove_dir(folder));
        }
        let names = plan.conditions.iter().flat_map(|condition| {
            plan.systems.iter().map(|system| format!("{}/{}\n", file_name(&condition.name), file_name(&system.name)))
        });
        Ok(write_atomically(&list, String::from_iter(names).as_bytes())?)
    }

    pub(crate) fn write_transcripts(&self, condition: &str, system: &str, rows: &str) -> Result<()> {
        let path = self.path.join(TRANSCRIPTS).join(file_name(condition)).join(file_name(system) + ".jsonl");
        Ok(write_atomically(&path, rows.as_bytes())?)
    }

    pub(crate) fn run(&self, condition: &str) -> PathBuf {
        self.path.join(RUNS).join(file_name(condition))
    }

    pub(crate) fn write_setups(&self, condition: &str, setups: &[(String, Setup)]) -> Result<()> {
        write_json(&self.run(condition).join(SETUPS), &serde_json::json!({ "version": VERSION, "systems": setups }))
    }
}

/// A bench's folder stands for its run of all conditions.
pub fn saved_run(folder: &Path) -> Result<PathBuf> {
    let is_bench = Manifest::is_in(folder);
    let (bench, run) = if is_bench {
        (folder.to_owned(), folder.join(RUNS).join(OVERALL))
    } else {
        (folder.join("../.."), folder.to_owned())
    };
    if is_bench || (run.join(SETUPS).is_file() && Manifest::is_in(&bench)) {
        let manifest = Manifest::read(&bench)?;
        if manifest.shard.is_some() {
            return Err(fault(folder, "this is a shard; join the shards with `misheard merge --out` first"));
        } else if !manifest.complete {
            return Err(fault(folder, "this bench is not finished; run it again"));
        } else if !run.is_dir() {
            return Err(fault(folder, "its set has no transcripts; compare its transcripts/ with `misheard commands`"));
        }
    }
    Ok(run)
}

/// Each system's name and setup in the run's order, where a bench made the run.
pub fn read_setups(run: &Path) -> Result<Vec<(String, Setup)>> {
    #[derive(Deserialize)]
    struct Setups {
        systems: Vec<(String, Setup)>,
    }
    let path = run.join(SETUPS);
    if !path.exists() {
        return Ok(Vec::new());
    }
    let text = fs::read_to_string(&path).map_err(|error| fault(&path, error))?;
    Ok(serde_json::from_str::<Setups>(&text).map_err(|error| fault(&path, error))?.systems)
}
