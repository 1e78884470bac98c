//! Finding words in blocks of 64 bytes, with a bit for each byte.
//!
//! Each kernel reads `bytes[text]`, before which comes a blank, and after which come a blank, a block and a key.

use std::ops::Range;

use crate::instructions::{BLOCK, Kernel, Lanes};
use crate::parts::Parts;
use crate::{Extent, Filter, Word};

/// These are dropped where they end a word after a letter.
pub(crate) const ENDING_MARKS: [u8; 6] = *b",.?!;:";

#[inline(always)]
fn block_at(bytes: &[u8], start: usize) -> &[u8; BLOCK] {
    bytes[start..].first_chunk().expect("the text is padded")
}

/// Where each block starts, with a bit for each of its bytes that is in the text.
/// The blocks take in the blank after the text, at which its last word ends.
#[inline(always)]
pub(crate) fn blocks(text: Range<usize>) -> impl Iterator<Item = (usize, u64)> {
    let whole = text.len() / BLOCK;
    let last = (1 << (text.len() % BLOCK)) - 1;
    (0..whole + 1).map(move |block| (text.start + block * BLOCK, if block < whole { u64::MAX } else { last }))
}

/// Where each word of a text starts and ends, in turn.
struct Edges<'a> {
    positions: &'a mut [u32],
    count: usize,
    /// Whether the last block ended inside a word, as a bit.
    is_open: u64,
}

impl<'a> Edges<'a> {
    #[inline(always)]
    fn new(buffer: &'a mut Vec<u32>, text: &Range<usize>) -> Self {
        if buffer.len() < text.len() + BLOCK {
            buffer.resize(text.len() + BLOCK, 0);
        }
        Self { positions: buffer, count: 0, is_open: 0 }
    }

    /// `inside` marks the bytes of the block at `start` that belong to words. Returns the bits of its edges.
    #[inline(always)]
    fn add(&mut self, lanes: impl Lanes, start: usize, inside: u64) -> u64 {
        let edges = inside ^ (inside << 1 | self.is_open);
        let free = self.positions[self.count..].first_chunk_mut().expect("a byte has at most one edge");
        lanes.positions(edges, start as u32, free);
        self.count += edges.count_ones() as usize;
        self.is_open = inside >> (BLOCK - 1);
        edges
    }

    #[inline(always)]
    fn words(&self, bytes: &[u8]) -> impl Iterator<Item = Word> {
        let spans = self.positions[..self.count].as_chunks().0;
        spans.iter().map(|&[start, end]| Word::at(bytes, start as usize, end as usize))
    }
}

pub(crate) struct Measure<'a> {
    pub bytes: &'a [u8],
    pub text: Range<usize>,
}

impl Kernel for Measure<'_> {
    type Output = Extent;

    #[inline(always)]
    fn run(self, lanes: impl Lanes) -> Extent {
        let mut extent = Extent { words: 0, letters: 0, is_ascii: true };
        let mut is_open = 0;
        for (start, in_text) in blocks(self.text) {
            let block = block_at(self.bytes, start);
            let inside = lanes.bits(|at| block[at] > b' ') & in_text;
            let continues_letter = lanes.bits(|at| block[at].cast_signed() < -0x40) & in_text;
            extent.words += (inside & !(inside << 1 | is_open)).count_ones() as usize;
            extent.letters += (inside & !continues_letter).count_ones() as usize;
            extent.is_ascii &= continues_letter == 0;
            is_open = inside >> (BLOCK - 1);
        }
        extent
    }
}

/// Appends the words as they are, and tells whether they are all ASCII.
pub(crate) struct Split<'a> {
    pub bytes: &'a [u8],
    pub text: Range<usize>,
    pub edges: &'a mut Vec<u32>,
    pub words: &'a mut Vec<Word>,
}

