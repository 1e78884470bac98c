//! Pairing by id: in step while the files agree, else by reading ahead.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use foldhash::{HashMap, HashSet};

use super::{IdSet, Keys, duplicate};
use crate::error::Tally;
use crate::source::{Record, Side, reopen};
use crate::{Error, InputOptions};

/// How far to read ahead for one id before finding out whether the file has it at all.
const PATIENCE: usize = 2000;

#[derive(Default)]
pub(crate) struct ById {
    keys: Keys,
    /// Records that came before their reference, each with its place in the file.
    stash: HashMap<String, (usize, Record)>,
    /// For each reference so far, the line of its hypothesis.
    lines: Vec<u32>,
    /// The hash of every key in the file. A collision only costs reading further ahead.
    present: Option<HashSet<u64>>,
    hasher: RandomState,
    read: usize,
    matched: usize,
    ended: bool,
}

impl ById {
    pub fn new(keys: Keys) -> Self {
        Self { keys, ..Self::default() }
    }

    /// Puts the record for the next reference in `record`, or returns false if the file has none.
    pub fn find(
        &mut self,
        key: &str,
        seen: &IdSet,
        side: &mut Side,
        record: &mut Record,
        options: &InputOptions,
    ) -> Result<bool, Error> {
        let stashed = if self.stash.is_empty() { None } else { self.stash.remove(key) };
        let mut found = stashed.map(|(_, stashed)| *record = stashed).is_some();
        let mut passed = 0;
        while !found && self.may_come(key) && self.read(side, record)? {
            found = self.keys.of(&record.id) == key;
            if !found {
                self.put_aside(seen, side, std::mem::take(record))?;
                passed += 1;
                if passed == PATIENCE && self.present.is_none() {
                    self.scan(side, options)?;
                }
            }
        }
        self.matched += usize::from(found);
        self.lines.push(if found { record.line as u32 } else { 0 });
        Ok(found)
    }

    /// Reads to the end, and returns the hypotheses that no reference asked for.
    pub fn finish(&mut self, seen: &IdSet, side: &mut Side, reference: (&str, &str)) -> Result<Tally, Error> {
        let mut record = Record::default();
        while self.read(side, &mut record)? {
            let id_only = Record { id: std::mem::take(&mut record.id), line: record.line, ..Record::default() };
            self.put_aside(seen, side, id_only)?;
        }
        let mut left: Vec<_> = self.stash.values().map(|(place, record)| (place, &record.id)).collect();
        left.sort_unstable();
        if self.matched == 0 {
            let Some((_, other)) = left.first() else { return Err(Error::file(&side.label, "there are no rows")) };
            let (label, id) = reference;
            return Err(Error::Mismatch(format!(
                "{label} and {} share no id: the first has {id:?}, the second {other:?}; \
                 make the ids agree, or check --format and --id-column",
                side.label
            )));
        }
        let mut extra = Tally::default();
        left.iter().for_each(|(_, id)| extra.add(id));
        Ok(extra)
    }

    fn may_come(&self, key: &str) -> bool {
        self.present.as_ref().is_none_or(|present| present.contains(&self.hasher.hash_one(key)))
    }

    fn read(&mut self, side: &mut Side, record: &mut Record) -> Result<bool, Error> {
        self.ended = self.ended || !side.source.next(record)?;
        self.read += 1;
        Ok(!self.ended)
    }

    fn put_aside(&mut self, seen: &IdSet, side: &Side, record: Record) -> Result<(), Error> {
        let key = self.keys.of(&record.id);
        // A reference is passed only once its hypothesis is found or known to be absent, so this is a second one.
        let paired = seen.number(key).and_then(|number| self.lines.get(number)).map(|&line| line as usize);
        if let Some(first_line) = paired.or_else(|| self.stash.get(key).map(|(_, first)| first.line)) {
            return Err(duplicate(&side.label, &record.id, record.line, first_line));
        }
        self.stash.insert(key.to_owned(), (self.read, record));
        Ok(())
    }

    /// Learns which ids the file has, so that one missing hypothesis does not pull all the rest into memory.
    fn scan(&mut self, side: &Side, options: &InputOptions) -> Result<(), Error> {
        let Some(mut again) = side.plan.as_ref().map(|plan| reopen(plan, options)).transpose()?.flatten() else {
            return Ok(());
        };
        let present = self.present.insert(HashSet::default());
        let mut record = Record::default();
        while again.source.next(&mut record)? {
            present.insert(self.hasher.hash_one(self.keys.of(&record.id)));
        }
        Ok(())
    }
}
