//! Runs set side by side: their words, their commands, and what their systems' setups differ in.

use misheard_core::Summary;
use misheard_core::bench::Difference;
use misheard_core::commands::compared::Compared;
use misheard_core::gate::Gate;

use super::setup;
use crate::commands::compared;
use crate::html::{Page, basis_of_run};
use crate::layout::Section;
use crate::sections::{gate, sections, verdict};
use crate::tables::{Sheet, sheets_of};
use crate::terminal::{LIST_LIMITS, signed};

/// A comparison of runs, with what their systems' setups differ in where that is known. Any gate's result leads.
pub fn compared_terminal(
    summary: Option<&Summary>,
    commands: Option<&Compared>,
    differences: Option<&[Difference]>,
    gate: Option<&Gate>,
) -> String {
    let of_gate = gate.map(gate::verdict).into_iter();
    let lead =
        of_gate.chain(commands.into_iter().flat_map(compared::verdict)).chain(summary.into_iter().flat_map(verdict));
    let mut figures = summary.map(|summary| sections(summary, LIST_LIMITS)).unwrap_or_default();
    figures.extend(commands.into_iter().flat_map(compared::sections));
    let after_comparisons = 2.min(figures.len());
    figures.splice(after_comparisons..after_comparisons, differences.and_then(setup::differences));
    let first = [Section::lead(lead), gate.and_then(|it| gate::gate(it, LIST_LIMITS.slices))];
    let sections = Vec::from_iter(first.into_iter().flatten().chain(figures));
    let signature = summary.map(|it| &*it.signature).or(commands.map(|it| &*it.signature));
    signed(&sections, signature.unwrap_or_default())
}

/// The page of runs that have commands and no transcripts. `inputs` are the runs.
pub fn compared_commands_html(commands: &Compared, differences: Option<&[Difference]>, inputs: &[String]) -> String {
    let mut sections = compared::sections(commands);
    sections.extend(differences.and_then(setup::differences));
    let page = Page {
        systems: commands.systems.iter().map(|system| system.name.as_str()).collect(),
        has_warnings: false,
        verdict: compared::verdict(commands),
        sections,
        basis: basis_of_run(inputs, Vec::new(), [&[], &[]], &commands.signature),
        rows: None,
    };
    page.to_string()
}

pub fn compared_commands_sheets(commands: &Compared) -> Vec<Sheet> {
    sheets_of(&compared::sections(commands))
}
