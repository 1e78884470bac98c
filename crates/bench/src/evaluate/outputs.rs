//! The set as a manifest with no references, and where each system's transcripts are: what `sample` reads of a bench.

use std::path::PathBuf;

use misheard_store::{BenchOutputs, write_atomically};
use misheard_systems::Mode;
use serde_json::{Value, json};

use super::Evaluator;
use crate::set::Item;
use crate::{Folder, Result};

const RECORDINGS: &str = "recordings.jsonl";

impl Evaluator<'_> {
    /// The condition that stands for the recordings as they are.
    pub(super) fn plainest_condition(&self) -> usize {
        let shared = (0..self.plan.conditions.len()).filter(|&at| self.plan.is_shared(at));
        shared.min_by_key(|&at| !self.plan.conditions[at].effects.is_clean()).unwrap_or_default()
    }

    pub(super) fn write_outputs(&self, folder: &Folder, condition: usize) -> Result<()> {
        let rows = self.set.items.iter().map(|item| format!("{}\n", self.recording(folder, item, condition)));
        write_atomically(&folder.path.join(RECORDINGS), String::from_iter(rows).as_bytes())?;
        let condition = self.plan.conditions[condition].name.clone();
        let systems = self.plan.systems.iter().map(|it| (it.name.clone(), Folder::transcripts(&condition, &it.name)));
        let systems = systems.collect();
        Ok(BenchOutputs { recordings: PathBuf::from(RECORDINGS), condition, systems }.write(&folder.path)?)
    }

    fn recording(&self, folder: &Folder, item: &Item, condition: usize) -> Value {
        let clip = &item.clip;
        let padding = 2.0 * self.plan.conditions[condition].effects.silence.unwrap_or(0.0);
        let measured = (0..self.plan.systems.len()).find_map(|system| {
            let recognition = self.recognition(folder, self.task(system, condition, item), Mode::Batch).ok()?;
            Some(recognition.source.seconds - padding).filter(|&seconds| seconds > 0.0)
        });
        let given = |text: &str| Some(text.to_owned()).filter(|text| !text.is_empty());
        let own = [
            ("id", json!(clip.id)),
            ("audio_filepath", json!(clip.path.to_string_lossy())),
            ("offset", json!((clip.offset > 0.0 || clip.duration.is_some()).then_some(clip.offset))),
            ("duration", json!(measured.or(clip.duration))),
            ("channel", json!(clip.selection().channel)),
            ("lang", json!(self.task(0, condition, item).language())),
            ("speaker", json!(given(&item.row.facts.speaker))),
            ("recording", json!(given(&item.row.facts.recording))),
        ];
        let mut row = serde_json::Map::from_iter(own.map(|(name, value)| (name.to_owned(), value)));
        row.retain(|_, value| !value.is_null());
        // Those of `by` may have come from `meta`.
        let sliced =
            self.scoring.rules.settings.columns().into_iter().zip(item.row.facts.columns.iter().map(|it| json!(it)));
        let is_own =
            |name: &str| ["id", "offset", "duration"].contains(&name) || (clip.channel.is_some() && name == "channel");
        for (name, value) in item.fields.clone().into_iter().chain(sliced) {
            if !is_own(&name.to_lowercase()) && !row.keys().any(|known| known.eq_ignore_ascii_case(&name)) {
                row.insert(name, value);
            }
        }
        row.into()
    }
}
