//! Which intents are taken for which, and which slots go wrong.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use misheard_core::commands::summary::{IntentRow, SlotFigures, Summary, System};

use super::{ListLimits, left_out, per_system};
use crate::interval::Ends;
use crate::layout::{Block, Cell, Section, Table};
use crate::words::{count, counted, fraction, name, percent};

pub(super) const NO_COMMAND: &str = "(no command)";

pub(super) fn intents(summary: &Summary, list_limits: ListLimits) -> Option<Section> {
    let key = "Each row is a labelled intent, and each numbered column is the intent that the system acted on.";
    per_system(summary, "Intents", key, |system| {
        let accuracy = system.figures.rates.intent_accuracy;
        let share = percent(accuracy.rate);
        let ends = Ends::of(accuracy.interval).in_brackets();
        let counts = fraction(accuracy.count, accuracy.of);
        let lead = Block::Text(format!("Intent accuracy is {share}{ends}: {counts} commands."));
        let (shown, all) = most_confused(system, list_limits.intents);
        let mut blocks = Vec::from_iter((accuracy.of > 0).then_some(lead));
        blocks.push(matrix(system, &shown, shown.len() < all));
        blocks.extend(left_out(shown.len(), all, "intents, those most often confused"));
        blocks.extend((shown.len() < all).then(|| commonest_confusions(system, list_limits)).flatten());
        blocks
    })
}

/// Each cell off the diagonal: its row, its column and its count.
fn confusions(system: &System) -> impl Iterator<Item = (Option<&str>, &str, u64)> {
    let cells = system.intents.iter().flat_map(|row| {
        row.predicted.iter().map(|(predicted, &count)| (row.intent.as_deref(), predicted.as_str(), count))
    });
    cells.filter(|(meant, predicted, _)| *meant != Some(predicted))
}

/// The intents that there is room for, by name, and how many there are in all.
fn most_confused(system: &System, list_limits: usize) -> (Vec<&str>, usize) {
    let mut errors: BTreeMap<&str, u64> =
        system.intents.iter().filter_map(|row| Some((row.intent.as_deref()?, 0))).collect();
    for (meant, predicted, count) in confusions(system) {
        meant.into_iter().chain([predicted]).for_each(|intent| *errors.entry(intent).or_default() += count);
    }
    let mut intents = Vec::from_iter(errors.keys().copied());
    intents.sort_by_key(|intent| Reverse(errors[intent]));
    intents.truncate(list_limits);
    intents.sort_unstable();
    (intents, errors.len())
}

fn matrix(system: &System, intents: &[&str], has_others: bool) -> Block {
    let has_silence = system.intents.iter().any(|row| row.no_response > 0);
    let cell =
        |turns: u64, right: bool| if turns == 0 { Cell::Figure("·".into()) } else { Cell::Tally(count(turns), right) };
    let unlabelled = IntentRow::default();
    let row = |title: String, intent: Option<&str>| {
        let row = system.intents.iter().find(|row| row.intent.as_deref() == intent).unwrap_or(&unlabelled);
        let taken_for = |other: &str| row.predicted.get(other).copied().unwrap_or(0);
        let others = row.predicted.values().sum::<u64>() - intents.iter().map(|other| taken_for(other)).sum::<u64>();
        let mut cells = vec![Cell::Text(title)];
        cells.extend(intents.iter().map(|&other| cell(taken_for(other), intent == Some(other))));
        cells.extend(has_others.then(|| cell(others, false)));
        cells.push(cell(row.rejected, intent.is_none()));
        cells.extend(has_silence.then(|| cell(row.no_response, intent.is_none())));
        cells
    };
    let mut rows =
        Vec::from_iter((1..).zip(intents).map(|(at, &intent)| row(format!("{at} {}", name(intent)), Some(intent))));
    rows.extend((system.figures.non_command_turns > 0).then(|| row(NO_COMMAND.into(), None)));
    let last = [has_others.then_some("other"), Some("rejected"), has_silence.then_some("no response")];
    let numbers = (1..=intents.len()).map(|number| number.to_string());
    let head = ["label".to_owned()].into_iter().chain(numbers).chain(last.into_iter().flatten().map(String::from));
    Block::Table(Table::new(head, rows))
}

fn commonest_confusions(system: &System, list_limits: ListLimits) -> Option<Block> {
    let mut all = Vec::from_iter(confusions(system));
    all.sort_by_key(|confusion| Reverse(confusion.2));
    let row = |&(meant, predicted, turns): &(Option<&str>, &str, u64)| {
        vec![Cell::name(meant.unwrap_or(NO_COMMAND)), Cell::name(predicted), Cell::Figure(count(turns))]
    };
    (!all.is_empty()).then(|| {
        Block::Table(Table::new(["label", "taken for", "turns"], all.iter().take(list_limits.intents).map(row)))
    })
}

pub(super) fn slots(summary: &Summary, list_limits: ListLimits) -> Option<Section> {
    let key = "Slots are scored even where the intent is wrong. SLU-F1 gives partial credit for a value that is nearly right. \
        A misplaced value is a wrong or missing one that was given under another slot.";
    let row = |slot: &SlotFigures| {
        let mut cells = vec![Cell::name(&slot.name)];
        cells.extend([slot.f1, slot.precision, slot.recall].map(Cell::percent));
        cells.extend(
            [slot.right, slot.wrong, slot.missing, slot.extra, slot.misplaced].map(|slots| Cell::Figure(count(slots))),
        );
        cells
    };
    per_system(summary, "Slots", key, |system| {
        if system.slots.is_empty() {
            return Vec::new();
        }
        let exact = percent(system.slot_f1);
        let partial = percent(system.slu_f1);
        let [exact_ends, partial_ends] =
            [system.slot_f1_interval, system.slu_f1_interval].map(|ends| Ends::of(ends).in_brackets());
        let mut lead = format!("Slot F1 is {exact}{exact_ends}, and SLU-F1 is {partial}{partial_ends}.");
        lead.extend(
            (system.extra_slots > 0)
                .then(|| format!(" {} came with the right intent.", counted(system.extra_slots, "extra slot"))),
        );
        let head = ["slot", "F1", "precision", "recall", "right", "wrong", "missing", "extra", "misplaced"];
        let table = Block::Table(Table::new(head, system.slots.iter().take(list_limits.rows).map(row)));
        [Block::Text(lead), table].into_iter().chain(left_out(list_limits.rows, system.slots.len(), "slots")).collect()
    })
}
