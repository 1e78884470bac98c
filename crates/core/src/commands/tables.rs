//! The intent confusion matrix, the figures of each slot, and the turns one by one.

use std::collections::BTreeMap;

use super::figures::Placed;
use super::judge::Rules;
use super::reason::reason;
use super::slots::Verdict;
use super::summary::{Failure, Half, IntentRow, SlotFigures, TurnRecord};
use super::turn::{Prediction, name_key};
use crate::ratio;

/// The first spelling met of each name.
#[derive(Default)]
struct Spellings<'a>(BTreeMap<String, &'a str>);

impl<'a> Spellings<'a> {
    fn of(&mut self, name: &'a str) -> &'a str {
        self.0.entry(name_key(name)).or_insert(name)
    }
}

/// By name, with "no valid command" last.
pub(super) fn intents(turns: &[Placed<'_>]) -> Vec<IntentRow> {
    let mut spellings = Spellings::default();
    let meant = Vec::from_iter(turns.iter().map(|turn| turn.1.label.intent.as_deref().map(|name| spellings.of(name))));
    let mut rows: BTreeMap<(bool, Option<&str>), IntentRow> = BTreeMap::new();
    for (meant, (_, turn)) in meant.into_iter().zip(turns) {
        let new = || IntentRow { intent: meant.map(str::to_owned), ..IntentRow::default() };
        let row = rows.entry((meant.is_none(), meant)).or_insert_with(new);
        row.turns += 1;
        row.right += u64::from(turn.outcome.is_right());
        match turn.acted_on {
            Some(intent) => *row.predicted.entry(spellings.of(intent).to_owned()).or_default() += 1,
            None if turn.prediction.is_some() => row.rejected += 1,
            None => row.no_response += 1,
        }
    }
    rows.into_values().collect()
}

/// The slots with most errors come first.
pub(super) fn slots(turns: &[Placed<'_>]) -> Vec<SlotFigures> {
    let mut spellings = Spellings::default();
    for slot in turns.iter().flat_map(|turn| &turn.1.label.slots) {
        spellings.of(&slot.name);
    }
    let mut by_name: BTreeMap<&str, SlotFigures> = BTreeMap::new();
    for (slot, verdict) in turns.iter().flat_map(|turn| &turn.1.slots.slots) {
        let figures = by_name.entry(spellings.of(&slot.name)).or_default();
        match verdict {
            Verdict::Right => figures.right += 1,
            Verdict::Wrong => figures.wrong += 1,
            Verdict::Missing => figures.missing += u64::from(!slot.optional),
            Verdict::Extra => figures.extra += 1,
        }
    }
    let misplaced = turns.iter().flat_map(|turn| &turn.1.slots.faults).filter(|fault| fault.misplaced_under.is_some());
    for fault in misplaced.filter(|fault| fault.verdict == Verdict::Wrong || !fault.slot.optional) {
        by_name.entry(spellings.of(&fault.slot.name)).or_default().misplaced += 1;
    }
    let finish = |(name, figures): (&str, SlotFigures)| {
        let SlotFigures { right, wrong, missing, extra, .. } = figures;
        let given = right + wrong + extra;
        let meant = right + wrong + missing;
        let precision = ratio(right, given);
        let recall = ratio(right, meant);
        let f1 = ratio(2 * right, given + meant);
        SlotFigures { name: name.to_owned(), precision, recall, f1, ..figures }
    };
    let mut slots: Vec<SlotFigures> = by_name.into_iter().map(finish).collect();
    slots.sort_by_key(|slot| std::cmp::Reverse(slot.wrong + slot.missing + slot.extra));
    slots
}

pub(super) fn extra_slots(turns: &[Placed<'_>]) -> u64 {
    let slots = turns.iter().filter(|turn| turn.1.has_right_intent()).flat_map(|turn| &turn.1.slots.slots);
    slots.filter(|slot| slot.1 == Verdict::Extra).count() as u64
}

pub(super) fn failures(turns: &[Placed<'_>]) -> Vec<Failure> {
    let failure = |(_, turn): &Placed| Failure { id: turn.label.id.clone(), outcome: turn.outcome };
    turns.iter().filter(|turn| !turn.1.outcome.is_right()).map(failure).collect()
}

pub(super) fn records(turns: &[Placed<'_>], rules: &Rules, halves: Option<&[Half]>) -> Vec<TurnRecord> {
    let columns = rules.settings.columns();
    let record = |&(row, turn): &Placed| {
        let label = turn.label;
        let (reason, detail) = reason(turn, rules.success, rules.reject_below.unwrap_or(0.0));
        TurnRecord {
            id: label.id.clone(),
            outcome: turn.outcome,
            reference: label.text.clone(),
            transcript: turn.prediction.and_then(|given| given.text.clone()),
            label: label.command(),
            matched: turn.prediction.and_then(Prediction::command),
            confidence: turn.prediction.and_then(|given| given.confidence),
            reason,
            detail,
            columns: columns.iter().cloned().zip(label.facts.columns.iter().cloned()).collect(),
            half: halves.map(|halves| halves[row]),
        }
    };
    turns.iter().map(record).collect()
}
