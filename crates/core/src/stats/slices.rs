//! Figures by the value of a column, or of two crossed.

use std::collections::BTreeMap;

use super::Ledger;
use crate::analysis::Tally;
use crate::summary::{Resampled, Slice, SliceGap};
use crate::text::Vocabulary;
use crate::{Facts, Settings};

const NO_VALUE: &str = "(none)";
/// A numeric column with more values than this is cut into bands of about equal rows.
const MAX_PLAIN_NUMBERS: usize = 10;
const BANDS: usize = 5;
/// A slice under any of these is too thin to judge by.
const MIN_ROWS: u64 = 20;
const MIN_UNITS: u64 = 200;
const MIN_GROUPS: u64 = 5;
/// Slices with this many units need no minimum of rows, since each row is then a whole recording.
const PLENTY_OF_UNITS: u64 = 5000;

/// One `--by`: the combinations of values met so far.
struct Slicing {
    name: String,
    columns: Vec<usize>,
    cells: foldhash::HashMap<Vec<u32>, usize>,
    /// By cell and system.
    tallies: Vec<Vec<Tally>>,
    cell_of_row: Vec<u32>,
}

struct Column {
    values: Vocabulary,
    rows_per_value: Vec<usize>,
    /// Speakers and ids are often numbers, and never quantities.
    is_label: bool,
}

pub(crate) struct Slices {
    columns: Vec<Column>,
    slicings: Vec<Slicing>,
}

/// One `--by` with no figures: each slice's name and rows.
pub(crate) struct Grouping {
    pub name: String,
    /// True where the values are numbers or bands, which keep their order.
    pub has_order: bool,
    pub groups: Vec<(String, Vec<usize>)>,
}

/// A slice's name, and its place if its column has an order.
type Label = (Option<usize>, String);

impl Slices {
    pub(crate) fn new(settings: &Settings) -> Self {
        let names = settings.columns();
        let column = |name: &String| {
            let name = name.to_lowercase();
            let is_label = ["speaker", "spk", "recording", "chapter", "_id"].iter().any(|label| name.ends_with(label))
                || name == "id";
            Column { values: Vocabulary::default(), rows_per_value: Vec::new(), is_label }
        };
        let slicing = |by: &Vec<String>| Slicing {
            name: by.join(","),
            columns: by.iter().filter_map(|name| names.iter().position(|known| known == name)).collect(),
            cells: foldhash::HashMap::default(),
            tallies: Vec::new(),
            cell_of_row: Vec::new(),
        };
        Self { columns: names.iter().map(column).collect(), slicings: settings.slices.iter().map(slicing).collect() }
    }

