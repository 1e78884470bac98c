//! The audio that a bench's report plays. It lies in the bench's folder, so that the two can move together.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use misheard_store::write_atomically;
use misheard_systems::Mode;

use super::Evaluator;
use crate::recognition::Task;
use crate::run::apply;
use crate::set::Item;
use crate::sound::mixer::{Mixer, read_recording};
use crate::{Folder, Result, digest};

/// What is saved for the report unless all audio is asked for.
const MAX_ROWS: usize = 100;
const MAX_BYTES: u64 = 256 << 20;

impl Evaluator<'_> {
    /// Where the folder keeps an item's audio in a condition, and the hash of what the systems were given.
    /// `None` where only stored outputs have a condition, since nothing says what they were made of.
    pub(super) fn audio_of(&self, folder: &Folder, item: &Item, condition: usize) -> Option<(PathBuf, Option<String>)> {
        let given = |system| {
            let task = Task { plan: self.plan, scoring: self.scoring, system, condition, item };
            Some(self.recognition(folder, task, Mode::Batch).ok()?.source.hash.clone()).filter(|hash| !hash.is_empty())
        };
        let is_run = |system: &usize| !self.stored.contains_key(&(*system, condition));
        let hash = (0..self.plan.systems.len()).filter(is_run).find_map(given);
        let is_clean = self.plan.conditions[condition].effects.is_clean();
        let name = hash.clone().or_else(|| is_clean.then(|| digest(&item.written)))?;
        Some((std::path::absolute(folder.audio(&name)).ok()?, hash))
    }

    /// Saves the first of `files`, which rows of the report name, or all of them. Audio that can no longer be made
    /// as the systems had it is left out, since scoring needs none.
    pub fn save_audio(&self, folder: &Folder, files: &[&str], saves_all: bool) -> Result<()> {
        let mut sources = HashMap::new();
        for (at, item) in self.set.items.iter().enumerate() {
            for condition in 0..self.plan.conditions.len() {
                sources
                    .extend(self.audio_of(folder, item, condition).map(|(file, hash)| (file, (at, condition, hash))));
            }
        }
        let mut mixer = None;
        let mut bytes = 0;
        for file in files.iter().take(if saves_all { usize::MAX } else { MAX_ROWS }).map(Path::new) {
            let Some((item, condition, hash)) = sources.get(file) else { continue };
            // A file that is named by its hash cannot be out of date.
            if hash.is_none() || !file.is_file() {
                let Some(mixer) = mixer.get_or_insert_with(|| Mixer::new(self.plan, self.set).ok()) else { break };
                let Ok((clean, facts)) = read_recording(&self.set.items[*item].clip) else { continue };
                let Ok(made) = apply(mixer, *item, &clean, &facts, &self.plan.conditions[*condition].effects) else {
                    continue;
                };
                let is_as_given = hash.as_ref().is_none_or(|hash| *hash == made.facts.hash);
                made.file.iter().filter(|_| is_as_given).try_for_each(|wav| write_atomically(file, wav))?;
            }
            bytes += file.metadata().map_or(0, |metadata| metadata.len());
            if bytes >= MAX_BYTES && !saves_all {
                break;
            }
        }
        Ok(())
    }
}
