//! One kind and one weight for every error.

use super::likeness::Likeness;
use super::tally::{Tally, WEIGHT_SCALE};
use crate::compare::{Aligned, At};
use crate::text::{Rules, Vocabulary};
use crate::{Kind, Unit, Weights};

/// The share of letters that a near miss has right.
const NEAR_MISS: f32 = 0.7;

pub(super) struct Judge<'a> {
    pub aligned: &'a Aligned,
    pub rules: &'a Rules,
    pub vocabulary: &'a Vocabulary,
    pub weights: &'a Weights,
    pub likeness: &'a mut Likeness,
}

impl Judge<'_> {
    pub(super) fn classify(&mut self, tally: &mut Tally, kinds: &mut Vec<Kind>) {
        let Aligned { reference, hypothesis, .. } = self.aligned;
        for place in &reference.places {
            tally.kind_units[place.kind as usize] += 1;
        }
        let by_word = !matches!(self.rules.unit, Unit::Char | Unit::Grapheme);
        for run in self.aligned.runs() {
            let mut alike =
                |one: &[u32], other: &[u32]| by_word && self.likeness.of(self.vocabulary, one, other) >= NEAR_MISS;
            // "A lot" for "alot" is one slip, though it is two errors.
            let respaced = run.steps.len() > 1
                && !run.reference.is_empty()
                && !run.hypothesis.is_empty()
                && alike(&reference.ids[run.reference.clone()], &hypothesis.ids[run.hypothesis.clone()]);
            for step in self.aligned.steps_of(&run) {
                let kind = kind_of(self.aligned, self.rules, self.vocabulary, step);
                let mut weight = self.weights.of(kind);
                if !kind.is_critical()
                    && weight > self.weights.near_miss
                    && (respaced
                        || step.reference().zip(step.hypothesis()).is_some_and(|(one, other)| {
                            alike(&reference.ids[one..=one], &hypothesis.ids[other..=other])
                        }))
                {
                    weight = self.weights.near_miss;
                }
                tally.weight = tally.weight.saturating_add((weight * WEIGHT_SCALE + 0.5) as u64);
                tally.kind_errors[kind as usize] += 1;
                tally.critical_rows |= u64::from(kind.is_critical());
                kinds.push(kind);
            }
        }
    }
}

/// The kind of the word that was said, unless what was written instead matters more.
fn kind_of(aligned: &Aligned, rules: &Rules, vocabulary: &Vocabulary, step: At) -> Kind {
    let (reference, hypothesis) = match (step.reference(), step.hypothesis()) {
        (Some(reference), Some(hypothesis)) => (reference, hypothesis),
        (Some(reference), None) => return aligned.reference.places[reference].kind,
        (None, _) => return aligned.hypothesis.places[step.hypothesis].kind,
    };
    let words = [aligned.reference.ids[reference], aligned.hypothesis.ids[hypothesis]].map(|id| vocabulary.text(id));
    match (aligned.reference.places[reference].kind, aligned.hypothesis.places[hypothesis].kind) {
        // Two verbs that are both negative by suffix differ in something else.
        (Kind::Negation, Kind::Negation) if words.iter().all(|&word| !rules.language.kinds.contains_key(word)) => {
            Kind::Content
        }
        (reference, _) if reference.is_critical() => reference,
        _ if rules.differ_in_polarity(words[0], words[1]) => Kind::Negation,
        (_, hypothesis) if hypothesis.is_critical() => hypothesis,
        (Kind::Filler, hypothesis) => hypothesis,
        (reference, _) => reference,
    }
}
