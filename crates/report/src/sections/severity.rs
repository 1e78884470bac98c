//! How much the errors cost a reader, and why.

use std::collections::BTreeMap;

use misheard_core::{Scored, Summary};

use super::analysed;
use crate::layout::{Block, Cell, Section, Table};
use crate::words::{count, name};

const MAX_REASONS: usize = 4;

fn largest_first(parts: &BTreeMap<String, f64>) -> impl Iterator<Item = (String, f64)> {
    let mut parts = Vec::from_iter(parts.iter().map(|(reason, &points)| (name(reason), points)));
    parts.sort_by(|a, b| b.1.total_cmp(&a.1));
    parts.into_iter()
}

/// As "severity 9.9: negation 8.0, letters 1.9". A row with no points has none.
pub(crate) fn row_severity(scored: &Scored) -> Option<String> {
    let severity = scored.severity.as_ref().filter(|severity| severity.total() > 0.0)?;
    let reasons =
        Vec::from_iter(largest_first(&severity.parts()).map(|(reason, points)| format!("{reason} {points:.1}")));
    Some(format!("severity {:.1}: {}", severity.total(), reasons.join(", ")))
}

pub(super) fn severity(summary: &Summary) -> Option<Section> {
    let rows = analysed(summary).filter_map(|(system, analysis)| {
        let total = analysis.severity?;
        let share = |(reason, points)| format!("{reason} {:.0}%", 100.0 * points / total);
        let reasons = Vec::from_iter(largest_first(&analysis.severity_parts).take(MAX_REASONS).map(share));
        let rate = analysis.severity_rate.map_or("n/a".into(), |rate| format!("{:.1}", 100.0 * rate));
        let points = Cell::Figure(count(total.round() as u64));
        Some(vec![Cell::name(&system.name), Cell::Figure(rate), points, Cell::Text(reasons.join(", "))])
    });
    let table = Table::new(["system", &format!("per 100 {}", summary.measure().1), "points", "mostly from"], rows);
    let key = "Severity estimates how much the errors matter to a reader, and less is better. Points come from each error's kind, from the letters lost or added, and with --meaning from a sentence model.";
    let blocks = (!table.rows.is_empty()).then(|| vec![Block::Table(table), Block::Aside(key.into())])?;
    Section::of("Severity", [blocks.into()])
}
