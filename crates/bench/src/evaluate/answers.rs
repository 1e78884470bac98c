//! A system's replies in one condition, through its correction layers and the grammar.

use std::collections::HashMap;

use misheard_core::Transcript;
use misheard_core::commands::Prediction;
use misheard_correct::{Correction, Corrector, Layer};
use misheard_systems::{Command, Mode, Reply};
use misheard_transcript::row::segments;
use serde_json::{Value, json};

use super::Evaluator;
use crate::Result;
use crate::folder::Folder;
use crate::recognition::Recognition;
use crate::set::Item;

pub struct Answer<'a> {
    /// `None` for stored outputs.
    pub recognition: Option<&'a Recognition>,
    pub raw: &'a Reply,
    /// After each further layer.
    pub stages: Vec<Stage>,
    /// `None` is no response.
    pub prediction: Option<Prediction>,
}

#[derive(Default)]
pub struct Stage {
    pub transcript: Option<Transcript>,
    /// Those of all layers so far.
    pub corrections: Vec<Correction>,
}

impl Answer<'_> {
    /// After all layers.
    pub fn transcript(&self) -> Option<&Transcript> {
        self.stages.last().map_or(&self.raw.transcript, |stage| &stage.transcript).as_ref()
    }

    pub fn has_only_a_command(&self) -> bool {
        self.raw.transcript.is_none() && self.raw.command.as_ref().and_then(Command::prediction).is_some()
    }

    /// Before any layer, and after each.
    pub fn transcripts(&self) -> impl Iterator<Item = Option<Transcript>> {
        [&self.raw.transcript].into_iter().chain(self.stages.iter().map(|stage| &stage.transcript)).cloned()
    }
}

impl Evaluator<'_> {
    /// One for each item of the set.
    pub(super) fn answers<'s>(
        &'s self,
        folder: &'s Folder,
        system: usize,
        condition: usize,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Answer<'s>>> {
        let mut answers = Vec::new();
        let mut correctors = HashMap::new();
        let mut has_only_words = false;
        let mut matcher = self.scoring.grammar.as_ref().map(|grammar| grammar.matcher());
        for (at, item) in self.set.items.iter().enumerate() {
            let task = self.task(system, condition, item);
            let (recognition, raw) = match self.stored.get(&(system, condition)) {
                Some(replies) => (None, &replies[at]),
                None => self
                    .recognition(folder, task, Mode::Batch)
                    .map(|recognition| (Some(recognition), &recognition.reply))?,
            };
            let language = task.request().language.or_else(|| raw.language.clone());
            let own =
                correctors.entry(language).or_insert_with_key(|language| self.correctors(system, language.as_deref()));
            let stages = own.iter_mut().map(|(corrector, has_terms)| {
                corrector.set_row_terms(if *has_terms { &item.clip.terms } else { &[] });
                correct(raw, corrector)
            });
            let mut answer = Answer { recognition, raw, stages: stages.collect(), prediction: None };

            let text = answer.transcript().map(|transcript| transcript.text.clone());
            let understood = match (&mut matcher, &text) {
                _ if item.label.is_none() => None,
                _ if raw.command.is_some() => raw.command.as_ref().and_then(Command::prediction),
                (Some(matcher), Some(text)) => match matcher.predict(text) {
                    Ok(prediction) => Some(prediction),
                    Err(error) => {
                        warnings.push(format!("{:?} counts as no response: {error}", item.clip.id));
                        None
                    }
                },
                (None, Some(_)) => {
                    has_only_words = true;
                    None
                }
                (_, None) => None,
            };
            answer.prediction = understood.map(|understood| Prediction { text, ..understood });
            answers.push(answer);
        }
        let name = &self.plan.systems[system].name;
        if has_only_words {
            warnings.push(format!(
                "{name} gives text with no intent, which counts as no response; add a `grammar` to the plan"
            ));
        }
        if self.set.items.iter().zip(&answers).any(|(item, answer)| item.has_text && answer.has_only_a_command()) {
            warnings.push(format!(
                "{name} gives intents with no text, so its words count as deleted; judge it by the figures for commands"
            ));
        }
        Ok(answers)
    }

    /// With the first layer, the first two, and so on; and whether the terms are among them.
    fn correctors(&self, system: usize, language: Option<&str>) -> Vec<(Corrector, bool)> {
        let layers = &self.plan.systems[system].layers;
        let corrector = |chosen: &[Layer]| {
            let terms = if chosen.contains(&Layer::Terms) { &self.scoring.rules.settings.terms[..] } else { &[] };
            let suits = chosen.contains(&Layer::Context) && language.is_none_or(misheard_context::applies_to);
            let context = self.contexts[system].clone().filter(|_| suits);
            (Corrector::new(terms, &layers.script, language, context), chosen.contains(&Layer::Terms))
        };
        (1..=layers.chosen.len()).map(|count| corrector(&layers.chosen[..count])).collect()
    }

    /// A transcript row and a prediction row in one, which `score` and `commands` read.
    pub(super) fn row_of(&self, item: &Item, answer: &Answer) -> Value {
        let Answer { raw, recognition, .. } = answer;
        let transcript = answer.transcript();
        let corrections = answer.stages.last().map(|stage| &stage.corrections);
        let mut row = json!({
            "segments": transcript.map(segments).filter(|segments| !segments.is_empty()),
            "corrections": corrections,
            "cut": raw.cuts,
            "failure": raw.failure,
            "source": recognition.map(|recognition| &recognition.source),
        });
        row.as_object_mut().into_iter().for_each(|row| row.retain(|_, value| !value.is_null()));
        let mut whole = json!({ "id": item.clip.id, "text": transcript.map(|transcript| &transcript.text) });
        if let Some(prediction) = &answer.prediction {
            let is_unsure =
                prediction.confidence.zip(self.scoring.rules.reject_below).is_some_and(|(it, min)| it < min);
            let is_accepted = prediction.intent.is_some() && !prediction.rejected && !is_unsure;
            let Command { intent, slots, confidence, .. } = Command::of(prediction);
            let decision = if is_accepted { "accepted" } else { "rejected" };
            join(
                &mut whole,
                json!({ "intent": intent, "slots": slots, "confidence": confidence, "decision": decision }),
            );
        } else if item.label.is_some() {
            join(&mut whole, json!({ "intent": null, "decision": "no_response" }));
        }
        join(&mut whole, row);
        whole
    }
}

fn join(object: &mut Value, more: Value) {
    if let (Value::Object(object), Value::Object(more)) = (object, more) {
        object.extend(more);
    }
}

fn correct(raw: &Reply, corrector: &mut Corrector) -> Stage {
    let Some(transcript) = &raw.transcript else { return Stage::default() };
    let corrected = corrector.correct_transcript(transcript);
    Stage { transcript: Some(corrected.transcript(transcript)), corrections: corrected.corrections }
}
