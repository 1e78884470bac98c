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

#[inline(always)]
pub fn bytes_of(key: Key) -> [u8; KEY_BYTES] {
    (u128::from(key[1]) << 64 | u128::from(key[0])).to_le_bytes()
}

/// It needs no wide product, so that vector instructions can find many at once.
#[inline(always)]
pub(crate) fn wide_hash([low, high]: Key) -> u64 {
    let both = low ^ high.wrapping_mul(0x243F_6A88_85A3_08D3);
    (both ^ both >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32
}

#[inline(always)]
pub(crate) fn is_ascii(key: Key) -> bool {
    (key[0] | key[1]) & (u64::MAX / 255 * 0x80) == 0
}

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
        // Loads that overlap take no call, as a copy of any length would.
        let bytes = &word.as_bytes()[..word.len().min(KEY_BYTES)];
        let shift = |loaded: usize| 8 * (bytes.len() - loaded);
        let whole = if let Some((&first, &last)) = bytes.first_chunk().zip(bytes.last_chunk()) {
            u128::from(u64::from_le_bytes(first)) | u128::from(u64::from_le_bytes(last)) << shift(8)
        } else if let Some((&first, &last)) = bytes.first_chunk().zip(bytes.last_chunk()) {
            (u64::from(u32::from_le_bytes(first)) | u64::from(u32::from_le_bytes(last)) << shift(4)).into()
        } else {
            bytes.iter().rev().fold(0, |later, &byte| later << 8 | u64::from(byte)).into()
        };
        Self::with_key([whole as u64, (whole >> 64) as u64], 0, word.len())
    }

    /// `None` unless the key holds all of the word. Zeros at its end would pass for padding.
    #[inline]
    pub fn short_key(word: &str) -> Option<Key> {
        (word.len() < KEY_BYTES && !word.ends_with('\0')).then(|| Self::of(word).key)
    }

    /// `bytes` must go on for a key's length after `start`.
    #[inline(always)]
    pub(crate) fn at(bytes: &[u8], start: usize, end: usize) -> Self {
        let halves = bytes[start..start + KEY_BYTES].as_chunks().0;
        let bits = KEY_BITS[(end - start).min(KEY_BYTES)];
        Self::with_key([0, 1].map(|half| u64::from_le_bytes(halves[half]) & bits[half]), start, end)
    }

    #[inline(always)]
    fn with_key(key: Key, start: usize, end: usize) -> Self {
        let hash = wide_hash(key) as u32;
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

    /// The bytes of the key, if those are the word's characters.
    #[inline]
    pub(crate) fn short_ascii(&self) -> Option<[u8; KEY_BYTES]> {
        (is_ascii(self.key) && self.is_short()).then(|| bytes_of(self.key))
    }
}
