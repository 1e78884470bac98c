//! The references as they stand, and an account of every clip.

use std::collections::HashSet;

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::history::{Action, History, Mark};
use super::{Typing, log};
use crate::Error;

/// Ours, and the design of a sample, which stays in the sample.
const NOT_CARRIED: [&str; 4] = ["mark", "first_pass", "second_pass", "sample"];

pub struct Reference {
    pub clip: misheard_formats::Clip,
    pub text: String,
    /// Its mark, its two passes, and the manifest's further columns.
    pub columns: Map<String, Value>,
}

/// What two people typed, each without seeing the other's.
pub struct Pair {
    pub id: String,
    pub language: Option<String>,
    pub first: String,
    pub second: String,
}

#[derive(Debug, Default, PartialEq, Serialize)]
pub struct TypingCounts {
    /// The sum of the next six.
    pub clips: usize,
    pub typed: usize,
    pub no_speech: usize,
    pub unintelligible: usize,
    pub wrong_language: usize,
    pub skipped: usize,
    pub not_begun: usize,
    pub people: usize,
    pub typed_twice: usize,
    /// Of those, where one or both marked the clip unintelligible or in the wrong language.
    pub not_comparable: usize,
    pub settled: usize,
    pub unsettled: usize,
    /// Clips that have labels, and that the manifest no longer lists.
    pub not_in_manifest: usize,
}

#[derive(Default)]
pub struct Typed {
    pub references: Vec<Reference>,
    pub pairs: Vec<Pair>,
    pub counts: TypingCounts,
}

impl TypingCounts {
    fn add(&mut self, history: &History) {
        self.clips += 1;
        *match history.reference().map(|label| label.mark) {
            Some(None) => &mut self.typed,
            Some(Some(Mark::NoSpeech)) => &mut self.no_speech,
            Some(Some(Mark::Unintelligible)) => &mut self.unintelligible,
            Some(Some(Mark::WrongLanguage)) => &mut self.wrong_language,
            None if history.skips.is_empty() => &mut self.not_begun,
            None => &mut self.skipped,
        } += 1;
        self.typed_twice += usize::from(history.typists.len() > 1);
        self.settled += usize::from(history.settled.is_some());
        self.unsettled += usize::from(history.needs_settling());
    }
}

impl Typing {
    /// A sample keeps the rows that nobody could type, for `estimate` to count. Any other set leaves them out, since
    /// `score` and `bench` would take their text for what was said.
    pub fn export(&self) -> Result<Typed, Error> {
        let Typed { mut references, mut pairs, mut counts } = Typed::default();
        let keeps_unusable = self.clips.are_a_sample();
        for (clip, history) in self.clips.all.iter().zip(&self.histories) {
            counts.add(history);
            let Some(label) = history.reference() else { continue };
            let mut columns = Map::from_iter(label.mark.map(|mark| ("mark".to_owned(), json!(mark))));
            match &history.typists[..] {
                [first, second] if first.blind.is_usable() && second.blind.is_usable() => {
                    let first = first.blind.text.clone();
                    let second = second.blind.text.clone();
                    columns.insert("first_pass".into(), json!(first));
                    columns.insert("second_pass".into(), json!(second));
                    pairs.push(Pair {
                        id: clip.audio.id.clone(),
                        language: clip.audio.language.clone(),
                        first,
                        second,
                    });
                }
                [_, _] => counts.not_comparable += 1,
                _ => {}
            }
            if label.is_usable() || keeps_unusable {
                let carried = clip.columns.iter().filter(|(name, _)| !NOT_CARRIED.contains(&name.as_str()));
                columns.extend(carried.map(|(name, cell)| (name.clone(), cell.clone())));
                references.push(Reference { clip: clip.audio.clone(), text: label.text.clone(), columns });
            }
        }
        let saved = self.versions.iter().filter(|(_, version)| version.action == Action::Saved);
        counts.people = HashSet::<&String>::from_iter(saved.map(|(_, version)| &version.person)).len();
        let labelled = log::audio_of_clips(&self.store)?;
        counts.not_in_manifest = labelled.iter().filter(|(id, _)| self.clips.index_of_id(id).is_none()).count();
        Ok(Typed { references, pairs, counts })
    }

    /// Every version of every clip, oldest first, whether or not the manifest lists it.
    pub fn history(&self) -> Result<Vec<Value>, Error> {
        let rows = log::versions(&self.store)?.into_iter().map(|(id, at, version)| {
            let super::Version { person, pass, action, label } = version;
            json!({
                "id": id, "at": at, "person": person, "pass": pass, "action": action,
                "text": label.text, "mark": label.mark,
            })
        });
        Ok(rows.collect())
    }
}
