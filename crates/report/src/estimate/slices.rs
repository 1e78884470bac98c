//! An estimate's slices: each system's rate in them, who is ahead where, and changes over time.

use misheard_core::summary::SliceDifference;
use misheard_sampling::summary::{Comparison, Estimated, Slice, System};

use super::left_out;
use super::sections::{per_system, rate_cells, scale};
use crate::layout::{Block, Cell, INTERVAL, Scale, Section, Table, Trend};
use crate::sections::comparisons::is_real;
use crate::sections::{MAX_CHARTED, real_change};
use crate::words::{count, counted, fraction, listed, name, points, signed};

const MAX_NAMED: usize = 5;

pub(super) fn slices(estimated: &Estimated, column: &str, max_slices: usize) -> Option<Section> {
    let all = &estimated.systems[0].slices[column];
    let length = all.iter().find_map(|slice| Some(slice.period.as_ref()?.length));
    // Where they do not all fit, the latest periods or the slices with most labels are shown, in their order.
    let mut shown = Vec::from_iter(0..all.len());
    shown.sort_by_key(|&at| std::cmp::Reverse(if length.is_some() { at as u64 } else { all[at].labelled_clips }));
    shown.truncate(max_slices);
    shown.sort_unstable();
    let charted = estimated.systems.iter().flat_map(|it| shown.iter().map(move |&at| &it.slices[column][at].figures));
    let scale = scale(charted);

    let row = |slice: &Slice| {
        let title = name(&slice.value) + if slice.thin { " (thin)" } else { "" };
        let labelled = slice.clips.map_or(count(slice.labelled_clips), |clips| fraction(slice.labelled_clips, clips));
        let mut cells = rate_cells(title, &slice.figures, scale, slice.thin);
        cells.push(Cell::Figure(labelled));
        let change = slice.period.as_ref().and_then(|period| period.change.difference);
        cells.extend(length.map(|_| Cell::Figure(signed(change))));
        cells
    };
    let head = [name(column), estimated.measure.into(), scale.label("%"), INTERVAL.into(), "labelled clips".into()];
    let table = |system: &System| {
        let head = head.iter().map(String::as_str).chain(length.map(|_| "change"));
        let table = Table::new(head, shown.iter().map(|&at| row(&system.slices[column][at])));
        vec![Block::Table(Table { has_text_bars: length.is_some(), ..table })]
    };

    let mut lead = Vec::new();
    let mut key = Vec::new();
    if let Some(length) = length {
        lead.extend(estimated.systems.iter().map(|system| changes(estimated, system, column)));
        lead.push(Block::Trend(chart(estimated, column, &shown, scale)));
        key.push(format!("The change is in points, against up to four {length}s before."));
    }
    lead.extend(leads(estimated, column).map(Block::Text));
    if !lead.is_empty() {
        key.push("Tests are corrected for the number of slices.".into());
    }
    if shown.iter().any(|&at| all[at].thin) {
        key.push("A thin slice has too few labels to judge it by, and is not tested.".into());
    }
    let rest = Vec::from_iter(left_out(shown.len(), all.len()));
    let parts = [lead.into()].into_iter().chain(per_system(estimated, table)).chain([rest.into()]);
    Section::keyed(&format!("By {}", name(column)), parts, &key.join(" "))
}

/// A sentence on the leader against each other system.
fn leads<'a>(estimated: &'a Estimated, column: &'a str) -> impl Iterator<Item = String> {
    let against = move |Comparison { a, b, slices, .. }: &Comparison| {
        let leader = &estimated.verdict.as_ref()?.leader;
        let (other, sign) = [(a, b, 1.0), (b, a, -1.0)].into_iter().find(|it| it.0 == leader).map(|it| (it.1, it.2))?;
        let tested = slices[column].iter().filter(|slice| slice.test.p_value.is_some()).count() as u64;
        let real = |sign: f64| {
            let is_so = |it: &&SliceDifference| {
                is_real(it.test.p_value) && it.test.difference.is_some_and(|it| it * sign > 0.0)
            };
            let values = Vec::from_iter(slices[column].iter().filter(is_so).map(|slice| name(&slice.value)));
            if values.is_empty() { "none".into() } else { format!("{} ({})", values.len(), listed(&values, MAX_NAMED)) }
        };
        (tested > 0).then(|| {
            let all = counted(tested, "tested slice");
            let [leader, other] = [leader, other].map(|system| name(system));
            format!("Of {all}, {leader} is clearly ahead of {other} in {}, and behind in {}.", real(sign), real(-sign))
        })
    };
    estimated.comparisons.iter().filter_map(against)
}

fn changes(estimated: &Estimated, system: &System, column: &str) -> Block {
    let periods = || system.slices[column].iter().filter_map(|slice| Some((slice, slice.period.as_ref()?.change)));
    let changes = periods().filter_map(|(slice, change)| {
        Some(format!("{} by {} in {}", real_change(change)?, points(change.difference?), name(&slice.value)))
    });
    let changes = Vec::from_iter(changes);
    let whose = format!("The {} of {}", estimated.measure, name(&system.name));
    Block::Text(if !changes.is_empty() {
        format!("{whose} {}.", listed(&changes, MAX_NAMED))
    } else if periods().any(|(_, change)| change.p_value.is_some()) {
        format!("{whose} shows no change beyond chance.")
    } else {
        format!("{whose} cannot be tested for a change, as too few periods have enough labels.")
    })
}

fn chart(estimated: &Estimated, column: &str, shown: &[usize], scale: Scale) -> Trend {
    let dated = |system: usize| {
        let slices = shown.iter().map(move |&at| &estimated.systems[system].slices[column][at]);
        slices.filter_map(|slice| Some((slice.period.as_ref()?.index, slice)))
    };
    let mark = |(index, it): (u32, &Slice)| Some((index, scale.mark(it.figures.rate, it.figures.interval, it.thin)?));
    let systems = estimated.systems.iter().enumerate().take(MAX_CHARTED);
    Trend {
        measure: estimated.measure,
        scale,
        periods: dated(0).map(|(index, slice)| (index, name(&slice.value))).collect(),
        series: systems.map(|(at, system)| (name(&system.name), dated(at).filter_map(mark).collect())).collect(),
    }
}
