//! A transcript as a line of JSON, with what it was made from and how.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ffi::OsStr;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::Result;
use misheard_formats::Clip;
use misheard_speech::Transcript;
use misheard_store::Shard;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

const SCHEMA: u64 = 1;

#[derive(Serialize)]
pub(super) struct Row<'a> {
    schema: u64,
    id: &'a str,
    #[serde(flatten)]
    transcript: &'a Transcript,
    input: &'a str,
    settings: &'a Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    shard: Option<&'a Place>,
}

impl<'a> Row<'a> {
    pub fn new(task: &'a Task<'_>, transcript: &'a Transcript, input: &'a str, settings: &'a Value) -> Self {
        Self { schema: SCHEMA, id: &task.clip.id, transcript, input, settings, shard: task.place.as_ref() }
    }
}

/// A stored row, without its words.
#[derive(Deserialize)]
pub(crate) struct Head {
    schema: u64,
    pub id: String,
    pub input: String,
    pub settings: Value,
    pub shard: Option<Place>,
}

impl Head {
    /// `None` unless this version of `transcribe` could have written `line`.
    pub fn of(line: &[u8]) -> Option<Self> {
        let is_sound = |place: &Place| (1..=place.rows).contains(&place.row) && place.part.holds(place.row - 1);
        let head = serde_json::from_slice::<Self>(line).ok();
        head.filter(|head| head.schema == SCHEMA && head.shard.as_ref().is_none_or(is_sound))
    }
}

/// Where the row of a shard belongs, which is how `merge` orders rows and misses them.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Place {
    pub part: Shard,
    /// From 1.
    pub row: usize,
    pub rows: usize,
    /// A hash of the whole list of recordings.
    pub set: String,
}

/// A recording that this run is to give a row.
pub(super) struct Task<'a> {
    pub clip: &'a Clip,
    pub place: Option<Place>,
}

impl<'a> Task<'a> {
    pub fn all_of(clips: &'a [Clip], shard: Option<Shard>) -> Vec<Self> {
        let Some(part) = shard else { return clips.iter().map(|clip| Self { clip, place: None }).collect() };
        let listed = |clip: &Clip| {
            json!([clip.id, file_as_listed(clip), clip.offset, clip.duration, clip.language, clip.terms]).to_string()
        };
        let set = hash(&String::from_iter(clips.iter().map(listed)));
        let place = |row: usize| Some(Place { part, row: row + 1, rows: clips.len(), set: set.clone() });
        let held = clips.iter().enumerate().filter(|&(row, _)| part.holds(row));
        held.map(|(row, clip)| Self { clip, place: place(row) }).collect()
    }
}

/// The end of a row's path: enough to tell `clean/1.wav` from `noisy/1.wav`, and the same wherever the data is mounted.
fn file_as_listed(clip: &Clip) -> Option<Vec<Cow<'_, str>>> {
    let folder = Path::new(&clip.origin.as_ref()?.0).parent()?;
    let written = clip.path.strip_prefix(folder).unwrap_or(&clip.path);
    Some(written.iter().rev().take(2).map(OsStr::to_string_lossy).collect())
}

/// `line` with another place, or none.
pub(crate) fn placed(line: &[u8], place: Option<&Place>) -> Result<String> {
    let mut row: Map<String, Value> = serde_json::from_slice(line)?;
    row.shift_remove("shard");
    row.extend(place.map(|place| ("shard".into(), json!(place))));
    Ok(serde_json::to_string(&row)? + "\n")
}

/// Whether `line` begins as a row does.
pub(crate) fn may_be_cut(line: &[u8]) -> bool {
    let opening = b"{\"schema\":";
    line.starts_with(opening) || opening.starts_with(line)
}

/// The first setting that keeps two rows apart, and its two values. Another release, another machine, or the same
/// weights under another name do not.
pub(crate) fn difference<'a>(one: &'a Value, other: &'a Value) -> Option<(&'a str, &'a Value, &'a Value)> {
    let is_reference = |settings: &Value| settings["kernels"] == "f32";
    let matters = |key: &str| match key {
        "misheard" => false,
        "model" => one["revision"] != other["revision"],
        "kernels" => is_reference(one) != is_reference(other),
        _ => true,
    };
    let pairs = other.as_object()?.iter().map(|(key, value)| (key.as_str(), &one[key], value));
    pairs.into_iter().find(|&(key, one, other)| matters(key) && one != other)
}

pub(super) fn hash(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..16].to_owned()
}

/// Names what a row was made from: the file's bytes, and what its manifest says of it.
#[derive(Default)]
pub(super) struct InputHashes(HashMap<PathBuf, String>);

impl InputHashes {
    pub fn of(&mut self, clip: &Clip) -> String {
        let of_file = self.0.entry(clip.path.clone()).or_insert_with(|| {
            let file = Some(&clip.path).filter(|path| path.is_file()).and_then(|path| File::open(path).ok());
            let hash =
                file.and_then(|file| blake3::Hasher::new().update_reader(file).map(|hasher| hasher.finalize()).ok());
            // A pipe cannot be read twice, so its row is never taken up again.
            hash.map_or_else(|| format!("{:?}", std::time::SystemTime::now()), |hash| hash.to_string())
        });
        hash(&json!([of_file, clip.offset, clip.duration, clip.language, clip.terms]).to_string())
    }
}
