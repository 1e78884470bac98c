//! What is to blame for each turn of commands that went wrong.
//!
//! A stage is to blame if the turn comes out right without it, so each system is judged again with one stage left out.

use std::collections::{BTreeMap, HashMap, HashSet};

use misheard_core::Normalize;
use misheard_core::bench::{Blame, Cause};
use misheard_core::commands::{Answers, Label, Prediction, Slot, TestSet, judge, same_name};
use misheard_speech::CutReason;

use super::Evaluator;
use super::answers::Answer;
use super::blame::{Charges, sum};
use crate::Result;

/// Causes that bad sound could explain as well.
const OPEN: [Cause; 4] = [Cause::Recognition, Cause::NoMatch, Cause::Vocabulary, Cause::Unexplained];

/// A labelled recording, and what one system made of it.
pub struct Attempt<'a> {
    pub label: &'a Label,
    pub answer: &'a Answer<'a>,
    /// The causes of its word errors, where it has a reference.
    pub words: Option<&'a Charges>,
}

impl Evaluator<'_> {
    /// `None` for an attempt that went right.
    pub(super) fn causes_of_turns(&self, attempts: &[Attempt], has_speech: bool) -> Result<Vec<Option<Cause>>> {
        let [wrong, without_threshold, without_layers, with_right_words] = self.wrong_turns(attempts)?;
        let mut normalizers = HashMap::new();
        let mut causes = Vec::new();
        for attempt in attempts {
            let Attempt { label, answer, words } = attempt;
            let id = &label.id;
            let uses_grammar = self.scoring.grammar.is_some() && answer.raw.command.is_none();
            causes.push(match words {
                _ if !wrong.contains(id) => None,
                _ if answer.raw.failure.is_some() => Some(Cause::Failure),
                _ if !without_threshold.contains(id) => Some(Cause::Threshold),
                _ if !without_layers.contains(id) => Some(Cause::Correction),
                _ if !has_speech => Some(Cause::InventedText),
                _ if uses_grammar && label.text.is_some() && with_right_words.contains(id) => {
                    Some(Cause::Understanding)
                }
                Some(words) => Some(of_word_errors(words)),
                None => {
                    let settings = &self.scoring.rules.settings;
                    let own = Some(label.facts.language.as_str()).filter(|tag| !tag.is_empty());
                    let language = settings.language.as_deref().or(own).unwrap_or("en");
                    let new = || Normalize::with_digits(&settings.text, language).ok();
                    let normalize = normalizers.entry(language).or_insert_with(new).as_mut();
                    Some(normalize.map_or(Cause::Unexplained, |it| without_reference(attempt, uses_grammar, it)))
                }
            });
        }
        Ok(causes)
    }

    /// The ids of the turns that go wrong as they are, with no threshold, before correction, and with the reference's words.
    fn wrong_turns(&self, attempts: &[Attempt]) -> Result<[HashSet<String>; 4]> {
        let mut matcher = self.scoring.grammar.as_ref().map(|grammar| grammar.matcher());
        let mut systems = [0, 1, 2, 3].map(|number| Answers { name: number.to_string(), ..Answers::default() });
        for Attempt { label, answer, .. } in attempts {
            let given = &answer.prediction;
            let mut understand = |text: Option<&str>| match (matcher.as_mut(), text) {
                (Some(matcher), Some(text)) if answer.raw.command.is_none() => matcher.predict(text).ok(),
                _ => given.clone(),
            };
            let variants = [
                given.clone(),
                given.clone().map(|given| Prediction { confidence: None, ..given }),
                understand(answer.raw.text().filter(|_| !answer.stages.is_empty())),
                understand(label.text.as_deref()),
            ];
            systems.iter_mut().zip(variants).for_each(|(system, variant)| system.predictions.push(variant));
        }
        let labels = attempts.iter().map(|attempt| Label { text: None, ..attempt.label.clone() }).collect();
        let mut rules = self.scoring.rules.clone();
        rules.settings.slices.clear();
        rules.target = None;
        let set = TestSet { labels, systems: systems.into(), recordings_are_sentences: false };
        let judged = judge(&set, &rules, self.threads)?.systems;
        Ok([0, 1, 2, 3].map(|at| judged[at].failures.iter().map(|turn| turn.id.clone()).collect()))
    }
}

/// The cause of most of a turn's word errors.
fn of_word_errors(words: &Charges) -> Cause {
    match words.errors.iter().filter(|(_, count)| **count > 0).min_by_key(|(_, count)| std::cmp::Reverse(**count)) {
        None => Cause::Understanding,
        Some((Cause::Unexplained | Cause::Correction, _)) => Cause::Recognition,
        Some((cause, _)) => *cause,
    }
}

/// With no reference, the values of the label's slots are the only words that are known to have been said.
fn without_reference(Attempt { label, answer, .. }: &Attempt, uses_grammar: bool, normalize: &mut Normalize) -> Cause {
    let Some(transcript) = answer.transcript().filter(|_| label.intent.is_some()) else { return Cause::Unexplained };
    let mut spaced = |text: &str| format!(" {} ", Vec::from_iter(normalize.units(text)).join(" "));
    let words = spaced(&transcript.text);
    let given = answer.prediction.as_ref();
    let mut is_lost = |slot: &Slot| {
        let value = spaced(&slot.value);
        let mut slots = given.iter().flat_map(|given| &given.slots);
        !words.contains(&value) && !slots.any(|own| same_name(&own.name, &slot.name) && spaced(&own.value) == value)
    };
    let intent = given.and_then(|given| given.intent.as_deref());
    if words.trim().is_empty() {
        let was_cut = answer.raw.cuts.iter().flatten().any(|cut| cut.why == CutReason::NoVoice);
        if was_cut { Cause::CutSpeech } else { Cause::Recognition }
    } else if label.slots.iter().any(|slot| !slot.optional && is_lost(slot)) {
        Cause::Recognition
    } else if uses_grammar && intent.is_none() {
        Cause::NoMatch
    } else if intent.zip(label.intent.as_deref()).is_some_and(|(given, meant)| same_name(given, meant)) {
        Cause::Understanding
    } else {
        Cause::Unexplained
    }
}

/// Charges to `condition` the turns that it loses beyond those of `baseline`, net of those that it wins by chance.
pub fn blame(ids: &[String], causes: &[Option<Cause>], baseline: &[Option<Cause>], condition: Cause) -> Vec<Blame> {
    let is_open = |cause: &Option<Cause>| cause.is_some_and(|cause| OPEN.contains(&cause));
    let pairs = || causes.iter().zip(baseline);
    let lost = pairs().filter(|(now, before)| is_open(now) && before.is_none()).count();
    let won = pairs().filter(|(now, before)| now.is_none() && is_open(before)).count();
    let mut left = lost.saturating_sub(won);
    let mut turns = BTreeMap::<Cause, Vec<&String>>::new();
    for (id, (now, before)) in ids.iter().zip(pairs()) {
        let is_the_conditions = left > 0 && is_open(now) && before.is_none();
        left -= usize::from(is_the_conditions);
        if let Some(cause) = if is_the_conditions { Some(condition) } else { *now } {
            turns.entry(cause).or_default().push(id);
        }
    }
    let blame = |(cause, ids): (Cause, Vec<&String>)| Blame {
        cause,
        errors: ids.len() as u64,
        rows: ids.into_iter().take(super::blame::EXAMPLE_ROWS).cloned().collect(),
    };
    sum(turns.into_iter().map(blame).collect())
}
