//! Results as a notebook shows them: the terminal's sections, and a few rows with their alignments.
//!
//! Notebooks strip scripts and style sheets, so styles are inline. Colours are translucent, to suit light and dark themes.

use askama::Template;
use misheard_core::{Op, Scored, Step, Summary};

use crate::layout::{Block, Cell, Section};
use crate::sections::led_sections;
use crate::terminal::LIST_LIMITS;
use crate::words::{count, fraction, is_letter_unit, name};

const MAX_STEPS: usize = 300;

#[derive(Template)]
#[template(path = "notebook.html")]
pub(crate) struct Notebook<'a> {
    pub warnings: &'a [String],
    pub sections: Vec<Section>,
    pub signature: &'a str,
    /// Says which rows are shown, where they are not all.
    pub choice: String,
    pub rows: Vec<AlignedRow>,
}

pub(crate) struct AlignedRow {
    caption: String,
    by_letter: bool,
    columns: Vec<Column>,
    steps_left_out: usize,
}

struct Column {
    op: Op,
    reference: String,
    hypothesis: String,
    /// Given only for a critical error.
    kind: Option<String>,
}

/// `rows` are the ids and results of some of the run's `total` rows.
pub fn notebook(summary: &Summary, warnings: &[String], rows: &[(String, Vec<Scored>)], total: usize) -> String {
    let mut aligned = Vec::new();
    for (id, results) in rows {
        for (system, scored) in summary.systems.iter().zip(results) {
            let system = (results.len() > 1).then(|| name(&system.name));
            aligned.push(AlignedRow::new(name(id), system, scored, summary));
        }
    }
    let choice =
        (rows.len() < total).then(|| format!("The {} of {} rows with most errors. ", rows.len(), count(total as u64)));
    let sections = led_sections(summary, LIST_LIMITS);
    Notebook { warnings, sections, signature: &summary.signature, choice: choice.unwrap_or_default(), rows: aligned }
        .to_string()
}

impl AlignedRow {
    fn new(id: String, system: Option<String>, scored: &Scored, summary: &Summary) -> Self {
        let by_letter = is_letter_unit(&summary.unit);
        let result = match scored.skipped {
            true => "skipped".to_owned(),
            false => format!("errors {}", fraction(scored.counts.errors(), scored.counts.ref_len())),
        };
        let mut columns: Vec<Column> = Vec::new();
        for column in scored.alignment.steps().take(MAX_STEPS).map(|step| Column::new(&step, summary)) {
            // Letters that are right stay together, so that marks keep their letters and joined scripts their shapes.
            match columns.last_mut().filter(|last| by_letter && last.op == Op::Hit && column.op == Op::Hit) {
                Some(last) => {
                    last.reference += &column.reference;
                    last.hypothesis += &column.hypothesis;
                }
                None => columns.push(column),
            }
        }
        Self {
            caption: Vec::from_iter([Some(id), system, Some(result)].into_iter().flatten()).join(" · "),
            by_letter,
            columns,
            steps_left_out: scored.alignment.steps().len().saturating_sub(MAX_STEPS),
        }
    }
}

impl Column {
    fn new(step: &Step<'_>, summary: &Summary) -> Self {
        let by_letter = is_letter_unit(&summary.unit);
        let is_hit = step.op == Op::Hit;
        let [reference, hypothesis] = [step.reference, step.hypothesis].map(|side| match side.map(|side| side.raw) {
            None if is_hit => "\u{a0}".to_owned(),
            None => "∗".to_owned(),
            Some(" ") if !is_hit => "␣".to_owned(),
            Some(raw) => raw.to_owned(),
        });
        let kind =
            step.kind.filter(|kind| summary.critical_kinds.contains(kind) && !by_letter).map(|kind| kind.to_string());
        Self { op: step.op, reference, hypothesis, kind }
    }
}

/// The background of a step, as red, green and blue.
fn tint(op: &Op) -> Option<&'static str> {
    match op {
        Op::Hit => None,
        Op::Substitute => Some("240,170,30"),
        Op::Delete => Some("230,60,50"),
        Op::Insert => Some("60,130,240"),
    }
}

/// `None` for a picture, which a notebook leaves out as the terminal does.
fn cell_text(cell: &Cell) -> Option<&str> {
    match cell {
        Cell::Text(text) | Cell::Figure(text) | Cell::Tally(text, _) => Some(text),
        Cell::Bar(_) | Cell::Dots(_) => None,
    }
}

fn side_of(cell: &Cell) -> &'static str {
    if matches!(cell, Cell::Text(_)) { "left" } else { "right" }
}
