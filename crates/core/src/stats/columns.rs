//! The values of a column that is sliced by, and the bands that its numbers or dates fall into.

use std::borrow::Cow;
use std::collections::BTreeMap;

use icu_casemap::CaseMapper;
use icu_normalizer::ComposingNormalizer;

use super::dates::{Period, has_open_order};
use crate::Facts;
use crate::text::Vocabulary;

const NO_VALUE: &str = "(none)";
/// A numeric column with more values than this is cut into bands of about equal rows.
const MAX_PLAIN_NUMBERS: usize = 10;
const BANDS: usize = 5;
const MAX_EXAMPLES: usize = 3;

/// A slice's name, and its place if its column has an order.
pub(super) type Label = (Option<usize>, String);

/// A cell as it names a slice or a speaker. Text that reads the same is the same, however its accents are encoded.
pub fn slice_value(cell: &str) -> Cow<'_, str> {
    let cell = cell.trim();
    if cell.is_ascii() { cell.into() } else { ComposingNormalizer::new_nfc().normalize(cell) }
}

fn is_blank(value: &str) -> bool {
    [NO_VALUE, "nan", "nat", "n/a", "na", "null", "none"].iter().any(|blank| value.eq_ignore_ascii_case(blank))
}

/// A whole column, grouped as `--by` groups it.
pub struct GroupedColumn {
    /// For each distinct cell: its place, if the column has an order, and the name of its slice.
    pub labels: Vec<(Option<usize>, String)>,
    /// For each row, which of `labels` it has.
    pub label_of_row: Vec<u32>,
    /// Of a column of dates, whose places are the numbers of periods.
    pub period: Option<Period>,
    pub warnings: Vec<String>,
}

impl GroupedColumn {
    /// `by` is the column's name, with any period, as in `date:week`.
    pub fn new(by: &str, cells: &[&str]) -> Self {
        let (name, asked) = Period::split(by);
        let mut column = Column::new(name);
        let facts = Facts::default();
        let label_of_row = cells.iter().map(|cell| column.add(cell, &facts)).collect();
        let (labels, period) = column.labels(asked);
        let warnings = column.warning().into_iter().chain(column.date_warning(asked)).collect();
        Self { labels, label_of_row, period, warnings }
    }
}

pub(super) struct Column {
    name: String,
    values: Vocabulary,
    rows_per_value: Vec<usize>,
    /// Speakers and ids are often numbers, and never quantities.
    is_label: bool,
    /// Whether every value so far was its row's speaker, and whether it was its recording.
    equals_groups: [bool; 2],
}

impl Column {
    pub(super) fn new(name: &str) -> Self {
        let lower = name.to_lowercase();
        let is_label = ["speaker", "spk", "recording", "chapter", "_id"].iter().any(|label| lower.ends_with(label))
            || lower == "id";
        let values = Vocabulary::default();
        Self { name: name.into(), values, rows_per_value: Vec::new(), is_label, equals_groups: [true; 2] }
    }

    /// The id of a row's value.
    pub(super) fn add(&mut self, cell: &str, facts: &Facts) -> u32 {
        self.equals_groups[0] &= cell.trim() == facts.speaker.trim();
        self.equals_groups[1] &= cell.trim() == facts.recording.trim();
        let value = slice_value(cell);
        let id = self.values.id(if value.is_empty() { NO_VALUE } else { &value });
        self.rows_per_value.resize(self.values.len(), 0);
        self.rows_per_value[id as usize] += 1;
        id
    }

    /// Whether this is the column of speakers (`level` 0), or of recordings (1).
    pub(super) fn names_groups(&self, level: usize) -> bool {
        self.equals_groups[level] && (0..self.values.len()).any(|value| self.values.text(value as u32) != NO_VALUE)
    }

    /// Values such as "Igbo" and "igbo" are most often one group typed in two ways, but need not be.
    pub(super) fn warning(&self) -> Option<String> {
        let mut by_key: BTreeMap<String, Vec<&str>> = BTreeMap::new();
        for value in (0..self.values.len()).map(|value| self.values.text(value as u32)) {
            let plain = ComposingNormalizer::new_nfkc().normalize(value);
            by_key.entry(CaseMapper::new().fold_string(&plain).into_owned()).or_default().push(value);
        }
        let alike = Vec::from_iter(by_key.values().filter(|values| values.len() > 1));
        let quoted = |values: &&Vec<&str>| Vec::from_iter(values.iter().map(|it| format!("\"{it}\""))).join(" and ");
        let examples = Vec::from_iter(alike.iter().take(MAX_EXAMPLES).map(quoted)).join("; ");
        let more = if alike.len() > MAX_EXAMPLES { "; …" } else { "" };
        (!alike.is_empty()).then(|| {
            format!(
                "values of {} differ only in letter case or width, and are separate slices: {examples}{more}",
                self.name
            )
        })
    }

    /// The values that are not blank, with their ids.
    fn filled(&self) -> (Vec<usize>, Vec<&str>) {
        let values = (0..self.values.len()).map(|value| (value, self.values.text(value as u32)));
        values.filter(|value| !is_blank(value.1)).unzip()
    }

    fn periods(&self, cells: &[&str], asked: Option<Period>) -> Option<(Period, Vec<Option<u32>>)> {
        (asked.is_some() || !self.is_label).then(|| Period::of_column(cells, asked))?
    }

    /// Says why values that were meant as dates are in no period.
    pub(super) fn date_warning(&self, asked: Option<Period>) -> Option<String> {
        let (_, cells) = self.filled();
        let unread = match self.periods(&cells, asked) {
            Some((_, numbers)) => {
                cells.iter().zip(numbers).filter(|cell| cell.1.is_none()).map(|cell| *cell.0).collect()
            }
            None if asked.is_some() || cells.iter().all(|cell| has_open_order(cell)) => cells,
            None => return None,
        };
        let first = unread.first()?;
        let cause =
            if has_open_order(first) { "nothing tells their day from their month" } else { "they are no dates" };
        Some(format!(
            "some values of {} ({}, such as \"{first}\") are separate slices and in no trend, since {cause}; write dates \
             as 2025-01-31",
            self.name,
            unread.len()
        ))
    }

    /// The label of each value: itself, its band or its period. The place of a period is its number.
    pub(super) fn labels(&self, asked: Option<Period>) -> (Vec<Label>, Option<Period>) {
        let mut labels =
            Vec::from_iter((0..self.values.len()).map(|id| (None, self.values.text(id as u32).to_owned())));
        let (ids, cells) = self.filled();
        let Some((period, numbers)) = self.periods(&cells, asked) else { return (self.in_bands(labels), None) };
        let mut names = foldhash::HashMap::default();
        for (id, number) in ids.into_iter().zip(numbers).filter_map(|(id, number)| Some((id, number?))) {
            labels[id] = (Some(number as usize), names.entry(number).or_insert_with(|| period.name(number)).clone());
        }
        (labels, Some(period))
    }

    fn in_bands(&self, mut labels: Vec<Label>) -> Vec<Label> {
        let text = |value: usize| self.values.text(value as u32);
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
