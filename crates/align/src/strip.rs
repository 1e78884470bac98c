//! Myers' bit-parallel recurrence over a strip of up to 256 reference tokens.
//!
//! Reference tokens are the rows of the edit matrix and hypothesis tokens its columns. A column
//! is held as the differences between vertical neighbours, one bit per row.

use crate::Op;

const STRIP_WORDS: usize = 4;
pub(crate) const STRIP_ROWS: usize = 64 * STRIP_WORDS;

/// How a cell differs from its left neighbour: 1 for a rise, 2 for a fall, 0 for no change.
pub(crate) type Slope = u8;
pub(crate) const RISE: Slope = 1;

pub(crate) fn change(slope: Slope) -> isize {
    isize::from(slope & RISE) - isize::from(slope >> 1)
}

/// Sixty-four rows of a column: which are one more than the cell above, and which one less.
#[derive(Clone, Copy)]
struct Word {
    rises: u64,
    falls: u64,
}

const ALL_DELETED: Word = Word { rises: !0, falls: 0 };

/// Moves `column` one token to the right, and returns the slope along its last row.
#[inline(always)]
fn step<const WORDS: usize>(column: &mut [Word; WORDS], matches: &[u64; STRIP_WORDS], top: Slope) -> Slope {
    let mut rise_in = u64::from(top & RISE);
    let mut fall_in = u64::from(top >> 1);
    for (word, matches) in column.iter_mut().zip(matches) {
        let free = matches | fall_in;
        let level = ((free & word.rises).wrapping_add(word.rises) ^ word.rises) | free | word.falls;
        let rise = word.falls | !(level | word.rises);
        let fall = level & word.rises;
        let rise_above = rise << 1 | rise_in;
        let fall_above = fall << 1 | fall_in;
        rise_in = rise >> 63;
        fall_in = fall >> 63;
        *word = Word { rises: fall_above | !(level | rise_above), falls: rise_above & level };
    }
    (rise_in | fall_in << 1) as Slope
}

/// For each token id, the rows of the strip that hold it.
///
/// Ids lead to a slot and only slots have masks, which keeps a large vocabulary in cache.
struct Masks {
    slots: Vec<u16>,
    rows: Box<[[u64; STRIP_WORDS]; Masks::SLOTS]>,
}

impl Masks {
    /// A power of two above [`STRIP_ROWS`], so that indexing needs no check. Slot 0 stays empty.
    const SLOTS: usize = 2 * STRIP_ROWS;

    #[inline]
    fn load(&mut self, tokens: &[u32]) {
        for (row, &token) in tokens.iter().enumerate() {
            if token as usize >= self.slots.len() {
                self.slots.resize(token as usize + 1, 0);
            }
            // A token keeps the slot of its first row. Empty is 0, which wraps to be the largest.
            let slot = &mut self.slots[token as usize];
            *slot = slot.wrapping_sub(1).min(row as u16) + 1;
            self.rows[usize::from(*slot) % Self::SLOTS][row / 64 % STRIP_WORDS] |= 1 << (row % 64);
        }
    }

    #[inline]
    fn clear(&mut self, tokens: &[u32]) {
        for (&token, rows) in tokens.iter().zip(&mut self.rows[1..]) {
            self.slots[token as usize] = 0;
            *rows = [0; STRIP_WORDS];
        }
    }

    #[inline(always)]
    fn of(&self, token: u32) -> &[u64; STRIP_WORDS] {
        let slot = self.slots.get(token as usize).copied().unwrap_or(0);
        &self.rows[usize::from(slot) % Self::SLOTS]
    }
}

pub(crate) struct Strip {
    masks: Masks,
    columns: Vec<Word>,
}

impl Default for Strip {
    fn default() -> Self {
        let masks = Masks { slots: Vec::new(), rows: Box::new([[0; STRIP_WORDS]; Masks::SLOTS]) };
        Self { masks, columns: Vec::new() }
    }
}

