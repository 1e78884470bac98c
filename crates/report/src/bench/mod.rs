//! The sections that a bench puts above those of `score` and `commands`.

mod blame;
mod compared;
mod cost;
mod disagreement;
mod grid;
mod setup;
mod speed;

pub use compared::{compared_commands_html, compared_commands_sheets, compared_terminal};
pub use cost::dry_run_terminal;
use misheard_core::bench::Summary;

use crate::html::{Basis, basis_of_run};
use crate::layout::{Block, Section};
use crate::notebook::Notebook;
use crate::terminal::signed;
use crate::words::{counted, name, printable};

/// The figures of a bench, without its notes and warnings.
pub fn bench_terminal(summary: &Summary) -> String {
    signed(&led_sections(summary), signature(summary))
}

/// The same as a notebook shows them, under `warnings`.
pub fn bench_notebook(summary: &Summary, warnings: &[String]) -> String {
    let mut sections = led_sections(summary);
    sections.retain(|section| !matches!(section.parts[0].blocks[0], Block::Passages(_)));
    Notebook { warnings, sections, signature: signature(summary), choice: String::new(), rows: Vec::new() }.to_string()
}

fn led_sections(summary: &Summary) -> Vec<Section> {
    Section::lead(verdict(summary)).into_iter().chain(sections(summary)).collect()
}

pub(crate) fn verdict(summary: &Summary) -> Vec<String> {
    let mut sentences = Vec::new();
    sentences.extend(summary.overall.commands.iter().flat_map(crate::commands::verdict));
    sentences.extend(summary.overall.score.iter().flat_map(crate::sections::verdict));
    let shared = Vec::from_iter(summary.conditions.iter().filter(|it| it.systems.len() == summary.systems.len()));
    if let Some(lead) = sentences.first_mut().filter(|_| summary.conditions.len() > 1) {
        *lead = match shared[..] {
            [only] => format!("In {}, the one condition that all systems have, {lead}", name(&only.name)),
            _ => format!("Over {}, {lead}", counted(shared.len() as u64, "condition")),
        };
    }
    sentences.extend(summary.disagreement.iter().flat_map(|found| disagreement::verdict(summary, found)));
    sentences.extend(blame::first_to_fix(summary));
    sentences.extend(speed::against_budget(summary));
    sentences
}

pub(crate) fn sections(summary: &Summary) -> Vec<Section> {
    let differences = (summary.systems.len() > 1).then(|| setup::differences(&summary.differences)).flatten();
    let found = summary.disagreement.as_ref();
    let others = [
        grid::rates(summary),
        grid::commands(summary),
        grid::failures(summary),
        cost::costs(summary),
        blame::of_commands(summary),
        blame::causes(summary),
        blame::sweep(summary),
        blame::layers(summary),
        speed::modes(summary),
        differences,
        found.and_then(disagreement::passages),
    ];
    found.into_iter().flat_map(|found| disagreement::sections(summary, found)).chain(others).flatten().collect()
}

fn signature(summary: &Summary) -> &str {
    let score = summary.overall.score.as_ref();
    let commands = summary.overall.commands.as_ref();
    commands
        .map(|it| &*it.signature)
        .or(score.map(|it| &*it.signature))
        .or(summary.disagreement.as_ref().map(|it| &*it.signature))
        .unwrap_or_default()
}

pub(crate) fn basis(summary: &Summary, plan: &str, of_scoring: Basis) -> Basis {
    let conditions = summary.conditions.iter().map(|it| format!("{}: {}", name(&it.name), printable(&it.recipe)));
    let systems = summary.systems.iter().map(|system| {
        let settings = Vec::from_iter(system.setup.iter().map(|(what, value)| format!("{what} {value}")));
        format!("{}: {}", name(&system.name), printable(&settings.join(", ")))
    });
    let set = format!("{}; seed {}", counted(summary.recordings, "recording"), summary.seed);
    let own = [("Set", vec![set]), ("Conditions", conditions.collect()), ("Systems", systems.collect())];
    let own = own.into_iter().chain(of_scoring).collect();
    basis_of_run(&[plan.to_owned()], own, [&summary.notes, &summary.warnings], signature(summary))
}
