//! Everything that is done to one row.

use std::borrow::Cow;
use std::sync::{Arc, Mutex};

use super::layout::{Timer, lines_of_steps};
use super::places::{is_long, stretches, thickest};
use super::worker::Results;
use super::{Run, switches};
use crate::analysis::confusions::Confusions;
use crate::analysis::findings::Trials;
use crate::analysis::{Analyser, Found, Tally};
use crate::compare::{Aligned, Comparer};
use crate::error::RowError;
use crate::punctuation::PunctuationScorer;
use crate::text::{Marks, Rules, Tokenizer, Tokens};
use crate::{
    Alignment, Counts, ErrorKind, Hypothesis, Layout, LineCounts, Normalizer, Op, Row, Scored, Settings, Side, Step,
    Stretches, Transcript,
};

pub(super) struct Scorer<'a> {
    run: &'a Run<'a>,
    comparer: Comparer<'a>,
    analyser: Option<Analyser<'a>>,
    plainer: Vec<Comparer<'a>>,
    trials: Trials<'a>,
    punctuation: Option<PunctuationScorer>,
    /// The place of `speaker` among the columns that are sliced by.
    speaker_column: Option<usize>,
}

fn skips(settings: &Settings, row: &Row, hypothesis: &Hypothesis) -> bool {
    match hypothesis.missing {
        true => settings.skip_missing,
        false => settings.skip_empty && hypothesis.transcript.is_empty_output_for(&row.reference),
    }
}

impl<'a> Scorer<'a> {
    pub(super) fn new(run: &'a Run<'a>, tag: &str, rules: &[Arc<Rules>], confusions: &'a Mutex<Confusions>) -> Self {
        let settings = run.settings;
        let placed = !settings.brief || run.keep_alignments;
        let mut comparer = Comparer::new(settings, Tokenizer::new(Arc::clone(&rules[0]), placed));
        let analyser = (!settings.brief).then(|| Analyser::new(settings, &mut comparer.tokenizer, confusions));
        comparer.tokenizer.use_row_ids(analyser.iter().flat_map(Analyser::listed_words));
        comparer.tokenizer.keep_known_words();
        let plainer = rules[1..].iter().map(|rules| {
            let mut tokenizer = Tokenizer::new(Arc::clone(rules), false);
            tokenizer.use_row_ids([]);
            Comparer::new(settings, tokenizer)
        });
        let punctuation = settings.punctuation.then(|| PunctuationScorer::new(settings, &rules[0].language));
        Self {
            run,
            comparer,
            analyser,
            plainer: plainer.collect(),
            trials: Trials::new(settings, tag),
            punctuation,
            speaker_column: settings.speaker_column(),
        }
    }

    /// A full scorer is replaced as a whole, since its lists hold its tokenizer's ids.
    pub(super) fn is_full(&self) -> bool {
        self.comparer.tokenizer.is_full()
    }

    pub(super) fn finish(self) {
        self.analyser.into_iter().for_each(|mut analyser| analyser.confusions.hand_in());
    }

