//! Ids for the plain words of one row, which last only as long as the row.

use std::ops::Range;

use crate::word::{KEY_BYTES, bytes_of, is_ascii};
use crate::{Filter, Key, Word};

/// With so many, about one row of 20 words in three has a collision. More would leave the nearest cache.
pub(crate) const SLOTS: usize = 512;
/// A word that finds so many slots taken gets no id. That bounds the work on a long row, and on chosen collisions.
const PROBES: usize = 8;
/// A short word leaves the last byte of its key free. In a slot, that holds the number of the row that took it.
const NEXT_ROW: u64 = 1 << 56;
pub(crate) const WORD_BITS: u64 = NEXT_ROW - 1;

/// A table that is emptied for each row, and so stays in the processor's cache. A word's id is its slot.
///
/// A word is plain if it has only small ASCII letters, is [short](Word::is_short), and is not in the filter. Within a
/// row, a plain word always gets the same id or always gets none.
pub struct RowIds {
    pub(crate) filter: Filter,
    pub(crate) first: u32,
    pub(crate) slots: Box<Slots>,
}

pub(crate) struct Slots {
    keys: [[u8; KEY_BYTES]; SLOTS],
    /// A multiple of [`NEXT_ROW`].
    pub row: u64,
}

#[inline(always)]
pub(crate) fn first_slot(hash: u64) -> usize {
    (hash >> (u32::BITS - SLOTS.ilog2())) as usize
}

impl Slots {
    /// Takes `slot` unless another word of this row has it. `stamped` is a key with the row's number.
    #[inline(always)]
    pub(crate) fn take(&mut self, slot: usize, stamped: Key) -> bool {
        let held = self.stamped(slot % SLOTS);
        // One branch, which is nearly always taken, for a slot of an earlier row and for that of the same word.
        let difference = (held[1] ^ stamped[1]) | u64::from(held[0] != stamped[0]);
        let is_free = difference.wrapping_sub(1) >= WORD_BITS;
        if is_free {
            self.keys[slot % SLOTS] = bytes_of(stamped);
        }
        is_free
    }

    /// Takes one of the slots after `first`.
    #[cold]
    pub(crate) fn take_later(&mut self, first: usize, low: u64, high: u64) -> Option<usize> {
        (1..PROBES).map(|step| (first + step) % SLOTS).find(|&slot| self.take(slot, [low, high]))
    }

    #[inline(always)]
    fn stamped(&self, slot: usize) -> Key {
        let halves = self.keys[slot].as_chunks().0;
        [u64::from_le_bytes(halves[0]), u64::from_le_bytes(halves[1])]
    }
}

impl RowIds {
    /// Its ids start at `first`.
    pub fn new(filter: Filter, first: u32) -> Self {
        Self { filter, first, slots: Box::new(Slots { keys: [[0; KEY_BYTES]; SLOTS], row: NEXT_ROW }) }
    }

    /// Every id that it may give.
    #[inline]
    pub fn ids(&self) -> Range<u32> {
        self.first..self.first + SLOTS as u32
    }

    /// The ids so far lose their meaning.
    #[inline]
    pub fn start_row(&mut self) {
        self.slots.row = self.slots.row.checked_add(NEXT_ROW).unwrap_or_else(|| {
            self.slots.keys.fill([0; KEY_BYTES]);
            NEXT_ROW
        });
    }

    pub fn is_plain(&self, word: &str) -> bool {
        let is_short = (1..KEY_BYTES).contains(&word.len());
        is_short && word.bytes().all(|byte| byte.is_ascii_lowercase()) && !self.filter.may_hold(word)
    }

    /// `word` must be plain.
    pub fn id(&mut self, word: &str) -> Option<u32> {
        let Word { key, hash, .. } = Word::of(word);
        let stamped = [key[0], key[1] | self.slots.row];
        let first = first_slot(hash.into());
        let slot = if self.slots.take(first, stamped) {
            first
        } else {
            self.slots.take_later(first, stamped[0], stamped[1])?
        };
        Some(self.first + slot as u32)
    }

    /// `None` for an id that is not one of these.
    #[inline]
    pub fn key(&self, id: u32) -> Option<Key> {
        let slot = Some(id.wrapping_sub(self.first) as usize).filter(|&slot| slot < SLOTS)?;
        let [low, high] = self.slots.stamped(slot);
        Some([low, high & WORD_BITS])
    }

    /// `None` for an id that is not one of these, and maybe for one that was never given.
    #[inline]
    pub fn text(&self, id: u32) -> Option<&str> {
        let key = self.key(id).filter(|&key| is_ascii(key))?;
        let length = KEY_BYTES - u128::from_le_bytes(bytes_of(key)).leading_zeros() as usize / 8;
        // SAFETY: these bytes are those of the key, which is ASCII.
        Some(unsafe { str::from_utf8_unchecked(&self.slots.keys[(id - self.first) as usize][..length]) })
    }
}
