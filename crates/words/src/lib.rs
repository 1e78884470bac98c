//! The words of one row, found 64 bytes at a time and numbered within the row.
//!
//! Internal to misheard. The supported library is the `misheard` crate.
//!
//! A table of every word in a set does not fit the processor's cache. Aligning needs to know only which words of a row
//! are equal, so they are compared with each other, by a key that is read straight from their bytes.
//!
//! [`Words`] serves counts alone. [`RowReader`] gives ids and places, for the rules that span words and for the analysis.

#![doc(hidden)]

mod blocks;
mod filter;
mod instructions;
mod parts;
mod row_ids;
mod row_reader;
mod shared;
mod word;

use std::ops::Range;

use blocks::{Measure, Split, SplitFolded};
pub use filter::Filter;
use instructions::BLOCK;
pub use instructions::{Instructions, prefetch};
pub use row_ids::RowIds;
pub use row_reader::{MAX_ROW_BYTES, RowReader, style};
pub use shared::shared_bytes;
use word::KEY_BYTES;
pub use word::{Key, Word, bytes_of};

/// The most words that [`Words::number`] takes. The work grows with the square of this if all their hashes collide.
pub const MAX_WORDS: usize = 1024;
/// With so many, about one row of 20 words in 30 has a collision. More would not stay in the nearest cache.
const SLOTS: usize = 2048;
/// The bytes after a text and its blank, so that no block or key runs off the end.
const PADDING: usize = BLOCK + KEY_BYTES;

/// How much a text holds.
#[derive(Debug, PartialEq, Eq)]
pub struct Extent {
    pub words: usize,
    /// The characters of its words.
    pub letters: usize,
    pub is_ascii: bool,
}

/// A list of words with their text. It keeps its buffers, so use one per thread.
///
/// A word is what stands between blanks, which are the space and the control characters below it.
pub struct Words {
    instructions: Instructions,
    /// The first `used` are a blank, and the texts with a blank after each. At least [`PADDING`] follow.
    bytes: Vec<u8>,
    used: usize,
    words: Vec<Word>,
    edges: Vec<u32>,
    odd: Vec<usize>,
    /// By hash: the last word that had it. Stale entries are never read.
    slots: Box<[u16; SLOTS]>,
}

impl Default for Words {
    fn default() -> Self {
        Self::using(Instructions::best())
    }
}

impl std::ops::Deref for Words {
    type Target = [Word];

    #[inline]
    fn deref(&self) -> &[Word] {
        &self.words
    }
}

impl Words {
    pub fn using(instructions: Instructions) -> Self {
        let bytes = vec![b' '; 1 + PADDING];
        let slots = Box::new([0; SLOTS]);
        Self { instructions, bytes, used: 1, words: Vec::new(), edges: Vec::new(), odd: Vec::new(), slots }
    }

    #[inline]
    pub fn clear(&mut self) {
        self.words.clear();
        self.used = 1;
    }

    /// Counts what `text` holds, and appends nothing.
    pub fn measure(&mut self, text: &str) -> Extent {
        let text = self.store(text);
        self.instructions.run(Measure { bytes: &self.bytes, text })
    }

    /// Appends the words of `text` as they are.
    /// Returns what to take from their spans to get those in `text`, and whether it is all ASCII.
    pub fn split(&mut self, text: &str) -> (usize, bool) {
        let text = self.store(text);
        let Self { instructions, bytes, words, edges, .. } = self;
        (text.start, instructions.run(Split { bytes, text, edges, words }))
    }

    /// As [`Self::split`], but ASCII letters become small, and a mark such as a comma is left out where it ends a word
    /// after a letter. Tells instead whether every word [is plain](Word::is_plain).
    pub fn split_folded(&mut self, text: &str, filter: &Filter) -> (usize, bool) {
        let text = self.store(text);
        let Self { instructions, bytes, words, edges, odd, .. } = self;
        (text.start, instructions.run(SplitFolded { bytes, text, filter, edges, words, odd }))
    }

