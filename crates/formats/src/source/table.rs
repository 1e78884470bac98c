//! Records from the rows of a table.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use misheard_core::{Facts, Hypothesis, Transcript};
use misheard_timed::{add_reading, parse_markup};
use serde_json::Value;

use super::cells::{self, CellError};
use super::layout::{FactColumns, Layout};
use super::{Record, Side, Source};
use crate::error::Tally;
use crate::format::label;
use crate::options::Role;
use crate::table::{Table, names, text};
use crate::{Error, InputOptions, InputReport};

const TOTALS: [&str; 8] = ["total", "totals", "grand total", "subtotal", "sum", "average", "mean", "overall"];

struct TableSource {
    table: Box<dyn Table>,
    label: String,
    folder: PathBuf,
    role: Role,
    options: InputOptions,
    layout: Layout,
    facts: FactColumns,
    /// How many columns `facts` was chosen from.
    width: usize,
    cells: Vec<Value>,
    count: usize,
    totals: Tally,
    doubtful: Tally,
}

/// The side, and in words which columns it reads.
pub(crate) fn table_side(
    mut table: Box<dyn Table>,
    path: &Path,
    role: Role,
    options: &InputOptions,
) -> Result<(Side, String), Error> {
    let label = label(path);
    let columns = table.columns().to_vec();
    let layout = Layout::find(&columns, role, options).map_err(|cause| Error::file(&label, cause))?;
    let facts = FactColumns::find(&columns, options);
    let texts = layout.references.iter().chain(&layout.hypotheses);
    let kept = 0..if options.keep_fields { columns.len() } else { 0 };
    table.select(&texts.chain(&layout.id).copied().chain(facts.used()).chain(kept).collect::<Vec<_>>())?;

    let parts = [("id", layout.id.as_slice()), ("reference", &layout.references), ("hypothesis", &layout.hypotheses)];
    let parts = parts.iter().filter(|(_, found)| !found.is_empty());
    let parts = parts.map(|(what, found)| format!("{what}: {}", names::list(found.iter().map(|&at| &columns[at]))));
    let description = parts.collect::<Vec<_>>().join("; ");
    let system_columns = layout.hypotheses.iter().map(|&column| columns[column].clone()).collect();
    let has_ids = layout.id.is_some();
    let source = TableSource {
        table,
        label: label.clone(),
        folder: std::path::absolute(path).ok().and_then(|path| Some(path.parent()?.to_owned())).unwrap_or_default(),
        role,
        options: options.clone(),
        layout,
        facts,
        width: columns.len(),
        cells: vec![],
        count: 0,
        totals: Tally::default(),
        doubtful: Tally::default(),
    };
    Ok((Side { system_columns, columns, has_ids, ..Side::new(label, source) }, description))
}

pub(crate) fn is_total(cell: &Value) -> bool {
    let label = text(cell);
    TOTALS.iter().any(|total| label.trim_end_matches(':').eq_ignore_ascii_case(total))
}

impl TableSource {
    fn cell(&self, column: Option<usize>) -> &Value {
        column.map_or(&Value::Null, |column| &self.cells[column])
    }

    /// A spreadsheet's last row: no text, and labelled as a total or with no id.
    fn is_totals_row(&self) -> bool {
        let mut texts = self.layout.references.iter().chain(&self.layout.hypotheses);
        // "Total" in the column of a text may have been said, unless it labels a row that has no id.
        let has_no_id = self.layout.id.is_some() && text(self.cell(self.layout.id)).is_empty();
        texts.all(|&column| text(&self.cells[column]).is_empty() || (has_no_id && is_total(&self.cells[column])))
            && self.cells.iter().find(|cell| !text(cell).is_empty()).is_some_and(is_total)
    }

    /// With no ids to tell by, "Total" beside empty hypotheses may be a label or a word that was missed.
    fn may_be_totals_row(&self) -> bool {
        self.role == Role::Both
            && self.layout.id.is_none()
            && self.layout.hypotheses.iter().all(|&column| text(&self.cells[column]).is_empty())
            && is_total(&self.cells[self.layout.references[0]])
    }

    fn read_id(&self, id: &mut String) -> Result<(), CellError> {
        self.layout.read_id(&self.cells, &self.facts, id)?;
        match self.layout.id {
            _ if !id.is_empty() => {}
            Some(column) if self.role != Role::Both => {
                return Err(CellError::NoId { column: self.table.columns()[column].clone() });
            }
            _ => drop(write!(id, "{}", self.count)),
        }
        Ok(())
    }

