//! Errors that are none, because one side is a way of reading the other aloud.
//!
//! The canonical words are aligned first. Only the stretches around errors that hold a figure, a sign, a letter or an
//! abbreviation are aligned again. The hypothesis then takes the reference's words, so N is the same for every system.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::splice::splice;
use super::window::{Realigned, Window};
use super::{Aligned, Comparer, ErrorRun};
use crate::Op;
use crate::text::{Excerpt, Marks, Reader, Side, Tokens, Traits, Vocabulary};

/// The hits on each side of an error that a reading may reach over.
const MARGIN_HITS: usize = 3;
/// The most steps that finding those hits may pass.
const MAX_MARGIN: usize = 24;
/// An abbreviation is read as its words or letter by letter, or is written in another way.
const READS_ABBREVIATION: Traits = Traits::EXPANSION.union(Traits::LETTER).union(Traits::LISTED).union(Traits::FIGURE);
/// It has [`Traits::UNKNOWN`], and every other trait too, so that nothing is ruled out by it.
const NOT_ASKED: Traits = Traits::all();

/// The traits of each word that has been asked about, and [`NOT_ASKED`] for the others.
#[derive(Default)]
pub(super) struct TraitsById(Vec<Traits>);

/// The words of one text, as traits.
pub(super) struct TraitsOf<'a> {
    known: &'a mut TraitsById,
    reader: Reader<'a>,
    vocabulary: &'a Vocabulary,
}

impl TraitsOf<'_> {
    /// A position outside the text has none.
    #[inline]
    pub(super) fn at(&mut self, tokens: &Tokens, at: usize) -> Traits {
        let Some(&id) = tokens.ids.get(at) else { return Traits::empty() };
        match self.known.0.get(id as usize) {
            Some(&traits) if !traits.contains(Traits::UNKNOWN) => traits,
            _ => self.learn(id),
        }
    }

    #[cold]
    fn learn(&mut self, id: u32) -> Traits {
        self.known.0.resize(self.vocabulary.len(), NOT_ASKED);
        let is_listed = !self.vocabulary.is_of_row(id);
        let traits = if is_listed { self.reader.traits(self.vocabulary.text(id)) } else { Traits::empty() };
        self.known.0[id as usize] = traits;
        traits
    }

    /// Rules out most errors with few branches: no word of theirs has traits, and no phrase starts beside them.
    #[inline]
    fn may_matter(&self, aligned: &Aligned, run: &ErrorRun) -> bool {
        let traits = |id: &u32| self.known.0.get(*id as usize).copied().unwrap_or(NOT_ASKED);
        let [reference, hypothesis] = [&aligned.reference.ids, &aligned.hypothesis.ids];
        let at = |ids: &[u32], at: usize| ids.get(at).map_or(Traits::empty(), traits);
        let wrong = |ids: &[u32], errors: &Range<usize>| {
            let first = select_unpredictable(errors.is_empty(), Traits::empty(), at(ids, errors.start));
            (errors.start + 1..errors.end).fold(first, |all, later| all | at(ids, later))
        };
        let borders = |ids: &[u32], errors: &Range<usize>| at(ids, errors.start.wrapping_sub(1)) | at(ids, errors.end);
        let borders = borders(reference, &run.reference) | borders(hypothesis, &run.hypothesis);
        !(wrong(reference, &run.reference) | wrong(hypothesis, &run.hypothesis) | (borders & Traits::PHRASE)).is_empty()
    }

    /// The stretches to align again, in order and apart.
    fn windows(&mut self, aligned: &Aligned, runs: &[ErrorRun]) -> Vec<ErrorRun> {
        let mut windows = Vec::<ErrorRun>::new();
        for run in runs {
            let sides = [&aligned.reference, &aligned.hypothesis];
            let errors = [run.reference.clone(), run.hypothesis.clone()];
            if !(self.may_matter(aligned, run)
                && may_differ_by_reading(errors, |side, at, wanted| self.at(sides[side], at) & wanted))
            {
                continue;
            }
            let wide = widened(run.clone(), &aligned.ops);
            match windows.last_mut() {
                Some(last) if wide.steps.start <= last.steps.end => {
                    last.steps.end = last.steps.end.max(wide.steps.end);
                    last.reference.end = last.reference.end.max(wide.reference.end);
                    last.hypothesis.end = last.hypothesis.end.max(wide.hypothesis.end);
                }
                _ => windows.push(wide),
            }
        }
        windows
    }
}

