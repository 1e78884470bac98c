//! Turns a summary into sections of sentences, tables and charts.

mod audit;
pub(crate) mod comparisons;
mod confidence;
mod critical;
mod errors;
mod punctuation;
mod severity;
mod slices;
mod totals;
mod vocabulary;

use misheard_core::Summary;
use misheard_core::summary::{Analysis, System};

use crate::layout::{Block, Part, Section};
use crate::words::name;

pub(crate) use audit::audit_sections;
pub(crate) use severity::row_severity;
pub(crate) use totals::{coverage, resampling, verdict};

/// How much of each long list a view has room for.
#[derive(Clone, Copy)]
pub(crate) struct Room {
    pub confusions: usize,
    pub slices: usize,
    pub row_ids: usize,
}

pub(crate) fn sections(summary: &Summary, room: Room) -> Vec<Section> {
    let first = [
        totals::totals(summary),
        comparisons::comparisons(summary, room),
        errors::kinds(summary),
        severity::severity(summary),
        errors::confusions(summary, room),
    ];
    let last = [
        punctuation::punctuation(summary),
        vocabulary::dialect(summary),
        vocabulary::terms(summary),
        confidence::confidence(summary),
        errors::findings(summary, room),
        totals::normalizer_steps(summary),
    ];
    first.into_iter().chain(slices::slices(summary, room)).chain(last).flatten().collect()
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
