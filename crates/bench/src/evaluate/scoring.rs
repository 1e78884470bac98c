//! Rows in memory, handed to the same code as `score` and `commands`.

use std::path::Path;

use misheard_core::bench::Scores;
use misheard_core::commands::{Answers, Label, Prediction, Rules, TestSet};
use misheard_core::{Hypothesis, Row, Rows, Run, Scored, Settings, Summary, Transcript};
use misheard_store::{CommandRun, RunWriter};

use super::Evaluator;
use crate::Result;
use crate::set::Item;

/// One recording in one condition, with what each system made of it.
#[derive(Clone)]
pub struct Turn {
    pub row: Row,
    pub has_text: bool,
    /// Its id and facts are those of the row.
    pub label: Option<Label>,
    pub predictions: Vec<Option<Prediction>>,
}

pub struct RowsInMemory<I> {
    pub systems: Vec<String>,
    pub rows: I,
}

impl<'r, I: Iterator<Item = &'r Row> + Send> Rows for RowsInMemory<I> {
    type Error = misheard_formats::Error;

    fn systems(&self) -> Vec<String> {
        self.systems.clone()
    }

    fn next_row(&mut self, row: &mut Row) -> Result<bool, Self::Error> {
        Ok(self.rows.next().map(|next| row.clone_from(next)).is_some())
    }
}

impl Evaluator<'_> {
    /// An item's row in a condition. With the speech gone, the right transcript is empty.
    pub(super) fn row(
        &self,
        item: &Item,
        condition: usize,
        transcripts: impl IntoIterator<Item = Option<Transcript>>,
    ) -> Row {
        let hypothesis = |transcript: Option<Transcript>| Hypothesis {
            missing: transcript.is_none(),
            transcript: transcript.unwrap_or_default(),
        };
        let mut row = Row { hypotheses: transcripts.into_iter().map(hypothesis).collect(), ..item.row.clone() };
        if self.plan.conditions[condition].effects.no_speech {
            row.reference = Transcript::default();
        }
        row
    }

    /// Rows whose hypotheses are not the plan's systems, such as the stages of one. Nothing is sliced or saved.
    pub(super) fn score_variants(&self, rows: &[Row], names: &[&str]) -> Result<(Summary, Vec<Vec<Scored>>)> {
        let settings = &Settings { slices: Vec::new(), ..self.scoring.rules.settings.clone() };
        let mut rows = RowsInMemory { systems: names.iter().map(|&name| name.to_owned()).collect(), rows: rows.iter() };
        let mut all = Vec::new();
        let keep = |_: &Row, scored: &[Scored]| {
            all.push(scored.to_vec());
            Ok(())
        };
        let outcome = Run { settings, threads: self.threads, keep_alignments: true }.score(&mut rows, keep)?;
        Ok((outcome.summary, all))
    }

    pub(super) fn label_of(&self, Turn { row, label, .. }: &Turn) -> Option<Label> {
        let mut label = Label { id: row.id.clone(), facts: row.facts.clone(), ..label.clone()? };
        if let Some(grammar) = self.scoring.grammar.as_ref().filter(|_| label.facts.language.is_empty()) {
            grammar.language().clone_into(&mut label.facts.language);
        }
        Some(label)
    }

    /// Saves the run in `run`. Only one run lists unknown dialect pairs, for the user to mark.
    pub(super) fn score_turns(
        &self,
        turns: &[Turn],
        systems: &[usize],
        rules: &Rules,
        run: &Path,
        lists_pairs: bool,
        sink: &mut (dyn FnMut(&Row, &[Scored]) + Send),
    ) -> Result<Scores> {
        let names = Vec::from_iter(systems.iter().map(|&at| self.plan.systems[at].name.clone()));
        let mut scores = Scores::default();
        let settings = &rules.settings;
        let frozen = &self.scoring.frozen;
        if self.set.has_text() {
            let mut saved = RunWriter::create(run, &names, &settings.columns())?;
            let mut rows = RowsInMemory {
                systems: names.clone(),
                rows: turns.iter().filter(|turn| turn.has_text).map(|turn| &turn.row),
            };
            let outcome =
                Run { settings, threads: self.threads, keep_alignments: true }.score(&mut rows, |row, scored| {
                    sink(row, scored);
                    saved.add(row, scored)
                })?;
            let summary = Summary { frozen: frozen.clone(), ..outcome.summary };
            let pairs = (lists_pairs && !settings.lexicon.is_empty()).then_some(&outcome.unknown_pairs[..]);
            saved.finish(&summary, &[self.plan.name().to_owned()], pairs)?;
            scores.score = Some(summary);
        }
        if self.set.has_labels() {
            let labelled = turns.iter().filter_map(|turn| Some((turn, turn.label.as_ref()?)));
            let answers = |(at, name): (usize, String)| Answers {
                name,
                predictions: labelled.clone().map(|(turn, _)| turn.predictions[at].clone()).collect(),
                extra: 0,
            };
            let systems = names.into_iter().enumerate().map(answers).collect();
            let labels = turns.iter().filter_map(|turn| self.label_of(turn));
            let set = TestSet { labels: labels.collect(), systems, recordings_are_sentences: false };
            let mut summary = misheard_core::commands::judge(&set, rules, self.threads)?;
            summary.frozen.clone_from(frozen);
            summary.set_confusable(self.scoring.confusable.clone());
            CommandRun::new(&set.labels, &summary).write(run)?;
            scores.commands = Some(summary);
        }
        Ok(scores)
    }
}
