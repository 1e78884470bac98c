//! Myers' bit-parallel recurrence over a strip of up to 256 reference tokens.
//!
//! Reference tokens are the rows of the edit matrix and hypothesis tokens its columns. A column
//! is held as the differences between vertical neighbours, one bit per row.

use crate::Op;
use crate::masks::Masks;

pub(crate) const STRIP_WORDS: usize = 4;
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
fn step<const WORDS: usize>(column: &mut [Word; WORDS], matches: &[u64], top: Slope) -> Slope {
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

/// How much a column grows from the top of a strip to the last of its `rows`.
#[inline(always)]
fn growth(column: &[Word], rows: &[u32]) -> isize {
    let of_words = column.iter().zip(rows.chunks(64)).map(|(word, rows)| {
        let used = !0u64 >> (64 - rows.len());
        (word.rises & used).count_ones() as isize - (word.falls & used).count_ones() as isize
    });
    of_words.sum()
}

/// The slope along the top of a strip at each column. It rises wherever `top` has run out.
pub(crate) fn slopes(top: &[Slope]) -> impl Iterator<Item = Slope> {
    top.iter().copied().chain(rising())
}

/// The same for the top of the whole matrix.
pub(crate) fn rising() -> impl Iterator<Item = Slope> {
    std::iter::repeat(RISE)
}

/// Sixty-four rows of a column: those from which the way back leaves the diagonal, and of them those where it goes up.
#[derive(Clone, Copy)]
struct Turns {
    gaps: u64,
    deletions: u64,
}

#[derive(Default)]
pub(crate) struct Strip {
    masks: Masks,
    turns: Vec<Turns>,
}

impl Strip {
    /// Turns the slopes along the top of a full strip into those along its bottom.
    pub(crate) fn descend(&mut self, rows: &[u32], columns: &[u32], slopes: &mut [Slope]) {
        debug_assert_eq!(rows.len(), STRIP_ROWS);
        let mut column = [ALL_DELETED; STRIP_WORDS];
        self.masks.for_each::<STRIP_WORDS, _>(rows, columns.iter().copied().zip(slopes), |matches, slope| {
            *slope = step(&mut column, matches, *slope);
        });
    }

    pub(crate) fn distance(&mut self, rows: &[u32], columns: &[u32]) -> usize {
        columns.len().wrapping_add_signed(self.drop_at_end(rows, columns, rising()))
    }

    /// How much the last column grows from the top of the strip to its bottom.
    pub(crate) fn drop_at_end(&mut self, rows: &[u32], columns: &[u32], top: impl Iterator<Item = Slope>) -> isize {
        match rows.len() {
            0..=64 => self.drop_in::<1>(rows, columns, top),
            65..=128 => self.drop_in::<2>(rows, columns, top),
            _ => self.drop_in::<STRIP_WORDS>(rows, columns, top),
        }
    }

    fn drop_in<const WORDS: usize>(
        &mut self,
        rows: &[u32],
        columns: &[u32],
        top: impl Iterator<Item = Slope>,
    ) -> isize {
        let mut column = [ALL_DELETED; WORDS];
        self.masks.for_each::<WORDS, _>(rows, columns.iter().copied().zip(top), |matches, top| {
            step(&mut column, matches, top);
        });
        growth(&column, rows)
    }

    /// Walks from the bottom right corner up to the top row, and gives `visit` the steps last first.
    /// Returns the column at which it arrives, and [`Self::drop_at_end`].
    #[inline(always)]
    pub(crate) fn trace(
        &mut self,
        rows: &[u32],
        columns: &[u32],
        top: impl Iterator<Item = Slope>,
        visit: impl FnMut(Op),
    ) -> (usize, isize) {
        match rows.len() {
            0 => (columns.len(), 0),
            1..=64 => self.trace_in::<1>(rows, columns, top, visit),
            65..=128 => self.trace_in::<2>(rows, columns, top, visit),
            129..=192 => self.trace_in::<3>(rows, columns, top, visit),
            _ => self.trace_in::<STRIP_WORDS>(rows, columns, top, visit),
        }
    }

    #[inline(always)]
    fn trace_in<const WORDS: usize>(
        &mut self,
        rows: &[u32],
        columns: &[u32],
        top: impl Iterator<Item = Slope>,
        mut visit: impl FnMut(Op),
    ) -> (usize, isize) {
        let needed = columns.len() * WORDS;
        if self.turns.len() < needed {
            self.turns.resize(needed, Turns { gaps: 0, deletions: 0 });
        }
        let saved = &mut self.turns.as_chunks_mut::<WORDS>().0[..columns.len()];
        let mut column = [ALL_DELETED; WORDS];
        let each =
            columns.iter().copied().zip(saved.iter_mut()).zip(top).map(|((token, turns), top)| (token, (turns, top)));
        self.masks.for_each::<WORDS, _>(rows, each, |matches, (turns, top)| {
            let left = column;
            step(&mut column, matches, top);
            for word in 0..WORDS {
                turns[word] = Turns { gaps: column[word].rises | left[word].falls, deletions: column[word].rises };
            }
        });

        // The cell's row and column, each less one, so that they wrap at the edge of the matrix.
        let mut i = rows.len() - 1;
        let mut j = columns.len().wrapping_sub(1);
        while i < rows.len() && j < columns.len() {
            let Turns { gaps, deletions } = saved[j][if WORDS == 1 { 0 } else { i / 64 }];
            if gaps >> (i % 64) & 1 == 0 {
                visit(if rows[i] == columns[j] { Op::Hit } else { Op::Substitute });
                i = i.wrapping_sub(1);
                j = j.wrapping_sub(1);
            } else {
                let is_deletion = deletions >> (i % 64) & 1 == 1;
                visit(if is_deletion { Op::Delete } else { Op::Insert });
                i = i.wrapping_sub(is_deletion.into());
                j = j.wrapping_sub((!is_deletion).into());
            }
        }
        (0..i.wrapping_add(1)).for_each(|_| visit(Op::Delete));
        (j.wrapping_add(1), growth(&column, rows))
    }
}