    fn read_reference(&self, reference: &mut Transcript) -> Result<(), CellError> {
        let names = self.table.columns();
        let mut readings = self.layout.references.iter().flat_map(|&column| {
            let cell = &self.cells[column];
            cell.as_array().map_or(std::slice::from_ref(cell), Vec::as_slice).iter().map(move |cell| (cell, column))
        });
        let read = |(cell, column): (&Value, usize), transcript: &mut Transcript| {
            transcript.set(&cells::transcript_text(cell, &names[column])?);
            let marked = self.options.alternatives || self.options.optional_words;
            if marked { parse_markup(transcript, self.options.markup()).map_err(CellError::from) } else { Ok(()) }
        };
        // Among several references an empty cell is one that nobody wrote, not silence.
        let is_written = |(cell, _): &(&Value, usize)| !text(cell).is_empty();
        let first = readings.clone().find(|(cell, _)| !cell.is_null());
        let Some(first) = readings.find(is_written).or(first) else {
            return Err(CellError::NoReference { column: names[self.layout.references[0]].clone() });
        };
        read(first, reference)?;
        for reading in readings.filter(is_written) {
            let mut other = Transcript::default();
            read(reading, &mut other)?;
            add_reading(reference, &other);
        }
        Ok(())
    }

    fn read_texts(&self, texts: &mut Vec<Hypothesis>) -> Result<(), CellError> {
        let references = usize::from(self.role.has_reference());
        texts.resize_with(references + self.layout.hypotheses.len(), Hypothesis::default);
        if references > 0 {
            texts[0].missing = false;
            self.read_reference(&mut texts[0].transcript)?;
        }
        for (hypothesis, &column) in texts[references..].iter_mut().zip(&self.layout.hypotheses) {
            hypothesis.missing = self.cells[column].is_null();
            hypothesis.transcript.set(&cells::transcript_text(&self.cells[column], &self.table.columns()[column])?);
        }
        let last = texts.last().map_or("", |last| &last.transcript.text);
        if let Some(detailed) = cells::detailed_transcript(self.cell(self.facts.segments), last)? {
            // Segments belong to the text that they spell. A text edited since is scored as it stands.
            let plain = texts.iter_mut().map(|text| &mut text.transcript).filter(|text| text.pieces.is_empty());
            for transcript in plain.filter(|transcript| cells::same_letters(&transcript.text, &detailed.text)) {
                transcript.clone_from(&detailed);
            }
        }
        Ok(())
    }

    fn read_facts(&self, facts: &mut Facts) -> Result<(), CellError> {
        let copy = |column, value: &mut String| text(self.cell(column)).as_ref().clone_into(value);
        copy(self.facts.speaker, &mut facts.speaker);
        copy(self.facts.recording, &mut facts.recording);
        copy(self.facts.language, &mut facts.language);
        facts.columns.resize_with(self.facts.wanted.len(), String::new);
        self.facts.wanted.iter().zip(&mut facts.columns).for_each(|(&column, value)| copy(column, value));
        let terms = self.cell(self.facts.terms);
        facts.terms = if terms.is_null() { vec![] } else { cells::terms(terms)? };
        facts.audio = cells::resolve_audio(&cells::audio_path(self.cell(self.facts.audio)), &self.folder);
        facts.audio_span = cells::seconds(self.cell(self.facts.offset))
            .and_then(|start| Some((start, start + cells::seconds(self.cell(self.facts.duration))?)));
        Ok(())
    }
}

impl Source for TableSource {
    fn next(&mut self, record: &mut Record) -> Result<bool, Error> {
        while let Some(line) = self.table.next(&mut self.cells)? {
            if self.cells.len() > self.width {
                self.width = self.cells.len();
                self.facts = FactColumns::find(self.table.columns(), &self.options);
            }
            if self.is_totals_row() {
                self.totals.add(&format!("line {line}"));
                continue;
            }
            if self.may_be_totals_row() {
                self.doubtful.add(&format!("line {line}"));
            }
            self.count += 1;
            record.line = line;
            self.read_id(&mut record.id)
                .and_then(|()| self.read_texts(&mut record.texts))
                .and_then(|()| self.read_facts(&mut record.facts))
                .map_err(|cause| Error::at(&self.label, line, cause))?;
            return Ok(true);
        }
        Ok(false)
    }

    fn take_fields(&mut self) -> serde_json::Map<String, Value> {
        let id = self.layout.id.filter(|_| !self.layout.id_is_audio);
        let cells = self.table.columns().iter().zip(&mut self.cells).enumerate();
        let others = cells.filter(|(at, (name, cell))| {
            id != Some(*at) && !self.layout.hypotheses.contains(at) && !name.is_empty() && !cell.is_null()
        });
        others.map(|(_, (name, cell))| (name.clone(), cell.take())).collect()
    }

    fn report(&self, report: &mut InputReport) {
        let message = |tally: &Tally, what| tally.message(&self.label, ["row", "rows"], what);
        report.notes.extend(message(&self.totals, "of totals left out"));
        report.warnings.extend(message(&self.doubtful, "scored that may be totals and not speech"));
    }
}