impl Kernel for Split<'_> {
    type Output = bool;

    #[inline(always)]
    fn run(self, lanes: impl Lanes) -> bool {
        let mut edges = Edges::new(self.edges, &self.text);
        let mut beyond_ascii = 0;
        for (start, in_text) in blocks(self.text) {
            let block = block_at(self.bytes, start);
            beyond_ascii |= lanes.bits(|at| !block[at].is_ascii()) & in_text;
            edges.add(lanes, start, lanes.bits(|at| block[at] > b' ') & in_text);
        }
        append(self.words, edges.words(self.bytes), edges.count / 2);
        beyond_ascii == 0
    }
}

/// Appends the words in small letters and without an ending mark, and tells whether they are all plain.
pub(crate) struct SplitFolded<'a> {
    pub bytes: &'a mut [u8],
    pub text: Range<usize>,
    pub filter: &'a Filter,
    pub edges: &'a mut Vec<u32>,
    pub words: &'a mut Vec<Word>,
    /// A buffer for the words that their bytes keep from being plain.
    pub odd: &'a mut Vec<usize>,
}

impl Kernel for SplitFolded<'_> {
    type Output = bool;

    #[inline(always)]
    fn run(self, lanes: impl Lanes) -> bool {
        let Self { bytes, text, filter, edges, words, odd } = self;
        let mut edges = Edges::new(edges, &text);
        let mut carry = false;
        odd.clear();
        for (start, in_text) in blocks(text) {
            let [inside, unusual] = fold(lanes, bytes, start, &filter.parts).map(|bits| bits & in_text);
            let edges_before = edges.count;
            let own_edges = edges.add(lanes, start, inside);
            // Adding any of a word's bits to all of them carries into the bit after the word.
            let sum;
            (sum, carry) = inside.carrying_add(unusual, carry);
            let mut ends = sum & !inside;
            while ends != 0 {
                let earlier = (own_edges & (ends - 1) & !ends).count_ones() as usize;
                odd.push(words.len() + (edges_before + earlier) / 2);
                ends &= ends - 1;
            }
        }
        let mut all_plain = odd.is_empty();
        let may_list = filter.lister();
        let filtered = edges.words(bytes).map(|mut word| {
            word.is_plain = !may_list(&word);
            all_plain &= word.is_plain;
            word
        });
        append(words, filtered, edges.count / 2);
        odd.iter().for_each(|&index| words[index].is_plain = false);
        all_plain
    }
}

/// As `extend`, which would not be inlined, and so would not get the kernel's instructions.
#[inline(always)]
fn append(words: &mut Vec<Word>, new: impl Iterator<Item = Word>, count: usize) {
    words.reserve(count);
    let mut length = words.len();
    for (free, word) in words.spare_capacity_mut().iter_mut().zip(new) {
        free.write(word);
        length += 1;
    }
    // SAFETY: so many words have been written, within the capacity.
    unsafe { words.set_len(length) };
}

/// Makes the letters of the block at `start` small.
/// Returns the bytes that belong to words, and those of them that keep their word from being plain.
#[inline(always)]
fn fold(lanes: impl Lanes, bytes: &mut [u8], start: usize, parts: &Parts) -> [u64; 2] {
    let before = bytes[start - 1];
    let after = bytes[start + BLOCK].to_ascii_lowercase();
    let block: &mut [u8; BLOCK] = bytes[start..].first_chunk_mut().expect("the text is padded");
    block.make_ascii_lowercase();
    let block = *block;
    // The same bits for the byte after each.
    let next = |bits: u64, last: bool| bits >> 1 | u64::from(last) << (BLOCK - 1);

    let letters = lanes.bits(|at| block[at].is_ascii_lowercase());
    let mut inside = lanes.bits(|at| block[at] > b' ');
    let mut marks = 0;
    for mark in ENDING_MARKS {
        marks |= lanes.bits(|at| block[at] == mark);
    }
    let follows_letter = letters << 1 | u64::from(before.is_ascii_lowercase());
    inside &= !(marks & follows_letter & !next(inside, after > b' '));
    let mut unusual = inside & !letters;
    // A third letter is not looked at, which only sends more words to be looked up.
    for pair in &parts.letters {
        unusual |=
            lanes.bits(|at| block[at] == pair[0]) & next(lanes.bits(|at| block[at] == pair[1]), after == pair[1]);
    }
    [inside, unusual]
}
