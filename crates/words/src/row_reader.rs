//! From a short text to the [row's ids](RowIds) of its plain words, in one pass.

use crate::blocks::{ENDING_MARKS, blocks};
use crate::filter::bits_of;
use crate::instructions::{BLOCK, Kernel, Lanes};
use crate::parts::{Around, Parts};
use crate::row_ids::{WORD_BITS, first_slot};
use crate::word::{KEY_BYTES, wide_hash};
use crate::{Instructions, RowIds, Word};

/// The most bytes that [`RowReader::read`] takes.
pub const MAX_ROW_BYTES: usize = SPACE - 1;
/// A power of two, so that an index needs no check.
const SPACE: usize = 2048;
const MAX_WORDS: usize = SPACE / 2;
/// The words that are worked on side by side.
const GROUP: usize = 8;
/// Stands for each byte that keeps its word from being plain.
const ODD: u8 = 0x80;
const ANY_ODD: u64 = u64::MAX / 255 * ODD as u64;
/// In each byte, the bit that only small letters have.
const SMALL: u64 = u64::MAX / 255 * 0x20;

/// How a plain word was typed, as a set of these bits.
pub mod style {
    pub const CAPITAL: u8 = 1;
    pub const SMALL_LETTER: u8 = 1 << 1;
    /// A mark follows.
    pub const PAUSE: u8 = 1 << 2;
    /// That mark is no comma or semicolon.
    pub const STOP: u8 = 1 << 3;
    /// It is a full stop.
    pub const DOT: u8 = 1 << 4;
    /// It has a capital, or a mark follows.
    pub const CHANGED: u8 = 1 << 6;
}

/// Holds the words of the last text that it read. Use one per thread.
///
/// A word is what stands between blanks, less a mark such as a comma that ends it after a letter. It is plain if it
/// would be so in small letters.
pub struct RowReader {
    instructions: Instructions,
    buffers: Box<Buffers>,
    found: Found,
}

#[derive(Default)]
struct Found {
    words: usize,
    others: usize,
    all_styles: u32,
}

/// The spare groups keep the starts of several such arrays from competing for one set of the cache.
type ByWord<T> = [[T; GROUP]; MAX_WORDS / GROUP + 5];

#[repr(align(64))]
struct Buffers {
    /// A blank, the text, and a blank.
    typed: [u8; SPACE + BLOCK + 3],
    /// The text's letters, with [`ODD`] for the other bytes of words, and between words the style of the mark there.
    sorted: [u8; SPACE + BLOCK],
    /// Where each word starts and ends, in turn.
    edges: [u32; SPACE + BLOCK],
    /// The halves of each word's key.
    lows: ByWord<u64>,
    highs: ByWord<u64>,
    hashes: ByWord<u64>,
    filter_bits: ByWord<u64>,
    ids: [u32; MAX_WORDS],
    styles: ByWord<u32>,
    others: [u16; MAX_WORDS],
}

impl Default for RowReader {
    fn default() -> Self {
        Self::using(Instructions::best())
    }
}

impl RowReader {
    pub fn using(instructions: Instructions) -> Self {
        let buffers = Buffers {
            typed: [b' '; _],
            sorted: [0; _],
            edges: [0; _],
            lows: [[0; _]; _],
            highs: [[0; _]; _],
            hashes: [[0; _]; _],
            filter_bits: [[0; _]; _],
            ids: [0; _],
            styles: [[0; _]; _],
            others: [0; _],
        };
        Self { instructions, buffers: Box::new(buffers), found: Found::default() }
    }

    /// `text` has at most [`MAX_ROW_BYTES`].
    pub fn read(&mut self, text: &str, table: &mut RowIds) {
        assert!(text.len() <= MAX_ROW_BYTES);
        self.buffers.typed[1..=text.len()].copy_from_slice(text.as_bytes());
        self.buffers.typed[text.len() + 1] = b' ';
        self.found = self.instructions.run(Read { buffers: &mut self.buffers, length: text.len(), table });
    }

    /// One for each word. Those of the [others](Self::others) mean nothing.
    #[inline]
    pub fn ids(&self) -> &[u32] {
        &self.buffers.ids[..self.found.words]
    }

    /// Where each word starts and ends in the text.
    #[inline]
    pub fn spans(&self) -> &[[u32; 2]] {
        &self.buffers.edges.as_chunks().0[..self.found.words]
    }

    /// The [`style`] of each word. It is empty for a word that is not plain for any reason but the filter's list.
    #[inline]
    pub fn styles(&self) -> &[u32] {
        &self.buffers.styles.as_flattened()[..self.found.words]
    }

