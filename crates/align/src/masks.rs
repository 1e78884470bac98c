//! For each token, the rows of a strip that hold it.

use crate::strip::{STRIP_ROWS, STRIP_WORDS};

/// Smaller tokens, such as the letters of an alphabet and the words of one row, index their masks directly.
const MAX_DIRECT: usize = 1 << 12;
/// A power of two above [`STRIP_ROWS`], so that indexing needs no check. Slot 0 stays empty.
const SLOTS: usize = 2 * STRIP_ROWS;

/// All its tables are zeros between uses.
pub(crate) struct Masks {
    direct: Vec<u64>,
    /// Larger tokens lead to a slot and only slots have masks, which keeps a large vocabulary in cache.
    slots: Vec<u16>,
    by_slot: Box<[[u64; STRIP_WORDS]; SLOTS]>,
}

impl Default for Masks {
    fn default() -> Self {
        Self { direct: Vec::new(), slots: Vec::new(), by_slot: Box::new([[0; STRIP_WORDS]; SLOTS]) }
    }
}

impl Masks {
    /// For each column, gives `visit` the rows that hold its token, and what came with the token.
    #[inline(always)]
    pub(crate) fn for_each<const WORDS: usize, T>(
        &mut self,
        rows: &[u32],
        columns: impl Iterator<Item = (u32, T)>,
        mut visit: impl FnMut(&[u64], T),
    ) {
        let bound = rows.iter().fold(0, |bits, token| bits | token) as usize + 1;
        if bound <= MAX_DIRECT {
            if self.direct.len() < bound * WORDS {
                self.direct.resize(bound * WORDS, 0);
            }
            let table = self.direct.as_chunks_mut::<WORDS>().0;
            for (word, rows) in (0..WORDS).zip(rows.chunks(64)) {
                let mut bit = 1;
                for &token in rows {
                    table[token as usize][word] |= bit;
                    bit <<= 1;
                }
            }
            for (token, rest) in columns {
                visit(table.get(token as usize).unwrap_or(&[0; WORDS]), rest);
            }
            rows.iter().for_each(|&token| table[token as usize] = [0; WORDS]);
        } else {
            self.load(rows, bound);
            for (token, rest) in columns {
                let slot = self.slots.get(token as usize).copied().unwrap_or(0);
                visit(&self.by_slot[usize::from(slot) % SLOTS], rest);
            }
            self.clear(rows);
        }
    }

    fn load(&mut self, tokens: &[u32], bound: usize) {
        if self.slots.len() < bound {
            self.slots.resize(bound, 0);
        }
        for (row, &token) in tokens.iter().enumerate() {
            // A token keeps the slot of its first row. Empty is 0, which wraps to be the largest.
            let slot = &mut self.slots[token as usize];
            *slot = slot.wrapping_sub(1).min(row as u16) + 1;
            self.by_slot[usize::from(*slot) % SLOTS][row / 64 % STRIP_WORDS] |= 1 << (row % 64);
        }
    }

    fn clear(&mut self, tokens: &[u32]) {
        for (&token, rows) in tokens.iter().zip(&mut self.by_slot[1..]) {
            self.slots[token as usize] = 0;
            *rows = [0; STRIP_WORDS];
        }
    }
}
