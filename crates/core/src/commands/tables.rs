//! The intent confusion matrix, the figures of each slot, and the turns that went wrong.

use std::collections::BTreeMap;

use super::figures::Placed;
use super::slots::Verdict;
use super::summary::{Failure, IntentRow, Shown, SlotFigures};
use super::turn::{name_key, written};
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
    let failure = |(_, turn): &Placed| {
        let label = turn.label;
        let given = turn
            .prediction
            .map(|given| Shown { text: given.text.clone(), command: written(given.intent.as_deref(), &given.slots) });
        Failure {
            id: label.id.clone(),
            outcome: turn.outcome,
            meant: Shown { text: label.text.clone(), command: written(label.intent.as_deref(), &label.slots) },
            given: given.unwrap_or_default(),
        }
    };
    turns.iter().filter(|turn| !turn.1.outcome.is_right()).map(failure).collect()
}
