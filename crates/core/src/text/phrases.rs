//! Finding listed runs of tokens in a text.

use std::ops::Range;

use foldhash::HashMap;

type Phrase = Box<[u32]>;

pub(crate) struct Phrases<T> {
    /// By first token, longest first.
    entries: HashMap<u32, Vec<(Phrase, T)>>,
    /// By the low bits of an id, whether it may be a key of `entries`. Few are, and this is far quicker to ask.
    firsts: [u64; 16],
}

impl<T> Default for Phrases<T> {
    fn default() -> Self {
        Self { entries: HashMap::default(), firsts: [0; 16] }
    }
}

impl<T> Phrases<T> {
    pub(crate) fn add(&mut self, phrase: &[u32], value: T) {
        if let Some(&first) = phrase.first() {
            self.firsts[first as usize / 64 % 16] |= 1 << (first % 64);
            let entries = self.entries.entry(first).or_default();
            let at = entries.partition_point(|entry| entry.0.len() >= phrase.len());
            entries.insert(at, (phrase.into(), value));
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The length and value of each phrase that `ids` starts with, longest first.
    pub(crate) fn at<'a>(&'a self, ids: &[u32]) -> impl Iterator<Item = (usize, &'a T)> {
        let entries = ids.first().and_then(|first| self.entries.get(first)).into_iter().flatten();
        entries.filter(move |entry| ids.starts_with(&entry.0)).map(|entry| (entry.0.len(), &entry.1))
    }

    /// The phrases in `ids`, leftmost and longest first, without overlap.
    pub(crate) fn find<'a>(&'a self, ids: &'a [u32]) -> impl Iterator<Item = (Range<usize>, &'a T)> {
        let mut next = if self.is_empty() { ids.len() } else { 0 };
        std::iter::from_fn(move || {
            let mut starts =
                (next..ids.len()).filter(|&at| self.firsts[ids[at] as usize / 64 % 16] >> (ids[at] % 64) & 1 == 1);
            let (start, (length, value)) = starts.find_map(|at| Some((at, self.at(&ids[at..]).next()?)))?;
            next = start + length;
            Some((start..next, value))
        })
    }
}
