//! Transcripts as JSON Lines, appended one by one, from which an interrupted run goes on.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use serde_json::Value;

use super::row::{self, Head, Place, Task};

struct Entry {
    input: String,
    place: Option<Place>,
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
        path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(fault)?;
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
        let mut reader = BufReader::new(&self.file);
        let mut line = Vec::new();
        for number in 1.. {
            line.clear();
            reader.read_until(b'\n', &mut line).with_context(|| self.path.display().to_string())?;
            // The row that was being written when the run was stopped.
            if !line.ends_with(b"\n") && row::may_be_cut(&line) {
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
            let stored = Head::of(&line)
                .ok_or_else(|| refuse("this is not a row that this version of transcribe writes".into()))?;
            if let Some((key, then, now)) = row::difference(&stored.settings, settings) {
                return Err(refuse(format!("it was made with {key} {then}, and this run has {now}")));
            }
            self.entries
                .insert(stored.id, Entry { input: stored.input, place: stored.shard, start, length: line.len() });
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn has(&self, id: &str) -> bool {
        self.entries.contains_key(id)
    }

    /// A row of other audio stays until a new one replaces it: the file may only be out of reach.
    pub fn is_made_from(&self, id: &str, input: &str) -> bool {
        self.entries.get(id).is_some_and(|entry| entry.input == input)
    }

    /// Keeps the row of `task`, which an earlier run may have made for another shard, or for none.
    pub fn take_up(&mut self, task: &Task<'_>) -> Result<()> {
        let Some(moved) = self.entries.get(&task.clip.id).filter(|entry| entry.place != task.place) else {
            return Ok(());
        };
        let input = moved.input.clone();
        let row = self.row(&task.clip.id)?.unwrap_or_default();
        self.append(task, input, &row::placed(&row, task.place.as_ref())?)
    }

    pub fn append(&mut self, task: &Task<'_>, input: String, row: &str) -> Result<()> {
        self.file.write_all(row.as_bytes()).map_err(|error| anyhow!("{}: {error}", self.path.display()))?;
        let entry = Entry { input, place: task.place.clone(), start: self.length, length: row.len() };
        self.entries.insert(task.clip.id.clone(), entry);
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
    pub fn tidy(&mut self, tasks: &[Task<'_>]) -> Result<usize> {
        let ranks: HashMap<&str, usize> = tasks.iter().map(|task| task.clip.id.as_str()).zip(1..).collect();
        let mut ids: Vec<String> = self.entries.keys().cloned().collect();
        ids.sort_by_key(|id| (ranks.get(id.as_str()), self.entries[id].start));
        let is_whole = self.entries.values().map(|entry| entry.length as u64).sum::<u64>() == self.length;
        if !is_whole || !ids.is_sorted_by_key(|id| self.entries[id].start) {
            let rows = ids.iter().filter_map(|id| self.row(id).transpose()).collect::<Result<Vec<_>>>()?;
            misheard_store::write_atomically(&self.path, &rows.concat())?;
        }
        Ok(ids.iter().filter(|id| !ranks.contains_key(id.as_str())).count())
    }
}
