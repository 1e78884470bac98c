//! The report's tables as data, for a spreadsheet.

mod csv;
mod values;
#[cfg(feature = "xlsx")]
mod xlsx;

use std::cell::RefCell;
use std::collections::HashSet;

use misheard_core::Summary;
use misheard_core::gate::Gate;

#[cfg(feature = "xlsx")]
pub use xlsx::workbook;

use crate::layout::{Block, Part, Section, Table};
use crate::sections::{ListLimits, sections_with_gate};
use crate::words::ISOLATES;

const ALL: ListLimits = ListLimits {
    confusions: usize::MAX,
    slices: usize::MAX,
    terms: usize::MAX,
    row_ids: usize::MAX,
    each_kind: usize::MAX,
};
/// In characters. With its number and ending, a name fits any file system's 255 bytes.
const MAX_FILE_NAME: usize = 56;

#[derive(Clone, Debug, PartialEq)]
enum Value {
    Empty,
    Text(String),
    /// As the report writes it, without separators.
    Number(String),
    /// The same, of a percentage.
    Percent(String),
}

/// One table, with each figure in a cell of its own.
pub struct Sheet {
    pub title: String,
    /// The title as a file name without an ending. No other table of the report has it.
    pub file: String,
    head: Vec<String>,
    rows: Vec<Vec<Value>>,
}

/// What a table or chart is called away from its page.
#[derive(Clone)]
pub(crate) struct Label {
    pub title: String,
    pub file: String,
}

/// Hands out labels, numbering the file names that would repeat.
#[derive(Default)]
pub(crate) struct Labels(RefCell<HashSet<String>>);

impl Labels {
    pub fn next(&self, section: &Section, part: &Part, own: Option<&str>) -> Label {
        let names = [Some(section.title.as_str()), own, part.heading.as_deref()];
        let title = Vec::from_iter(names.into_iter().flatten()).join(": ").replace(ISOLATES, "");
        let lower = title.to_lowercase();
        let words = lower.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
        let stem = String::from_iter(Vec::from_iter(words).join("-").chars().take(MAX_FILE_NAME));
        let mut file = stem.clone();
        for number in 2.. {
            if self.0.borrow_mut().insert(file.clone()) {
                break;
            }
            file = format!("{stem}-{number}");
        }
        Label { title, file }
    }
}

/// Every table of the report on `summary`, with no list cut short.
pub fn sheets(summary: &Summary, gate: Option<&Gate>) -> Vec<Sheet> {
    sheets_of(&sections_with_gate(summary, gate, ALL))
}

pub(crate) fn sheets_of(sections: &[Section]) -> Vec<Sheet> {
    let labels = Labels::default();
    let mut sheets = Vec::new();
    for (section, part) in sections.iter().flat_map(|section| section.parts.iter().map(move |part| (section, part))) {
        let mut add = |table: &Table, own: Option<&str>| sheets.push(Sheet::of(table, labels.next(section, part, own)));
        for block in &part.blocks {
            match block {
                Block::Table(table) | Block::Turns(table) => add(table, table.name),
                Block::Plots(plots) => plots.iter().for_each(|plot| add(&plot.figures, Some(plot.title))),
                Block::Text(_)
                | Block::Aside(_)
                | Block::Rows(..)
                | Block::Trend(_)
                | Block::PriceChart(_)
                | Block::Passages(_) => {}
            }
        }
    }
    sheets
}
