//! A Bloom filter of words, small enough to stay in the processor's nearest cache.

use crate::Word;

/// A filter then takes at most about one other word in 100 for one of its own.
const WORDS_PER_LINE: usize = 4;
const MIN_LINES: usize = 256;
/// The rest of a word's hash chooses its bits.
const MAX_LINES: usize = 1 << 14;

pub struct Filter {
    /// A power of two of them.
    lines: Box<[u64]>,
    /// A word with one of these pairs of small letters is in the filter too.
    pub(crate) pairs: Vec<[u8; 2]>,
}

impl Filter {
    pub fn new<'a>(words: impl IntoIterator<Item = &'a str>, pairs: &[[u8; 2]]) -> Self {
        let words = Vec::from_iter(words);
        let mut lines = vec![0; (words.len() / WORDS_PER_LINE).next_power_of_two().clamp(MIN_LINES, MAX_LINES)];
        for word in words {
            let (line, bits) = locate(&Word::of(word), &lines);
            bits.iter().for_each(|bit| lines[line] |= 1 << bit);
        }
        Self { lines: lines.into(), pairs: pairs.to_vec() }
    }

    /// Whether `word` may be one of the listed words, or have one of the pairs.
    #[inline]
    pub fn may_hold(&self, word: &Word) -> bool {
        self.pairs.iter().fold(self.may_list(word), |found, &pair| found | word.may_have_pair(pair))
    }

    /// Whether `word` may be one of the listed words.
    #[inline(always)]
    pub fn may_list(&self, word: &Word) -> bool {
        may_list(&self.lines, word)
    }

    /// The same test, which a loop can keep in registers.
    #[inline(always)]
    pub(crate) fn lister(&self) -> impl Fn(&Word) -> bool {
        let lines = &*self.lines;
        move |word| may_list(lines, word)
    }
}

#[inline(always)]
fn may_list(lines: &[u64], word: &Word) -> bool {
    let (line, [first, second, third]) = locate(word, lines);
    (lines[line] >> first) & (lines[line] >> second) & (lines[line] >> third) & 1 == 1
}

/// A word's three bits share a line, so that one load finds them.
#[inline(always)]
fn locate(word: &Word, lines: &[u64]) -> (usize, [u32; 3]) {
    (word.hash as usize & (lines.len() - 1), [word.hash >> 14 & 63, word.hash >> 20 & 63, word.hash >> 26])
}
