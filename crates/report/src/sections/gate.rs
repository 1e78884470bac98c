//! Whether a later run is worse than an earlier one, and where.

use misheard_core::gate::{Gate, MissingRows, Rise, Scope};

use super::comparisons::chance;
use crate::layout::{Block, Cell, INTERVAL, Section, Table};
use crate::words::{count, counted, name, percent, points, signed, signed_interval};

fn place(scope: &Scope) -> String {
    match scope {
        Scope::Overall => "overall".into(),
        Scope::Kind { kind } => format!("kind {}", name(&kind.to_string())),
        Scope::Slice { column, value } => format!("{} {}", name(column), name(value)),
    }
}

fn rise_in_words(rise: &Rise) -> String {
    let within = if rise.scope == Scope::Overall { "" } else { "in " };
    format!(
        "{} is {} worse than {} {within}{} ({}, from {})",
        name(&rise.later),
        points(rise.test.difference.unwrap_or(0.0)),
        name(&rise.earlier),
        place(&rise.scope),
        percent(rise.later_rate),
        percent(rise.earlier_rate),
    )
}

fn lost_in_words(missing: &MissingRows) -> String {
    let later = name(&missing.later);
    let earlier = name(&missing.earlier);
    if missing.lost == 0 {
        return format!("{later} and {earlier} have no row that both transcribed");
    }
    let ids = Vec::from_iter(missing.lost_ids.iter().map(|id| name(id))).join(", ");
    let more = if missing.lost > missing.lost_ids.len() as u64 { ", …" } else { "" };
    format!("{later} is missing {} that {earlier} transcribed: {ids}{more}", counted(missing.lost, "row"))
}

fn missing_failures(gate: &Gate) -> impl Iterator<Item = String> {
    let absent = gate.absent_systems.iter().map(|system| format!("{} is missing from the later run", name(system)));
    absent.chain(gate.missing.iter().filter(|missing| missing.fails()).map(lost_in_words))
}

/// Each reason why the gate failed.
pub fn gate_failures(gate: &Gate) -> Vec<String> {
    missing_failures(gate).chain(gate.rises.iter().filter(|rise| rise.failed).map(rise_in_words)).collect()
}

/// What the gate let through or could not look at.
pub fn gate_warnings(gate: &Gate) -> Vec<String> {
    let unseen = gate.missing.iter().filter(|missing| missing.missing_earlier > 0).map(|missing| {
        let rows = counted(missing.missing_earlier, "row");
        format!("{} is missing {rows}, which the gate leaves out", name(&missing.earlier))
    });
    let unsure = gate.rises.iter().filter(|rise| !rise.failed && rise.scope == Scope::Overall);
    let unsure = unsure.map(|rise| format!("{}, but that could be chance", rise_in_words(rise)));
    unseen.chain(unsure).chain(untested_slices(gate)).collect()
}

fn untested_slices(gate: &Gate) -> Option<String> {
    let is_untested = |rise: &&Rise| matches!(rise.scope, Scope::Slice { .. }) && rise.test.p_value.is_none();
    let mut untested = gate.rises.iter().filter(is_untested);
    let largest = untested.next()?;
    let others = match untested.count() as u64 {
        0 => String::new(),
        others => format!(" and in {}", counted(others, "other slice")),
    };
    Some(format!(
        "{}{others}, but a slice of one speaker, recording or row cannot be tested; save both runs with --by speaker to test each speaker",
        rise_in_words(largest)
    ))
}

pub(crate) fn verdict(gate: &Gate) -> String {
    let failures = gate_failures(gate);
    match &failures[..] {
        [] => format!("Passed: nothing is worse by more than {} and by more than chance.", points(gate.limit)),
        [only] => format!("Failed: {only}."),
        [first, rest @ ..] => format!("Failed: {first}, and {}.", counted(rest.len() as u64, "other check")),
    }
}

pub(crate) fn gate(gate: &Gate, max_rows: usize) -> Option<Section> {
    let has_pairs = gate.rises.iter().any(|rise| rise.later != gate.rises[0].later);
    let row = |rise: &Rise| {
        let test = rise.test;
        let result = match test.p_value {
            _ if rise.failed => "failed",
            Some(_) => "could be chance",
            None => "too little to test",
        };
        let mut cells = vec![Cell::Text(place(&rise.scope))];
        cells.extend(has_pairs.then(|| Cell::name(&rise.later)));
        cells.extend([rise.earlier_rate, rise.later_rate].map(Cell::percent));
        cells.extend([signed(test.difference), signed_interval(test.interval), chance(test.p_value)].map(Cell::Figure));
        cells.extend([rise.tested_over.to_string(), result.into()].map(Cell::Text));
        cells
    };
    let last = ["earlier", "later", "points", INTERVAL, "corrected p", "tested over", "result"];
    let head = ["where"].into_iter().chain(has_pairs.then_some("system")).chain(last);
    let remarks = missing_failures(gate).skip(1).chain(gate_warnings(gate));
    let mut blocks = Vec::from_iter(remarks.map(|remark| Block::Text(remark + ".")));
    blocks.extend(
        (!gate.rises.is_empty()).then(|| Block::Table(Table::new(head, gate.rises.iter().take(max_rows).map(row)))),
    );
    let shown =
        if gate.rises.len() > max_rows { format!(", and the first {max_rows} are shown") } else { String::new() };
    blocks.push(Block::Aside(format!(
        "Rates tested: {}. Rates that rose by more than {}: {}{shown}. Only rows that both runs transcribed count, and \
        the p-values are corrected for the number of tests.",
        count(gate.tests),
        points(gate.limit),
        count(gate.rises.len() as u64),
    )));
    Section::of("Gate", [blocks.into()])
}
