//! Results as JSON Lines, appended one by one, from which an interrupted run goes on.

use std::collections::HashMap;
use std::fmt::Display;
use std::fs::{self, File, TryLockError};
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::{Error, fault, write_atomically};

/// What a journal keeps in memory of a line.
pub trait Record {
    /// How every line begins. A last line that begins otherwise is someone else's, and is never cut off.
    const OPENING: &str = "";

    /// A later record replaces an earlier one of the same key.
    fn key(&self) -> &str;

    fn may_be_cut(line: &[u8]) -> bool {
        line.starts_with(Self::OPENING.as_bytes()) || Self::OPENING.as_bytes().starts_with(line)
    }
}

/// A record, and the bytes of its line.
type Entry<R> = (R, Range<u64>);

/// The file is locked while this lives.
pub struct Journal<R> {
    path: PathBuf,
    file: File,
    entries: HashMap<String, Entry<R>>,
    length: u64,
}

impl<R: Record> Journal<R> {
    /// Goes on from the records that `path` holds, if any. `parse` reads a line, or says why the run cannot use it.
    pub fn open<E: Display>(path: &Path, parse: &dyn Fn(&[u8]) -> Result<R, E>) -> Result<Self, Error> {
        let file = open_locked(path)?;
        let (entries, length) = read_entries(path, &file, parse)?;
        Self::cut_to(path, file, entries, length)
    }

    /// Starts afresh, whatever `path` holds.
    pub fn create(path: &Path) -> Result<Self, Error> {
        Self::cut_to(path, open_locked(path)?, Vec::new(), 0)
    }

    /// The records of another run's journal, in order. The file is left as it is.
    pub fn read<E: Display>(path: &Path, parse: &dyn Fn(&[u8]) -> Result<R, E>) -> Result<Vec<R>, Error> {
        let file = File::open(path).map_err(|error| fault(path, error))?;
        Ok(read_entries(path, &file, parse)?.0.into_iter().map(|(record, _)| record).collect())
    }

    fn cut_to(path: &Path, file: File, entries: Vec<Entry<R>>, length: u64) -> Result<Self, Error> {
        file.set_len(length).map_err(|error| fault(path, error))?;
        let entries = entries.into_iter().map(|entry| (entry.0.key().to_owned(), entry)).collect();
        Ok(Self { path: path.to_owned(), file, entries, length })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn get(&self, key: &str) -> Option<&R> {
        self.entries.get(key).map(|(record, _)| record)
    }

    /// `line` is the JSON of `record`, without a line end.
    pub fn append(&mut self, record: R, line: &str) -> Result<(), Error> {
        self.file.write_all(format!("{line}\n").as_bytes()).map_err(|error| fault(&self.path, error))?;
        let start = self.length;
        self.length += line.len() as u64 + 1;
        self.entries.insert(record.key().to_owned(), (record, start..self.length));
        Ok(())
    }

    /// Its line stays in the file until [`Self::close_in_order`].
    pub fn remove(&mut self, key: &str) -> Option<R> {
        self.entries.remove(key).map(|(record, _)| record)
    }

    /// The whole line of `key`, with its line end.
    pub fn line(&self, key: &str) -> Result<Option<Vec<u8>>, Error> {
        let Some((_, bytes)) = self.entries.get(key) else { return Ok(None) };
        let mut line = vec![0; (bytes.end - bytes.start) as usize];
        let mut file = &self.file;
        let read = file.seek(SeekFrom::Start(bytes.start)).and_then(|_| file.read_exact(&mut line));
        read.map(|()| Some(line)).map_err(|error| fault(&self.path, error))
    }

    /// Leaves the file as one unbroken run over `keys` would have. Other records stay, in front; gives their number.
    pub fn close_in_order<'k>(self, keys: impl Iterator<Item = &'k str>) -> Result<usize, Error> {
        let ranks: HashMap<&str, usize> = keys.zip(1..).collect();
        let mut entries = Vec::from_iter(self.entries.iter().map(|(key, (_, bytes))| (key.as_str(), bytes)));
        entries.sort_by_key(|(key, bytes)| (ranks.get(key), bytes.start));
        let is_whole = entries.iter().map(|(_, bytes)| bytes.end - bytes.start).sum::<u64>() == self.length;
        if !is_whole || !entries.is_sorted_by_key(|(_, bytes)| bytes.start) {
            let lines = entries.iter().filter_map(|(key, _)| self.line(key).transpose());
            write_atomically(&self.path, &lines.collect::<Result<Vec<_>, _>>()?.concat())?;
        }
        Ok(entries.iter().filter(|(key, _)| !ranks.contains_key(key)).count())
    }

    pub fn delete(self) -> Result<(), Error> {
        fs::remove_file(&self.path).map_err(|error| fault(&self.path, error))
    }
}

fn open_locked(path: &Path) -> Result<File, Error> {
    path.parent().map_or(Ok(()), fs::create_dir_all).map_err(|error| fault(path, error))?;
    let file = File::options().read(true).append(true).create(true).open(path).map_err(|error| fault(path, error))?;
    // A file system without locks is no reason to stop.
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        return Err(fault(path, "another run is writing it; give each shard its own --out"));
    }
    Ok(file)
}

/// With the bytes that its whole lines take: a run that was killed may leave half of one.
fn read_entries<R: Record, E: Display>(
    path: &Path,
    file: &File,
    parse: &dyn Fn(&[u8]) -> Result<R, E>,
) -> Result<(Vec<Entry<R>>, u64), Error> {
    let mut reader = BufReader::new(file);
    let mut entries = Vec::new();
    let mut length = 0;
    let mut line = Vec::new();
    for number in 1.. {
        line.clear();
        reader.read_until(b'\n', &mut line).map_err(|error| fault(path, error))?;
        if !line.ends_with(b"\n") && R::may_be_cut(&line) {
            break;
        }
        let start = length;
        length += line.len() as u64;
        if !line.trim_ascii().is_empty() {
            let record = parse(&line).map_err(|cause| Error::at(&path.display().to_string(), number, cause))?;
            entries.push((record, start..length));
        }
    }
    Ok((entries, length))
}