    /// Those styles together.
    #[inline]
    pub fn all_styles(&self) -> u32 {
        self.found.all_styles
    }

    /// In order, the numbers of the words that got no id.
    #[inline]
    pub fn others(&self) -> &[u16] {
        &self.buffers.others[..self.found.others]
    }

    /// A word as it was typed, with any mark that ends it. Its span is that in the text.
    #[inline]
    pub fn typed(&self, word: usize) -> Word {
        let text = &self.buffers.typed[1..];
        let [start, end] = self.buffers.edges.as_chunks().0[word % MAX_WORDS].map(|edge| edge as usize % SPACE);
        Word::at(text, start, end + usize::from(text[end] > b' '))
    }
}

struct Read<'a> {
    buffers: &'a mut Buffers,
    length: usize,
    table: &'a mut RowIds,
}

impl Kernel for Read<'_> {
    type Output = Found;

    #[inline(always)]
    fn run(self, lanes: impl Lanes) -> Found {
        let Self { buffers, length, table } = self;
        let (words, is_styled) = buffers.find_edges(lanes, length, &table.filter.parts);
        let words = words.min(MAX_WORDS);
        (0..words.div_ceil(GROUP)).for_each(|group| buffers.load(group));
        for group in 0..words.div_ceil(GROUP) {
            match is_styled {
                true => buffers.make_keys::<true>(group, table.slots.row),
                false => buffers.make_keys::<false>(group, table.slots.row),
            }
        }
        Found { words, others: buffers.take_slots(words, table), all_styles: buffers.all_styles(words) }
    }
}

/// Written out lane by lane, each step of the work on a group becomes one vector instruction.
#[inline(always)]
fn each<T>(value: impl Fn(usize) -> T) -> [T; GROUP] {
    [value(0), value(1), value(2), value(3), value(4), value(5), value(6), value(7)]
}

impl Buffers {
    /// Returns the number of words, and whether the text has a capital or an ending mark.
    #[inline(always)]
    fn find_edges(&mut self, lanes: impl Lanes, length: usize, parts: &Parts) -> (usize, bool) {
        let mut count = 0;
        let mut is_open = 0;
        let mut styled = 0;
        for (start, in_text) in blocks(0..length) {
            let around = self.typed[start % SPACE..].first_chunk().expect("the text is padded");
            // Most blocks of a hypothesis have only small letters and blanks, and need no sorting.
            let mut block = std::array::from_fn(|at| if around[at + 1] > b' ' { around[at + 1] } else { 0 });
            if lanes.bits(|at| (block[at] != 0) & !block[at].is_ascii_lowercase()) & in_text != 0 {
                block = sort(around);
                // Below the small letters lie only capitals and the styles of marks.
                styled |= lanes.bits(|at| (1..=b'Z').contains(&block[at])) & in_text;
            }
            let inside = lanes.bits(|at| block[at] > b' ') & in_text;
            let edges = inside ^ (inside << 1 | is_open);
            let free = self.edges[count % SPACE..].first_chunk_mut().expect("a byte has at most one edge");
            lanes.positions(edges, start as u32, free);
            count += edges.count_ones() as usize;
            is_open = inside >> (BLOCK - 1);
            lanes.mark_parts(parts, around, &mut block);
            *self.sorted[start % SPACE..].first_chunk_mut().expect("the text is padded") = block;
        }
        (count / 2, styled != 0)
    }

    /// Takes 16 bytes from the start of each word.
    #[inline(always)]
    fn load(&mut self, group: usize) {
        for lane in 0..GROUP {
            let start = self.edges[2 * (group * GROUP + lane)] as usize % SPACE;
            let halves = self.sorted[start..][..KEY_BYTES].as_chunks().0;
            self.lows[group][lane] = u64::from_le_bytes(halves[0]);
            self.highs[group][lane] = u64::from_le_bytes(halves[1]);
        }
    }

