//! A lower bound on the errors in any stretch of the reference.
//!
//! A piece of the reference that is nowhere in the hypothesis must hold an error, and pieces that
//! do not overlap hold different ones. A hash collision only hides a piece, so the bound stays true.

use crate::strip::STRIP_ROWS;

/// Three words in a row seldom come twice by chance; letters need a longer piece.
const PIECE_LENGTHS: [usize; 2] = [3, 10];
/// With fewer rows than this, the bound costs more than it saves.
const MIN_ROWS: usize = 4 * STRIP_ROWS;
const BITS_PER_PIECE: usize = 16;
const MIX: u64 = 0x9E37_79B9_7F4A_7C15;

/// At each edge between strips: how many absent pieces start above it, and how many end above it.
pub(crate) struct Floor(Vec<(usize, usize)>);

/// Rows of the reference that start at an edge between strips.
#[derive(Clone, Copy)]
pub(crate) struct Stretch<'a> {
    pub rows: &'a [u32],
    edges: &'a [(usize, usize)],
}

impl Floor {
    pub(crate) fn new(reference: &[u32], hypothesis: &[u32]) -> Self {
        let mut best = Self(vec![(0, 0); reference.len().div_ceil(STRIP_ROWS) + 1]);
        if reference.len() >= MIN_ROWS {
            for length in &PIECE_LENGTHS[..1 + usize::from(has_few_kinds(hypothesis))] {
                let floor = Self::of_pieces(reference, hypothesis, *length);
                best = std::cmp::max_by_key(best, floor, |floor| floor.whole(reference).least_errors());
            }
        }
        best
    }

    fn of_pieces(reference: &[u32], hypothesis: &[u32], length: usize) -> Self {
        let bits = (hypothesis.len() * BITS_PER_PIECE).next_power_of_two().max(64);
        let bit_of = |piece: &[u32]| {
            let hash =
                piece.iter().fold(MIX, |hash, &token| (hash.rotate_left(23) ^ u64::from(token)).wrapping_mul(MIX));
            (hash >> (64 - bits.ilog2())) as usize
        };
        let mut present = vec![0u64; bits / 64];
        for bit in hypothesis.windows(length).map(bit_of) {
            present[bit / 64] |= 1 << (bit % 64);
        }

        let mut edges = vec![(0, 0); reference.len().div_ceil(STRIP_ROWS) + 1];
        let mut free_from = 0;
        for (start, bit) in reference.windows(length).map(bit_of).enumerate() {
            let counts = (present[bit / 64] >> (bit % 64) & 1 == 0) & (start >= free_from);
            free_from = if counts { start + length } else { free_from };
            edges[start / STRIP_ROWS + 1].0 += usize::from(counts);
            edges[(start + length).div_ceil(STRIP_ROWS)].1 += usize::from(counts);
        }
        for edge in 1..edges.len() {
            edges[edge] = (edges[edge].0 + edges[edge - 1].0, edges[edge].1 + edges[edge - 1].1);
        }
        Self(edges)
    }

    pub(crate) fn whole<'a>(&'a self, reference: &'a [u32]) -> Stretch<'a> {
        Stretch { rows: reference, edges: &self.0 }
    }
}

/// Whether the tokens look like letters: the first thousand have few different ones.
fn has_few_kinds(tokens: &[u32]) -> bool {
    let mut sample = tokens[..tokens.len().min(1000)].to_vec();
    sample.sort_unstable();
    sample.dedup();
    sample.len() < 150
}

impl Stretch<'_> {
    pub(crate) fn least_errors(self) -> usize {
        self.edges[self.rows.len().div_ceil(STRIP_ROWS)].1.saturating_sub(self.edges[0].0)
    }

    /// Without the first `rows`, a whole number of strips.
    pub(crate) fn from(self, rows: usize) -> Self {
        Self { rows: &self.rows[rows..], edges: &self.edges[rows / STRIP_ROWS..] }
    }

    /// Only the first `rows`, a whole number of strips.
    pub(crate) fn at_most(self, rows: usize) -> Self {
        Self { rows: &self.rows[..rows.min(self.rows.len())], ..self }
    }
}
