//! Which errors were made, and what they point to.

use std::collections::BTreeSet;

use misheard_core::summary::{Confusion, Finding, System};
use misheard_core::{ErrorKind, Summary};

use super::critical::{critical_kinds, not_looked_for};
use super::{ListLimits, analysed, per_system};
use crate::interval::Ends;
use crate::layout::{Block, COUNTS, Cell, INTERVAL, RowMention, Scale, Section, Table};
use crate::words::{count, fraction, name, percent, printable, unit};

pub(super) fn kinds(summary: &Summary) -> Option<Section> {
    let figures = analysed(summary).flat_map(|(_, analysis)| &analysis.kinds);
    let kinds: BTreeSet<ErrorKind> =
        figures.clone().filter(|(_, figures)| figures.errors + figures.ref_len > 0).map(|(&kind, _)| kind).collect();
    if kinds.is_empty() {
        return None;
    }
    let passes_whole = figures.clone().any(|(_, figures)| figures.errors > figures.ref_len);
    let ends_of = |interval| Ends::resampled(interval, summary.resampling);
    let scale = Scale::holding(figures.map(|(_, figures)| (figures.rate, ends_of(figures.interval).known())));
    let has_intervals = analysed(summary).flat_map(|(_, it)| it.kinds.values()).any(|it| it.interval.is_some());
    let systems = analysed(summary).flat_map(|(system, _)| {
        let ends = has_intervals.then(|| INTERVAL.into());
        [name(&system.name), scale.label("%")].into_iter().chain(ends).chain([COUNTS.into()])
    });
    let row = |kind: &ErrorKind| {
        let cells = analysed(summary).flat_map(|(_, analysis)| {
            let figures = analysis.kinds.get(kind).copied().unwrap_or_default();
            let counts = Cell::Figure(fraction(figures.errors, figures.ref_len));
            let ends = has_intervals.then(|| Cell::Figure(ends_of(figures.interval).to_string()));
            let bar = scale.bar(figures.rate, ends_of(figures.interval).known(), false);
            [Cell::percent(figures.rate), bar].into_iter().chain(ends).chain([counts])
        });
        [Cell::Text(kind.to_string())].into_iter().chain(cells).collect()
    };
    let table = Table::new(["kind".to_owned()].into_iter().chain(systems), kinds.iter().map(row));

    let mut blocks = vec![Block::Table(table)];
    blocks.extend(analysed(summary).map(|(system, analysis)| {
        Block::Text(format!(
            "{} has a weighted error rate of {}, and a critical error in {} of rows ({}).",
            name(&system.name),
            percent(analysis.weighted_rate),
            percent(analysis.critical_utterance_rate),
            fraction(analysis.critical_utterances, system.utterances),
        ))
    }));
    blocks.extend(not_looked_for(summary).map(Block::Text));
    let mut key = format!(
        "For each kind, N counts the reference words that such an error could affect. The critical kinds are {}.",
        critical_kinds(summary, "and")
    );
    if passes_whole {
        key += " Insertions count as errors too, so a rate can pass 100%.";
    }
    if let Some(weights) = &summary.weights {
        let each: Vec<String> = kinds.iter().map(|&kind| format!("{kind} {}", weights.of(kind))).collect();
        key += &format!(
            " The weights are {}; a misspelling or inflection weighs at most {}.",
            each.join(", "),
            weights.near_miss
        );
    }
    blocks.push(Block::Aside(key));
    Section::of("Kinds of error", [blocks.into()])
}

pub(super) fn confusion_cells(confusion: &Confusion) -> Vec<Cell> {
    let side = |side: &Option<String>, absent: &str| Cell::Text(side.as_deref().map_or(absent.into(), unit));
    let times = Cell::Figure(count(confusion.count));
    vec![side(&confusion.reference, "(inserted)"), side(&confusion.hypothesis, "(deleted)"), times]
}

pub(super) fn confusions(summary: &Summary, list_limits: ListLimits) -> Option<Section> {
    let parts = per_system(summary, |_, analysis| {
        let table = Table::new(
            ["said", "written", "times"],
            analysis.confusions.iter().take(list_limits.confusions).map(confusion_cells),
        );
        Vec::from_iter((!table.rows.is_empty()).then_some(Block::Table(table)))
    });
    Section::of("Commonest confusions", parts).map(|section| Section { narrow: true, ..section })
}

pub(super) fn findings(summary: &Summary, list_limits: ListLimits) -> Option<Section> {
    let blocks = |system: &System, finding: &Finding| {
        let index = summary.systems.iter().position(|other| other.name == system.name).unwrap_or(0);
        let mention = |id: &String| RowMention::at(id, index, finding.places.iter().find(|place| place.id == *id));
        let rows: Vec<RowMention> = finding.rows.iter().take(list_limits.row_ids).map(mention).collect();
        [Block::Text(printable(&finding.text)), Block::Aside(printable(&finding.evidence))]
            .into_iter()
            .chain((!rows.is_empty()).then_some(Block::Rows("See", rows)))
    };
    let parts = per_system(summary, |system, it| it.findings.iter().flat_map(|it| blocks(system, it)).collect());
    Section::of("Findings", parts)
}
