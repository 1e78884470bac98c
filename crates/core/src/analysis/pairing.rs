//! Which words pair up inside a run of adjacent errors. The counts do not change.
//!
//! The aligner pairs by position, so "di pipo dey come" against "they come" could pair "di" with
//! "they". Pairs that the lexicon lists come first here, then words that look alike.

use super::dialect::Lexicon;
use super::likeness::Likeness;
use crate::compare::{Aligned, ErrorRun};
use crate::text::Vocabulary;
use crate::{Kind, Op};

/// Runs with more candidate pairs than this are unrelated text, and stay as they are.
const MAX_PAIRS: usize = 2048;
const LISTED: f32 = 4.0;
const SAME_KIND: f32 = 0.5;

pub(super) fn pair_up(
    aligned: &mut Aligned,
    runs: &[ErrorRun],
    lexicon: &Lexicon,
    likeness: &mut Likeness,
    vocabulary: &Vocabulary,
) {
    let mut best = Vec::new();
    for run in runs {
        let paired = run.reference.len().min(run.hypothesis.len());
        let spare = run.reference.len().abs_diff(run.hypothesis.len());
        if paired > 0 && spare > 0 && paired + spare == run.steps.len() && paired * (spare + 1) <= MAX_PAIRS {
            let gap = if run.reference.len() > paired { Op::Delete } else { Op::Insert };
            let mut fit = |pair: usize, skipped: usize| {
                let (reference, hypothesis) =
                    if gap == Op::Delete { (pair + skipped, pair) } else { (pair, pair + skipped) };
                let reference = run.reference.start + reference;
                let hypothesis = run.hypothesis.start + hypothesis;
                let one = aligned.reference.ids[reference];
                let other = aligned.hypothesis.ids[hypothesis];
                let kind = aligned.reference.places[reference].kind;
                let same_kind = kind != Kind::Content && kind == aligned.hypothesis.places[hypothesis].kind;
                likeness.of(vocabulary, &[one], &[other])
                    + if lexicon.links(one, other) { LISTED } else { 0.0 }
                    + if same_kind { SAME_KIND } else { 0.0 }
            };

            // `best[pairs][gaps]` is the best fit with that many of each behind it.
            let width = spare + 1;
            best.clear();
            best.resize((paired + 1) * width, 0.0f32);
            for (pair, gaps) in (0..paired).flat_map(|pair| (0..width).map(move |gaps| (pair, gaps))) {
                let cell = (pair + 1) * width + gaps;
                best[cell] = (best[cell - width] + fit(pair, gaps)).max(if gaps > 0 { best[cell - 1] } else { 0.0 });
            }
            let mut pairs = paired;
            let mut gaps = spare;
            for op in aligned.ops[run.steps.clone()].iter_mut().rev() {
                let cell = pairs * width + gaps;
                if gaps > 0 && best[cell] == best[cell - 1] {
                    *op = gap;
                    gaps -= 1;
                } else {
                    *op = Op::Substitute;
                    pairs -= 1;
                }
            }
        }
    }
}
