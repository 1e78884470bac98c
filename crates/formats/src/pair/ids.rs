//! How ids compare, and a compact set of them.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use icu_normalizer::ComposingNormalizerBorrowed;

use crate::Error;

/// Turns ids into the keys that are compared: in NFC, and without letter case if so asked.
#[derive(Clone, Default)]
pub(crate) struct Keys {
    ignore_case: bool,
    buffer: String,
}

impl Keys {
    pub fn new(ignore_case: bool) -> Self {
        Self { ignore_case, buffer: String::new() }
    }

    #[inline]
    pub fn of<'a>(&'a mut self, id: &'a str) -> &'a str {
        if id.is_ascii() && !self.ignore_case { id } else { self.rewritten(id) }
    }

    fn rewritten(&mut self, id: &str) -> &str {
        if id.is_ascii() {
            id.clone_into(&mut self.buffer);
            self.buffer.make_ascii_lowercase();
        } else {
            let composed = ComposingNormalizerBorrowed::new_nfc().normalize(id);
            self.buffer = if self.ignore_case { composed.to_lowercase() } else { composed.into_owned() };
        }
        &self.buffer
    }
}

/// Keys in one arena, numbered in the order of their coming, each with its line.
#[derive(Default)]
pub(crate) struct IdSet {
    arena: String,
    /// Where each key ends, and its line.
    entries: Vec<(usize, usize)>,
    /// Each key's number beside half its hash, so that growing the table does not read the keys again.
    /// It stays empty while the keys come in rising order, as those of most files do, since none can then repeat.
    table: HashTable<(u32, u32)>,
    hasher: RandomState,
}

fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

#[inline(always)]
fn key_at<'a>(arena: &'a str, entries: &[(usize, usize)], number: u32) -> &'a str {
    let number = number as usize;
    &arena[number.checked_sub(1).map_or(0, |before| entries[before].0)..entries[number].0]
}

impl IdSet {
    /// Adds the key, or returns the line on which it came before.
    pub fn insert(&mut self, key: &str, line: usize) -> Result<(), usize> {
        let count = self.entries.len() as u32;
        if self.table.is_empty() && count > 0 && key_at(&self.arena, &self.entries, count - 1) >= key {
            self.fill_table();
        }
        if !self.table.is_empty() {
            let hash = self.hasher.hash_one(key) as u32;
            let same =
                |&(number, other): &(u32, u32)| other == hash && key_at(&self.arena, &self.entries, number) == key;
            match self.table.entry(widen(hash), same, |&(_, hash)| widen(hash)) {
                Entry::Occupied(entry) => return Err(self.entries[entry.get().0 as usize].1),
                Entry::Vacant(entry) => entry.insert((count, hash)),
            };
        }
        self.arena.push_str(key);
        self.entries.push((self.arena.len(), line));
        Ok(())
    }

    fn fill_table(&mut self) {
        for number in 0..self.entries.len() as u32 {
            let hash = self.hasher.hash_one(key_at(&self.arena, &self.entries, number)) as u32;
            self.table.insert_unique(widen(hash), (number, hash), |&(_, hash)| widen(hash));
        }
    }

    pub fn number(&self, key: &str) -> Option<usize> {
        let key_of = |number: u32| key_at(&self.arena, &self.entries, number);
        if self.table.is_empty() {
            let number_of = |entry| self.entries.element_offset(entry).unwrap_or_default() as u32;
            return self.entries.binary_search_by(|entry| key_of(number_of(entry)).cmp(key)).ok();
        }
        let hash = self.hasher.hash_one(key) as u32;
        self.table.find(widen(hash), |&(number, _)| key_of(number) == key).map(|&(number, _)| number as usize)
    }
}

pub(crate) fn duplicate(label: &str, id: &str, line: usize, first_line: usize) -> Error {
    Error::RepeatedId { path: label.to_owned(), id: id.to_owned(), line, first_line }
}
