//! Counts that add, and the rates made of them.

use std::ops::AddAssign;

use misheard_align::Op;
use serde::{Deserialize, Serialize};

/// `part / whole`, or nothing where `whole` is zero.
pub fn ratio(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

/// The steps from `first` on, a byte for each, so that they take one branch and not eight.
/// Hits are zeros, and so is what lies past the end.
#[inline]
pub(crate) fn eight_steps(ops: &[Op], first: usize) -> u64 {
    const { assert!(Op::Hit as u8 == 0) };
    let start = first.min(ops.len().saturating_sub(8));
    let whole = match ops[start..].first_chunk::<8>() {
        Some(eight) => u64::from_le_bytes(eight.map(|op| op as u8)),
        None => ops.iter().rev().fold(0, |later, &op| later << 8 | op as u64),
    };
    whole.unbounded_shr(8 * (first - start) as u32)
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
    /// From the substitutions, deletions and insertions, and N.
    #[inline]
    pub(crate) fn of_errors(errors: [usize; 3], ref_len: usize) -> Self {
        let [substitutions, deletions, insertions] = errors.map(|count| count as u64);
        Self { hits: ref_len as u64 - substitutions - deletions, substitutions, deletions, insertions }
    }

    pub(crate) fn of(ops: &[Op]) -> Self {
        const ONES: u64 = u64::MAX / 255;
        const { assert!(Op::Substitute as u8 == 1 && Op::Delete as u8 == 2 && Op::Insert as u8 == 3) };
        let count = |bits: u64| (bits & ONES).wrapping_mul(ONES) >> 56;
        let mut counts = Self { hits: ops.len() as u64, ..Self::default() };
        for eight in (0..ops.len()).step_by(8).map(|first| eight_steps(ops, first)) {
            counts.substitutions += count(eight & !(eight >> 1));
            counts.deletions += count(!eight & eight >> 1);
            counts.insertions += count(eight & eight >> 1);
        }
        counts.hits -= counts.errors();
        counts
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

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #![proptest_config(crate::seeded(200))]

        #[test]
        fn the_counts_are_those_of_each_step(steps in proptest::collection::vec(0..4usize, 0..40)) {
            let kinds = [Op::Hit, Op::Substitute, Op::Delete, Op::Insert];
            let ops = Vec::from_iter(steps.iter().map(|&kind| kinds[kind]));
            let Counts { hits, substitutions, deletions, insertions } = Counts::of(&ops);
            let expected = kinds.map(|kind| ops.iter().filter(|&&op| op == kind).count() as u64);
            proptest::prop_assert_eq!([hits, substitutions, deletions, insertions], expected);
        }
    }
}
