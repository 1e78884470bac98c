//! Rates from day to day, week to week or month to month, and where they really changed.

use std::collections::BTreeMap;

use misheard_core::summary::{Difference, Slice, System};
use misheard_core::{Period, Summary};

use super::by_system::{self, MAX_CHARTED};
use super::comparisons::is_real;
use super::slices::{charted, counts_speakers, speakers_cell, vocabulary_tables};
use super::{ListLimits, analysed, per_system};
use crate::interval::Ends;
use crate::layout::{Block, COUNTS, Cell, INTERVAL, Scale, Section, Table, Trend};
use crate::words::{count, counted, fraction, listed, name, points, signed};

/// A table has room for at least this many periods, which are all that are made unasked of half a year.
const MIN_SHOWN: usize = 26;
const MAX_NAMED: usize = 5;

fn change(slice: &Slice) -> Difference {
    slice.period.as_ref().map(|period| period.change).unwrap_or_default()
}

/// "Rose" or "fell", if that was more than chance.
pub(crate) fn real_change(Difference { difference, p_value, .. }: Difference) -> Option<&'static str> {
    difference.filter(|_| is_real(p_value)).map(|difference| if difference > 0.0 { "rose" } else { "fell" })
}

/// `None` unless the column is of dates.
pub(super) fn trend(summary: &Summary, column: &str, list_limits: ListLimits) -> Option<Section> {
    let systems = analysed(summary).filter_map(|(system, analysis)| Some((system, &analysis.slices.get(column)?[..])));
    let systems = Vec::from_iter(systems);
    let all = || systems.iter().flat_map(|system| system.1);
    let length = all().find_map(|slice| slice.period.as_ref())?.length;
    let measure = summary.measure().0;
    let scale = Scale::holding(all().map(charted));
    let has_speakers = all().any(counts_speakers);
    let row = |slice: &&Slice| {
        let (rate, whisker) = charted(slice);
        vec![
            Cell::name(&slice.value),
            Cell::percent(rate),
            scale.bar(rate, whisker, slice.thin),
            Cell::Figure(Ends::of_slice(slice).to_string()),
            Cell::Figure(fraction(slice.totals.errors, slice.totals.ref_len)),
            if has_speakers { speakers_cell(slice.speakers) } else { Cell::Figure(count(slice.utterances)) },
            Cell::Figure(signed(change(slice).difference)),
            Cell::Text(real_change(change(slice)).or(slice.thin.then_some("thin")).unwrap_or_default().into()),
        ]
    };

    let mut lead = Vec::from_iter(systems.iter().map(|(system, slices)| in_words(system, slices, measure, length)));
    lead.push(Block::Trend(chart(&systems, measure, scale)));
    let mut parts = vec![lead.into()];
    parts.extend(per_system(summary, |_, analysis| {
        let Some(all) = analysis.slices.get(column).filter(|all| !all.is_empty()) else { return Vec::new() };
        let left_out = all.len().saturating_sub(list_limits.slices.max(MIN_SHOWN));
        let shown = Vec::from_iter(&all[left_out..]);
        let support = if has_speakers { "speakers" } else { "rows" };
        let head = [&length.to_string(), measure, &scale.label("%"), INTERVAL, COUNTS, support, "change", ""];
        let mut blocks = vec![Block::Table(Table { has_text_bars: true, ..Table::new(head, shown.iter().map(row)) })];
        blocks.extend(vocabulary_tables(&length.to_string(), &shown));
        blocks.extend((left_out > 0).then(|| {
            Block::Aside(format!("Showing the last {} of {} slices; --json has them all.", shown.len(), all.len()))
        }));
        blocks
    }));
    let mut key = format!(
        "The change is in points, against up to four {length}s before. It is called a rise or a fall where that is \
         more than chance, after correcting for the number of {length}s."
    );
    if all().any(|slice| slice.thin) {
        key += &format!(" A thin {length} has a hollow dot, and too few speakers or words to be tested.");
    }
    parts.push(vec![Block::Aside(key)].into());
    parts.push(by_system::blocks(summary, column, list_limits.slices).into());
    Section::of(format!("By {}", name(column)), parts)
}

fn in_words(system: &System, slices: &[Slice], measure: &str, length: Period) -> Block {
    let changed = |slice: &Slice| {
        Some(format!(
            "{} by {} in {}",
            real_change(change(slice))?,
            points(change(slice).difference?),
            name(&slice.value)
        ))
    };
    let changes = Vec::from_iter(slices.iter().filter_map(changed));
    let tested = slices.iter().filter(|slice| change(slice).p_value.is_some()).count() as u64;
    let whose = format!("The {measure} of {}", name(&system.name));
    Block::Text(match tested {
        0 => format!("{whose} cannot be tested for a change, as too few {length}s have enough speakers and words."),
        _ if changes.is_empty() => {
            format!("{whose} changed by no more than chance in {}.", counted(tested, &format!("tested {length}")))
        }
        _ => format!("{whose} {}.", listed(&changes, MAX_NAMED)),
    })
}

fn chart(systems: &[(&System, &[Slice])], measure: &'static str, scale: Scale) -> Trend {
    let mut periods = BTreeMap::new();
    let mut series = Vec::new();
    for (system, slices) in systems.iter().take(MAX_CHARTED) {
        let mut rates = Vec::new();
        for (slice, period) in slices.iter().filter_map(|slice| Some((slice, slice.period.as_ref()?))) {
            let (rate, whisker) = charted(slice);
            periods.insert(period.index, name(&slice.value));
            rates.extend(scale.mark(rate, whisker, slice.thin).map(|mark| (period.index, mark)));
        }
        series.push((name(&system.name), rates));
    }
    Trend { measure, scale, periods: periods.into_iter().collect(), series }
}
