//! The transcripts and saved runs of a bench, which are made anew whenever it is scored.

use std::fs;
use std::path::PathBuf;

use misheard_core::bench::Setup;
use misheard_store::{CommandRun, RUNS, SETUPS, has_words, write_atomically};

use super::{Folder, TRANSCRIPTS};
use crate::plan::{OVERALL, Plan, file_name};
use crate::{Error, Result, Set};

/// Lists the transcripts that a bench wrote, so that it removes no others.
const WRITTEN: &str = ".written";

impl Folder {
    /// Removes what a bench made of an earlier plan, so that no figure is stale. The user's own files stay.
    pub(crate) fn clear(&self, plan: &Plan, set: &Set) -> Result<()> {
        let wanted =
            Vec::from_iter(plan.conditions.iter().map(|it| &*it.name).chain([OVERALL]).map(|name| self.run(name)));
        for run in fs::read_dir(self.path.join(RUNS)).into_iter().flatten().flatten().map(|run| run.path()) {
            let stays = set.has_references() && wanted.contains(&run) && has_words(&run) == set.has_text();
            if run.join(SETUPS).is_file() && !stays {
                fs::remove_dir_all(&run).map_err(|error| Error::file(&run, error))?;
            } else if !set.has_labels() {
                CommandRun::remove(&run)?;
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
        Ok(write_atomically(&self.path.join(Self::transcripts(condition, system)), rows.as_bytes())?)
    }

    /// From the bench's folder.
    pub(crate) fn transcripts(condition: &str, system: &str) -> PathBuf {
        PathBuf::from_iter([TRANSCRIPTS.to_owned(), file_name(condition), file_name(system) + ".jsonl"])
    }

    pub(crate) fn run(&self, condition: &str) -> PathBuf {
        self.path.join(RUNS).join(file_name(condition))
    }

    pub(crate) fn write_setups(&self, condition: &str, setups: &[(String, Setup)]) -> Result<()> {
        Ok(misheard_store::write_setups(&self.run(condition), setups)?)
    }
}
