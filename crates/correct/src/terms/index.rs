//! Finds the few terms worth comparing with a run of words.

use crate::sound::{GROUPS, group};

/// The pairs of neighbouring sound groups in a form, one bit each.
#[derive(Clone, Copy)]
struct Pairs(u128);

impl Pairs {
    fn of(sounds: &[char]) -> Self {
        let number = |sound: char| group(sound).unwrap_or(u32::from(sound) % GROUPS);
        let bits = sounds.windows(2).map(|pair| 1 << (number(pair[0]) * GROUPS + number(pair[1])));
        Self(bits.fold(0, |all, bit| all | bit))
    }
}

struct Entry {
    length: usize,
    pairs: Pairs,
    count: u32,
    term: usize,
}

/// In order of length.
#[derive(Default)]
pub(super) struct Index(Vec<Entry>);

impl Index {
    pub fn new<'a>(terms: impl Iterator<Item = &'a [char]>) -> Self {
        let entries = terms.enumerate().map(|(term, sounds)| {
            let pairs = Pairs::of(sounds);
            Entry { length: sounds.len(), pairs, count: pairs.0.count_ones(), term }
        });
        let mut entries = Vec::from_iter(entries);
        entries.sort_by_key(|entry| entry.length);
        Self(entries)
    }

    /// The terms of about this length that have most of their pairs in common with `sounds`.
    pub fn near(&self, sounds: &[char]) -> impl Iterator<Item = usize> {
        let (pairs, slack) = (Pairs::of(sounds), (1 + sounds.len() / 4).min(3));
        let (count, longest) = (pairs.0.count_ones(), sounds.len() + slack);
        let from = self.0.partition_point(|entry| entry.length + slack < sounds.len());
        let near = self.0[from..].iter().take_while(move |entry| entry.length <= longest).filter(move |entry| {
            let shared = (entry.pairs.0 & pairs.0).count_ones();
            let apart = entry.count + count - 2 * shared;
            // An edit changes two pairs on each side, and no match survives more than a few.
            apart <= 2 * shared && apart <= 9
        });
        near.map(|entry| entry.term)
    }
}
