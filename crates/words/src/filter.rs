//! A Bloom filter of words, small enough to stay in the processor's nearest cache.

use crate::Word;

/// Holding 7,000 words, it then takes about one other in 150 for one of them.
const LINES: usize = 2048;

pub struct Filter {
    lines: Box<[u64; LINES]>,
    /// A word with one of these pairs of small letters is in the filter too.
    pub(crate) pairs: Vec<[u8; 2]>,
}

impl Filter {
    pub fn new<'a>(words: impl IntoIterator<Item = &'a str>, pairs: &[[u8; 2]]) -> Self {
        let mut lines = Box::new([0; LINES]);
        for word in words {
            let (line, bits) = locate(&Word::of(word));
            lines[line] |= bits;
        }
        Self { lines, pairs: pairs.to_vec() }
    }

    /// Whether `word` may be one of the listed words. The pairs of letters are looked for as a text is split.
    #[inline(always)]
    pub fn may_list(&self, word: &Word) -> bool {
        let (line, bits) = locate(word);
        self.lines[line] & bits == bits
    }
}

/// A word's three bits share a line, so that one load finds them.
#[inline(always)]
fn locate(word: &Word) -> (usize, u64) {
    let bit = |shift: u32| 1 << (word.hash >> shift & 63);
    (word.hash as usize % LINES, bit(14) | bit(20) | bit(26))
}
