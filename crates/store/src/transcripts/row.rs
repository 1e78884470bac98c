//! A row, and what it says of itself.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::{Record, Shard};

const SCHEMA: u64 = 1;

/// A row without its words.
#[derive(Clone, Deserialize)]
pub struct Head {
    schema: u64,
    pub id: String,
    /// A hash of the audio, and of what its manifest says of it.
    pub input: String,
    /// Everything that decides the words.
    pub settings: Value,
    pub shard: Option<Position>,
}

/// Where the row of a shard belongs, which is how `merge` orders rows and misses them.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Position {
    pub part: Shard,
    /// From 1.
    pub row: usize,
    pub rows: usize,
    /// A hash of the whole list of recordings.
    pub set: String,
}

/// Why a run cannot go on from a line of its output.
#[derive(Debug, thiserror::Error)]
pub enum Unusable {
    #[error("this is not a row that this version of transcribe writes; {REMEDY}")]
    NotARow,
    #[error("it was made with {key} {then}, and this run has {now}; {REMEDY}")]
    OtherSettings { key: String, then: String, now: String },
}

const REMEDY: &str = "add --overwrite, or write to another file";

impl Record for Head {
    const OPENING: &str = "{\"schema\":";

    fn key(&self) -> &str {
        &self.id
    }
}

impl Head {
    pub fn new(id: &str, input: String, settings: &Value, shard: Option<Position>) -> Self {
        Self { schema: SCHEMA, id: id.to_owned(), input, settings: settings.clone(), shard }
    }

    /// `None` unless this version of `transcribe` could have written `line`.
    pub(super) fn of(line: &[u8]) -> Option<Self> {
        let is_sound = |at: &Position| (1..=at.rows).contains(&at.row) && at.part.holds(at.row - 1);
        let head = serde_json::from_slice::<Self>(line).ok();
        head.filter(|head| head.schema == SCHEMA && head.shard.as_ref().is_none_or(is_sound))
    }

    /// For the journal of a run with these `settings`. The head's own are checked, and then left out to save memory.
    pub fn resume(line: &[u8], settings: &Value) -> Result<Self, Unusable> {
        let head = Self::of(line).ok_or(Unusable::NotARow)?;
        match difference(&head.settings, settings) {
            Some((key, then, now)) => {
                Err(Unusable::OtherSettings { key: key.to_owned(), then: then.to_string(), now: now.to_string() })
            }
            None => Ok(head.without_settings()),
        }
    }

    pub fn without_settings(self) -> Self {
        Self { settings: Value::Null, ..self }
    }

    /// The row, with the keys of `transcription` in it and no line end.
    pub fn row(&self, transcription: &impl Serialize) -> String {
        #[derive(Serialize)]
        struct Row<'a, T> {
            schema: u64,
            id: &'a str,
            #[serde(flatten)]
            transcription: &'a T,
            input: &'a str,
            settings: &'a Value,
            #[serde(skip_serializing_if = "Option::is_none")]
            shard: Option<&'a Position>,
        }
        let Self { schema, id, input, settings, shard } = self;
        let row = Row { schema: *schema, id, transcription, input, settings, shard: shard.as_ref() };
        serde_json::to_string(&row).expect("a transcription is an object whose keys are strings")
    }
}

pub fn is_row(line: &[u8]) -> bool {
    Head::of(line).is_some()
}

/// The row in `line` with another position, or none, and no line end.
pub fn with_position(line: &[u8], position: Option<&Position>) -> serde_json::Result<String> {
    let mut row: Map<String, Value> = serde_json::from_slice(line)?;
    row.shift_remove("shard");
    row.extend(position.map(|position| ("shard".into(), json!(position))));
    serde_json::to_string(&row)
}

/// The first setting that keeps two rows apart, and its two values. Another release, another machine, or the same
/// weights under another name do not.
pub(super) fn difference<'a>(one: &'a Value, other: &'a Value) -> Option<(&'a str, &'a Value, &'a Value)> {
    let is_reference = |settings: &Value| settings["kernels"] == "f32";
    let matters = |key: &str| match key {
        "misheard" => false,
        "model" => one["revision"] != other["revision"],
        "kernels" => is_reference(one) != is_reference(other),
        _ => true,
    };
    let mut pairs = other.as_object()?.iter().map(|(key, value)| (key.as_str(), &one[key], value));
    pairs.find(|&(key, one, other)| matters(key) && one != other)
}

/// The form of every hash in a row.
pub fn short_hash(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..16].to_owned()
}