/// Whether a reading could hold one of the tokens in `errors`, the reference's or the hypothesis's.
///
/// `traits` gives those that are wanted of one side's token, and is asked of positions outside the text too.
#[inline]
fn may_differ_by_reading(errors: [Range<usize>; 2], mut traits: impl FnMut(usize, usize, Traits) -> Traits) -> bool {
    for (side, own_errors) in errors.iter().enumerate() {
        // "Less than" is all hits in "is less than".
        let borders = traits(side, own_errors.start.wrapping_sub(1), Traits::PHRASE)
            | traits(side, own_errors.end, Traits::PHRASE);
        if !borders.is_empty() {
            return true;
        }
        for at in own_errors.clone() {
            let own = traits(side, at, Traits::all());
            if !own.is_empty() && may_be_in_reading(own, side, at, &errors[1 - side], &mut traits) {
                return true;
            }
        }
    }
    false
}

/// Of one wrong token with its `own` traits, and the other side's errors that it faces.
#[inline(never)]
fn may_be_in_reading(
    own: Traits,
    side: usize,
    at: usize,
    facing: &Range<usize>,
    traits: &mut impl FnMut(usize, usize, Traits) -> Traits,
) -> bool {
    let mut beside = |reach: usize, wanted: Traits| {
        (1..=reach)
            .any(|step| !(traits(side, at.wrapping_sub(step), wanted) | traits(side, at + step, wanted)).is_empty())
    };
    own.intersects(Traits::FIGURE | Traits::ALONE | Traits::PHRASE)
        || (own.contains(Traits::LETTER) && beside(1, Traits::LETTER))
        || (own.contains(Traits::LINK) && beside(2, Traits::FIGURE))
        || (own.contains(Traits::MARK_NAME) && beside(1, Traits::DATE_NAME))
        || (own.contains(Traits::ABBREVIATION) && {
            let mut around = facing.start.saturating_sub(MARGIN_HITS)..facing.end + MARGIN_HITS;
            around.any(|at| !traits(1 - side, at, READS_ABBREVIATION).is_empty())
        })
}

/// The steps, reference tokens and hypothesis tokens of a margin.
fn margin<'a>(ops: impl Iterator<Item = &'a Op>) -> [usize; 3] {
    let mut passed = [0; 3];
    let mut hits = 0;
    for &op in ops.take(MAX_MARGIN) {
        passed[0] += 1;
        passed[1] += usize::from(op != Op::Insert);
        passed[2] += usize::from(op != Op::Delete);
        hits += usize::from(op == Op::Hit);
        if hits == MARGIN_HITS {
            break;
        }
    }
    passed
}

fn widened(run: ErrorRun, ops: &[Op]) -> ErrorRun {
    let before = margin(ops[..run.steps.start].iter().rev());
    let after = margin(ops[run.steps.end..].iter());
    let widen = |range: Range<usize>, part: usize| range.start - before[part]..range.end + after[part];
    ErrorRun { steps: widen(run.steps, 0), reference: widen(run.reference, 1), hypothesis: widen(run.hypothesis, 2) }
}

