//! Figures by the value of a column, or of two crossed.

use std::collections::{BTreeMap, BTreeSet};

use super::columns::{Column, Label};
use super::speakers::MIN_GROUPS;
use super::{Ledger, Period};
use crate::Facts;
use crate::analysis::Tally;
use crate::summary::{Resampled, Slice, SliceGap};

/// A slice under either of these is too thin to judge by.
const MIN_ROWS: usize = 20;
const MIN_UNITS: u64 = 200;
/// Slices with this many units need fewer rows, since each row is then a whole recording.
const PLENTY_OF_UNITS: u64 = 5000;

/// One `--by`: the combinations of values met so far.
struct Slicing {
    name: String,
    columns: Vec<usize>,
    /// The period that was asked of each.
    periods: Vec<Option<Period>>,
    cells: foldhash::HashMap<Vec<u32>, usize>,
    /// By cell and system.
    tallies: Vec<Vec<Tally>>,
    cell_of_row: Vec<u32>,
}

pub(crate) struct Slices {
    columns: Vec<Column>,
    slicings: Vec<Slicing>,
}

/// One `--by` with no figures: each slice's name and rows.
pub(crate) struct Grouping {
    pub name: String,
    /// True where the values are numbers, bands or dates, which keep their order.
    pub has_order: bool,
    pub groups: Vec<(String, Vec<usize>)>,
    /// Whether each slice is of one speaker by design, and whether it is of one recording.
    pub(super) names_groups: [bool; 2],
    /// Whether the set has several recordings.
    pub(super) has_recordings: bool,
    /// Where it is of one column of dates: their period, and the number of each slice's.
    pub(super) periods: Option<(Period, Vec<Option<u32>>)>,
    /// The cells that make up each slice: one, or those of a band.
    cells: Vec<Vec<usize>>,
}

impl Slices {
    /// `columns` names the values of each row.
    pub(crate) fn new(by: &[Vec<String>], columns: &[String]) -> Self {
        let slicing = |by: &Vec<String>| {
            let placed = |(name, period)| Some((columns.iter().position(|known| known == name)?, period));
            let (columns, periods) = by.iter().map(|by| Period::split(by)).filter_map(placed).unzip();
            let cells = foldhash::HashMap::default();
            Slicing { name: by.join(","), columns, periods, cells, tallies: Vec::new(), cell_of_row: Vec::new() }
        };
        let slicings = by.iter().map(slicing).collect();
        Self { columns: columns.iter().map(|name| Column::new(name)).collect(), slicings }
    }

