//! A table of words of up to 15 bytes, keyed by those bytes as one integer.
//!
//! Words lie in the order of their coming, so the common ones share a few cache lines, and win
//! their first choice of slot again whenever the table grows.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use misheard_words::{Key, prefetch};

const FIRST_SLOTS: usize = 1 << 12;
const EMPTY: u32 = u32::MAX;
/// So many slots from a word's first choice on are tried with no branch. Few words lie further.
const QUICK_PROBES: usize = 4;

pub(crate) struct ShortWords<T> {
    /// Indexes into `words`, by linear probing. At most half are used. The bits that no index needs hold more of the
    /// word's hash, so that other words are passed without a look at them.
    slots: Vec<u32>,
    words: Vec<(Key, T)>,
    seeds: Key,
}

impl<T> Default for ShortWords<T> {
    fn default() -> Self {
        let random = RandomState::default();
        Self { slots: vec![EMPTY; FIRST_SLOTS], words: Vec::new(), seeds: [0, 1].map(|half| random.hash_one(half)) }
    }
}

impl<T: Copy> ShortWords<T> {
    pub(crate) fn len(&self) -> usize {
        self.words.len()
    }

    #[inline(always)]
    fn hash(&self, key: Key) -> u32 {
        let product = u128::from(key[0] ^ self.seeds[0]) * u128::from(key[1] ^ self.seeds[1]);
        (product >> 64 ^ product >> 32) as u32
    }

    /// The bits of a hash that choose a slot, and of a slot that are an index.
    #[inline(always)]
    fn mask(&self) -> u32 {
        self.slots.len() as u32 - 1
    }

    /// Fills `values` with that of each key, or with `missed` for those that are unknown and for a few others.
    ///
    /// A wait for memory takes as long as reading ten words. With no branch on what is loaded, the waits overlap.
    #[inline(always)]
    pub(crate) fn get_most(
        &self,
        keys: impl Iterator<Item = Key> + Clone,
        missed: T,
        indexes: &mut Vec<u32>,
        values: &mut Vec<T>,
    ) {
        let mask = self.mask();
        indexes.clear();
        let hashes = keys.clone().map(|key| self.hash(key));
        indexes.extend(hashes.inspect(|hash| prefetch(&self.slots[(hash & mask) as usize])));
        for hash in indexes.iter_mut() {
            let slots = self.slots[(*hash & mask) as usize..].first_chunk().unwrap_or(&[EMPTY; QUICK_PROBES]);
            // Only a slot with the same high bits gives a number that is small enough to be an index.
            *hash = slots.iter().fold(EMPTY, |least, slot| least.min(slot ^ (*hash & !mask)));
            self.words.get(*hash as usize).into_iter().for_each(prefetch);
        }
        values.clear();
        values.extend(keys.zip(indexes).map(|(key, &mut index)| match self.words.get(index as usize) {
            Some(&(known, value)) if (known[0] ^ key[0]) | (known[1] ^ key[1]) == 0 => value,
            _ => missed,
        }));
    }

    #[inline(always)]
    pub(crate) fn get(&self, key: Key) -> Option<T> {
        let hash = self.hash(key);
        let slots = (0..).map(|probe| self.slots[(hash.wrapping_add(probe) & self.mask()) as usize]);
        let indexes = slots.take_while(|&slot| slot != EMPTY).map(|slot| slot ^ (hash & !self.mask()));
        indexes.filter_map(|index| self.words.get(index as usize)).find(|word| word.0 == key).map(|word| word.1)
    }

    /// Of the word that came after so many others.
    pub(crate) fn key_at(&self, index: usize) -> Key {
        self.words[index].0
    }

    /// The key must be new.
    pub(crate) fn insert(&mut self, key: Key, value: T) {
        self.words.push((key, value));
        let mut placed = self.words.len() - 1;
        if self.words.len() * 2 > self.slots.len() {
            self.slots = vec![EMPTY; self.slots.len() * 2];
            placed = 0;
        }
        let mask = self.mask();
        for index in placed..self.words.len() {
            let hash = self.hash(self.words[index].0);
            let mut slot = hash & mask;
            while self.slots[slot as usize] != EMPTY {
                slot = (slot + 1) & mask;
            }
            self.slots[slot as usize] = hash & !mask | index as u32;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_is_found_after_the_table_grows() {
        let mut table = ShortWords { seeds: [0x243F_6A88_85A3_08D3, 0x9E37_79B9_7F4A_7C15], ..ShortWords::default() };
        let key = |number: u64| [(number / 2).wrapping_mul(0xD6E8_FEB8_6659_FD93).rotate_left(29), number % 2];
        (0..20_000).for_each(|number| table.insert(key(number), number));
        assert!((0..20_000).all(|number| table.get(key(number)) == Some(number)));
        let mut values = Vec::new();
        table.get_most((0..21_000).map(key), u64::MAX, &mut Vec::new(), &mut values);
        let found = Vec::from_iter((0..).zip(values).filter(|&(_, value)| value != u64::MAX));
        assert!(found.len() > 19_000 && found.iter().all(|(number, value)| number == value));
        assert!((20_000..21_000).all(|number| table.get(key(number)).is_none()));
    }
}
