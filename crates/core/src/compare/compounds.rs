//! Words that one side writes apart and the other together.

use std::ops::Range;

use super::Comparer;
use crate::text::{Marks, Tokens, Vocabulary};
use crate::{Op, Unit};

const MAX_PARTS: usize = 4;
/// In a longer run of errors, a match far from its place would be chance.
const REACH: usize = 8;

impl Comparer<'_> {
    /// Gives the hypothesis the reference's spacing where only spacing differs, so N stays as it is.
    pub(super) fn forgive_compounds(&mut self) {
        let joined_only = !self.settings.compounds;
        if (joined_only && !self.marks().contains(Marks::JOINED)) || self.tokenizer.rules().unit != Unit::Word {
            return;
        }
        let aligned = &self.aligned;
        let vocabulary = self.tokenizer.vocabulary();
        let mut hypothesis = Tokens { marks: aligned.hypothesis.marks, ..Tokens::default() };
        let mut ops = Vec::new();
        let mut steps_done = 0;
        let mut hyp_done = 0;
        aligned.find_runs(&mut self.runs);
        for run in self.runs.drain(..) {
            ops.extend_from_slice(&aligned.ops[steps_done..run.steps.start]);
            hypothesis.copy(&aligned.hypothesis, hyp_done..run.hypothesis.start);
            steps_done = run.steps.end;
            hyp_done = run.hypothesis.end;

            let mut ref_from = run.reference.start;
            let mut hyp_from = run.hypothesis.start;
            let ops_before = ops.len();
            for start in run.hypothesis.clone() {
                let fits = |reference: usize| {
                    same_letters(
                        vocabulary,
                        &aligned.reference.ids[reference..run.reference.end],
                        &aligned.hypothesis.ids[start..run.hypothesis.end],
                        joined_only,
                    )
                    .map(|(a, b)| (reference..reference + a, start..start + b))
                };
                let found = (start >= hyp_from).then(|| (ref_from..run.reference.end).take(REACH).find_map(fits));
                let Some((reference, written)) = found.flatten() else { continue };
                push_errors(ref_from..reference.start, hyp_from..start, &mut ops);
                hypothesis.copy(&aligned.hypothesis, hyp_from..start);
                // There are no places where only counts are wanted.
                let place_of = |at: usize| aligned.hypothesis.places.get(at).copied().unwrap_or_default();
                let place = place_of(written.start).through(place_of(written.end - 1));
                aligned.reference.ids[reference.clone()].iter().for_each(|&id| hypothesis.push(id, place));
                ops.resize(ops.len() + reference.len(), Op::Hit);
                ref_from = reference.end;
                hyp_from = written.end;
            }
            push_errors(ref_from..run.reference.end, hyp_from..run.hypothesis.end, &mut ops);
            hypothesis.copy(&aligned.hypothesis, hyp_from..run.hypothesis.end);

            // A match that pulls the rest of the run apart is no gain.
            if ops[ops_before..].iter().filter(|&&op| op != Op::Hit).count() >= run.steps.len() {
                let kept = hypothesis.len() - ops[ops_before..].iter().filter(|&&op| op != Op::Delete).count();
                hypothesis.ids.truncate(kept);
                hypothesis.places.truncate(kept);
                ops.truncate(ops_before);
                steps_done = run.steps.start;
                hyp_done = run.hypothesis.start;
            }
        }
        ops.extend_from_slice(&aligned.ops[steps_done..]);
        hypothesis.copy(&aligned.hypothesis, hyp_done..aligned.hypothesis.len());
        self.aligned.hypothesis = hypothesis;
        self.aligned.ops = ops;
    }
}

fn push_errors(reference: Range<usize>, hypothesis: Range<usize>, ops: &mut Vec<Op>) {
    let paired = reference.len().min(hypothesis.len());
    for (op, count) in
        [(Op::Substitute, paired), (Op::Delete, reference.len() - paired), (Op::Insert, hypothesis.len() - paired)]
    {
        ops.resize(ops.len() + count, op);
    }
}

/// How many words of each side spell the same. Figures never join: "1 4" is not "14".
fn same_letters(
    vocabulary: &Vocabulary,
    reference: &[u32],
    hypothesis: &[u32],
    by_underscore: bool,
) -> Option<(usize, usize)> {
    let spell = |ids: &[u32]| {
        ids.iter().map(|&id| vocabulary.text(id)).collect::<Vec<_>>().join(if by_underscore { "_" } else { "" })
    };
    let mut a = 1;
    let mut b = 1;
    while a <= reference.len().min(MAX_PARTS) && b <= hypothesis.len().min(MAX_PARTS) {
        let one = spell(&reference[..a]);
        let other = spell(&hypothesis[..b]);
        if one == other {
            return (!one.bytes().all(|byte| byte.is_ascii_digit())).then_some((a, b));
        } else if other.starts_with(&one) {
            a += 1;
        } else if one.starts_with(&other) {
            b += 1;
        } else {
            break;
        }
    }
    None
}
