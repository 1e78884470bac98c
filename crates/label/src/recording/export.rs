//! The takes as the rows of a manifest.

use std::collections::{HashMap, HashSet};

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::{Reader, Recording, Take};
use crate::{Error, fields};

#[derive(Debug, Default, Serialize)]
pub struct RecordingCounts {
    pub prompts: usize,
    /// Prompts that nobody has read.
    pub unread: usize,
    pub speakers: usize,
    /// The sum of the next three.
    pub takes: usize,
    pub exported: usize,
    /// By a retake, or withdrawn.
    pub replaced: usize,
    /// Of prompts that have since been changed or removed.
    pub not_in_list: usize,
    pub seconds: f64,
}

impl Take {
    pub fn file_name(&self) -> String {
        format!("take-{:06}.wav", self.number)
    }

    /// As a row of the history, whose audio is in `folder`.
    pub fn row(&self, folder: &str) -> Value {
        let Reader { speaker, accent, condition } = &self.reader;
        let audio = self.seconds.map(|_| format!("{folder}/{}", self.file_name()));
        json!({
            "take": self.number, "at": self.at, "action": if audio.is_some() { "saved" } else { "withdrawn" },
            "audio_filepath": audio, "duration": self.seconds, "text": self.text,
            "speaker": speaker, "accent": accent, "condition": condition,
        })
    }
}

impl Recording {
    /// Each take that stands with its row, whose audio is in `folder`.
    pub fn export(&self, folder: &str) -> Result<(Vec<(Take, Value)>, RecordingCounts), Error> {
        let takes = self.takes()?.iter().filter(|take| take.seconds.is_some()).count();
        let standing = self.standing_takes()?;
        let prompts: HashMap<_, _> = self.prompts.iter().map(|(key, prompt)| (key, prompt)).collect();
        // A speaker has one accent, which is the last that they gave.
        let readers = standing.iter().map(|take| &take.reader).filter(|reader| !reader.accent.is_empty());
        let accents: HashMap<_, _> = readers.map(|reader| (&reader.speaker, &reader.accent)).collect();
        let mut rows = Vec::new();
        for take in &standing {
            let Some(prompt) = prompts.get(&take.prompt) else { continue };
            let Reader { speaker, condition, .. } = &take.reader;
            let prompt_id = prompt.id.as_deref().unwrap_or(&take.prompt[..10]);
            let own = [
                ("id", json!(format!("{prompt_id}-{:.10}", fields::key(&[speaker, condition])))),
                ("audio_filepath", json!(format!("{folder}/{}", take.file_name()))),
                ("duration", json!(take.seconds)),
                ("text", json!(take.text)),
                ("speaker", json!(speaker)),
                ("accent", json!(accents.get(speaker))),
                ("condition", json!(Some(condition).filter(|condition| !condition.is_empty()))),
                ("prompt_id", json!(prompt_id)),
            ];
            let mut row = Map::from_iter(own.map(|(name, cell)| (name.to_owned(), cell)));
            row.extend(self.language.iter().map(|tag| ("lang".to_owned(), json!(tag))));
            for (name, cell) in &prompt.columns {
                if !row.contains_key(&name.to_lowercase()) {
                    row.insert(name.clone(), cell.clone());
                }
            }
            row.retain(|_, cell| !cell.is_null());
            rows.push((take.clone(), Value::Object(row)));
        }
        let distinct =
            |field: fn(&Take) -> &String| rows.iter().map(|(take, _)| field(take)).collect::<HashSet<_>>().len();
        let counts = RecordingCounts {
            prompts: prompts.len(),
            unread: prompts.len() - distinct(|take| &take.prompt),
            speakers: distinct(|take| &take.reader.speaker),
            takes,
            exported: rows.len(),
            replaced: takes.saturating_sub(standing.len()),
            not_in_list: standing.len() - rows.len(),
            seconds: rows.iter().filter_map(|(take, _)| take.seconds).sum(),
        };
        Ok((rows, counts))
    }
}
