//! One word, and the key that it is compared by.

use std::ops::Range;

pub(crate) const KEY_BYTES: usize = size_of::<Key>();

/// A word's first 16 bytes, padded with zeros. No word holds a zero, so a shorter one has a key of its own.
pub type Key = [u64; 2];

/// By length, the bits of a key that belong to the word.
const KEY_BITS: [Key; KEY_BYTES + 1] = {
    let mut bits = [[u64::MAX; 2]; KEY_BYTES + 1];
    let mut length = 0;
    while length < KEY_BYTES {
        let word = (1u128 << (8 * length)) - 1;
        bits[length] = [word as u64, (word >> 64) as u64];
        length += 1;
    }
    bits
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word {
    pub key: Key,
    start: u32,
    end: u32,
    /// Of the key.
    pub hash: u32,
    /// Whether it was folded, has only ASCII letters, and is not in the filter.
    pub is_plain: bool,
}

impl Word {
    /// One word, which has no blank.
    #[inline]
    pub fn of(word: &str) -> Self {
        let mut bytes = [0; KEY_BYTES];
        let kept = word.len().min(KEY_BYTES);
        bytes[..kept].copy_from_slice(&word.as_bytes()[..kept]);
        Self::at(&bytes, 0, word.len())
    }

    /// `bytes` must go on for a key's length after `start`.
    #[inline(always)]
    pub(crate) fn at(bytes: &[u8], start: usize, end: usize) -> Self {
        let halves = bytes[start..start + KEY_BYTES].as_chunks().0;
        let bits = KEY_BITS[(end - start).min(KEY_BYTES)];
        let key = [0, 1].map(|half| u64::from_le_bytes(halves[half]) & bits[half]);
        let product = u128::from(key[0] ^ 0x243F_6A88_85A3_08D3) * u128::from(key[1] ^ 0x9E37_79B9_7F4A_7C15);
        let hash = (product >> 64 ^ product >> 32) as u32;
        Self { key, start: start as u32, end: end as u32, hash, is_plain: false }
    }

    #[inline]
    pub fn span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Whether the key holds all of it, and so tells it from every other word.
    #[inline]
    pub fn is_short(&self) -> bool {
        self.key[1] >> 56 == 0
    }

    #[inline(always)]
    pub fn has_key(&self, key: Key) -> bool {
        (self.key[0] ^ key[0]) | (self.key[1] ^ key[1]) == 0
    }

    /// True where the word has these two bytes side by side, and of every word that is not short.
    #[inline(always)]
    pub(crate) fn may_have_pair(&self, [first, second]: [u8; 2]) -> bool {
        const ONES: u64 = u64::MAX / 255;
        let [low, high] = self.key;
        let has = |bytes: u64, next: u64| {
            let differing = (bytes ^ (ONES * u64::from(first))) | (next ^ (ONES * u64::from(second)));
            // Only a byte of zero borrows.
            differing.wrapping_sub(ONES) & !differing & (ONES << 7) != 0
        };
        has(low, low >> 8 | high << 56) | has(high, high >> 8) | !self.is_short()
    }

    /// The bytes of the key, if those are the word's characters.
    #[inline]
    pub(crate) fn short_ascii(&self) -> Option<[u8; KEY_BYTES]> {
        let is_ascii = (self.key[0] | self.key[1]) & (u64::MAX / 255 * 0x80) == 0;
        (is_ascii && self.is_short()).then(|| (u128::from(self.key[1]) << 64 | u128::from(self.key[0])).to_le_bytes())
    }
}
