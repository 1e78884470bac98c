//! The recordings that a run is to give a row, and what each row is made from.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ffi::OsStr;
use std::fs::File;
use std::path::{Path, PathBuf};

use misheard_formats::Clip;
use misheard_store::Shard;
use misheard_store::transcripts::{Position, short_hash};
use serde_json::json;

pub(super) struct Task<'a> {
    pub clip: &'a Clip,
    /// In a shard.
    pub position: Option<Position>,
}

impl<'a> Task<'a> {
    pub fn all_of(clips: &'a [Clip], shard: Option<Shard>) -> Vec<Self> {
        let Some(part) = shard else { return clips.iter().map(|clip| Self { clip, position: None }).collect() };
        let listed = |clip: &Clip| {
            json!([clip.id, file_as_listed(clip), clip.offset, clip.duration, clip.language, clip.terms]).to_string()
        };
        let set = short_hash(&String::from_iter(clips.iter().map(listed)));
        let position = |row: usize| Some(Position { part, row: row + 1, rows: clips.len(), set: set.clone() });
        let held = clips.iter().enumerate().filter(|&(row, _)| part.holds(row));
        held.map(|(row, clip)| Self { clip, position: position(row) }).collect()
    }
}

/// The end of a row's path: enough to tell `clean/1.wav` from `noisy/1.wav`, and the same wherever the data is mounted.
fn file_as_listed(clip: &Clip) -> Option<Vec<Cow<'_, str>>> {
    let folder = Path::new(&clip.origin.as_ref()?.0).parent()?;
    let written = clip.path.strip_prefix(folder).unwrap_or(&clip.path);
    Some(written.iter().rev().take(2).map(OsStr::to_string_lossy).collect())
}

/// Names what a row was made from: the file's bytes, and what its manifest says of it.
#[derive(Default)]
pub(super) struct InputHashes(HashMap<PathBuf, Option<String>>);

impl InputHashes {
    /// `None` where the file cannot be read, or is a pipe, which cannot be read twice.
    pub fn of(&mut self, clip: &Clip) -> Option<String> {
        let of_file = self.0.entry(clip.path.clone()).or_insert_with(|| {
            let file = File::open(Some(&clip.path).filter(|path| path.is_file())?).ok()?;
            Some(blake3::Hasher::new().update_reader(file).ok()?.finalize().to_string())
        });
        let input = json!([of_file.as_ref()?, clip.offset, clip.duration, clip.language, clip.terms]);
        // Added only where there is one, so that the rows of earlier releases are still known.
        let channel = clip.channel.map(|channel| format!("#{}", channel.number)).unwrap_or_default();
        Some(short_hash(&format!("{input}{channel}")))
    }
}
