//! Counts that add, and the rates made of them.

use std::ops::AddAssign;

use misheard_align::Op;
use serde::{Deserialize, Serialize};

/// `part / whole`, or nothing where `whole` is zero.
pub fn ratio(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

/// How many steps of each kind an alignment has, or a sum of alignments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counts {
    /// Reference units that the hypothesis has too.
    pub hits: u64,
    /// Reference units that the hypothesis replaces.
    pub substitutions: u64,
    /// Reference units that were lost.
    pub deletions: u64,
    /// Units that nobody said.
    pub insertions: u64,
}

impl Counts {
    pub(crate) fn of(ops: &[Op]) -> Self {
        static ONE_OF: [u64; 4] = [1, 1 << 16, 1 << 32, 1 << 48];
        let mut sums = [0; 4];
        for chunk in ops.chunks(u16::MAX.into()) {
            // One number holds the four counts, so that a step takes no branch.
            let packed = chunk.iter().map(|&op| ONE_OF[op as usize]).sum::<u64>();
            (0..4).for_each(|op| sums[op] += packed >> (16 * op) & 0xFFFF);
        }
        let [hits, substitutions, deletions, insertions] =
            [Op::Hit, Op::Substitute, Op::Delete, Op::Insert].map(|op| sums[op as usize]);
        Self { hits, substitutions, deletions, insertions }
    }

    /// N, the number of reference units.
    pub fn ref_len(&self) -> u64 {
        self.hits + self.substitutions + self.deletions
    }

    /// S + D + I.
    pub fn errors(&self) -> u64 {
        self.substitutions + self.deletions + self.insertions
    }

    /// The error rate, (S + D + I) / N. It can pass 1, and an empty reference has none.
    pub fn rate(&self) -> Option<f64> {
        ratio(self.errors(), self.ref_len())
    }

    /// The match error rate, (S + D + I) / (N + I).
    pub fn mer(&self) -> Option<f64> {
        ratio(self.errors(), self.ref_len() + self.insertions)
    }

    /// Word information lost: 1 less the product of the shares of each side that are hits.
    pub fn wil(&self) -> Option<f64> {
        let hypothesis = self.hits + self.substitutions + self.insertions;
        Some(1.0 - ratio(self.hits, self.ref_len())? * ratio(self.hits, hypothesis).unwrap_or(0.0))
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.hits += other.hits;
        self.substitutions += other.substitutions;
        self.deletions += other.deletions;
        self.insertions += other.insertions;
    }
}
