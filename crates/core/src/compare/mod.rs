//! From two transcripts to the one alignment that every figure is read from.

mod compounds;
mod dictated;
mod lattice;
mod readings;
mod short_rows;
mod speakers;
mod splice;
mod timing;
#[cfg(test)]
mod twins;
mod unspaced;
mod window;

use std::borrow::Cow;
use std::ops::Range;

use misheard_align::{Aligner, shared_ends};

use crate::counts::eight_steps;
use crate::error::RowError;
use crate::text::{Marks, Tokenizer, Tokens};
use crate::{Costs, Counts, MAX_TEXT_BYTES, Op, Settings, Transcript};

/// Two token sequences and the steps between them.
#[derive(Clone, Default)]
pub(crate) struct Aligned {
    pub reference: Tokens,
    pub hypothesis: Tokens,
    pub ops: Vec<Op>,
}

/// A step with its positions. Where it passes no token of a side, that position is the next token's.
#[derive(Clone, Copy)]
pub(crate) struct At {
    pub op: Op,
    pub reference: usize,
    pub hypothesis: usize,
}

impl At {
    pub(crate) fn reference(self) -> Option<usize> {
        (self.op != Op::Insert).then_some(self.reference)
    }

    pub(crate) fn hypothesis(self) -> Option<usize> {
        (self.op != Op::Delete).then_some(self.hypothesis)
    }
}

/// Adjacent errors: their steps, and their tokens on each side.
#[derive(Clone)]
pub(crate) struct ErrorRun {
    pub steps: Range<usize>,
    pub reference: Range<usize>,
    pub hypothesis: Range<usize>,
}

impl ErrorRun {
    pub(crate) const BEFORE_ALL: Self = Self { steps: 0..0, reference: 0..0, hypothesis: 0..0 };
}

impl Aligned {
    pub(crate) fn steps(&self) -> impl Iterator<Item = At> {
        self.steps_of(&ErrorRun { steps: 0..self.ops.len(), ..ErrorRun::BEFORE_ALL })
    }

    pub(crate) fn steps_of(&self, run: &ErrorRun) -> impl Iterator<Item = At> + use<'_> {
        self.ops[run.steps.clone()].iter().scan(
            (run.reference.start, run.hypothesis.start),
            |(reference, hypothesis), &op| {
                let at = At { op, reference: *reference, hypothesis: *hypothesis };
                *reference += usize::from(op != Op::Insert);
                *hypothesis += usize::from(op != Op::Delete);
                Some(at)
            },
        )
    }

    /// Replaces `runs` with the adjacent errors.
    pub(crate) fn find_runs(&self, runs: &mut Vec<ErrorRun>) {
        runs.clear();
        let mut at = 0;
        // The steps so far that passed no token of each side.
        let mut insertions = 0;
        let mut deletions = 0;
        while at < self.ops.len() {
            let errors = eight_steps(&self.ops, at);
            at += errors.trailing_zeros() as usize / 8;
            if errors == 0 {
                continue;
            }
            let starts = [at, at - insertions, at - deletions];
            while let Some(&op) = self.ops.get(at).filter(|&&op| op != Op::Hit) {
                insertions += usize::from(op == Op::Insert);
                deletions += usize::from(op == Op::Delete);
                at += 1;
            }
            let [reference, hypothesis] = [starts[1]..at - insertions, starts[2]..at - deletions];
            runs.push(ErrorRun { steps: starts[0]..at, reference, hypothesis });
        }
    }

    fn clear(&mut self) {
        self.reference.clear();
        self.hypothesis.clear();
        self.ops.clear();
    }
}

/// Compares rows of one language under one normaliser.
pub(crate) struct Comparer<'a> {
    pub settings: Cow<'a, Settings>,
    pub tokenizer: Tokenizer,
    aligner: Aligner,
    pub aligned: Aligned,
    /// The adjacent errors of `aligned`, or none where they have not been looked for.
    runs: Vec<ErrorRun>,
    /// Whether `aligned.reference` is this row's reference, untouched, for the next system to use.
    has_reference: bool,
    traits: readings::TraitsById,
    search: window::Search,
    short: short_rows::ShortRow,
}