    pub(crate) fn add<'a>(&mut self, facts: &Facts, tallies: impl ExactSizeIterator<Item = &'a Tally> + Clone) {
        let mut values = Vec::new();
        for (at, column) in self.columns.iter_mut().enumerate() {
            let value = facts.columns.get(at).map(|value| value.trim()).filter(|value| !value.is_empty());
            let id = column.values.id(value.unwrap_or(NO_VALUE));
            column.rows_per_value.resize(column.values.len(), 0);
            column.rows_per_value[id as usize] += 1;
            values.push(id);
        }
        for slicing in &mut self.slicings {
            let key = slicing.columns.iter().map(|&column| values[column]).collect();
            let cell = *slicing.cells.entry(key).or_insert(slicing.tallies.len());
            slicing.tallies.resize_with(slicing.cells.len(), || vec![Tally::default(); tallies.len()]);
            slicing.tallies[cell].iter_mut().zip(tallies.clone()).for_each(|(sum, tally)| sum.add(tally));
            slicing.cell_of_row.push(cell as u32);
        }
    }

    /// For a caller with figures of its own.
    pub(crate) fn groupings(&self) -> Vec<Grouping> {
        let labels: Vec<Vec<Label>> = self.columns.iter().map(Column::labels).collect();
        let grouping = |slicing: &Slicing| {
            let mut keys = vec![Vec::new(); slicing.cells.len()];
            for (values, &cell) in &slicing.cells {
                keys[cell].extend(slicing.columns.iter().zip(values).map(|(&at, &value)| &labels[at][value as usize]));
            }
            let mut rows: BTreeMap<&[&Label], Vec<usize>> = BTreeMap::new();
            (0..)
                .zip(&slicing.cell_of_row)
                .for_each(|(row, &cell)| rows.entry(&keys[cell as usize]).or_default().push(row));
            let name = |key: &[&Label]| Vec::from_iter(key.iter().map(|label| label.1.as_str())).join(", ");
            Grouping {
                name: slicing.name.clone(),
                has_order: keys.iter().flatten().any(|label| label.0.is_some()),
                groups: rows.into_iter().map(|(key, rows)| (name(key), rows)).collect(),
            }
        };
        self.slicings.iter().map(grouping).collect()
    }

    /// One system's slices by column. `finish` adds the blocks that the run has.
    pub(crate) fn figures(
        &self,
        system: usize,
        ledger: &Ledger,
        finish: impl Fn(&Tally, Slice) -> Slice,
    ) -> BTreeMap<String, Vec<Slice>> {
        let labels: Vec<Vec<Label>> = self.columns.iter().map(Column::labels).collect();
        let figures = |slicing: &Slicing| {
            let mut rows_of_cell = vec![Vec::new(); slicing.tallies.len()];
            slicing.cell_of_row.iter().enumerate().for_each(|(row, &cell)| rows_of_cell[cell as usize].push(row));
            let mut merged: BTreeMap<Vec<&Label>, (Tally, Vec<usize>)> = BTreeMap::new();
            for (values, &cell) in &slicing.cells {
                let key = slicing.columns.iter().zip(values).map(|(&column, &value)| &labels[column][value as usize]);
                let (tally, rows) = merged.entry(key.collect()).or_default();
                tally.add(&slicing.tallies[cell][system]);
                rows.append(&mut rows_of_cell[cell]);
            }
            let has_order = merged.keys().flatten().any(|label| label.0.is_some());
            let slice = |(key, (tally, mut rows)): (Vec<&Label>, (Tally, Vec<usize>))| {
                rows.sort_unstable();
                let value = key.iter().map(|label| label.1.as_str()).collect::<Vec<_>>().join(", ");
                finish(&tally, slice(value, &tally, ledger, system, rows))
            };
            let mut slices: Vec<Slice> = merged.into_iter().filter(|entry| entry.1.0.rows > 0).map(slice).collect();
            if !has_order {
                slices.sort_by(|a, b| b.totals.rate.unwrap_or(-1.0).total_cmp(&a.totals.rate.unwrap_or(-1.0)));
            }
            (slicing.name.clone(), slices)
        };
        self.slicings.iter().map(figures).collect()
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

fn slice(value: String, tally: &Tally, ledger: &Ledger, system: usize, rows: Vec<usize>) -> Slice {
    let (interval, resampling) = ledger.interval(system, rows.into_iter()).unzip();
    let units = tally.counts.ref_len();
    let few_groups =
        resampling.is_none_or(|how| how.count < MIN_GROUPS && (how.of != Resampled::Rows || units >= PLENTY_OF_UNITS));
    Slice {
        value,
        utterances: tally.rows,
        totals: tally.counts.into(),
        interval,
        resampled: resampling.map(|how| how.of),
        thin: units < MIN_UNITS || few_groups || (tally.rows < MIN_ROWS && units < PLENTY_OF_UNITS),
        weighted_rate: tally.weighted_rate(),
        kinds: tally.kinds(),
        dialect: None,
        terms: None,
    }
}

impl Column {
    /// The label of each value: itself, or its band.
    fn labels(&self) -> Vec<Label> {
        let text = |value: usize| self.values.text(value as u32);
        let mut labels: Vec<Label> = (0..self.values.len()).map(|value| (None, text(value).to_owned())).collect();
        let is_blank = |text: &str| {
            [NO_VALUE, "nan", "n/a", "na", "null", "none"].iter().any(|blank| text.eq_ignore_ascii_case(blank))
        };
        let number = |value: usize| {
            Some((text(value).replace(',', ".").parse::<f64>().ok().filter(|number| number.is_finite())?, value))
        };
        let numbers: Option<Vec<_>> = (0..labels.len()).filter(|&value| !is_blank(text(value))).map(number).collect();
        let Some(mut numbers) = numbers.filter(|_| !self.is_label) else { return labels };
        numbers.sort_by(|a, b| a.0.total_cmp(&b.0));

        let rows: usize = numbers.iter().map(|number| self.rows_per_value[number.1]).sum();
        let mut start = 0;
        let mut rows_so_far = 0;
        for end in 0..numbers.len() {
            let band = rows_so_far * BANDS / rows;
            rows_so_far += self.rows_per_value[numbers[end].1];
            if numbers.len() <= MAX_PLAIN_NUMBERS || rows_so_far * BANDS / rows > band {
                let low = text(numbers[start].1);
                let high = text(numbers[end].1);
                let name = if start == end { low.to_owned() } else { format!("{low} to {high}") };
                numbers[start..=end].iter().for_each(|number| labels[number.1] = (Some(start), name.clone()));
                start = end + 1;
            }
        }
        labels
    }
}
