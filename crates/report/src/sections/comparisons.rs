//! Whether one system is really better than another.

use misheard_core::Summary;
pub(crate) use misheard_core::summary::LEVEL;
use misheard_core::summary::{Comparison, Difference, DifferingRow};

use super::ListLimits;
use crate::interval::Ends;
use crate::layout::{Block, Cell, RowMention, Scale, Section, Table};
use crate::words::{NO_FIGURE, count, name, points, signed};

pub(crate) fn is_real(p_value: Option<f64>) -> bool {
    p_value.is_some_and(|p| p < LEVEL)
}

pub(super) fn chance(p_value: Option<f64>) -> String {
    p_value.map_or(NO_FIGURE.into(), |p| if p < 0.001 { "<0.001".into() } else { format!("{p:.3}") })
}

/// The same test with its systems the other way round.
pub(super) fn turned(test: Difference) -> Difference {
    let interval = test.interval.map(|[low, high]| [0.0 - high, 0.0 - low]);
    Difference { difference: test.difference.map(|difference| 0.0 - difference), interval, ..test }
}

/// How a sentence on a difference ends.
pub(crate) fn judgement(p_value: Option<f64>) -> &'static str {
    match p_value {
        None => "but there is too little data to tell that from chance",
        Some(_) if is_real(p_value) => "a real difference",
        Some(_) => "but that could be chance",
    }
}

/// The pair, its difference as a figure and a bar, the interval and the p-value.
pub(crate) fn difference_cells(
    [a, b]: [&str; 2],
    difference: Option<f64>,
    ends: Ends,
    p_value: Option<f64>,
    scale: Scale,
) -> [Cell; 5] {
    [
        Cell::Text(format!("{} − {}", name(b), name(a))),
        Cell::Figure(signed(difference)),
        scale.bar(difference, ends.known(), !is_real(p_value)),
        Cell::Figure(ends.signed()),
        Cell::Figure(chance(p_value)),
    ]
}

fn better_first<T>(comparison: &Comparison, [a, b]: [T; 2]) -> [T; 2] {
    if comparison.difference.is_some_and(|difference| difference < 0.0) { [b, a] } else { [a, b] }
}

pub(crate) fn in_words(comparison: &Comparison) -> String {
    let a = name(&comparison.a);
    let b = name(&comparison.b);
    let Some(difference) = comparison.difference else {
        return format!("{a} and {b} have no scored reference text in common.");
    };
    if difference == 0.0 {
        return format!("{a} and {b} have the same error rate on the rows they share.");
    }
    let [better, worse] = better_first(comparison, [a, b]);
    format!("{better} is {} better than {worse}, {}.", points(difference), judgement(comparison.p_value))
}

pub(super) fn comparisons(summary: &Summary, list_limits: ListLimits) -> Option<Section> {
    let comparisons = &summary.comparisons;
    if comparisons.is_empty() {
        return None;
    }
    let ends = |each: &Comparison| Ends::resampled(each.interval, summary.resampling);
    let scale = Scale::holding(comparisons.iter().map(|each| (each.difference, ends(each).known())));
    let row = |each: &Comparison| {
        let cells = difference_cells([&each.a, &each.b], each.difference, ends(each), each.p_value, scale);
        cells.into_iter().chain([Cell::Figure(count(each.utterances))]).collect()
    };
    let head = ["difference", "points", &scale.label(" points"), "95% interval", "corrected p", "rows"];
    let mut blocks = vec![Block::Table(Table::new(head, comparisons.iter().map(row)))];
    for comparison in comparisons {
        let mention = |row: &DifferingRow| {
            let [first, second] = better_first(comparison, [row.a_errors, row.b_errors]).map(count);
            let worse = if row.a_errors > row.b_errors { &comparison.a } else { &comparison.b };
            let worse = summary.systems.iter().position(|system| system.name == *worse).unwrap_or(0);
            let mention = RowMention::at(&row.id, worse, row.place.as_ref());
            RowMention { detail: format!(" ({first} v {second}){}", mention.detail), ..mention }
        };
        let rows: Vec<RowMention> = comparison.rows.iter().take(list_limits.row_ids).map(mention).collect();
        blocks.push(Block::Text(in_words(comparison)));
        blocks.extend((!rows.is_empty()).then_some(Block::Rows("Their error counts differ most in", rows)));
    }
    let resampled = summary.resampling.map(|how| format!(" The test is paired, over the same {}.", how.of));
    blocks.push(Block::Aside(format!(
        "A difference is called real if p is under {LEVEL} after Holm's correction for the number of comparisons.{}",
        resampled.unwrap_or_default()
    )));
    Section::of("Comparisons", [blocks.into()])
}
