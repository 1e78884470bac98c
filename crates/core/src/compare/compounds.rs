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
        let mut heard = Tokens { marks: aligned.heard.marks, ..Tokens::default() };
        let mut ops = Vec::new();
        let mut steps_done = 0;
        let mut heard_done = 0;
        for run in aligned.runs() {
            ops.extend_from_slice(&aligned.ops[steps_done..run.steps.start]);
            heard.copy(&aligned.heard, heard_done..run.heard.start);
            steps_done = run.steps.end;
            heard_done = run.heard.end;

            let mut said_from = run.said.start;
            let mut heard_from = run.heard.start;
            let ops_before = ops.len();
            for start in run.heard.clone() {
                let fits = |said: usize| {
                    same_letters(
                        vocabulary,
                        &aligned.said.ids[said..run.said.end],
                        &aligned.heard.ids[start..run.heard.end],
                        joined_only,
                    )
                    .map(|(a, b)| (said..said + a, start..start + b))
                };
                let found = (start >= heard_from).then(|| (said_from..run.said.end).take(REACH).find_map(fits));
                let Some((said, written)) = found.flatten() else { continue };
                push_errors(said_from..said.start, heard_from..start, &mut ops);
                heard.copy(&aligned.heard, heard_from..start);
                // There are no places where only counts are wanted.
                let place_of = |at: usize| aligned.heard.places.get(at).copied().unwrap_or_default();
                let place = place_of(written.start).through(place_of(written.end - 1));
                aligned.said.ids[said.clone()].iter().for_each(|&id| heard.push(id, place));
                ops.resize(ops.len() + said.len(), Op::Hit);
                said_from = said.end;
                heard_from = written.end;
            }
            push_errors(said_from..run.said.end, heard_from..run.heard.end, &mut ops);
            heard.copy(&aligned.heard, heard_from..run.heard.end);

            // A match that pulls the rest of the run apart is no gain.
            if ops[ops_before..].iter().filter(|&&op| op != Op::Hit).count() >= run.steps.len() {
                let kept = heard.len() - ops[ops_before..].iter().filter(|&&op| op != Op::Delete).count();
                heard.ids.truncate(kept);
                heard.places.truncate(kept);
                ops.truncate(ops_before);
                steps_done = run.steps.start;
                heard_done = run.heard.start;
            }
        }
        ops.extend_from_slice(&aligned.ops[steps_done..]);
        heard.copy(&aligned.heard, heard_done..aligned.heard.len());
        self.aligned.heard = heard;
        self.aligned.ops = ops;
    }
}

fn push_errors(said: Range<usize>, heard: Range<usize>, ops: &mut Vec<Op>) {
    let paired = said.len().min(heard.len());
    for (op, count) in [(Op::Substitute, paired), (Op::Delete, said.len() - paired), (Op::Insert, heard.len() - paired)]
    {
        ops.resize(ops.len() + count, op);
    }
}

/// How many words of each side spell the same. Figures never join: "1 4" is not "14".
fn same_letters(vocabulary: &Vocabulary, said: &[u32], heard: &[u32], by_underscore: bool) -> Option<(usize, usize)> {
    let spell = |ids: &[u32]| {
        ids.iter().map(|&id| vocabulary.text(id)).collect::<Vec<_>>().join(if by_underscore { "_" } else { "" })
    };
    let mut a = 1;
    let mut b = 1;
    while a <= said.len().min(MAX_PARTS) && b <= heard.len().min(MAX_PARTS) {
        let one = spell(&said[..a]);
        let other = spell(&heard[..b]);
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
