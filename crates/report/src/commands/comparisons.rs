//! Whether one system really does better than another.

use misheard_core::commands::summary::{Comparison, Measure, Summary};

use crate::interval::Ends;
use crate::layout::{Block, Cell, Scale, Section, Table};
use crate::sections::comparisons::{LEVEL, difference_cells, judgement};
use crate::words::{count, name, points};

fn measured(comparison: &Comparison) -> &'static str {
    match comparison.measure {
        Measure::Correct => "correct",
        Measure::WrongAction => "wrong actions",
    }
}

pub(super) fn in_words(comparison: &Comparison) -> String {
    let a = name(&comparison.a);
    let b = name(&comparison.b);
    let what = if comparison.measure == Measure::Correct { "correct commands" } else { "wrong actions" };
    match comparison.difference {
        None => format!("{a} and {b} share no turn on which to compare {what}."),
        Some(0.0) => format!("{a} and {b} have as many {what} on the turns they share."),
        Some(difference) => {
            let b_is_better = (difference > 0.0) == (comparison.measure == Measure::Correct);
            let [better, worse] = if b_is_better { [b, a] } else { [a, b] };
            format!(
                "On {what}, {better} is {} better than {worse}, {}.",
                points(difference),
                judgement(comparison.p_value)
            )
        }
    }
}

pub(super) fn comparisons(summary: &Summary) -> Option<Section> {
    section(&summary.comparisons)
}

pub(super) fn section(comparisons: &[Comparison]) -> Option<Section> {
    let comparisons = Some(comparisons).filter(|comparisons| !comparisons.is_empty())?;
    let scale = Scale::holding(comparisons.iter().map(|each| (each.difference, each.interval)));
    let row = |each: &Comparison| {
        let mut cells = Vec::from(difference_cells(
            [&each.a, &each.b],
            each.difference,
            Ends::of(each.interval),
            each.p_value,
            scale,
        ));
        cells.insert(1, Cell::Text(measured(each).into()));
        cells.push(Cell::Figure(count(each.turns)));
        cells
    };
    let head = ["difference", "in", "points", &scale.label(" points"), "95% interval", "corrected p", "turns"];
    let mut blocks = vec![Block::Table(Table::new(head, comparisons.iter().map(row)))];
    blocks.extend(comparisons.iter().map(|each| Block::Text(in_words(each))));
    blocks.push(Block::Aside(format!(
        "A difference is called real if p is under {LEVEL} after Holm's correction for the number of pairs."
    )));
    Section::of("Comparisons", [blocks.into()])
}
