//! Whether one system is really better than another.

use misheard_core::Summary;
use misheard_core::summary::{Comparison, DifferingRow};

use super::Room;
use crate::layout::{Block, Cell, RowMention, Scale, Section, Table};
use crate::words::{NO_FIGURE, count, name, points, signed};

/// The corrected p-value under which a difference is called real.
const LEVEL: f64 = 0.05;

fn is_real(comparison: &Comparison) -> bool {
    comparison.p_value.is_some_and(|p| p < LEVEL)
}

fn p_value(comparison: &Comparison) -> String {
    match comparison.p_value {
        None => NO_FIGURE.into(),
        Some(p) if p < 0.001 => "<0.001".into(),
        Some(p) => format!("{p:.3}"),
    }
}

fn better_first<T>(comparison: &Comparison, [a, b]: [T; 2]) -> [T; 2] {
    if comparison.difference.is_some_and(|difference| difference < 0.0) { [b, a] } else { [a, b] }
}

pub(super) fn in_words(comparison: &Comparison) -> String {
    let (a, b) = (name(&comparison.a), name(&comparison.b));
    let Some(difference) = comparison.difference else {
        return format!("{a} and {b} have no scored reference text in common.");
    };
    if difference == 0.0 {
        return format!("{a} and {b} have the same error rate on the rows they share.");
    }
    let [better, worse] = better_first(comparison, [a, b]);
    let judgement = match comparison.p_value {
        None => "but there is too little data to tell that from chance",
        Some(_) if is_real(comparison) => "a real difference",
        Some(_) => "but that could be chance",
    };
    format!("{better} is {} better than {worse}, {judgement}.", points(difference))
}

pub(super) fn comparisons(summary: &Summary, room: Room) -> Option<Section> {
    let comparisons = &summary.comparisons;
    if comparisons.is_empty() {
        return None;
    }
    let scale = Scale::holding(comparisons.iter().map(|comparison| (comparison.difference, comparison.interval)));
    let row = |comparison: &Comparison| {
        let ends = comparison.interval.map(|[low, high]| format!("{} to {}", signed(Some(low)), signed(Some(high))));
        vec![
            Cell::Text(format!("{} − {}", name(&comparison.b), name(&comparison.a))),
            Cell::Figure(signed(comparison.difference)),
            scale.bar(comparison.difference, comparison.interval, !is_real(comparison)),
            Cell::Figure(ends.unwrap_or(NO_FIGURE.into())),
            Cell::Figure(p_value(comparison)),
            Cell::Figure(count(comparison.utterances)),
        ]
    };
    let head = ["difference", "points", &scale.label(" points"), "95% interval", "corrected p", "rows"];
    let mut blocks = vec![Block::Table(Table::new(head, comparisons.iter().map(row)))];
    for comparison in comparisons {
        let mention = |row: &DifferingRow| {
            let [first, second] = better_first(comparison, [row.a_errors, row.b_errors]).map(count);
            RowMention { id: row.id.clone(), detail: format!(" ({first} v {second})") }
        };
        let rows: Vec<RowMention> = comparison.rows.iter().take(room.row_ids).map(mention).collect();
        blocks.push(Block::Text(in_words(comparison)));
        blocks.extend((!rows.is_empty()).then_some(Block::Rows("Their errors differ most in", rows)));
    }
    let resampled = summary.resampling.map(|how| format!(" Both systems get the same draws of {}.", how.of));
    blocks.push(Block::Aside(format!(
        "Real means p under {LEVEL}, after Holm's correction for the number of comparisons.{}",
        resampled.unwrap_or_default()
    )));
    Section::of("Comparisons", [blocks.into()])
}
