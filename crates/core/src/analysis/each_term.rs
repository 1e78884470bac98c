//! What became of each listed term, and of each word of the user's own kinds.

use std::cmp::Reverse;
use std::ops::Range;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::steps_of_tokens;
use crate::compare::Aligned;
use crate::summary::{Rendering, TermFigures};
use crate::text::{Tokens, Vocabulary};
use crate::{Op, Unit};

const MAX_RENDERINGS: usize = 10;
/// A wrong term is often written as several words, of which all but one are insertions. So many count on each side.
const MAX_INSERTED: usize = 2;

/// One time that a term was spoken or written.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct TermUse(String, Fate);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
enum Fate {
    Correct,
    /// What stands in its place, which may be nothing.
    Wrong(String),
    Invented,
}

/// `terms` holds the terms' tokens in the reference and in the hypothesis, in order.
pub(super) fn uses(
    aligned: &Aligned,
    terms: [Vec<Range<usize>>; 2],
    vocabulary: &Vocabulary,
    unit: Unit,
) -> Vec<TermUse> {
    if terms.iter().all(Vec::is_empty) {
        return Vec::new();
    }
    let Aligned { reference, hypothesis, ops } = aligned;
    let text = |tokens: &Tokens, range: Range<usize>| {
        let mut text = String::new();
        for at in range {
            let is_apart =
                !text.is_empty() && (unit == Unit::Word || tokens.places[at - 1].start != tokens.places[at].start);
            let word = vocabulary.text(tokens.ids[at]);
            text.extend((is_apart && word != " " && !text.ends_with(' ')).then_some(' '));
            text += word;
        }
        text
    };
    let [said_at, written_at] = [Op::Insert, Op::Delete].map(|other| steps_of_tokens(ops, other));
    let steps = |at: &[usize], term: &Range<usize>| at[term.start]..at[term.end - 1] + 1;
    let is_right = |steps: &Range<usize>, at: &[usize], others: &[Range<usize>]| {
        let same =
            others.binary_search_by_key(&(steps.start, steps.end), |other| (at[other.start], at[other.end - 1] + 1));
        same.is_ok() && ops[steps.clone()].iter().all(|&op| op == Op::Hit)
    };
    let [spoken, written] = &terms;
    let mut uses = Vec::new();
    for term in spoken {
        let steps = steps(&said_at, term);
        let fate = if is_right(&steps, &written_at, written) {
            Fate::Correct
        } else {
            let is_inserted = |op: &&Op| **op == Op::Insert;
            let start =
                steps.start - ops[..steps.start].iter().rev().take(MAX_INSERTED).take_while(is_inserted).count();
            let end = steps.end + ops[steps.end..].iter().take(MAX_INSERTED).take_while(is_inserted).count();
            let [first, last] = [start, end].map(|step| written_at.partition_point(|&at| at < step));
            Fate::Wrong(text(hypothesis, first..last))
        };
        uses.push(TermUse(text(reference, term.clone()), fate));
    }
    let invented = written.iter().filter(|term| !is_right(&steps(&written_at, term), &said_at, spoken));
    uses.extend(invented.map(|term| TermUse(text(hypothesis, term.clone()), Fate::Invented)));
    uses
}

/// One system's terms over all rows, each with its wrong renderings.
#[derive(Clone, Default)]
pub(crate) struct EachTerm(HashMap<String, (TermFigures, HashMap<String, u64>)>);

impl EachTerm {
    pub(crate) fn add(&mut self, uses: &[TermUse]) {
        for TermUse(term, fate) in uses {
            let (figures, renderings) = self.0.entry(term.clone()).or_default();
            figures.spoken += u64::from(*fate != Fate::Invented);
            match fate {
                Fate::Correct => figures.correct += 1,
                Fate::Wrong(text) => *renderings.entry(text.clone()).or_default() += 1,
                Fate::Invented => figures.invented += 1,
            }
        }
    }

    pub(crate) fn figures(&self) -> Vec<TermFigures> {
        let mut all = Vec::new();
        for (term, (figures, renderings)) in &self.0 {
            let mut renderings = Vec::from_iter(renderings.iter().map(|(text, &count)| (Reverse(count), text)));
            renderings.sort_unstable();
            let rendering = |&(Reverse(count), text): &(Reverse<u64>, &String)| Rendering {
                text: Some(text.clone()).filter(|text| !text.is_empty()),
                count,
            };
            let transcribed_as = renderings.iter().take(MAX_RENDERINGS).map(rendering).collect();
            all.push(TermFigures { term: term.clone(), transcribed_as, ..figures.clone() });
        }
        all.sort_unstable_by(|a, b| (Reverse(a.faults()), &a.term).cmp(&(Reverse(b.faults()), &b.term)));
        all
    }
}