    pub(super) fn score(&mut self, as_read: &Row, results: &mut Results) -> Result<(), RowError> {
        let mapping = self.run.settings.mapping.as_ref();
        let mapped = mapping
            .map(|mapping| switches::rewritten(as_read, |side, is_reference| mapping.rewritten(side, is_reference)));
        let as_read = mapped.as_ref().unwrap_or(as_read);
        let is_standard = self.run.settings.text.normalizer == Normalizer::Standard;
        let with_signs = is_standard.then(|| switches::with_percent_signs(as_read)).flatten();
        let row = with_signs.as_ref().unwrap_or(as_read);
        results.punctuation.clear();
        if let Some(scorer) = &mut self.punctuation {
            switches::score_punctuation(scorer, as_read, self.run.settings.skip_missing, &mut results.punctuation)?;
        }
        let systems = row.hypotheses.len();
        results.scored.resize_with(systems, Scored::default);
        results.unspaced = false;
        results.underscored = false;
        self.comparer.start_row(&row.reference);
        if self.analyser.is_none() && !self.run.keep_alignments {
            return self.count(row, results);
        }
        results.found.resize_with(systems, Found::default);
        results.plainer.resize(systems, Default::default());
        self.trials.start_row(&row.reference);
        for plainer in &mut self.plainer {
            plainer.forget_if_full();
            plainer.start_row(&row.reference);
        }
        if let Some(analyser) = &mut self.analyser {
            analyser.start_row(row, &mut self.comparer.tokenizer);
        }

        let lacks_speaker = |at: &usize| row.facts.columns.get(*at).is_none_or(|cell| cell.trim().is_empty());
        let speakers = self.speaker_column.filter(lacks_speaker).map(|_| row.speakers_of_lines()).unwrap_or_default();
        let silence = Transcript::default();
        for (system, hypothesis) in row.hypotheses.iter().enumerate() {
            let scored = &mut results.scored[system];
            let found = &mut results.found[system];
            scored.skipped = skips(self.run.settings, row, hypothesis);
            if scored.skipped {
                *scored = Scored { skipped: true, ..Scored::default() };
                *found = Found::default();
                results.plainer[system] = Default::default();
                continue;
            }
            let given = (!hypothesis.missing).then_some(&hypothesis.transcript);
            let hypothesis = given.unwrap_or(&silence);
            scored.counts = self.comparer.compare(&row.reference, hypothesis)?;
            found.tally = Tally::of_row(scored.counts);
            results.unspaced |= self.comparer.counts_phrases_as_words();
            results.underscored |= self.comparer.aligned.reference.marks.contains(Marks::JOINED);
            if let Some(analyser) = &mut self.analyser {
                (found.signals, found.savings) =
                    self.trials.run(&self.comparer, &scored.counts, &row.reference, given)?;
                analyser.analyse(row, system, &mut self.comparer, found)?;
                scored.weight = Some(found.tally.weight());
                let aligned = &self.comparer.aligned;
                found.thickest.clear();
                found.stretches = Stretches::default();
                if is_long(aligned, &scored.counts) {
                    let timer = Timer::of(aligned, row, hypothesis);
                    found.thickest = thickest(aligned, &analyser.kinds, &self.trials, timer);
                    found.stretches = stretches(aligned, &scored.counts, systems, timer);
                }
                found.lines.clear();
                if !speakers.is_empty() {
                    let line_of_step = lines_of_steps(aligned, [&row.reference, hypothesis]);
                    found.lines = analyser.by_line(aligned, &found.tally, &line_of_step, speakers.len());
                }
                // The plainer normalisers leave out the signs that `standard` was given.
                let unsigned = &as_read.hypotheses[system];
                let unsigned = if unsigned.missing { &silence } else { &unsigned.transcript };
                results.plainer[system] =
                    self.under_plainer(&as_read.reference, unsigned, scored.counts, with_signs.is_some())?;
                scored.severity = Some(found.tally.severity.clone());
            }
            if self.run.keep_alignments {
                self.describe(&row.reference, hypothesis, &mut scored.alignment);
                scored.layout =
                    Layout::of(&self.comparer.aligned, row, hypothesis, self.comparer.tokenizer.rules().unit);
                scored.kinds.clear();
                found.tally.for_each_counted(|kind, counts| scored.kinds.push((kind, counts)));
                let line =
                    |(speaker, tally): (&String, &Tally)| LineCounts { speaker: speaker.clone(), counts: tally.counts };
                scored.lines = speakers.iter().zip(&found.lines).map(line).collect();
            }
        }
        Ok(())
    }

    /// Fills in the counts alone. The findings of a row are many times their size, and are left empty.
    fn count(&mut self, row: &Row, results: &mut Results) -> Result<(), RowError> {
        let silence = Transcript::default();
        for (hypothesis, scored) in row.hypotheses.iter().zip(&mut results.scored) {
            scored.skipped = skips(self.run.settings, row, hypothesis);
            scored.counts = Counts::default();
            if !scored.skipped {
                let written = if hypothesis.missing { &silence } else { &hypothesis.transcript };
                scored.counts = self.comparer.count(&row.reference, written)?;
                results.unspaced |= self.comparer.counts_phrases_as_words();
                results.underscored |= self.comparer.aligned.reference.marks.contains(Marks::JOINED);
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
        was_edited: bool,
    ) -> Result<[(u64, u64); 2], RowError> {
        let changed = if self.run.settings.text.replacements.is_empty() && !was_edited {
            self.comparer.marks()
        } else {
            Marks::all()
        };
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
            let reference = step.reference().and_then(|at| self.side(&aligned.reference, at, reference));
            let hypothesis = step.hypothesis().and_then(|at| self.side(&aligned.hypothesis, at, hypothesis));
            let [reference, hypothesis] =
                [&reference, &hypothesis].map(|side| side.as_ref().map(|(unit, raw)| Side { unit, raw }));
            alignment.push(Step { op: step.op, reference, hypothesis, kind });
        }
    }

    /// The unit, and what was typed for it.
    fn side<'t>(&'t self, tokens: &Tokens, at: usize, transcript: &'t Transcript) -> Option<(&'t str, Cow<'t, str>)> {
        let place = Some(tokens.places[at]).filter(|place| !place.marks.contains(Marks::ABSENT))?;
        let unit = self.comparer.tokenizer.vocabulary().text(tokens.ids[at]);
        let mut neighbours = [at.wrapping_sub(1), at + 1].into_iter().filter_map(|at| tokens.places.get(at));
        let is_shared = neighbours.any(|other| other.span() == place.span());
        let raw = transcript.as_read(place.span()).filter(|raw| !is_shared && !raw.is_empty());
        Some((unit, raw.unwrap_or(unit.into())))
    }
}
