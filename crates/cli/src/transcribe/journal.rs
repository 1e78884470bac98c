//! Transcripts as JSON Lines, appended one by one, from which an interrupted run goes on.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use misheard_io::Clip;
use serde::Deserialize;
use serde_json::Value;

/// The version of a row.
pub(super) const SCHEMA: u64 = 1;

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
        hash(&serde_json::json!([of_file, clip.offset, clip.duration, clip.language, clip.terms]).to_string())
    }
}

#[derive(Deserialize)]
struct Stored {
    schema: u64,
    id: String,
    input: String,
    settings: Value,
}

struct Entry {
    input: String,
    start: u64,
    length: usize,
}

pub(super) struct Journal {
    pub path: PathBuf,
    file: File,
    entries: HashMap<String, Entry>,
    length: u64,
}

impl Journal {
    pub fn open(path: &Path, settings: &Value, afresh: bool) -> Result<Self> {
        let fault = |error| anyhow!("{}: {error}", path.display());
        let file = File::options().read(true).append(true).create(true).open(path).map_err(fault)?;
        if let Err(std::fs::TryLockError::WouldBlock) = file.try_lock() {
            bail!("{}: another run is writing it; give each shard its own file", path.display());
        }
        let mut journal = Self { path: path.to_owned(), file, entries: HashMap::new(), length: 0 };
        if !afresh {
            journal.read(settings)?;
        }
        journal.file.set_len(journal.length).map_err(fault)?;
        Ok(journal)
    }

    fn read(&mut self, settings: &Value) -> Result<()> {
        let (mut reader, mut line) = (BufReader::new(&self.file), Vec::new());
        for number in 1.. {
            line.clear();
            reader.read_until(b'\n', &mut line).with_context(|| self.path.display().to_string())?;
            let opening = b"{\"schema\":";
            // The row that was being written when the run was stopped.
            if !line.ends_with(b"\n") && (line.starts_with(opening) || opening.starts_with(&line)) {
                break;
            }
            let refuse = |cause: String| {
                anyhow!("{}, line {number}: {cause}; add --overwrite, or write to another file", self.path.display())
            };
            let start = self.length;
            self.length += line.len() as u64;
            if line.trim_ascii().is_empty() {
                continue;
            }
            let stored = serde_json::from_slice::<Stored>(&line).ok().filter(|stored| stored.schema == SCHEMA);
            let stored =
                stored.ok_or_else(|| refuse("this is not a row that this version of transcribe writes".into()))?;
            if let Some(difference) = difference(&stored.settings, settings) {
                return Err(refuse(format!("it was made with {difference}")));
            }
            self.entries.insert(stored.id, Entry { input: stored.input, start, length: line.len() });
        }
        Ok(())
    }

    pub fn has(&self, id: &str) -> bool {
        self.entries.contains_key(id)
    }

    /// A row of other audio stays until a new one replaces it: the file may only be out of reach.
    pub fn is_made_from(&self, id: &str, input: &str) -> bool {
        self.entries.get(id).is_some_and(|entry| entry.input == input)
    }

    pub fn append(&mut self, id: &str, input: String, row: &str) -> Result<()> {
        self.file.write_all(row.as_bytes()).map_err(|error| anyhow!("{}: {error}", self.path.display()))?;
        self.entries.insert(id.to_owned(), Entry { input, start: self.length, length: row.len() });
        self.length += row.len() as u64;
        Ok(())
    }

    pub fn row(&mut self, id: &str) -> Result<Option<Vec<u8>>> {
        let Some(entry) = self.entries.get(id) else { return Ok(None) };
        let mut row = vec![0; entry.length];
        self.file.seek(SeekFrom::Start(entry.start)).and_then(|_| self.file.read_exact(&mut row))?;
        Ok(Some(row))
    }

    /// Leaves the file as one unbroken run would have. Rows of other recordings stay, in front; gives their number.
    pub fn tidy(&mut self, clips: &[&Clip]) -> Result<usize> {
        let ranks: HashMap<&str, usize> = clips.iter().map(|clip| clip.id.as_str()).zip(1..).collect();
        let mut ids: Vec<String> = self.entries.keys().cloned().collect();
        ids.sort_by_key(|id| (ranks.get(id.as_str()), self.entries[id].start));
        let is_whole = self.entries.values().map(|entry| entry.length as u64).sum::<u64>() == self.length;
        if !is_whole || !ids.is_sorted_by_key(|id| self.entries[id].start) {
            let rows = ids.iter().filter_map(|id| self.row(id).transpose()).collect::<Result<Vec<_>>>()?;
            misheard_io::write_atomically(&self.path, &rows.concat())?;
        }
        Ok(ids.iter().filter(|id| !ranks.contains_key(id.as_str())).count())
    }
}

/// A run may go on with another release, on another machine, or with the same weights under another name.
fn difference(stored: &Value, current: &Value) -> Option<String> {
    let is_reference = |settings: &Value| settings["kernels"] == "f32";
    let matters = |key: &str| match key {
        "misheard" => false,
        "model" => stored["revision"] != current["revision"],
        "kernels" => is_reference(stored) != is_reference(current),
        _ => true,
    };
    let (key, now) = current.as_object()?.iter().find(|(key, now)| matters(key) && stored[key.as_str()] != **now)?;
    Some(format!("{key} {}, and this run has {now}", stored[key.as_str()]))
}
