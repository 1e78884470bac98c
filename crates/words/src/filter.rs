//! A Bloom filter of words, small enough to stay in the processor's nearest cache.

use crate::Word;

/// A filter then takes at most about one other word in 100 for one of its own.
const WORDS_PER_LINE: usize = 4;
const MIN_LINES: usize = 256;
/// The rest of a word's hash chooses its bits.
const MAX_LINES: usize = 1 << 14;

/// Two or three small letters in a row.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    pub letters: [u8; 3],
    /// All ones where there are only two, and then the third letter is all ones too. Else zero.
    pub any_third: u8,
}

pub struct Filter {
    /// A power of two of them.
    pub(crate) lines: Box<[u64]>,
    pub(crate) parts: Vec<Part>,
}

impl Filter {
    /// It holds `words`, and any word that has the first three letters of one of `parts`, or both its two.
    pub fn new<'a>(words: impl IntoIterator<Item = &'a str>, parts: &[&str]) -> Self {
        let mut hashes = Vec::new();
        words.into_iter().for_each(|word| hashes.push(Word::of(word).hash));
        let mut lines = vec![0; (hashes.len() / WORDS_PER_LINE).next_power_of_two().clamp(MIN_LINES, MAX_LINES)];
        for hash in hashes {
            let line = hash as usize & (lines.len() - 1);
            lines[line] |= bits_of(hash.into());
        }
        let part = |part: &&str| match *part.as_bytes() {
            [first, second, third, ..] => Part { letters: [first, second, third], any_third: 0 },
            [first, second] => Part { letters: [first, second, u8::MAX], any_third: u8::MAX },
            _ => panic!("the part {part:?} is too short"),
        };
        Self { lines: lines.into(), parts: parts.iter().map(part).collect() }
    }

    /// Whether `word` may be one of the listed words, or has one of the parts.
    pub fn may_hold(&self, word: &str) -> bool {
        let bytes = word.as_bytes();
        let has_part = |part: &Part| {
            let third = |at: usize| bytes.get(at + 2).copied().unwrap_or_default() | part.any_third;
            (0..).zip(bytes.array_windows()).any(|(at, &[first, second])| [first, second, third(at)] == part.letters)
        };
        may_list(&self.lines, &Word::of(word)) || self.parts.iter().any(has_part)
    }

    /// Tells whether a word may be one of the listed words. A loop can keep this in registers.
    #[inline(always)]
    pub(crate) fn lister(&self) -> impl Fn(&Word) -> bool {
        let lines = &*self.lines;
        move |word| may_list(lines, word)
    }
}

#[inline(always)]
fn may_list(lines: &[u64], word: &Word) -> bool {
    has_bits(lines, word.hash.into(), bits_of(word.hash.into()))
}

/// A word's three bits share a line, so that one load finds them.
#[inline(always)]
pub(crate) fn bits_of(hash: u64) -> u64 {
    1 << (hash >> 14 & 63) | 1 << (hash >> 20 & 63) | 1 << (hash >> 26 & 63)
}

#[inline(always)]
pub(crate) fn has_bits(lines: &[u64], hash: u64, bits: u64) -> bool {
    !lines[hash as usize & (lines.len() - 1)] & bits == 0
}