    /// Cuts those bytes down to the word, and works out all that follows from them.
    /// Without `STYLED`, the text must have no capital and no ending mark.
    #[inline(always)]
    fn make_keys<const STYLED: bool>(&mut self, group: usize, row: u64) {
        let all = |holds: bool| u64::from(holds).wrapping_neg();
        let flag = |holds: bool, style: u8| all(holds) & u64::from(style);
        let edges: [u32; 2 * GROUP] = self.edges.as_chunks().0[group];
        let spans = each(|i| u64::from(edges[2 * i]) | u64::from(edges[2 * i + 1]) << 32);
        let bits = each(|i| (spans[i] >> 32).wrapping_sub(spans[i] & 0xFFFF_FFFF) << 3);
        let fills_low = each(|i| all(bits[i] >= 64));
        let kept = each(|i| !(u64::MAX << (bits[i] % 64)));
        let low_mask = each(|i| kept[i] | fills_low[i]);
        let high_mask = each(|i| kept[i] & fills_low[i]);

        let [lows, highs] = [self.lows[group], self.highs[group]];
        let ending = each(|i| ((lows[i] & !fills_low[i]) | (highs[i] & fills_low[i])) >> (bits[i] % 64) & 0xFF);
        let capitals = each(|i| ((!lows[i] & low_mask[i]) | (!highs[i] & high_mask[i])) & SMALL);
        let either = each(|i| (lows[i] & low_mask[i]) | (highs[i] & high_mask[i]));
        let is_long = each(|i| bits[i] / (8 * KEY_BYTES as u64));
        let may_be_plain = each(|i| all((either[i] & ANY_ODD) | is_long[i] == 0));
        let styles = each(|i| ending[i] | flag(ending[i] != 0, style::CHANGED));
        let styles = each(|i| styles[i] | flag(capitals[i] != 0, style::CAPITAL | style::CHANGED));
        let styles = each(|i| styles[i] | flag(either[i] & SMALL != 0, style::SMALL_LETTER));
        let styles = if STYLED { styles } else { [style::SMALL_LETTER.into(); GROUP] };

        let lows = each(|i| (lows[i] | SMALL) & low_mask[i]);
        let highs = each(|i| (highs[i] | SMALL) & high_mask[i]);
        let hashes = each(|i| wide_hash([lows[i], highs[i]]));
        self.lows[group] = lows;
        self.highs[group] = each(|i| highs[i] & WORD_BITS | row);
        self.hashes[group] = hashes;
        // Every line of the filter has all of no bits.
        self.filter_bits[group] = each(|i| bits_of(hashes[i]) & may_be_plain[i]);
        self.styles[group] = each(|i| (styles[i] & may_be_plain[i]) as u32);
    }

    #[inline(always)]
    fn all_styles(&mut self, words: usize) -> u32 {
        // What lies after the last word is left from an earlier text.
        self.styles.as_flattened_mut()[words..][..GROUP].fill(0);
        let groups = self.styles[..words.div_ceil(GROUP)].iter();
        groups.fold([0; GROUP], |all, group| each(|i| all[i] | group[i])).into_iter().fold(0, |all, style| all | style)
    }

    /// Returns the number of words that got no id.
    #[inline(always)]
    fn take_slots(&mut self, words: usize, table: &mut RowIds) -> usize {
        let first_id = table.first;
        let slots = &mut *table.slots;
        let line_of = table.filter.lines();
        let mut others = 0;
        for word in 0..words {
            let [low, high, hash] = [&self.lows, &self.highs, &self.hashes].map(|all| all.as_flattened()[word]);
            let mut slot = first_slot(hash);
            if !slots.take(slot, [low, high]) {
                match slots.take_later(slot, low, high) {
                    Some(later) => slot = later,
                    None => self.filter_bits.as_flattened_mut()[word] = 0,
                }
            }
            self.ids[word] = first_id + slot as u32;
            self.others[others % MAX_WORDS] = word as u16;
            others += usize::from(!line_of(hash) & self.filter_bits.as_flattened()[word] == 0);
        }
        others
    }
}

/// What [`Buffers::sorted`] holds for the block after the first byte of `around`.
#[inline(always)]
fn sort(around: &Around) -> [u8; BLOCK] {
    let small = |at: usize| around[at] | 0x20;
    let is_letter = |at: usize| small(at).wrapping_sub(b'a') < 26;
    let mut block = [0; BLOCK];
    for (at, sorted) in block.iter_mut().enumerate() {
        let byte = around[at + 1];
        let is_mark = ENDING_MARKS.iter().fold(false, |found, &mark| found | (byte == mark));
        let stop = if (byte == b',') | (byte == b';') { 0 } else { style::STOP };
        let ending = style::PAUSE | stop | if byte == b'.' { style::DOT } else { 0 };
        let other = if is_mark & is_letter(at) & (around[at + 2] <= b' ') { ending } else { ODD };
        let other = if byte <= b' ' { 0 } else { other };
        *sorted = if is_letter(at + 1) { byte } else { other };
    }
    block
}