impl<'a> Comparer<'a> {
    pub(crate) fn new(settings: &'a Settings, tokenizer: Tokenizer) -> Self {
        Self::with(Cow::Borrowed(settings), tokenizer)
    }

    pub(crate) fn with(settings: Cow<'a, Settings>, mut tokenizer: Tokenizer) -> Self {
        if settings.collar.is_some() {
            tokenizer.keep_places();
        }
        Self {
            settings,
            tokenizer,
            aligner: Aligner::default(),
            aligned: Aligned::default(),
            runs: Vec::new(),
            has_reference: false,
            traits: readings::TraitsById::default(),
            search: window::Search::default(),
            short: short_rows::ShortRow::default(),
        }
    }

    /// Every id handed out so far may lose its meaning.
    pub(crate) fn forget_if_full(&mut self) {
        if self.tokenizer.is_full() {
            self.tokenizer.forget_if_full();
            self.traits = readings::TraitsById::default();
        }
    }

    #[inline]
    pub(crate) fn start_row(&mut self, reference: &Transcript) {
        self.tokenizer.start_row(&reference.text);
        self.has_reference = false;
    }

    /// The two sides after [`Settings::mapping`].
    pub(crate) fn mapped<'t>(&self, reference: &'t Transcript, hypothesis: &'t Transcript) -> [Cow<'t, Transcript>; 2] {
        [(reference, true), (hypothesis, false)].map(|(side, is_reference)| match &self.settings.mapping {
            Some(mapping) => Cow::Owned(mapping.rewritten(side, is_reference)),
            None => Cow::Borrowed(side),
        })
    }

    /// Fills [`Self::aligned`].
    pub(crate) fn compare(&mut self, reference: &Transcript, hypothesis: &Transcript) -> Result<Counts, RowError> {
        if reference.text.len().max(hypothesis.text.len()) > MAX_TEXT_BYTES {
            return Err(RowError::TooLong);
        }
        self.runs.clear();
        if self.settings.permute_speakers {
            self.compare_by_speaker(reference, hypothesis)?;
        } else if self.needs_graph(reference, hypothesis) {
            self.compare_readings(
                &lattice::pieces_of(reference),
                reference,
                &lattice::pieces_of(hypothesis),
                hypothesis,
            )?;
        } else {
            self.tokenize(reference, hypothesis);
            self.align_tokens();
        }
        // tcpWER has done so before it looked at the times, and words that these part must stay apart.
        if self.settings.collar.is_none() {
            self.forgive_spellings(reference, hypothesis);
        } else {
            self.runs.clear();
        }
        Ok(Counts::of(&self.aligned.ops))
    }

    /// Turns the errors that are only another way of writing into hits.
    fn forgive_spellings(&mut self, reference: &Transcript, hypothesis: &Transcript) {
        if self.tokenizer.rules().settings.spoken_punctuation {
            self.settle_dictated_marks(reference, hypothesis);
        }
        self.accept_readings(&reference.text, &hypothesis.text);
        self.forgive_compounds();
    }

    /// The counts of [`Self::compare`]. [`Self::aligned`] may be left without tokens or steps.
    pub(crate) fn count(&mut self, reference: &Transcript, hypothesis: &Transcript) -> Result<Counts, RowError> {
        if let Some(counts) = self.count_short(reference, hypothesis) {
            return Ok(counts);
        }
        let Some([ref_middle, hyp_middle]) = self.middles_to_count(reference, hypothesis) else {
            return self.compare(reference, hypothesis);
        };
        if self.may_have_readings([ref_middle.clone(), hyp_middle.clone()]) {
            return Ok(self.count_with_readings(reference, hypothesis));
        }
        let Aligned { reference: ref_side, hypothesis: hyp_side, .. } = &self.aligned;
        let errors = self.aligner.count(&ref_side.ids[ref_middle], &hyp_side.ids[hyp_middle]);
        Ok(Counts::of_errors(errors, ref_side.len()))
    }

    /// The errors and N of [`Self::compare`], which take less work than their split into three.
    pub(crate) fn errors(&mut self, reference: &Transcript, hypothesis: &Transcript) -> Result<(u64, u64), RowError> {
        if let Some(errors) = self.errors_of_short(reference, hypothesis) {
            return Ok(errors);
        }
        let sums = |counts: Counts| (counts.errors(), counts.ref_len());
        let Some([ref_middle, hyp_middle]) = self.middles_to_count(reference, hypothesis) else {
            return self.compare(reference, hypothesis).map(sums);
        };
        if self.may_have_readings([ref_middle.clone(), hyp_middle.clone()]) {
            return Ok(sums(self.count_with_readings(reference, hypothesis)));
        }
        let Aligned { reference: ref_side, hypothesis: hyp_side, .. } = &self.aligned;
        let errors = self.aligner.distance(&ref_side.ids[ref_middle], &hyp_side.ids[hyp_middle]);
        Ok((errors as u64, ref_side.len() as u64))
    }

    /// Reads both sides, and returns the tokens between their shared ends. `None` if the settings need the steps.
    #[inline]
    fn middles_to_count(&mut self, reference: &Transcript, hypothesis: &Transcript) -> Option<[Range<usize>; 2]> {
        let rules = self.tokenizer.rules();
        let joins = self.settings.compounds || rules.language.underscores_join;
        let needs_steps = joins || self.settings.permute_speakers || rules.settings.spoken_punctuation;
        let is_too_long = reference.text.len().max(hypothesis.text.len()) > MAX_TEXT_BYTES;
        if needs_steps || is_too_long || self.needs_graph(reference, hypothesis) {
            return None;
        }
        self.tokenize(reference, hypothesis);
        let Aligned { reference, hypothesis, .. } = &self.aligned;
        let [start, end] = shared_ends(&reference.ids, &hypothesis.ids);
        Some([start..reference.len() - end, start..hypothesis.len() - end])
    }

    fn count_with_readings(&mut self, reference: &Transcript, hypothesis: &Transcript) -> Counts {
        self.align_tokens();
        self.accept_readings(&reference.text, &hypothesis.text);
        Counts::of(&self.aligned.ops)
    }

    /// What an analysis reads of the last [`Self::compare`], with its adjacent errors.
    pub(crate) fn parts(&mut self) -> (&Tokenizer, &mut Aligned, &[ErrorRun]) {
        if self.runs.is_empty() {
            self.aligned.find_runs(&mut self.runs);
        }
        (&self.tokenizer, &mut self.aligned, &self.runs)
    }

    pub(crate) fn marks(&self) -> Marks {
        self.aligned.reference.marks | self.aligned.hypothesis.marks
    }

    fn needs_graph(&self, reference: &Transcript, hypothesis: &Transcript) -> bool {
        self.settings.costs != Costs::Unit
            || self.settings.fragments
            || !reference.pieces.is_empty()
            || !hypothesis.pieces.is_empty()
    }

    fn tokenize(&mut self, reference: &Transcript, hypothesis: &Transcript) {
        if !self.has_reference {
            self.tokenizer.units(&reference.text, &mut self.aligned.reference);
            self.has_reference = true;
            if hypothesis.text == reference.text {
                self.aligned.hypothesis.clear();
                return self.aligned.hypothesis.copy(&self.aligned.reference, 0..self.aligned.reference.len());
            }
        }
        self.tokenizer.units(&hypothesis.text, &mut self.aligned.hypothesis);
    }

    fn align_tokens(&mut self) {
        self.aligned.ops.clear();
        self.aligner.align(&self.aligned.reference.ids, &self.aligned.hypothesis.ids, &mut self.aligned.ops);
    }
}