impl Strip {
    /// Turns the slopes along the top of a full strip into those along its bottom.
    pub(crate) fn descend(&mut self, rows: &[u32], columns: &[u32], slopes: &mut [Slope]) {
        debug_assert_eq!(rows.len(), STRIP_ROWS);
        self.masks.load(rows);
        let mut column = [ALL_DELETED; STRIP_WORDS];
        for (slope, &token) in slopes.iter_mut().zip(columns) {
            *slope = step(&mut column, self.masks.of(token), *slope);
        }
        self.masks.clear(rows);
    }

    pub(crate) fn distance(&mut self, rows: &[u32], columns: &[u32]) -> usize {
        columns.len().wrapping_add_signed(self.drop_at_end(rows, columns, &[]))
    }

    /// How much the last column grows from the top of the strip to its bottom.
    /// Here and below, the top row rises wherever `top` has run out.
    pub(crate) fn drop_at_end(&mut self, rows: &[u32], columns: &[u32], top: &[Slope]) -> isize {
        match rows.len() {
            0..=64 => self.drop_in::<1>(rows, columns, top),
            65..=128 => self.drop_in::<2>(rows, columns, top),
            _ => self.drop_in::<STRIP_WORDS>(rows, columns, top),
        }
    }

    fn drop_in<const WORDS: usize>(&mut self, rows: &[u32], columns: &[u32], top: &[Slope]) -> isize {
        self.masks.load(rows);
        let mut column = [ALL_DELETED; WORDS];
        for (at, &token) in columns.iter().enumerate() {
            step(&mut column, self.masks.of(token), top.get(at).copied().unwrap_or(RISE));
        }
        self.masks.clear(rows);
        let word_drops = column.iter().zip(rows.chunks(64)).map(|(word, rows)| {
            let used = !0u64 >> (64 - rows.len());
            (word.rises & used).count_ones() as isize - (word.falls & used).count_ones() as isize
        });
        word_drops.sum()
    }

    /// Walks from the bottom right corner up to the top row, pushing steps last first.
    /// Returns the column at which it arrives.
    pub(crate) fn trace(&mut self, rows: &[u32], columns: &[u32], top: &[Slope], ops: &mut Vec<Op>) -> usize {
        match rows.len() {
            0 => columns.len(),
            1..=64 => self.trace_in::<1>(rows, columns, top, ops),
            65..=128 => self.trace_in::<2>(rows, columns, top, ops),
            129..=192 => self.trace_in::<3>(rows, columns, top, ops),
            _ => self.trace_in::<STRIP_WORDS>(rows, columns, top, ops),
        }
    }

    fn trace_in<const WORDS: usize>(
        &mut self,
        rows: &[u32],
        columns: &[u32],
        top: &[Slope],
        ops: &mut Vec<Op>,
    ) -> usize {
        let needed = (columns.len() + 1) * WORDS;
        if self.columns.len() < needed {
            self.columns.resize(needed, ALL_DELETED);
        }
        let (saved, _) = self.columns[..needed].as_chunks_mut::<WORDS>();
        let mut column = [ALL_DELETED; WORDS];
        saved[0] = column;
        self.masks.load(rows);
        for (at, (&token, saved)) in columns.iter().zip(&mut saved[1..]).enumerate() {
            step(&mut column, self.masks.of(token), top.get(at).copied().unwrap_or(RISE));
            *saved = column;
        }
        self.masks.clear(rows);

        let mut i = rows.len();
        let mut j = columns.len();
        while i > 0 {
            let word = (i - 1) / 64 % WORDS;
            let bit = 1 << ((i - 1) % 64);
            if saved[j][word].rises & bit != 0 {
                ops.push(Op::Delete);
                i -= 1;
            } else if saved[j - 1][word].falls & bit != 0 {
                ops.push(Op::Insert);
                j -= 1;
            } else {
                i -= 1;
                j -= 1;
                ops.push(if rows[i] == columns[j] { Op::Hit } else { Op::Substitute });
            }
        }
        j
    }
}
