//! The report on voice commands, in the same sections for the terminal and the page.

pub(crate) mod compared;
mod comparisons;
mod grammar;
mod intents;
mod outcomes;
mod sweep;
mod target;
mod turn_list;
mod turns;

use misheard_core::commands::summary::{Summary, System};

pub use compared::command_gate_failures;
pub use grammar::trial_terminal;
pub(crate) use outcomes::{rule, verdict};
pub use turn_list::TurnsShown;

use crate::html::{Basis, Page, basis_of_run};
use crate::layout::{Block, Part, Section};
use crate::notebook::Notebook;
use crate::terminal::signed;
use crate::words::{count, name, printable};

/// How much of each long list a view has room for.
#[derive(Clone, Copy)]
struct ListLimits {
    /// The most intents that the confusion matrix shows.
    intents: usize,
    /// Rows of slots, slices and confusions.
    rows: usize,
}

const TERMINAL: ListLimits = ListLimits { intents: 10, rows: 12 };
const PAGE: ListLimits = ListLimits { intents: 20, rows: 60 };

/// The figures of a run, without its notes and warnings.
pub fn commands_terminal(summary: &Summary, turns: TurnsShown) -> String {
    signed(&led_sections(summary, turns), &summary.signature)
}

/// The terminal's figures as a notebook shows them, under `warnings`.
pub fn commands_notebook(summary: &Summary, warnings: &[String]) -> String {
    let sections = led_sections(summary, TurnsShown::FirstFailed);
    Notebook { warnings, sections, signature: &summary.signature, choice: String::new(), rows: Vec::new() }.to_string()
}

fn led_sections(summary: &Summary, turns: TurnsShown) -> Vec<Section> {
    let sections = sections(summary, TERMINAL, turn_list::as_text(summary, turns));
    Section::lead(verdict(summary)).into_iter().chain(sections).collect()
}

/// The page. `inputs` are the files that were judged.
pub fn commands_html(summary: &Summary, inputs: &[String]) -> String {
    let page = Page {
        systems: summary.systems.iter().map(|system| system.name.as_str()).collect(),
        has_warnings: !summary.warnings.is_empty(),
        verdict: outcomes::verdict(summary),
        sections: page_sections(summary),
        basis: basis_of_run(inputs, basis(summary), [&summary.notes, &summary.warnings], &summary.signature),
        rows: None,
    };
    page.to_string()
}

pub(crate) fn basis(summary: &Summary) -> Basis {
    vec![
        ("Coverage", summary.systems.iter().map(coverage).collect()),
        ("Success rule", vec![outcomes::rule(summary)]),
        ("Language", vec![printable(&summary.languages.join(", "))]),
        ("Normaliser", vec![summary.normalizer.to_string()]),
        ("Certainty", vec![outcomes::certainty(summary)]),
    ]
}

pub(crate) fn page_sections(summary: &Summary) -> Vec<Section> {
    sections(summary, PAGE, turn_list::searchable(summary))
}

fn sections(summary: &Summary, list_limits: ListLimits, turns: Option<Section>) -> Vec<Section> {
    let first = [
        outcomes::totals(summary),
        outcomes::outcomes(summary),
        comparisons::comparisons(summary),
        target::target(summary),
        sweep::sweep(summary),
        intents::intents(summary, list_limits),
        intents::slots(summary, list_limits),
    ];
    let last = [
        turns::transcripts(summary),
        turns::latency(summary),
        grammar::confusables(summary.confusable.as_ref(), list_limits),
        turns,
    ];
    first.into_iter().chain(outcomes::slices(summary, list_limits)).chain(last).flatten().collect()
}

/// A part for each system, under its name where there are several, and then a key if any has figures.
fn per_system(summary: &Summary, title: &str, key: &str, blocks: impl Fn(&System) -> Vec<Block>) -> Option<Section> {
    let heading = |system: &System| (summary.systems.len() > 1).then(|| name(&system.name));
    let parts = summary.systems.iter().map(|system| Part { heading: heading(system), blocks: blocks(system) });
    Section::keyed(title, parts, key)
}

fn left_out(shown: usize, all: usize, what: &str) -> Option<Block> {
    let [shown, all] = (shown < all).then_some([shown, all])?.map(|number| count(number as u64));
    Some(Block::Aside(format!("Showing {shown} of {all} {what}; --json has them all.")))
}

fn coverage(system: &System) -> String {
    let judged = system.figures.command_turns + system.figures.non_command_turns;
    let [judged, missing, extra] = [judged, system.missing, system.extra].map(count);
    format!("{}: {judged} judged; {missing} missing (no prediction); {extra} extra (no label).", name(&system.name))
}
