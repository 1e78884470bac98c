//! Lines several hypotheses up against one reference.

use std::ops::Range;

use misheard_align::{Aligner, Op};

use super::units::first_reading;
use crate::text::Vocabulary;
use crate::{Normalize, Row};

/// A stretch where some system differs from the reference, between units that all have right.
/// Whole stretches are compared, since how the words pair up inside one is arbitrary.
pub(super) struct Place<'a> {
    pub span: Range<usize>,
    pub reference: &'a [u32],
    /// By system.
    pub hypothesis: Vec<&'a [u32]>,
}

/// One row's units.
#[derive(Default)]
pub(super) struct Lineup {
    pub reference: Vec<u32>,
    pub hypotheses: Vec<Vec<u32>>,
    /// By system.
    pub errors: Vec<u64>,
    /// For each system and reference unit, where the hypothesis has that unit right.
    hits: Vec<Vec<Option<usize>>>,
    vocabulary: Vocabulary,
    aligner: Aligner,
}

pub(super) fn is_complete(row: &&Row) -> bool {
    row.hypotheses.iter().all(|hypothesis| !hypothesis.missing)
}

impl Lineup {
    pub fn set(&mut self, row: &Row, normalize: &mut Normalize) {
        let mut units = |transcript| {
            Vec::from_iter(normalize.units(&first_reading(transcript)).map(|unit| self.vocabulary.id(unit)))
        };
        self.reference = units(&row.reference);
        self.hypotheses = row.hypotheses.iter().map(|hypothesis| units(&hypothesis.transcript)).collect();
        self.hits.clear();
        self.errors.clear();
        for hypothesis in &self.hypotheses {
            let mut ops = Vec::new();
            let mut hits = Vec::new();
            let mut at = 0;
            self.aligner.align(&self.reference, hypothesis, &mut ops);
            for &op in &ops {
                hits.extend((op != Op::Insert).then_some((op == Op::Hit).then_some(at)));
                at += usize::from(op != Op::Delete);
            }
            self.hits.push(hits);
            self.errors.push(ops.iter().filter(|&&op| op != Op::Hit).count() as u64);
        }
    }

    pub fn places(&self) -> Vec<Place<'_>> {
        let length = self.reference.len();
        let mut places = Vec::new();
        let mut start = 0_usize;
        for end in (0..=length).filter(|&at| at == length || self.hits.iter().all(|hits| hits[at].is_some())) {
            let hypothesis = self.hits.iter().zip(&self.hypotheses).map(|(hits, units)| {
                let from = start.checked_sub(1).and_then(|before| hits[before]).map_or(0, |at| at + 1);
                &units[from..hits.get(end).copied().flatten().unwrap_or(units.len())]
            });
            let reference = &self.reference[start..end];
            if hypothesis.clone().any(|hypothesis| hypothesis != reference) {
                places.push(Place { span: start..end, reference, hypothesis: hypothesis.collect() });
            }
            start = end + 1;
        }
        places
    }

    pub fn text(&self, units: &[u32], gap: &str) -> String {
        Vec::from_iter(units.iter().map(|&unit| self.vocabulary.text(unit))).join(gap)
    }
}
