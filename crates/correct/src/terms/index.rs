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
    term: usize,
}

/// In order of length.
pub(super) struct Index(Vec<Entry>);

impl Index {
    pub fn new<'a>(terms: impl IntoIterator<Item = (usize, &'a [char])>) -> Self {
        let entries =
            terms.into_iter().map(|(term, sounds)| Entry { length: sounds.len(), pairs: Pairs::of(sounds), term });
        let mut entries = Vec::from_iter(entries);
        entries.sort_by_key(|entry| entry.length);
        Self(entries)
    }

    /// The terms that may be within `edits` of `sounds`. It can miss one that has little but its length in common.
    pub fn near(&self, sounds: &[char], edits: f32) -> impl Iterator<Item = usize> {
        let pairs = Pairs::of(sounds).0;
        let slack = (edits.round() as usize).min(2);
        // An edit changes up to two pairs on each side.
        let max_apart = ((3.0 * edits) as u32).min(8);
        let longest = sounds.len() + slack;
        let from = self.0.partition_point(|entry| entry.length + slack < sounds.len());
        let to = self.0.partition_point(|entry| entry.length <= longest);
        let near = self.0[from..to].iter().filter(move |entry| {
            let apart = (entry.pairs.0 ^ pairs).count_ones();
            apart <= max_apart && apart <= 2 * (entry.pairs.0 & pairs).count_ones()
        });
        near.map(|entry| entry.term)
    }
}
