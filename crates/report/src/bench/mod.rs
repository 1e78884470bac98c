//! The sections that a bench puts above those of `score` and `commands`.

mod blame;
mod grid;
mod setup;
mod speed;

use misheard_core::bench::{Difference, Summary};

use crate::html::{Basis, basis_of_run};
use crate::layout::Section;
use crate::terminal::{LIST_LIMITS, signed};
use crate::words::{counted, name, printable};

/// The figures of a bench, without its notes and warnings.
pub fn bench_terminal(summary: &Summary) -> String {
    let lead = verdict(summary).into_iter().map(crate::layout::Block::Text).collect::<Vec<_>>();
    signed(&Vec::from_iter(Section::of("", [lead.into()]).into_iter().chain(sections(summary))), signature(summary))
}

/// A comparison of runs, with what their systems' setups differ in where that is known, and last the gate.
pub fn compared_terminal(
    summary: &misheard_core::Summary,
    differences: Option<&[Difference]>,
    gate: Option<&misheard_core::gate::Gate>,
) -> String {
    let mut sections = crate::sections::sections_with_gate(summary, gate, LIST_LIMITS);
    sections.splice(2.min(sections.len())..2.min(sections.len()), differences.and_then(setup::differences));
    signed(&sections, &summary.signature)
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
    sentences.extend(blame::first_to_fix(summary));
    sentences.extend(speed::against_budget(summary));
    sentences
}

pub(crate) fn sections(summary: &Summary) -> Vec<Section> {
    let differences = (summary.systems.len() > 1).then(|| setup::differences(&summary.differences)).flatten();
    [
        grid::rates(summary),
        grid::commands(summary),
        grid::failures(summary),
        blame::causes(summary),
        blame::sweep(summary),
        blame::layers(summary),
        speed::modes(summary),
        differences,
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn signature(summary: &Summary) -> &str {
    let score = summary.overall.score.as_ref();
    let commands = summary.overall.commands.as_ref();
    commands.map(|it| &*it.signature).or(score.map(|it| &*it.signature)).unwrap_or_default()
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
