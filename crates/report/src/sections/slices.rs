//! The rates of each group of rows.

use std::collections::BTreeSet;

use misheard_core::Summary;
use misheard_core::summary::{Interval, Slice, SliceGap, System};

use super::{ListLimits, analysed, by_system, per_system, ranked, trend, vocabulary};
use crate::interval::Ends;
use crate::layout::{Block, COUNTS, Cell, INTERVAL, Scale, Section, Table};
use crate::words::{NO_FIGURE, count, fraction, listed, name, percent, points};

pub(super) fn slices(summary: &Summary, list_limits: ListLimits) -> Vec<Option<Section>> {
    let columns: BTreeSet<&String> = analysed(summary).flat_map(|(_, analysis)| analysis.slices.keys()).collect();
    let section = |column: &String| {
        trend::trend(summary, column, list_limits).or_else(|| by_column(summary, column, list_limits))
    };
    columns.into_iter().map(section).collect()
}

pub(crate) fn speakers_cell(speakers: Option<u64>) -> Cell {
    Cell::Figure(speakers.map_or(NO_FIGURE.into(), count))
}

/// False for a slice of the speaker column, which has one speaker by design.
pub(super) fn counts_speakers(slice: &Slice) -> bool {
    slice.speakers_needed.is_some() || slice.speakers.is_some_and(|speakers| speakers > 1 || slice.interval.is_none())
}

/// The rate and whisker of a slice's bar. That of a thin slice may be so wide as to flatten all the others.
pub(super) fn charted(slice: &Slice) -> (Option<f64>, Option<Interval>) {
    (slice.totals.rate, Ends::of_slice(slice).known().filter(|_| !slice.thin))
}

fn by_column(summary: &Summary, column: &str, list_limits: ListLimits) -> Option<Section> {
    let measure = summary.measure().0;
    let all_shown = analysed(summary).filter_map(|(_, a)| a.slices.get(column)).flat_map(|all| shown(all, list_limits));
    let scale = Scale::holding(all_shown.clone().map(charted));
    let has_speakers = all_shown.clone().any(counts_speakers);
    let has_needs = all_shown.clone().any(|slice| slice.speakers_needed.is_some());
    let row = |slice: &&Slice| {
        let (rate, whisker) = charted(slice);
        let resampled = slice.resampled.filter(|_| Ends::of_slice(slice).known().is_some());
        let resampled_otherwise = resampled.filter(|&of| summary.resampling.is_some_and(|all| all.of != of));
        let remarks = [slice.thin.then(|| "thin".to_owned()), resampled_otherwise.map(|of| format!("{of} resampled"))];
        let mut cells = vec![
            Cell::name(&slice.value),
            Cell::percent(rate),
            scale.bar(rate, whisker, slice.thin),
            Cell::Figure(Ends::of_slice(slice).to_string()),
            Cell::Figure(fraction(slice.totals.errors, slice.totals.ref_len)),
        ];
        cells.extend(has_speakers.then(|| speakers_cell(slice.speakers)));
        cells.extend(has_needs.then(|| speakers_cell(slice.speakers_needed)));
        cells.extend([Cell::Figure(count(slice.utterances)), Cell::percent(slice.weighted_rate)]);
        cells.push(Cell::Text(remarks.into_iter().flatten().collect::<Vec<_>>().join(", ")));
        cells
    };
    let mut parts = vec![by_system::blocks(summary, column, list_limits.slices).into()];
    parts.extend(per_system(summary, |system, analysis| {
        let Some(all) = analysis.slices.get(column).filter(|all| !all.is_empty()) else { return Vec::new() };
        let shown = shown(all, list_limits);
        let mut head = vec![name(column), measure.into(), scale.label("%"), INTERVAL.into(), COUNTS.into()];
        let last = [has_speakers.then_some("speakers"), has_needs.then_some("needed")];
        head.extend(last.into_iter().flatten().chain(["rows", "weighted", ""]).map(String::from));
        let mut blocks = Vec::from_iter(analysis.slice_gaps.get(column).map(|gap| in_words(system, gap)));
        blocks.push(Block::Table(Table::new(head, shown.iter().map(row))));
        blocks.extend(vocabulary_tables(column, &shown));
        if shown.len() < all.len() {
            let shown = count(shown.len() as u64);
            let all = count(all.len() as u64);
            blocks.push(Block::Aside(format!("Showing {shown} of {all} slices; --json has them all.")));
        }
        blocks
    }));
    let mut last = Vec::from_iter(more_speakers(summary, column, list_limits));
    let key = [
        all_shown.clone().any(|slice| slice.thin).then_some("A thin slice has too few speakers or words to judge by."),
        has_needs.then_some(
            "\"Needed\" is roughly how many speakers it takes to measure the rate to within a fifth of its value.",
        ),
    ];
    let key = Vec::from_iter(key.into_iter().flatten()).join(" ");
    last.extend((!key.is_empty()).then_some(Block::Aside(key)));
    parts.push(last.into());
    Section::of(format!("By {}", name(column)), parts)
}

