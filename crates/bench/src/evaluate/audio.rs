//! The audio that a bench's report plays. It lies in the bench's folder, so that the two can move together.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use misheard_audio::{RATE, from_pcm, to_wav, wav_header};
use misheard_core::disagreement::Passage;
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

/// These seconds of one of our own WAV files, or all of it.
fn excerpt(wav: &[u8], span: Option<[f64; 2]>) -> Vec<u8> {
    let pcm = &wav[wav_header(RATE as u32, None).len()..];
    let byte_at = |seconds: f64| ((seconds * RATE as f64) as usize).saturating_mul(2).min(pcm.len());
    let [start, end] = span.map_or([0, pcm.len()], |span| span.map(byte_at));
    to_wav(&from_pcm(&pcm[start.min(end)..end]))
}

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

    /// The WAV file of an item in a condition, unless it no longer has the `hash` of what the systems were given.
    fn remake(&self, mixer: &Mixer<'_>, item: usize, condition: usize, hash: Option<&str>) -> Option<Arc<[u8]>> {
        let (clean, facts) = read_recording(&self.set.items[item].clip).ok()?;
        let made = apply(mixer, item, &clean, &facts, &self.plan.conditions[condition].effects).ok()?;
        made.file.ok().filter(|_| hash.is_none_or(|hash| hash == made.facts.hash))
    }

    /// Saves the audio of each passage, which comes with its item's number. Of a long recording only that part is kept.
    pub(super) fn save_passages(
        &self,
        folder: &Folder,
        condition: usize,
        passages: &mut [(usize, Passage)],
    ) -> Result<()> {
        let mixer = Mixer::new(self.plan, self.set).ok();
        let mut by_item = Vec::from_iter(passages);
        by_item.sort_by_key(|(item, _)| *item);
        let mut bytes = 0;
        for own in by_item.chunk_by_mut(|a, b| a.0 == b.0) {
            let item = own[0].0;
            let Some((whole, hash)) = self.audio_of(folder, &self.set.items[item], condition) else { continue };
            let wav = LazyCell::new(|| self.remake(mixer.as_ref()?, item, condition, hash.as_deref()));
            for (_, passage) in own {
                let part = passage.span.map(|[start, end]| format!("-{start:.3}-{end:.3}")).unwrap_or_default();
                let name = format!("{}{part}.wav", whole.file_stem().unwrap_or_default().display());
                let file = whole.with_file_name(&name);
                if (hash.is_none() || !file.is_file()) && bytes < MAX_BYTES {
                    let Some(wav) = wav.as_ref().map(|wav| excerpt(wav, passage.span)) else { continue };
                    write_atomically(&file, &wav)?;
                    bytes += wav.len() as u64;
                }
                passage.audio = file.is_file().then(|| format!("audio/{name}"));
            }
        }
        Ok(())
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
                let Some(wav) = self.remake(mixer, *item, *condition, hash.as_deref()) else { continue };
                write_atomically(file, &wav)?;
            }
            bytes += file.metadata().map_or(0, |metadata| metadata.len());
            if bytes >= MAX_BYTES && !saves_all {
                break;
            }
        }
        Ok(())
    }
}
