//! Turns a summary into sections of sentences, tables and charts.

mod audit;
mod by_kind;
mod by_system;
pub(crate) mod comparisons;
mod confidence;
pub(crate) mod critical;
mod errors;
pub(crate) mod gate;
mod punctuation;
mod severity;
mod slices;
mod totals;
mod trend;
mod vocabulary;

use misheard_core::Summary;
use misheard_core::gate::Gate;
use misheard_core::summary::{Analysis, System};

use crate::layout::{Block, Part, Section};
use crate::words::name;

pub(crate) use audit::audit_sections;
pub(crate) use by_system::MAX_CHARTED;
pub use gate::{gate_failures, gate_warnings};
pub(crate) use severity::row_severity;
pub(crate) use slices::speakers_cell;
pub(crate) use totals::{coverage, ends_of, resampling, resampling_in_words, verdict};
pub(crate) use trend::real_change;

/// How much of each long list a view has room for.
#[derive(Clone, Copy)]
pub(crate) struct ListLimits {
    pub confusions: usize,
    /// The confusions of each kind.
    pub each_kind: usize,
    pub slices: usize,
    pub terms: usize,
    pub row_ids: usize,
}

pub(crate) fn sections(summary: &Summary, list_limits: ListLimits) -> Vec<Section> {
    let first = [
        totals::totals(summary),
        comparisons::comparisons(summary, list_limits),
        errors::kinds(summary),
        by_kind::tests(summary),
        severity::severity(summary),
        errors::confusions(summary, list_limits),
        by_kind::confusions(summary, list_limits),
    ];
    let last = [
        punctuation::punctuation(summary),
        vocabulary::dialect(summary),
        vocabulary::terms(summary, list_limits),
        confidence::confidence(summary),
        errors::findings(summary, list_limits),
        totals::normalizer_steps(summary),
    ];
    first.into_iter().chain(slices::slices(summary, list_limits)).chain(last).flatten().collect()
}

/// The same under the answer.
pub(crate) fn led_sections(summary: &Summary, list_limits: ListLimits) -> Vec<Section> {
    Section::lead(verdict(summary)).into_iter().chain(sections(summary, list_limits)).collect()
}

/// The sections, and last of all the gate, if one was set.
pub(crate) fn sections_with_gate(summary: &Summary, gate: Option<&Gate>, list_limits: ListLimits) -> Vec<Section> {
    sections(summary, list_limits).into_iter().chain(gate.and_then(|it| gate::gate(it, list_limits.slices))).collect()
}

/// The systems that have a rate, best first.
fn ranked(summary: &Summary) -> Vec<&System> {
    let mut ranked = Vec::from_iter(summary.systems.iter().filter(|system| system.totals.rate.is_some()));
    ranked.sort_by(|a, b| a.totals.rate.unwrap_or(0.0).total_cmp(&b.totals.rate.unwrap_or(0.0)));
    ranked
}

fn analysed(summary: &Summary) -> impl Iterator<Item = (&System, &Analysis)> + Clone {
    summary.systems.iter().filter_map(|system| Some((system, system.analysis.as_ref()?)))
}

/// A part for each analysed system, under its name where there are several.
fn per_system(summary: &Summary, blocks: impl Fn(&System, &Analysis) -> Vec<Block>) -> Vec<Part> {
    let part = |(system, analysis): (&System, &Analysis)| Part {
        heading: (summary.systems.len() > 1).then(|| name(&system.name)),
        blocks: blocks(system, analysis),
    };
    analysed(summary).map(part).collect()
}
