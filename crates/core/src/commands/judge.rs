//! From labels and predictions to a summary.

use std::collections::BTreeSet;

use super::figures::{self, Placed};
use super::latency::latencies;
use super::outcome::{Judged, Success};
use super::summary::{Measure, Summary, System};
use super::tables;
use super::threshold::Halves;
use super::transcripts::WordErrors;
use super::turn::{Answers, TestSet};
use super::values::Values;
use crate::stats::{Grouping, Ledger, Slices};
use crate::summary::{Resampled, Resampling, SCHEMA};
use crate::{Error, Settings};

/// Goes up whenever the same input and rules would give other outcomes.
const JUDGING_VERSION: u32 = 2;
const NAMES_SHOWN: usize = 5;

/// Everything that can change an outcome, and the target to choose a threshold for.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    /// The text settings, language, slices and `skip_missing` apply.
    pub settings: Settings,
    pub success: Success,
    /// A prediction whose confidence is under this is a rejection.
    pub reject_below: Option<f64>,
    /// The digest of the grammar that made the predictions, if one did.
    pub grammar: Option<String>,
    /// The share of turns that may be wrong actions. It is above 0.
    pub target: Option<f64>,
}

/// By label. `None` where the system gave nothing and such turns are left out.
type Turns<'a> = Vec<Option<Judged<'a>>>;

pub fn judge(set: &TestSet, rules: &Rules, threads: Option<usize>) -> Result<Summary, Error> {
    let words = WordErrors::of(set, &rules.settings, threads)?;
    let mut values = Values::new(&rules.settings);
    let judged: Vec<Turns> =
        set.systems.iter().map(|answers| judge_turns(set, answers, rules, &mut values)).collect::<Result<_, _>>()?;

    let ledgers = [Measure::Correct, Measure::WrongAction].map(|measure| {
        let mut ledger = Ledger::default();
        for (row, label) in set.labels.iter().enumerate() {
            let counts = judged.iter().map(|turns| measure.counts(turns[row].as_ref()?.outcome));
            ledger.add(&label.id, &label.facts.speaker, &label.facts.recording, counts);
        }
        (measure, ledger)
    });
    let ledger = &ledgers[0].1;
    let mut slices = Slices::new(&rules.settings.slices, &rules.settings.columns());
    set.labels.iter().for_each(|label| slices.add(&label.facts, std::iter::empty()));
    let halves = rules.target.map(|_| Halves::new(set));
    let basis = Basis { rules, ledger, words: &words, groupings: slices.groupings(ledger), halves };

    let systems: Vec<System> = set
        .systems
        .iter()
        .zip(&judged)
        .enumerate()
        .map(|(at, (given, turns))| basis.system(at, given, turns))
        .collect();
    let names = Vec::from_iter(systems.iter().map(|system| system.name.clone()));
    let mut warnings = words.summary.warnings.clone();
    warnings.extend(slices.warnings().chain(slices.date_warnings()));
    for (system, answers) in systems.iter().zip(&set.systems) {
        warnings.extend([unknown_intents(system), without_confidence(answers, rules)].into_iter().flatten());
    }
    let resampling = ledger.resampling().filter(|how| how.of != Resampled::Rows).map(|how| match how.of {
        Resampled::Recordings if set.recordings_are_sentences => Resampling { of: Resampled::Sentences, ..how },
        _ => how,
    });
    Ok(Summary {
        schema: SCHEMA,
        signature: signature(&words.summary.signature, rules),
        success: rules.success,
        reject_below: rules.reject_below,
        normalizer: rules.settings.text.normalizer,
        languages: words.summary.languages.clone(),
        frozen: None,
        systems,
        comparisons: ledgers.iter().flat_map(|(measure, ledger)| measure.comparisons(ledger, &names)).collect(),
        resampling,
        confusable: None,
        notes: words.summary.notes.clone(),
        warnings,
    })
}

fn judge_turns<'a>(
    set: &'a TestSet,
    answers: &'a Answers,
    rules: &Rules,
    values: &mut Values<'_>,
) -> Result<Turns<'a>, Error> {
    let how = (rules.success, rules.reject_below.unwrap_or(0.0));
    let turns = set.labels.iter().zip(&answers.predictions).map(|(label, prediction)| {
        let is_judged = prediction.is_some() || !rules.settings.skip_missing;
        is_judged.then(|| Judged::new(label, prediction.as_ref(), how, values)).transpose()
    });
    turns.collect()
}

