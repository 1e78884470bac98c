//! Finding words in blocks of 64 bytes, with a bit for each byte.
//!
//! The loops over a block have a fixed length and no branch, so the compiler turns them into vector instructions on any
//! processor. Only gathering the bits differs, and the code is compiled once more for AVX2.

use std::ops::Range;

use crate::{Filter, Word};

pub(crate) const BLOCK: usize = 64;
/// These are dropped where they end a word after a letter.
const ENDING_MARKS: [u8; 6] = *b",.?!;:";

/// For each byte of a block, 0 or 0xFF.
type Flags = [u8; BLOCK];

pub(crate) struct Block {
    /// The bytes that belong to words.
    inside: u64,
    /// Those of them that keep their word from being plain.
    unusual: u64,
}

/// A set of instructions that this processor has.
#[derive(Clone, Copy, Debug)]
pub struct Instructions {
    avx2: bool,
}

impl Instructions {
    pub const PORTABLE: Self = Self { avx2: false };

    pub fn best() -> Self {
        #[cfg(target_arch = "x86_64")]
        return Self { avx2: avx2::is_present() };
        #[cfg(not(target_arch = "x86_64"))]
        Self::PORTABLE
    }

    /// Appends the words of `bytes[text]`, after which come a block and a key of blanks.
    /// Returns whether they are all ASCII.
    pub(crate) fn split(self, bytes: &[u8], text: Range<usize>, words: &mut Vec<Word>) -> bool {
        if self.avx2 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `avx2` is set only where the processor has these instructions.
            return unsafe { avx2::split(bytes, text, words) };
        }
        split(gather, bytes, text, words)
    }

    /// The same after folding the text, before which comes a blank. Returns whether every word is plain.
    pub(crate) fn split_folded(
        self,
        bytes: &mut [u8],
        text: Range<usize>,
        filter: &Filter,
        blocks: &mut Vec<Block>,
        words: &mut Vec<Word>,
    ) -> bool {
        if self.avx2 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: as above.
            return unsafe { avx2::split_folded(bytes, text, filter, blocks, words) };
        }
        split_folded(gather, bytes, text, filter, blocks, words)
    }
}

#[inline(always)]
fn gather(flags: &Flags) -> u64 {
    /// Of each byte this keeps another bit, and multiplying by `ONES` adds them up in the top byte.
    const DIAGONAL: u64 = 0x8040_2010_0804_0201;
    const ONES: u64 = u64::MAX / 255;
    let eights =
        flags.as_chunks().0.iter().map(|&eight| (u64::from_le_bytes(eight) & DIAGONAL).wrapping_mul(ONES) >> 56);
    eights.enumerate().fold(0, |bits, (at, eight)| bits | eight << (8 * at))
}

#[inline(always)]
fn flags(holds: impl Fn(usize) -> bool) -> Flags {
    let mut flags = [0; BLOCK];
    for (at, flag) in flags.iter_mut().enumerate() {
        *flag = if holds(at) { 0xFF } else { 0 };
    }
    flags
}

#[inline(always)]
fn block_at(bytes: &[u8], start: usize) -> &[u8; BLOCK] {
    bytes[start..].first_chunk().expect("the text is padded")
}

/// The blocks take in the blank after the text, at which its last word ends.
#[inline(always)]
fn block_starts(text: &Range<usize>) -> impl Iterator<Item = usize> {
    (text.start..text.end + 1).step_by(BLOCK)
}

/// Walks through the blocks of a text, and keeps what is known of a word that runs on into the next.
#[derive(Default)]
struct Walk {
    open_word: Option<usize>,
}

impl Walk {
    /// Appends the words that end in the block at `start`. `finish` is also given the bit after each.
    #[inline(always)]
    fn push_words(
        &mut self,
        bytes: &[u8],
        start: usize,
        inside: u64,
        words: &mut Vec<Word>,
        mut finish: impl FnMut(Word, u32) -> Word,
    ) {
        let follows_inside = inside << 1 | u64::from(self.open_word.is_some());
        let mut starts = inside & !follows_inside;
        let mut ends = !inside & follows_inside;
        let take = |bits: &mut u64| {
            let first = bits.trailing_zeros();
            *bits &= bits.wrapping_sub(1);
            first
        };
        let mut from = self.open_word.unwrap_or_else(|| start + take(&mut starts) as usize);
        words.extend((0..ends.count_ones()).map(|_| {
            let end = take(&mut ends);
            let word = Word::at(bytes, from, start + end as usize);
            from = start + take(&mut starts) as usize;
            finish(word, end)
        }));
        self.open_word = (inside >> (BLOCK - 1) == 1).then_some(from);
    }
}