    /// Puts `parts` in the place of the word at `index`. They have no blank, and do not count as plain.
    pub fn replace<'a>(&mut self, index: usize, parts: impl ExactSizeIterator<Item = &'a str>) {
        if parts.len() == 0 {
            self.words.remove(index);
        }
        for (at, part) in parts.enumerate() {
            let span = self.store(part);
            let word = Word::at(&self.bytes, span.start, span.end);
            if at == 0 { self.words[index] = word } else { self.words.insert(index + at, word) }
        }
    }

    /// The UTF-8 of one of these words.
    #[inline]
    pub fn bytes(&self, word: &Word) -> &[u8] {
        &self.bytes[word.span()]
    }

    pub fn text(&self, word: &Word) -> &str {
        str::from_utf8(self.bytes(word)).expect("words are cut at ASCII characters")
    }

    /// How many words the two `parts` have in common at their starts, and then at their ends.
    #[inline]
    pub fn shared_ends(&self, parts: [Range<usize>; 2]) -> [usize; 2] {
        let [first, second] = parts.map(|part| &self.words[part]);
        let same = |(one, other): &(&Word, &Word)| self.are_equal(one, other);
        let start = first.iter().zip(second).take_while(same).count();
        [start, first[start..].iter().rev().zip(second[start..].iter().rev()).take_while(same).count()]
    }

    /// Appends a small number for each word in `parts`. Two have the same number only if they are equal.
    pub fn number(&mut self, parts: [Range<usize>; 2], ids: &mut Vec<u32>) {
        assert!(self.words.len() <= MAX_WORDS);
        for part in parts.clone() {
            for (word, index) in self.words[part.clone()].iter().zip(part) {
                self.slots[word.hash as usize % SLOTS] = index as u16;
            }
        }
        for part in parts {
            ids.extend(self.words[part].iter().map(|word| {
                let owner = self.slots[word.hash as usize % SLOTS];
                if self.are_equal(word, &self.words[usize::from(owner)]) { owner.into() } else { self.first_like(word) }
            }));
        }
    }

    pub fn count_letters(&self, words: Range<usize>) -> usize {
        let count = |word: &Word| if word.is_plain { word.span().len() } else { self.text(word).chars().count() };
        self.words[words].iter().map(count).sum()
    }

    /// Appends the code points of `words`, with `between` between two of them.
    pub fn push_letters(&self, words: Range<usize>, between: Option<char>, letters: &mut Vec<u32>) {
        for (index, word) in self.words[words].iter().enumerate() {
            if let Some(between) = between.filter(|_| index > 0) {
                letters.push(between.into());
            }
            if let Some(bytes) = word.short_ascii() {
                // Copying a fixed length and cutting it back saves a guess at each word's length.
                let end = letters.len() + word.span().len();
                letters.extend(bytes.iter().map(|&byte| u32::from(byte)));
                letters.truncate(end);
            } else {
                letters.extend(self.text(word).chars().map(u32::from));
            }
        }
    }

    #[inline(always)]
    pub fn are_equal(&self, one: &Word, other: &Word) -> bool {
        one.has_key(other.key) && (one.is_short() || self.bytes(one) == self.bytes(other))
    }

    /// For a word whose slot another has taken. All that equal it have lost the slot too, and so get this same number.
    #[cold]
    fn first_like(&self, word: &Word) -> u32 {
        self.words.iter().take_while(|other| !self.are_equal(word, other)).count() as u32
    }

    #[inline]
    fn store(&mut self, text: &str) -> Range<usize> {
        let span = self.used..self.used + text.len();
        self.used = span.end + 1;
        if self.bytes.len() < self.used + PADDING {
            self.bytes.resize(self.used + PADDING, b' ');
        }
        self.bytes[span.clone()].copy_from_slice(text.as_bytes());
        self.bytes[span.end] = b' ';
        span
    }
}