/// What all systems' figures rest on.
struct Basis<'a> {
    rules: &'a Rules,
    ledger: &'a Ledger,
    words: &'a WordErrors,
    groupings: Vec<Grouping>,
    halves: Option<Halves>,
}

impl Basis<'_> {
    fn system(&self, index: usize, answers: &Answers, by_label: &Turns<'_>) -> System {
        let ledger = self.ledger;
        let halves = self.halves.as_ref();
        let turns: Vec<Placed> = (0..).zip(by_label).filter_map(|(row, turn)| Some((row, turn.as_ref()?))).collect();
        let figures = figures::figures(&turns, ledger);
        let (slot_f1, slot_f1_interval) = figures::f1(&turns, ledger, |turn| turn.slots.exact);
        let (slu_f1, slu_f1_interval) = figures::f1(&turns, ledger, |turn| turn.slots.partial);
        let slices = |grouping: &Grouping| (grouping.name.clone(), figures::slices(grouping, by_label, ledger));
        System {
            name: answers.name.clone(),
            missing: answers.predictions.iter().filter(|given| given.is_none()).count() as u64,
            extra: answers.extra,
            intent_accuracy: figures.rates.intent_accuracy.rate,
            figures,
            slot_f1,
            slot_f1_interval,
            slu_f1,
            slu_f1_interval,
            extra_slots: tables::extra_slots(&turns),
            intents: tables::intents(&turns),
            slots: tables::slots(&turns),
            sweep: figures::sweep(&turns, self.rules.reject_below),
            slices: self.groupings.iter().map(slices).collect(),
            transcripts: self.words.block(index, &turns, ledger),
            latency: latencies(answers.predictions.iter().flatten()),
            failures: tables::failures(&turns),
            threshold: halves.zip(self.rules.target).map(|(halves, target)| halves.choose(&turns, ledger, target)),
            turns: tables::records(&turns, self.rules, halves.map(|halves| &halves.of_label[..])),
        }
    }
}

/// The scorer's signature, with what it says of alignment replaced by what decides an outcome.
fn signature(of_words: &str, rules: &Rules) -> String {
    let shared = of_words.split('|').filter(|part| !part.starts_with("missing:") && !part.starts_with("costs:"));
    let own = [
        Some(format!("commands:{JUDGING_VERSION}")),
        Some(format!("success:{}", rules.success)),
        rules.reject_below.map(|threshold| format!("reject-below:{threshold}")),
        rules.grammar.as_ref().map(|digest| format!("grammar:{digest:.8}")),
        rules.settings.skip_missing.then(|| "missing:skip".to_owned()),
    ];
    Vec::from_iter(shared.map(str::to_owned).chain(own.into_iter().flatten())).join("|")
}

/// A system that calls an intent by another name looks as if it always did the wrong thing.
fn unknown_intents(system: &System) -> Option<String> {
    let labelled: BTreeSet<&String> = system.intents.iter().filter_map(|row| row.intent.as_ref()).collect();
    let predicted = system.intents.iter().flat_map(|row| row.predicted.keys());
    let unknown: BTreeSet<&str> = predicted.filter(|name| !labelled.contains(name)).map(String::as_str).collect();
    let shown = Vec::from_iter(unknown.iter().take(NAMES_SHOWN).copied()).join(", ");
    let more = if unknown.len() > NAMES_SHOWN { ", …" } else { "" };
    (!unknown.is_empty() && !labelled.is_empty())
        .then(|| format!("{}: acted on intents that no label has: {shown}{more}", system.name))
}

fn without_confidence(answers: &Answers, rules: &Rules) -> Option<String> {
    let accepted = answers.predictions.iter().flatten().filter(|given| given.intent.is_some() && !given.rejected);
    let all = accepted.clone().count();
    let without = accepted.filter(|given| given.confidence.is_none()).count();
    (without > 0 && (without < all || rules.reject_below.or(rules.target).is_some())).then(|| {
        format!("{}: {without} of {all} accepted commands have no confidence; no threshold rejects them", answers.name)
    })
}