impl Comparer<'_> {
    /// Whether [`Self::accept_readings`] could change errors that lie among these tokens of the two texts.
    pub(super) fn may_have_readings(&mut self, middles: [Range<usize>; 2]) -> bool {
        let Some(reader) = self.tokenizer.rules().reader() else { return false };
        let mut traits = TraitsOf { known: &mut self.traits, reader, vocabulary: self.tokenizer.vocabulary() };
        let Aligned { reference, hypothesis, .. } = &self.aligned;
        let sides = [reference, hypothesis];
        !middles.iter().all(Range::is_empty)
            && may_differ_by_reading(middles, |side, at, wanted| traits.at(sides[side], at) & wanted)
    }

    pub(super) fn accept_readings(&mut self, ref_text: &str, hyp_text: &str) {
        let Some(reader) = self.tokenizer.rules().reader() else { return };
        let vocabulary = self.tokenizer.vocabulary();
        self.aligned.find_runs(&mut self.runs);
        let windows = TraitsOf { known: &mut self.traits, reader, vocabulary }.windows(&self.aligned, &self.runs);
        if windows.is_empty() {
            return;
        }
        // Where only counts are wanted, whole texts come without places.
        for (text, tokens) in [(ref_text, &mut self.aligned.reference), (hyp_text, &mut self.aligned.hypothesis)] {
            if tokens.places.len() != tokens.len() && tokens.cuts.is_empty() {
                self.tokenizer.words(text, tokens);
            }
        }
        let better = self.realign(windows, [ref_text, hyp_text]);
        if !better.is_empty() {
            self.adopt(better);
        }
    }

    /// The windows that have fewer errors with readings, and their new steps.
    fn realign(&mut self, windows: Vec<ErrorRun>, texts: [&str; 2]) -> Vec<(ErrorRun, Realigned)> {
        let Self { tokenizer, aligned, traits, search, .. } = self;
        let wholes = [&aligned.reference, &aligned.hypothesis];
        let mut excerpts = <[Excerpt; 2]>::default();
        let better = windows.into_iter().filter_map(|run| {
            let mut ranges = [run.reference.clone(), run.hypothesis.clone()];
            for side in (0..2).filter(|&side| !wholes[side].cuts.is_empty()) {
                tokenizer.cover(texts[side], wholes[side], ranges[side].clone(), &mut excerpts[side]);
                ranges[side] = ranges[side].start - excerpts[side].first..ranges[side].end - excerpts[side].first;
            }
            let reader = tokenizer.rules().reader()?;
            let vocabulary = tokenizer.vocabulary();
            let [reference, hypothesis] = &[0, 1].map(|side| {
                let tokens = if wholes[side].cuts.is_empty() { wholes[side] } else { &excerpts[side].tokens };
                Side { text: texts[side], tokens, vocabulary }
            });
            let traits = TraitsOf { known: traits, reader, vocabulary };
            let errors = aligned.ops[run.steps.clone()].iter().filter(|&&op| op != Op::Hit).count();
            let realigned = Window { reader, traits, reference, hypothesis }.align(ranges, errors, search)?;
            Some((run, realigned))
        });
        better.collect()
    }

    fn adopt(&mut self, mut better: Vec<(ErrorRun, Realigned)>) {
        for (_, realigned) in &mut better {
            for (at, digits) in &realigned.misread {
                realigned.hypothesis.ids[*at] = self.tokenizer.id(digits);
            }
        }
        let Aligned { hypothesis, ops, .. } = &mut self.aligned;
        splice(ops, better.iter().map(|(run, new)| (run.steps.clone(), &new.ops[..])));
        splice(&mut hypothesis.ids, better.iter().map(|(run, new)| (run.hypothesis.clone(), &new.hypothesis.ids[..])));
        if self.tokenizer.keeps_places() {
            let places = better.iter().map(|(run, new)| (run.hypothesis.clone(), &new.hypothesis.places[..]));
            splice(&mut hypothesis.places, places);
        } else {
            hypothesis.places.clear();
        }
        hypothesis.cuts.clear();
        hypothesis.marks |= Marks::CHANGED_BY_STANDARD;
        self.runs.clear();
    }
}
