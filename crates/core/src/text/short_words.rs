//! A table of words of up to 15 bytes, keyed by those bytes as one integer.
//!
//! Words lie in the order of their coming, so the common ones share a few cache lines, and win
//! their first choice of slot again whenever the table grows.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use misheard_words::Key;

const FIRST_SLOTS: usize = 1 << 12;
const EMPTY: u32 = u32::MAX;

pub(super) struct ShortWords<T> {
    /// Indexes into `words`, by linear probing. At most half are used.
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
    pub(super) fn len(&self) -> usize {
        self.words.len()
    }

    #[inline(always)]
    fn hash(&self, key: Key) -> usize {
        let product = u128::from(key[0] ^ self.seeds[0]) * u128::from(key[1] ^ self.seeds[1]);
        (product >> 64 ^ product >> 32) as usize
    }

    /// Brings the keys' entries into the processor's cache. With no branch between the loads, their waits overlap.
    #[inline(always)]
    pub(super) fn fetch(&self, keys: impl Iterator<Item = Key>) {
        let Some(last) = self.words.len().checked_sub(1) else { return };
        let index = |key| self.slots[self.hash(key) & (self.slots.len() - 1)] as usize;
        std::hint::black_box(keys.fold(0, |sum, key| sum ^ self.words[index(key).min(last)].0[1]));
    }

    #[inline(always)]
    pub(super) fn get(&self, key: Key) -> Option<T> {
        let mut slot = self.hash(key);
        loop {
            let (known, value) = self.words.get(self.slots[slot & (self.slots.len() - 1)] as usize)?;
            if (known[0] ^ key[0]) | (known[1] ^ key[1]) == 0 {
                return Some(*value);
            }
            slot = slot.wrapping_add(1);
        }
    }

    /// The key must be new.
    pub(super) fn insert(&mut self, key: Key, value: T) {
        self.words.push((key, value));
        let mut placed = self.words.len() - 1;
        if self.words.len() * 2 > self.slots.len() {
            self.slots = vec![EMPTY; self.slots.len() * 2];
            placed = 0;
        }
        let last_slot = self.slots.len() - 1;
        for index in placed..self.words.len() {
            let mut slot = self.hash(self.words[index].0) & last_slot;
            while self.slots[slot] != EMPTY {
                slot = (slot + 1) & last_slot;
            }
            self.slots[slot] = index as u32;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_word_is_found_after_the_table_grows() {
        let mut table = ShortWords::default();
        let key = |number: u64| [number / 2 * 0x0101, number % 2];
        (0..20_000).for_each(|number| table.insert(key(number), number));
        assert!((0..20_000).all(|number| table.get(key(number)) == Some(number)));
        assert!((20_000..21_000).all(|number| table.get(key(number)).is_none()));
    }
}
