//! The values of a column that is sliced by, and the bands that its numbers fall into.

use std::borrow::Cow;
use std::collections::BTreeMap;

use icu_casemap::CaseMapper;
use icu_normalizer::ComposingNormalizer;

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

    /// The label of each value: itself, or its band.
    pub(super) fn labels(&self) -> Vec<Label> {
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