#[inline(always)]
fn split(gather: impl Fn(&Flags) -> u64, bytes: &[u8], text: Range<usize>, words: &mut Vec<Word>) -> bool {
    let mut walk = Walk::default();
    let mut beyond_ascii = 0;
    for start in block_starts(&text) {
        let block = block_at(bytes, start);
        beyond_ascii |= gather(&flags(|at| !block[at].is_ascii()));
        walk.push_words(bytes, start, gather(&flags(|at| block[at] > b' ')), words, |word, _| word);
    }
    beyond_ascii == 0
}

/// Makes the letters of the block at `start` small, and tells what its bytes are.
#[inline(always)]
fn fold(gather: &impl Fn(&Flags) -> u64, bytes: &mut [u8], start: usize, pairs: &[[u8; 2]]) -> Block {
    let before = bytes[start - 1];
    let after = bytes[start + BLOCK].to_ascii_lowercase();
    let block: &mut [u8; BLOCK] = bytes[start..].first_chunk_mut().expect("the text is padded");
    block.make_ascii_lowercase();
    // The same bits for the byte after each.
    let next = |bits: u64, last: bool| bits >> 1 | u64::from(last) << (BLOCK - 1);

    let letters = gather(&flags(|at| block[at].is_ascii_lowercase()));
    let mut inside = gather(&flags(|at| block[at] > b' '));
    if inside != letters {
        let marks = ENDING_MARKS.iter().fold(0, |marks, &mark| marks | gather(&flags(|at| block[at] == mark)));
        let follows_letter = letters << 1 | u64::from(before.is_ascii_lowercase());
        inside &= !(marks & follows_letter & !next(inside, after > b' '));
    }
    let mut unusual = inside & !letters;
    for &pair in pairs {
        let [firsts, seconds] = [gather(&flags(|at| block[at] == pair[0])), gather(&flags(|at| block[at] == pair[1]))];
        unusual |= firsts & next(seconds, after == pair[1]);
    }
    Block { inside, unusual }
}

#[inline(always)]
fn split_folded(
    gather: impl Fn(&Flags) -> u64,
    bytes: &mut [u8],
    text: Range<usize>,
    filter: &Filter,
    blocks: &mut Vec<Block>,
    words: &mut Vec<Word>,
) -> bool {
    blocks.clear();
    for start in block_starts(&text) {
        blocks.push(fold(&gather, bytes, start, &filter.pairs));
    }
    let mut walk = Walk::default();
    let mut all_plain = true;
    let mut carry = false;
    for (start, block) in block_starts(&text).zip(blocks) {
        // Adding any of a word's bits to all of them carries into the bit after the word.
        let after_unusual;
        (after_unusual, carry) = block.inside.carrying_add(block.unusual, carry);
        walk.push_words(bytes, start, block.inside, words, |mut word, end| {
            word.is_plain = (after_unusual >> end & 1 == 0) & !filter.may_list(&word);
            all_plain &= word.is_plain;
            word
        });
    }
    all_plain
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::{_mm256_loadu_si256, _mm256_movemask_epi8};

    use super::{Block, Filter, Flags, Range, Word};

    pub(super) fn is_present() -> bool {
        is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt")
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn gather(flags: &Flags) -> u64 {
        let half = |flags: &[u8; 32]| {
            // SAFETY: the load takes the 32 bytes of `flags`, and needs no alignment.
            u64::from(_mm256_movemask_epi8(unsafe { _mm256_loadu_si256(flags.as_ptr().cast()) }).cast_unsigned())
        };
        let halves = flags.as_chunks().0;
        half(&halves[0]) | half(&halves[1]) << 32
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    pub(super) fn split(bytes: &[u8], text: Range<usize>, words: &mut Vec<Word>) -> bool {
        super::split(|flags| gather(flags), bytes, text, words)
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    pub(super) fn split_folded(
        bytes: &mut [u8],
        text: Range<usize>,
        filter: &Filter,
        blocks: &mut Vec<Block>,
        words: &mut Vec<Word>,
    ) -> bool {
        super::split_folded(|flags| gather(flags), bytes, text, filter, blocks, words)
    }
}
