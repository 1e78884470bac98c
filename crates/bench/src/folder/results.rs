//! The transcripts and saved runs of a bench, which are made anew whenever it is scored.

use std::fs;
use std::path::PathBuf;

use misheard_core::bench::Setup;
use misheard_store::{RUNS, SETUPS, write_atomically};

use super::{Folder, TRANSCRIPTS};
use crate::plan::{OVERALL, Plan, file_name};
use crate::{Error, Result};

/// Lists the transcripts that a bench wrote, so that it removes no others.
const WRITTEN: &str = ".written";

impl Folder {
    /// Removes what a bench made of an earlier plan, so that no figure is stale. The user's own files stay.
    pub(crate) fn clear(&self, plan: &Plan, has_runs: bool) -> Result<()> {
        let wanted =
            Vec::from_iter(plan.conditions.iter().map(|it| &*it.name).chain([OVERALL]).map(|name| self.run(name)));
        for run in fs::read_dir(self.path.join(RUNS)).into_iter().flatten().flatten().map(|run| run.path()) {
            if run.join(SETUPS).is_file() && !(has_runs && wanted.contains(&run)) {
                fs::remove_dir_all(&run).map_err(|error| Error::file(&run, error))?;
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
        Ok(misheard_store::write_setups(&self.run(condition), setups)?)
    }
}
