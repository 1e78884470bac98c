//! The commands of several runs, side by side.

use misheard_core::commands::compared::{Changes, Compared, Gate, System};
use misheard_core::commands::summary::Rate;

use super::comparisons::{in_words, section};
use crate::layout::{Block, Cell, INTERVAL, Section, Table};
use crate::words::{counted, fraction, interval, listed, name, points};

const MAX_IDS: usize = 8;

/// Each reason why the gate failed.
pub fn command_gate_failures(gate: &Gate) -> Vec<String> {
    let absent = gate.absent.iter().map(|system| format!("{} is missing from the later run", name(system)));
    let skipped = (gate.skipped > 0).then(|| format!("the later run leaves out {}", counted(gate.skipped, "turn")));
    absent
        .chain(skipped)
        .chain(gate.regressions.iter().map(|it| in_words(it).trim_end_matches('.').to_owned()))
        .collect()
}

pub(crate) fn verdict(compared: &Compared) -> Vec<String> {
    let gate = compared.gate.iter().map(|gate| match &command_gate_failures(gate)[..] {
        [] => format!("Passed: no command rate is worse by more than {} and by more than chance.", points(gate.limit)),
        failures => format!("Failed: {}.", failures.join("; ")),
    });
    let changes = compared.changes.iter().map(|Changes { a, b, fixed, broken }| {
        let [fixed, broken] = [fixed, broken].map(|ids| counted(ids.len() as u64, "turn"));
        format!("Compared with {}, {} fixes {fixed} and breaks {broken}.", name(a), name(b))
    });
    gate.chain(changes).collect()
}

pub(crate) fn sections(compared: &Compared) -> Vec<Section> {
    let cells = |rate: &Rate| {
        [Cell::percent(rate.rate), Cell::Figure(interval(rate.interval)), Cell::Figure(fraction(rate.count, rate.of))]
    };
    let row = |it: &System| [Cell::name(&it.name)].into_iter().chain(cells(&it.correct)).chain(cells(&it.wrong_action));
    let head = ["system", "correct", INTERVAL, "of commands", "wrong actions", INTERVAL, "of turns"];
    let totals = Block::Table(Table::new(head, compared.systems.iter().map(|system| row(system).collect())));
    let lists = compared.changes.iter().flat_map(|it| [("Fixed", &it.b, &it.fixed), ("Broken", &it.b, &it.broken)]);
    let lists = lists.filter(|(.., ids)| !ids.is_empty()).map(|(what, system, ids)| {
        let ids = Vec::from_iter(ids.iter().map(|id| name(id)));
        Block::Text(format!("{what} by {}: {}", name(system), listed(&ids, MAX_IDS)))
    });
    let changes = Vec::from_iter(lists);
    let comparisons =
        section(&compared.comparisons).map(|it| Section { title: "Comparisons of commands".into(), ..it });
    let sections = [
        Section::of("Commands", [vec![totals].into()]),
        comparisons,
        Section::of("Turns that changed", [changes.into()]),
    ];
    sections.into_iter().flatten().collect()
}