pub(super) fn vocabulary_tables(column: &str, slices: &[&Slice]) -> Vec<Block> {
    let dialects = slices.iter().filter_map(|slice| Some((&*slice.value, slice.dialect.as_ref()?)));
    let terms = slices.iter().filter_map(|slice| Some((&*slice.value, slice.terms.as_ref()?)));
    vocabulary::dialect_table(column, dialects).into_iter().chain(vocabulary::terms_table(column, terms)).collect()
}

fn shown(all: &[Slice], list_limits: ListLimits) -> Vec<&Slice> {
    first(all, list_limits.slices, |slice| slice.thin)
}

/// The slices that there is room for, in their order. Those of the highest `rank` are the first to go.
pub(super) fn first<Rank: Ord>(all: &[Slice], list_limits: usize, rank: impl Fn(&Slice) -> Rank) -> Vec<&Slice> {
    let mut places: Vec<usize> = (0..all.len()).collect();
    places.sort_by_key(|&place| rank(&all[place]));
    places.truncate(list_limits);
    places.sort_unstable();
    places.into_iter().map(|place| &all[place]).collect()
}

/// The groups that are short of speakers, for the best system, with the shortest first.
fn more_speakers(summary: &Summary, column: &str, list_limits: ListLimits) -> Option<Block> {
    let (best, slices) =
        ranked(summary).into_iter().find_map(|it| Some((it, it.analysis.as_ref()?.slices.get(column)?)))?;
    let lack = |slice: &Slice| slice.speakers_needed?.checked_sub(slice.speakers?).filter(|&more| more > 0);
    let mut short = Vec::from_iter(slices.iter().filter_map(|slice| Some((lack(slice)?, &slice.value))));
    short.sort_by_key(|&(more, _)| std::cmp::Reverse(more));
    let short =
        Vec::from_iter(short.iter().map(|(more, value)| format!("{} (about {} more)", name(value), count(*more))));
    let whose = if summary.systems.len() > 1 { format!(", judging by {}", name(&best.name)) } else { String::new() };
    (!short.is_empty())
        .then(|| Block::Text(format!("More speakers are needed{whose}: {}.", listed(&short, list_limits.row_ids))))
}

fn in_words(system: &System, gap: &SliceGap) -> Block {
    let overall = percent(system.totals.rate);
    if gap.thin {
        return Block::Text(format!("The overall rate is {overall}. The slices are too small to say which is worst."));
    }
    Block::Text(format!(
        "The overall rate is {overall}. The worst slice is {} at {}, which is {} above {} at {}.",
        name(&gap.worst),
        percent(gap.worst_rate),
        points(gap.gap),
        name(&gap.best),
        percent(gap.best_rate),
    ))
}
