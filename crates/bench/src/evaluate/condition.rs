//! One condition: its run, its transcripts, and each system's failures, loss and blame.

use misheard_core::bench::{self, Cause, Cell, FailedRow, Layer, Scores};
use misheard_core::commands::Label;
use misheard_core::summary::Comparison;
use misheard_core::{Counts, Ledger};

use super::answers::Answer;
use super::blame::{Charges, blame};
use super::commands::{self, Attempt};
use super::evidence::charge;
use super::scoring::Turn;
use super::setup::Setups;
use super::vocabulary::Vocabulary;
use super::{Evaluator, layers};
use crate::Result;
use crate::folder::Folder;
use crate::set::Item;

pub struct Evaluated {
    name: String,
    recipe: String,
    scores: Scores,
    pub turns: Vec<Turn>,
    /// `None` for a system that was not run in it.
    pub systems: Vec<Option<SystemResult>>,
    pub warnings: Vec<String>,
}

pub struct SystemResult {
    pub cell: Cell,
    pub layers: Vec<Layer>,
    /// For each item that has a text.
    charges: Vec<Charges>,
    /// `None` where it failed.
    counts: Vec<Option<Counts>>,
    /// For each item that has a label; `None` where the turn went right.
    causes: Vec<Option<Cause>>,
}

impl Evaluated {
    pub fn into_condition(self) -> bench::Condition {
        let systems = self.systems.into_iter().flatten().map(|result| result.cell).collect();
        bench::Condition { name: self.name, recipe: self.recipe, scores: self.scores, systems }
    }
}

