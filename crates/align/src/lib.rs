//! Exact minimum-edit alignment: token ids or a token graph in, operations out.
//!
//! Internal to misheard. The supported library is the `misheard` crate.
//!
//! Where several alignments cost the same, the common prefix and then the common suffix are hits,
//! and the walk back through the rest prefers delete, substitute, insert, hit. That order splits
//! errors into S, D and I as jiwer does.

#![doc(hidden)]

mod document;
mod floor;
pub mod graph;
mod masks;
pub mod plain;
mod strip;
pub mod timed;

use strip::{STRIP_ROWS, Strip, rising};

/// One step of an alignment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    /// The two tokens agree.
    Hit,
    /// The hypothesis has another token.
    Substitute,
    /// The hypothesis lacks a reference token.
    Delete,
    /// The hypothesis has a token that the reference lacks.
    Insert,
}

impl Op {
    /// As saved runs and Python call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Hit => "hit",
            Self::Substitute => "substitution",
            Self::Delete => "deletion",
            Self::Insert => "insertion",
        }
    }
}

/// Aligns sequences at unit cost. It keeps its tables between calls, so use one per thread.
///
/// Ids index a table, so they should be small and dense, as an interner hands them out.
#[derive(Default)]
pub struct Aligner {
    strip: Strip,
    steps: Vec<Op>,
}

impl Aligner {
    /// Appends to `ops` the steps that turn `reference` into `hypothesis`, first to last.
    pub fn align(&mut self, reference: &[u32], hypothesis: &[u32], ops: &mut Vec<Op>) {
        let middle = Middle::of(reference, hypothesis);
        if middle.reference.len() <= STRIP_ROWS {
            return self.align_short(&middle, ops);
        }
        ops.resize(ops.len() + middle.prefix, Op::Hit);
        let first = ops.len();
        let column = document::trace(&mut self.strip, middle.reference, middle.hypothesis, ops);
        ops.resize(ops.len() + column, Op::Insert);
        ops[first..].reverse();
        ops.resize(ops.len() + middle.suffix, Op::Hit);
    }

    /// The steps come last first, and so are written backwards into room for as many as there can be.
    #[inline(always)]
    fn align_short(&mut self, middle: &Middle<'_>, ops: &mut Vec<Op>) {
        let end = middle.prefix + middle.reference.len() + middle.hypothesis.len();
        self.steps.clear();
        self.steps.resize(end + middle.suffix, Op::Hit);
        let steps = &mut self.steps[..];
        let mut first = end;
        let (column, _) = self.strip.trace(middle.reference, middle.hypothesis, rising(), |op| {
            first -= 1;
            steps[first] = op;
        });
        (1..=column).for_each(|back| steps[first - back] = Op::Insert);
        ops.extend_from_slice(&steps[first - column - middle.prefix..]);
    }

    /// The substitutions, deletions and insertions among the steps of [`Self::align`].
    pub fn count(&mut self, reference: &[u32], hypothesis: &[u32]) -> [usize; 3] {
        let Middle { reference, hypothesis, .. } = Middle::of(reference, hypothesis);
        if reference.len() > STRIP_ROWS {
            let mut ops = Vec::new();
            self.align(reference, hypothesis, &mut ops);
            return [Op::Substitute, Op::Delete, Op::Insert].map(|kind| ops.iter().filter(|&&op| op == kind).count());
        }
        let mut deletions = 0;
        let (_, drop) =
            self.strip.trace(reference, hypothesis, rising(), |op| deletions += usize::from(op == Op::Delete));
        let insertions = deletions + hypothesis.len() - reference.len();
        [hypothesis.len().wrapping_add_signed(drop) - deletions - insertions, deletions, insertions]
    }

    /// The number of errors in the best alignment, without its steps.
    pub fn distance(&mut self, reference: &[u32], hypothesis: &[u32]) -> usize {
        let middle = Middle::of(reference, hypothesis);
        if middle.reference.len() <= STRIP_ROWS {
            self.strip.distance(middle.reference, middle.hypothesis)
        } else {
            document::distance(&mut self.strip, middle.reference, middle.hypothesis)
        }
    }
}

/// How many tokens the sequences share at their starts, and then at their ends. Those are hits.
#[inline]
pub fn shared_ends(reference: &[u32], hypothesis: &[u32]) -> [usize; 2] {
    let Middle { prefix, suffix, .. } = Middle::of(reference, hypothesis);
    [prefix, suffix]
}

/// What is left of two sequences without their common prefix and suffix.
struct Middle<'a> {
    prefix: usize,
    suffix: usize,
    reference: &'a [u32],
    hypothesis: &'a [u32],
}

impl<'a> Middle<'a> {
    #[inline(always)]
    fn of(reference: &'a [u32], hypothesis: &'a [u32]) -> Self {
        let same = |(a, b): &(&u32, &u32)| a == b;
        let prefix = reference.iter().zip(hypothesis).take_while(same).count();
        let reference = &reference[prefix..];
        let hypothesis = &hypothesis[prefix..];
        let suffix = reference.iter().rev().zip(hypothesis.iter().rev()).take_while(same).count();
        Self {
            prefix,
            suffix,
            reference: &reference[..reference.len() - suffix],
            hypothesis: &hypothesis[..hypothesis.len() - suffix],
        }
    }
}
