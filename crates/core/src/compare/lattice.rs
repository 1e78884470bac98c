//! Transcripts with several right readings, as graphs for the aligner.

use std::borrow::Cow;
use std::ops::Range;

use misheard_align::graph::{self, Graph, Problem, Role};

use super::Comparer;
use crate::error::RowError;
use crate::text::{Marks, Place, Tokenizer, Tokens};
use crate::{Costs, Piece, Transcript};

/// How many words beside a choice may belong to a number inside it.
const NUMBER_REACH: usize = 4;

pub(super) fn pieces_of(transcript: &Transcript) -> Cow<'_, [Piece]> {
    if transcript.pieces.is_empty() {
        vec![Piece::Text(0..transcript.text.len())].into()
    } else {
        transcript.pieces[..].into()
    }
}

impl Comparer<'_> {
    /// Aligns the two readings that agree best. N is then the length of the reference's reading.
    pub(super) fn compare_readings(
        &mut self,
        ref_side: &[Piece],
        reference: &Transcript,
        hyp_side: &[Piece],
        hypothesis: &Transcript,
    ) -> Result<(), RowError> {
        let (ref_graph, ref_side) = Builder::build(&mut self.tokenizer, &reference.text, ref_side);
        let (hyp_graph, hyp_side) = Builder::build(&mut self.tokenizer, &hypothesis.text, hyp_side);
        let reference = &ref_graph;
        let hypothesis = &hyp_graph;
        let costs = if self.settings.costs == Costs::Sclite { graph::Costs::SCLITE } else { graph::Costs::UNIT };
        let vocabulary = self.tokenizer.vocabulary();
        let steps = if self.settings.fragments {
            let same = |a, b| a == b || fragment_fits(vocabulary.text(a), vocabulary.text(b));
            Problem { reference, hypothesis, costs, same }.align()
        } else {
            Problem { reference, hypothesis, costs, same: |a, b| a == b }.align()
        };
        let steps = steps.map_err(|_| RowError::TooLargeToAlign)?;

        self.has_reference = false;
        let aligned = &mut self.aligned;
        aligned.clear();
        aligned.reference.marks = ref_side.marks;
        aligned.hypothesis.marks = hyp_side.marks;
        for step in steps {
            let token = |tokens: &Tokens, arc: Option<usize>| arc.map(|arc| (tokens.ids[arc], tokens.places[arc]));
            let mut ref_side = token(&ref_side, step.reference);
            let mut hyp_side = token(&hyp_side, step.hypothesis);
            if step.op == crate::Op::Hit {
                let absent =
                    ref_side.or(hyp_side).map(|(id, _)| (id, Place { marks: Marks::ABSENT, ..Place::default() }));
                ref_side = ref_side.or(absent);
                hyp_side = hyp_side.or(absent);
            }
            ref_side.into_iter().for_each(|(id, place)| aligned.reference.push(id, place));
            hyp_side.into_iter().for_each(|(id, place)| aligned.hypothesis.push(id, place));
            aligned.ops.push(step.op);
        }
        Ok(())
    }
}

/// As in sclite, a fragment in the reference is tried first and alone.
fn fragment_fits(reference: &str, hypothesis: &str) -> bool {
    let fits = |fragment: &str, word: &str| match (fragment.strip_prefix('-'), fragment.strip_suffix('-')) {
        _ if fragment.len() < 2 => None,
        (Some(end), _) => Some(word.ends_with(end)),
        (_, Some(start)) => Some(word.starts_with(start)),
        _ => None,
    };
    fits(reference, hypothesis).or_else(|| fits(hypothesis, reference)).unwrap_or(false)
}

struct Builder<'a> {
    tokenizer: &'a mut Tokenizer,
    text: &'a str,
    graph: Graph,
    /// One token per arc.
    arcs: Tokens,
    scratch: Tokens,
}

impl<'a> Builder<'a> {
    fn build(tokenizer: &'a mut Tokenizer, text: &'a str, pieces: &[Piece]) -> (Graph, Tokens) {
        let mut builder =
            Self { tokenizer, text, graph: Graph::default(), arcs: Tokens::default(), scratch: Tokens::default() };
        builder.sequence(pieces.to_vec());
        (builder.graph, builder.arcs)
    }

    fn sequence(&mut self, pieces: Vec<Piece>) {
        let mut pending = Vec::new();
        let mut pieces = pieces.into_iter().peekable();
        while let Some(piece) = pieces.next() {
            match piece {
                Piece::Text(span) => pending.push(span),
                Piece::Optional(span) => {
                    self.words(&std::mem::take(&mut pending), Role::Token);
                    self.words(&[span], Role::Optional);
                }
                Piece::Choice(readings) => {
                    // "twenty { five / six }" must read as 25 or 26, so number words move inside.
                    let before = pending.last_mut().and_then(|span| self.peel_number(span, true));
                    let after = match pieces.peek_mut() {
                        Some(Piece::Text(span)) => self.peel_number(span, false),
                        _ => None,
                    };
                    self.words(&std::mem::take(&mut pending), Role::Token);
                    self.choice(readings, before, after);
                }
            }
        }
        self.words(&pending, Role::Token);
    }

    fn choice(&mut self, readings: Vec<Vec<Piece>>, before: Option<Piece>, after: Option<Piece>) {
        let start = self.graph.ends().clone();
        let mut ends = Vec::new();
        for reading in readings {
            self.graph.continue_from(&start);
            self.sequence(before.iter().cloned().chain(reading).chain(after.clone()).collect());
            if *self.graph.ends() == start {
                self.graph.push(0, Role::Silence);
                self.arcs.push(0, Place::default());
            }
            ends.extend(self.graph.ends());
        }
        self.graph.continue_from(if ends.is_empty() { &start } else { &ends });
    }

    /// Cuts from one end of `span` the words that could be part of a number.
    fn peel_number(&mut self, span: &mut Range<usize>, from_end: bool) -> Option<Piece> {
        let whole = span.clone();
        for _ in 0..NUMBER_REACH {
            let mut words = self.text[span.clone()].split_whitespace();
            let word = if from_end { words.next_back() } else { words.next() };
            let Some(word) = word.filter(|word| self.tokenizer.may_join_number(word)) else { break };
            let start = word.as_ptr().addr() - self.text.as_ptr().addr();
            *span = if from_end { span.start..start } else { start + word.len()..span.end };
        }
        (*span != whole).then_some(Piece::Text(if from_end { span.end..whole.end } else { whole.start..span.start }))
    }

    fn words(&mut self, spans: &[Range<usize>], role: Role) {
        self.tokenizer.units_of_spans(self.text, spans, &mut self.scratch);
        self.scratch.places.resize(self.scratch.len(), Place::default());
        self.scratch.ids.iter().for_each(|&id| self.graph.push(id, role));
        self.arcs.copy(&self.scratch, 0..self.scratch.len());
    }
}
