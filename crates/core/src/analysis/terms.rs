//! Errors on listed names and terms, apart from the rest (B-WER and U-WER, after Le et al. 2021).

use std::ops::Range;

use super::tally::TermTally;
use super::{phrase_ids, steps_of_tokens};
use crate::compare::Aligned;
use crate::text::{Marks, Phrases, Tokenizer, Tokens};
use crate::{Kind, Op};

pub(super) struct TermLists {
    all_rows: Phrases<()>,
    this_row: Phrases<()>,
}

fn compile(terms: &[String], tokenizer: &mut Tokenizer) -> Phrases<()> {
    let mut phrases = Phrases::default();
    terms.iter().for_each(|term| phrases.add(&phrase_ids(tokenizer, term), ()));
    phrases
}

impl TermLists {
    pub(super) fn new(terms: &[String], tokenizer: &mut Tokenizer) -> Self {
        Self { all_rows: compile(terms, tokenizer), this_row: Phrases::default() }
    }

    pub(super) fn start_row(&mut self, terms: &[String], tokenizer: &mut Tokenizer) {
        if !(terms.is_empty() && self.this_row.is_empty()) {
            self.this_row = compile(terms, tokenizer);
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.all_rows.is_empty() && self.this_row.is_empty()
    }

    /// The terms in `ids`, leftmost and longest first.
    pub(super) fn find(&self, ids: &[u32]) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        let mut at = 0;
        while at < ids.len() && !self.is_empty() {
            let longest = [&self.all_rows, &self.this_row]
                .into_iter()
                .filter_map(|list| list.at(&ids[at..]).next())
                .map(|term| term.0)
                .max();
            found.extend(longest.map(|length| at..at + length));
            at += longest.unwrap_or(1);
        }
        found
    }

    pub(super) fn mark(&self, tokens: &mut Tokens) {
        for term in self.find(&tokens.ids) {
            for place in &mut tokens.places[term] {
                place.marks |= Marks::TERM;
                place.kind = Kind::Name;
            }
        }
    }

    /// An error belongs to the terms if its reference word does, or if it inserts a term's word.
    pub(super) fn count(&self, aligned: &Aligned) -> TermTally {
        let is_term = |tokens: &Tokens, at: usize| tokens.places[at].marks.contains(Marks::TERM);
        let on_term = aligned.steps().filter(|step| match step.op {
            Op::Hit => false,
            Op::Insert => is_term(&aligned.hypothesis, step.hypothesis),
            Op::Substitute | Op::Delete => is_term(&aligned.reference, step.reference),
        });
        let in_steps = |tokens: &Tokens, other: Op| {
            let steps = steps_of_tokens(&aligned.ops, other);
            self.find(&tokens.ids).into_iter().map(|term| (steps[term.start], steps[term.end - 1])).collect::<Vec<_>>()
        };
        let spoken = in_steps(&aligned.reference, Op::Insert);
        let written = in_steps(&aligned.hypothesis, Op::Delete);
        let is_correct = |term: &&(usize, usize)| {
            written.binary_search(term).is_ok() && aligned.ops[term.0..=term.1].iter().all(|&op| op == Op::Hit)
        };
        TermTally {
            ref_len: (0..aligned.reference.len()).filter(|&at| is_term(&aligned.reference, at)).count() as u64,
            errors: on_term.count() as u64,
            spoken: spoken.len() as u64,
            written: written.len() as u64,
            correct: spoken.iter().filter(is_correct).count() as u64,
        }
    }
}