impl Evaluator<'_> {
    pub(super) fn condition(
        &self,
        folder: &Folder,
        at: usize,
        baseline: Option<&Evaluated>,
        setups: &Setups,
    ) -> Result<Evaluated> {
        let plan = self.plan;
        let condition = &self.plan.conditions[at];
        let mut warnings = Vec::new();
        let present = Vec::from_iter((0..plan.systems.len()).filter(|&system| plan.systems[system].runs_in(at)));
        let answers = present
            .iter()
            .map(|&system| self.answers(folder, system, at, &mut warnings))
            .collect::<Result<Vec<_>>>()?;
        let turns = Vec::from_iter(self.set.items.iter().enumerate().map(|(row, item)| {
            self.turn(folder, item, at, &Vec::from_iter(answers.iter().map(|answers| &answers[row])))
        }));
        let rules = &self.scoring.rules;
        let run = folder.run(&condition.name);
        let scores = self.score_turns(&turns, &present, rules, &run, false, &mut |_, _| {})?;
        self.write_setups(folder, &condition.name, &[at], &present, setups)?;

        let mut systems = Vec::from_iter(plan.systems.iter().map(|_| None));
        for (&system, answers) in present.iter().zip(&answers) {
            let rows =
                self.set.items.iter().zip(answers).map(|(item, answer)| format!("{}\n", self.row_of(item, answer)));
            folder.write_transcripts(&condition.name, &plan.systems[system].name, &String::from_iter(rows))?;

            let baseline = baseline.and_then(|first| first.systems[system].as_ref());
            let mut result = self.result(system, at, answers, baseline)?;
            if self.set.has_labels() {
                self.blame_commands(&mut result, at, &turns, answers, baseline)?;
            }
            if let [FailedRow { id, failure }, ..] = &result.cell.failures[..] {
                let name = &result.cell.name;
                let count = result.cell.failures.len();
                let all = answers.len();
                let effect = if self.set.has_references() { "count as no output" } else { "are left out" };
                warnings.push(format!(
                    "{name} failed on {count} of {all} recordings in {}, which {effect}; on {id:?}: {}",
                    condition.name, failure.message
                ));
            }
            systems[system] = Some(result);
        }
        Ok(Evaluated {
            name: condition.name.clone(),
            recipe: condition.effects.to_string(),
            scores,
            turns,
            systems,
            warnings,
        })
    }

    fn turn(&self, folder: &Folder, item: &Item, condition: usize, answers: &[&Answer]) -> Turn {
        let effects = &self.plan.conditions[condition].effects;
        let mut row = self.row(item, condition, answers.iter().map(|answer| answer.transcript().cloned()));
        let audio = self.audio_of(folder, item, condition);
        row.facts.audio = audio.map(|(file, _)| file.display().to_string()).unwrap_or_default();
        row.facts.audio_span = None;
        let silent = |label: &Label| Label { text: label.text.as_ref().map(|_| String::new()), ..Label::default() };
        let label = item.label.as_ref().map(|label| if effects.no_speech { silent(label) } else { label.clone() });
        Turn {
            row,
            has_text: item.has_text,
            label,
            predictions: answers.iter().map(|answer| answer.prediction.clone()).collect(),
        }
    }

    fn result(
        &self,
        system: usize,
        condition: usize,
        answers: &[Answer],
        baseline: Option<&SystemResult>,
    ) -> Result<SystemResult> {
        let own = &self.plan.systems[system];
        let all = self.set.items.iter().zip(answers);
        let failed = |(item, answer): (&Item, &Answer)| {
            Some(FailedRow { id: item.clip.id.clone(), failure: answer.raw.failure.clone()? })
        };
        let cell = Cell {
            name: own.name.clone(),
            failures: all.clone().filter_map(failed).collect(),
            loss: None,
            blame: Vec::new(),
            command_blame: Vec::new(),
        };
        let mut result =
            SystemResult { cell, layers: Vec::new(), charges: Vec::new(), counts: Vec::new(), causes: Vec::new() };
        let with_text = Vec::from_iter(all.filter(|(item, _)| item.has_text));
        if with_text.is_empty() || with_text.iter().any(|(_, answer)| answer.has_only_a_command()) {
            return Ok(result);
        }
        let rows =
            Vec::from_iter(with_text.iter().map(|(item, answer)| self.row(item, condition, answer.transcripts())));
        let names = Vec::from_iter(["raw"].into_iter().chain(own.layers.chosen.iter().map(layers::name)));
        let (_, scored) = self.score_variants(&rows, &names)?;
        result.layers = layers::worth(&own.layers.chosen, with_text.iter().map(|pair| pair.1), &scored);

        let vocabulary = Vocabulary::new(&self.scoring.rules.settings, &scored);
        for (((_, answer), row), stages) in with_text.iter().zip(&rows).zip(&scored) {
            result.charges.push(charge(self.overall_id(condition, &row.id), row, answer, stages, &vocabulary));
            result.counts.push(stages.last().filter(|_| answer.raw.failure.is_none()).map(|scored| scored.counts));
        }
        let [first, effects] = [0, condition].map(|at| &self.plan.conditions[at].effects);
        let baseline = baseline.filter(|it| !it.charges.is_empty() && !first.no_speech && !effects.no_speech);
        let cause = if baseline.is_some() { effects.cause(first) } else { Cause::Unexplained };
        result.cell.blame = blame(&result.charges, baseline.map_or(&result.charges, |first| &first.charges), cause);
        result.cell.loss = baseline.and_then(|first| self.loss(condition, [&first.counts, &result.counts]));
        Ok(result)
    }

    fn blame_commands(
        &self,
        result: &mut SystemResult,
        condition: usize,
        turns: &[Turn],
        answers: &[Answer],
        baseline: Option<&SystemResult>,
    ) -> Result<()> {
        let labels = Vec::from_iter(turns.iter().map(|turn| self.label_of(turn)));
        let mut charges = result.charges.iter();
        let attempts = Vec::from_iter(turns.iter().zip(&labels).zip(answers).filter_map(|((turn, label), answer)| {
            let words = if turn.has_text { charges.next() } else { None };
            Some(Attempt { label: label.as_ref()?, answer, words })
        }));
        let [first, effects] = [0, condition].map(|at| &self.plan.conditions[at].effects);
        let causes = self.causes_of_turns(&attempts, !effects.no_speech)?;
        let baseline = baseline.filter(|_| !first.no_speech && !effects.no_speech).map_or(&causes, |it| &it.causes);
        let ids = Vec::from_iter(attempts.iter().map(|attempt| self.overall_id(condition, &attempt.label.id)));
        result.cell.command_blame = commands::blame(&ids, &causes, baseline, effects.cause(first));
        result.causes = causes;
        Ok(())
    }

    fn loss(&self, condition: usize, counts: [&[Option<Counts>]; 2]) -> Option<Comparison> {
        let mut ledger = Ledger::default();
        for (at, Item { row, .. }) in self.set.items.iter().filter(|item| item.has_text).enumerate() {
            ledger.add(&row.id, &row.facts.speaker, &row.facts.recording, counts.iter().map(|counts| counts[at]));
        }
        ledger.comparisons(&[0, condition].map(|at| self.plan.conditions[at].name.clone())).pop()
    }
}