    pub(crate) fn add<'a>(&mut self, facts: &Facts, tallies: impl ExactSizeIterator<Item = &'a Tally> + Clone) {
        if self.slicings.is_empty() {
            return;
        }
        let cells = facts.columns.iter().map(String::as_str).chain(std::iter::repeat(""));
        let values = Vec::from_iter(self.columns.iter_mut().zip(cells).map(|(column, cell)| column.add(cell, facts)));
        for slicing in &mut self.slicings {
            let key = slicing.columns.iter().map(|&column| values[column]).collect();
            let cell = *slicing.cells.entry(key).or_insert(slicing.tallies.len());
            slicing.tallies.resize_with(slicing.cells.len(), || vec![Tally::default(); tallies.len()]);
            slicing.tallies[cell].iter_mut().zip(tallies.clone()).for_each(|(sum, tally)| sum.add(tally));
            slicing.cell_of_row.push(cell as u32);
        }
    }

    pub(crate) fn warnings(&self) -> impl Iterator<Item = String> {
        self.columns.iter().filter_map(Column::warning)
    }

    pub(crate) fn date_warnings(&self) -> BTreeSet<String> {
        let used = self.slicings.iter().flat_map(|slicing| slicing.columns.iter().zip(&slicing.periods));
        used.filter_map(|(&at, &period)| self.columns[at].date_warning(period)).collect()
    }

    /// `ledger` holds the same rows.
    pub(crate) fn groupings(&self, ledger: &Ledger) -> Vec<Grouping> {
        let has_recordings = !self.slicings.is_empty() && ledger.named(1, ledger.rows())[0] > 1;
        let grouping = |slicing: &Slicing| {
            let columns = slicing.columns.iter().zip(&slicing.periods);
            let labels = Vec::from_iter(columns.map(|(&at, &period)| self.columns[at].labels(period)));
            let mut cells: BTreeMap<Vec<&Label>, Vec<usize>> = BTreeMap::new();
            for (values, &cell) in &slicing.cells {
                let key = labels.iter().zip(values).map(|((labels, _), &value)| &labels[value as usize]);
                cells.entry(key.collect()).or_default().push(cell);
            }
            let mut group_of_cell = vec![0; slicing.cells.len()];
            let mut groups = Vec::new();
            for (key, cells) in &cells {
                cells.iter().for_each(|&cell| group_of_cell[cell] = groups.len());
                groups.push((Vec::from_iter(key.iter().map(|label| label.1.as_str())).join(", "), Vec::new()));
            }
            for (row, &cell) in slicing.cell_of_row.iter().enumerate() {
                groups[group_of_cell[cell as usize]].1.push(row);
            }
            let names = |level: usize| slicing.columns.iter().any(|&at| self.columns[at].names_groups(level));
            let period = if let [(_, period)] = labels[..] { period } else { None };
            let numbers = || cells.keys().map(|key| key[0].0.map(|number| number as u32)).collect();
            Grouping {
                periods: period.map(|period| (period, numbers())),
                name: slicing.name.clone(),
                has_order: cells.keys().flatten().any(|label| label.0.is_some()),
                groups,
                names_groups: [0, 1].map(names),
                has_recordings,
                cells: cells.into_values().collect(),
            }
        };
        self.slicings.iter().map(grouping).collect()
    }

    /// One system's slices by column. `finish` adds the blocks that the run has.
    pub(super) fn figures(
        &self,
        system: usize,
        ledger: &Ledger,
        finish: impl Fn(&Tally, Slice) -> Slice,
    ) -> BTreeMap<String, Vec<Slice>> {
        let figures = |(slicing, grouping): (&Slicing, Grouping)| {
            let needed = ledger.speakers_needed(system, &grouping);
            let mut periods = ledger.trend(system, &grouping).into_iter();
            let mut slices = Vec::new();
            for (((value, rows), cells), needed) in grouping.groups.iter().zip(&grouping.cells).zip(needed) {
                let mut tally = Tally::default();
                cells.iter().for_each(|&cell| tally.add(&slicing.tallies[cell][system]));
                let rows = Vec::from_iter(rows.iter().copied().filter(|&row| ledger.counts[system][row].is_some()));
                let support = ledger.support(&grouping, &rows);
                let found = ledger.interval(system, rows.iter().copied()).filter(|_| !support.is_lone);
                let resampling = found.map(|found| found.1);
                let few_drawn = resampling.is_none_or(|how| how.of != Resampled::Rows && how.count < MIN_GROUPS as u64);
                let slice = Slice {
                    value: value.clone(),
                    utterances: tally.rows,
                    speakers: support.speakers,
                    speakers_needed: needed.filter(|_| support.speakers.is_some()),
                    totals: tally.counts.into(),
                    interval: found.map(|found| found.0),
                    resampled: resampling.map(|how| how.of),
                    thin: support.is_thin || few_drawn || is_small(rows.len(), tally.counts.ref_len()),
                    weighted_rate: tally.weighted_rate(),
                    kinds: tally.kinds(),
                    period: periods.next().flatten(),
                    ..Slice::default()
                };
                slices.extend((tally.rows > 0).then(|| finish(&tally, slice)));
            }
            if !grouping.has_order {
                slices.sort_by(|a, b| b.totals.rate.unwrap_or(-1.0).total_cmp(&a.totals.rate.unwrap_or(-1.0)));
            }
            (grouping.name, slices)
        };
        self.slicings.iter().zip(self.groupings(ledger)).map(figures).collect()
    }

    pub(crate) fn gap(slices: &[Slice]) -> Option<SliceGap> {
        let mut rated: Vec<(f64, &Slice)> =
            slices.iter().filter_map(|slice| Some((slice.totals.rate?, slice))).collect();
        if rated.iter().filter(|slice| !slice.1.thin).count() >= 2 {
            rated.retain(|slice| !slice.1.thin);
        }
        rated.sort_by(|a, b| a.0.total_cmp(&b.0));
        let [(best_rate, best), .., (worst_rate, worst)] = rated[..] else { return None };
        let gap = worst_rate - best_rate;
        let thin = worst.thin || best.thin;
        Some(SliceGap { worst: worst.value.clone(), worst_rate, best: best.value.clone(), best_rate, gap, thin })
    }
}

/// Whether a slice has too little text to judge by, whoever speaks it.
pub(super) fn is_small(rows: usize, units: u64) -> bool {
    units < MIN_UNITS || rows < if units < PLENTY_OF_UNITS { MIN_ROWS } else { MIN_GROUPS }
}
