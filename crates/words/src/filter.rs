//! A Bloom filter of words, small enough to stay in the processor's nearest cache.

use crate::Word;
use crate::parts::Parts;

/// A filter then takes at most about one other word in 100 for one of its own.
const WORDS_PER_LINE: usize = 4;
const MIN_LINES: usize = 256;
/// The rest of a word's hash chooses its bits.
const MAX_LINES: usize = 1 << 14;

pub struct Filter {
    /// A power of two of them.
    lines: Box<[u64]>,
    pub(crate) parts: Parts,
}

impl Filter {
    /// It holds `words`, and any word that has the first three letters of one of `parts`, or both its two.
    /// There may be eight parts.
    pub fn new<'a>(words: impl IntoIterator<Item = &'a str>, parts: &[&str]) -> Self {
        let mut hashes = Vec::new();
        words.into_iter().for_each(|word| hashes.push(Word::of(word).hash));
        let mut lines = vec![0; (hashes.len() / WORDS_PER_LINE).next_power_of_two().clamp(MIN_LINES, MAX_LINES)];
        for hash in hashes {
            let line = hash as usize & (lines.len() - 1);
            lines[line] |= bits_of(hash.into());
        }
        Self { lines: lines.into(), parts: Parts::new(parts) }
    }

    /// Whether `word` may be one of the listed words, or has one of the parts.
    #[inline]
    pub fn may_hold(&self, word: &str) -> bool {
        may_list(&self.lines, &Word::of(word)) || self.parts.are_in(word.as_bytes())
    }

    /// The line of each hash. A word may be listed if its line has all its [bits](bits_of).
    #[inline(always)]
    pub(crate) fn lines(&self) -> impl Fn(u64) -> u64 {
        let lines = &*self.lines;
        // SAFETY: there is at least one line, so the masked index is below their number.
        move |hash| unsafe { *lines.get_unchecked(hash as usize & (lines.len() - 1)) }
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
    !lines[word.hash as usize & (lines.len() - 1)] & bits_of(word.hash.into()) == 0
}

/// A word's three bits share a line, so that one load finds them.
#[inline(always)]
pub(crate) fn bits_of(hash: u64) -> u64 {
    1 << (hash >> 14 & 63) | 1 << (hash >> 20 & 63) | 1 << (hash >> 26 & 63)
}
