//! The rates of each group of rows.

use std::collections::BTreeSet;

use misheard_core::Summary;
use misheard_core::summary::{Slice, SliceGap, System};

use super::{Room, analysed, per_system, vocabulary};
use crate::layout::{Block, COUNTS, Cell, Scale, Section, Table};
use crate::words::{count, fraction, interval, name, percent, points};

pub(super) fn slices(summary: &Summary, room: Room) -> Vec<Option<Section>> {
    let columns: BTreeSet<&String> = analysed(summary).flat_map(|(_, analysis)| analysis.slices.keys()).collect();
    columns.into_iter().map(|column| by_column(summary, column, room)).collect()
}

fn by_column(summary: &Summary, column: &str, room: Room) -> Option<Section> {
    let measure = summary.measure().0;
    let all_shown = analysed(summary).filter_map(|(_, a)| a.slices.get(column)).flat_map(|all| shown(all, room));
    let scale = Scale::holding(all_shown.clone().map(|slice| (slice.totals.rate, slice.interval)));
    let row = |slice: &&Slice| {
        let rate = slice.totals.rate;
        let resampled_otherwise = slice.resampled.filter(|&of| summary.resampling.is_some_and(|all| all.of != of));
        let remarks = [slice.thin.then(|| "thin".to_owned()), resampled_otherwise.map(|of| format!("{of} resampled"))];
        vec![
            Cell::name(&slice.value),
            Cell::percent(rate),
            scale.bar(rate, slice.interval, slice.thin),
            Cell::Figure(interval(slice.interval)),
            Cell::Figure(fraction(slice.totals.errors, slice.totals.ref_len)),
            Cell::Figure(count(slice.utterances)),
            Cell::percent(slice.weighted_rate),
            Cell::Text(remarks.into_iter().flatten().collect::<Vec<_>>().join(", ")),
        ]
    };
    let mut parts = per_system(summary, |system, analysis| {
        let Some(all) = analysis.slices.get(column).filter(|all| !all.is_empty()) else { return Vec::new() };
        let shown = shown(all, room);
        let head = [&name(column), measure, &scale.label("%"), "95% interval", COUNTS, "rows", "weighted", ""];
        let mut blocks = Vec::from_iter(analysis.slice_gaps.get(column).map(|gap| in_words(system, gap)));
        blocks.push(Block::Table(Table::new(head, shown.iter().map(row))));
        let dialects = shown.iter().filter_map(|slice| Some((&*slice.value, slice.dialect.as_ref()?)));
        blocks.extend(vocabulary::dialect_table(column, dialects));
        let terms = shown.iter().filter_map(|slice| Some((&*slice.value, slice.terms.as_ref()?)));
        blocks.extend(vocabulary::terms_table(column, terms));
        if shown.len() < all.len() {
            let shown = count(shown.len() as u64);
            let all = count(all.len() as u64);
            blocks.push(Block::Aside(format!("Showing {shown} of {all} slices; --json has them all.")));
        }
        blocks
    });
    if all_shown.clone().any(|slice| slice.thin) {
        parts.push(vec![Block::Aside("A thin slice is too small to judge by.".into())].into());
    }
    Section::of(format!("By {}", name(column)), parts)
}

/// The first slices that there is room for, in their order. Thin ones are the first to go.
fn shown(all: &[Slice], room: Room) -> Vec<&Slice> {
    let mut places: Vec<usize> = (0..all.len()).collect();
    places.sort_by_key(|&place| all[place].thin);
    places.truncate(room.slices);
    places.sort_unstable();
    places.into_iter().map(|place| &all[place]).collect()
}

fn in_words(system: &System, gap: &SliceGap) -> Block {
    Block::Text(format!(
        "Overall {}; worst {} at {}, {} above {} at {}{}.",
        percent(system.totals.rate),
        name(&gap.worst),
        percent(gap.worst_rate),
        points(gap.gap),
        name(&gap.best),
        percent(gap.best_rate),
        if gap.thin { " (this rests on a thin slice)" } else { "" },
    ))
}
