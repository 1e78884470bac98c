//! Everything that is done to one row.

use std::sync::{Arc, Mutex};

use super::worker::Results;
use super::{Run, lock};
use crate::analysis::confusions::Confusions;
use crate::analysis::{Analyser, Found, Tally};
use crate::compare::{Aligned, Comparer};
use crate::error::RowError;
use crate::text::{Marks, Rules, Tokenizer, Tokens};
use crate::{Alignment, Counts, ErrorKind, Op, Row, Scored, Side, Step, Transcript};

pub(super) struct Scorer<'a> {
    run: &'a Run<'a>,
    comparer: Comparer<'a>,
    analyser: Option<Analyser<'a>>,
    plainer: Vec<Comparer<'a>>,
}

impl<'a> Scorer<'a> {
    pub(super) fn new(run: &'a Run<'a>, rules: &[Arc<Rules>]) -> Self {
        let settings = run.settings;
        let placed = !settings.brief || run.keep_alignments;
        let mut comparer = Comparer::new(settings, Tokenizer::new(Arc::clone(&rules[0]), placed));
        let analyser = (!settings.brief).then(|| Analyser::new(settings, &mut comparer.tokenizer));
        let plainer = rules[1..].iter().map(|rules| Comparer::new(settings, Tokenizer::new(Arc::clone(rules), false)));
        comparer.tokenizer.keep_known_words();
        Self { run, comparer, analyser, plainer: plainer.collect() }
    }

    /// A full scorer is replaced as a whole, since its lists hold its tokenizer's ids.
    pub(super) fn is_full(&self) -> bool {
        self.comparer.tokenizer.is_full()
    }

    pub(super) fn finish(self, confusions: &Mutex<Confusions>) {
        if let Some(analyser) = self.analyser {
            lock(confusions).absorb(analyser.confusions, self.comparer.tokenizer.vocabulary());
        }
    }

    pub(super) fn score(&mut self, row: &Row, results: &mut Results) -> Result<(), RowError> {
        let systems = row.hypotheses.len();
        results.scored.resize_with(systems, Scored::default);
        results.found.resize_with(systems, Found::default);
        results.plainer.resize(systems, Default::default());
        results.unspaced = false;
        results.underscored = false;
        self.comparer.start_row();
        for plainer in &mut self.plainer {
            plainer.forget_if_full();
            plainer.start_row();
        }
        if let Some(analyser) = &mut self.analyser {
            analyser.start_row(row, &mut self.comparer.tokenizer);
        }

        let silence = Transcript::default();
        for (system, hypothesis) in row.hypotheses.iter().enumerate() {
            let scored = &mut results.scored[system];
            let found = &mut results.found[system];
            scored.skipped = hypothesis.missing && self.run.settings.skip_missing;
            if scored.skipped {
                *scored = Scored { skipped: true, ..Scored::default() };
                *found = Found::default();
                results.plainer[system] = Default::default();
                continue;
            }
            let hypothesis = if hypothesis.missing { &silence } else { &hypothesis.transcript };
            scored.counts = self.comparer.compare(&row.reference, hypothesis)?;
            found.tally = Tally::of_row(scored.counts);
            results.unspaced |= self.comparer.counts_phrases_as_words();
            results.underscored |= self.comparer.aligned.reference.marks.contains(Marks::JOINED);
            if let Some(analyser) = &mut self.analyser {
                analyser.analyse(row, system, &mut self.comparer, found)?;
                scored.weight = Some(found.tally.weight());
                results.plainer[system] = self.under_plainer(&row.reference, hypothesis, scored.counts)?;
            }
            if self.run.keep_alignments {
                self.describe(&row.reference, hypothesis, &mut scored.alignment);
            }
        }
        Ok(())
    }

    /// A normaliser that changed nothing in the row need not be undone.
    fn under_plainer(
        &mut self,
        reference: &Transcript,
        hypothesis: &Transcript,
        counts: Counts,
    ) -> Result<[(u64, u64); 2], RowError> {
        let changed = if self.run.settings.text.replacements.is_empty() { self.comparer.marks() } else { Marks::all() };
        let mut errors = [(counts.errors(), counts.ref_len()); 2];
        for (level, step) in [Marks::CHANGED_BY_BASIC, Marks::CHANGED_BY_STANDARD].into_iter().enumerate().rev() {
            if let Some(comparer) = self.plainer.get_mut(level).filter(|_| changed.contains(step)) {
                errors[..=level].fill(comparer.errors(reference, hypothesis)?);
            }
        }
        Ok(errors)
    }

    fn describe(&self, reference: &Transcript, hypothesis: &Transcript, alignment: &mut Alignment) {
        let aligned: &Aligned = &self.comparer.aligned;
        let mut kinds = self.analyser.iter().flat_map(|analyser| analyser.kinds.iter().copied());
        alignment.clear();
        for step in aligned.steps() {
            let kind: Option<ErrorKind> = if step.op == Op::Hit { None } else { kinds.next() };
            let reference = step.reference().and_then(|at| self.side(&aligned.reference, at, &reference.text));
            let hypothesis = step.hypothesis().and_then(|at| self.side(&aligned.hypothesis, at, &hypothesis.text));
            alignment.push(Step { op: step.op, reference, hypothesis, kind });
        }
    }

    fn side<'t>(&'t self, tokens: &Tokens, at: usize, text: &'t str) -> Option<Side<'t>> {
        let place = Some(tokens.places[at]).filter(|place| !place.marks.contains(Marks::ABSENT))?;
        let unit = self.comparer.tokenizer.vocabulary().text(tokens.ids[at]);
        let mut neighbours = [at.wrapping_sub(1), at + 1].into_iter().filter_map(|at| tokens.places.get(at));
        let is_shared = neighbours.any(|other| other.span() == place.span());
        let raw = text.get(place.span()).filter(|raw| !is_shared && !raw.is_empty());
        Some(Side { unit, raw: raw.unwrap_or(unit) })
    }
}
