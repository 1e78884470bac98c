//! One file of labels or predictions.

use std::collections::BTreeSet;

use misheard_core::Facts;
use misheard_core::commands::{Prediction, Slot, same_name};
use serde_json::Value;

use super::TurnError;
use super::cells::{self, Decision};
use super::columns::{self, Columns, Intent};
use super::{TableInput, slots};
use crate::error::Tally;
use crate::options::Role;
use crate::pair::{IdSet, Keys, duplicate};
use crate::source::cells::{audio_path, file_stem, terms, transcript_text};
use crate::source::is_total;
use crate::table::{names, text};
use crate::{Error, InputOptions, InputReport};

#[derive(Clone, Default)]
pub(super) struct Turn {
    pub id: String,
    pub line: usize,
    /// A label fills only the text, intent, slots and times.
    pub said: Prediction,
    /// True where the row itself says that there was no response.
    pub unanswered: bool,
    /// The names of the slots that the label marks as optional.
    pub optional: Vec<String>,
    /// The cells of columns that may be slots.
    pub bare: Vec<Slot>,
    pub facts: Facts,
}

#[derive(Default)]
pub(super) struct Sheet {
    pub label: String,
    pub columns: Vec<String>,
    pub turns: Vec<Turn>,
    /// Numbered as `turns` are.
    pub ids: IdSet,
    /// The columns that may be slots. There are none in a file that names its slots.
    pub bare: Vec<String>,
    pub names_its_slots: bool,
    pub recordings_are_sentences: bool,
    /// Rows that were found to have no label before they became turns.
    pub unpaired: u64,
}

impl Sheet {
    pub fn read(
        input: &TableInput,
        role: Role,
        options: &InputOptions,
        report: &mut InputReport,
    ) -> Result<Self, Error> {
        let label = input.label();
        let format = role.format(options).filter(|format| format.is_table());
        let mut table = input.open(format, &columns::known(options))?;
        let find =
            |columns: &[String]| Columns::find(columns, role, options).map_err(|cause| Error::file(&label, cause));
        let mut columns = find(table.columns())?;
        let mut width = table.columns().len();
        table.select(&Vec::from_iter(0..width))?;

        let mut sheet = Self::default();
        let mut keys = Keys::default();
        let mut cells = Vec::new();
        let mut totals = Tally::default();
        let mut spellings = BTreeSet::new();
        while let Some(line) = table.next(&mut cells)? {
            if cells.len() > width {
                columns = find(table.columns())?;
                width = cells.len();
            }
            let row = Row { cells: &cells, names: table.columns(), columns: &columns };
            let Some(first) = cells.iter().find(|cell| !text(cell).is_empty()) else { continue };
            if is_total(first) && (row.is_empty(columns.id.id) || is_total(row.cell(columns.id.id))) {
                totals.add(&format!("line {line}"));
                continue;
            }
            let at_line = |cause| Error::at(&label, line, cause);
            let mut turn = row.turn(line).map_err(at_line)?;
            spellings
                .extend(turn.said.intent.take_if(|name| cells::is_no_intent(name)).filter(|name| !name.is_empty()));
            if role == Role::Reference && turn.said.intent.is_none() && !turn.said.slots.is_empty() {
                return Err(at_line(TurnError::SlotsWithoutIntent));
            }
            for id in row.ids(&mut turn).map_err(at_line)? {
                sheet.ids.insert(keys.of(&id), line).map_err(|first| duplicate(&label, &id, line, first))?;
                sheet.turns.push(Turn { id, ..turn.clone() });
            }
        }
        if sheet.turns.is_empty() {
            return Err(Error::file(&label, "there are no rows"));
        }
        let names = table.columns();
        report.notes.push(format!("{label}: read as {}", columns.describe(names)));
        let spelt = (!spellings.is_empty()).then(|| names::list(&spellings));
        report.notes.extend(spelt.map(|spelt| format!("{label}: read as no intent: {spelt}")));
        report.notes.extend(totals.message(&label, ["row", "rows"], "of totals left out"));
        report.warnings.extend(columns::unnamed_latency(names).map(|warning| format!("{label}: {warning}")));
        if columns.names_its_slots() {
            sheet.turns.iter_mut().for_each(|turn| turn.bare.clear());
        }
        Ok(Self {
            label,
            columns: names.to_vec(),
            bare: columns.bare.iter().map(|&at| names[at].clone()).collect(),
            names_its_slots: columns.names_its_slots(),
            recordings_are_sentences: columns.recordings.is_some(),
            ..sheet
        })
    }

    /// A name may be listed in a row that lacks the slot, but one that no row has is a slip.
    pub fn mark_optional_slots(&mut self) -> Result<(), Error> {
        let all: BTreeSet<String> =
            self.turns.iter().flat_map(|turn| &turn.said.slots).map(|slot| slot.name.clone()).collect();
        for Turn { said, optional, line, .. } in &mut self.turns {
            for name in optional.iter() {
                if !all.iter().any(|slot| same_name(slot, name)) {
                    let cause = format!("{name:?} is marked optional, and the slots are: {}", names::list(&all));
                    return Err(Error::at(&self.label, *line, cause));
                }
                said.slots.iter_mut().for_each(|slot| slot.optional |= same_name(&slot.name, name));
            }
        }
        Ok(())
    }
}

pub(super) struct Row<'a> {
    pub cells: &'a [Value],
    pub names: &'a [String],
    pub columns: &'a Columns,
}

impl Row<'_> {
    fn cell(&self, column: Option<usize>) -> &Value {
        column.map_or(&Value::Null, |column| &self.cells[column])
    }

    fn is_empty(&self, column: Option<usize>) -> bool {
        text(self.cell(column)).is_empty()
    }

    /// The row's id; or for one of SLURP's sentences, those of its recordings.
    fn ids(&self, turn: &mut Turn) -> Result<Vec<String>, TurnError> {
        let mut id = String::new();
        self.columns.id.read_id(self.cells, &self.columns.facts, &mut id)?;
        if self.columns.recordings.is_none() {
            return if id.is_empty() { Err(TurnError::NoId) } else { Ok(vec![id]) };
        }
        turn.facts.recording = id;
        let file = |recording: &Value| Some(file_stem(&audio_path(recording.get("file")?)).to_owned());
        let listed = self.cell(self.columns.recordings).as_array().filter(|listed| !listed.is_empty());
        listed.and_then(|listed| listed.iter().map(file).collect()).ok_or(TurnError::Recordings)
    }

    pub fn turn(&self, line: usize) -> Result<Turn, TurnError> {
        let columns = self.columns;
        let (intent, wrapped) = match columns.intent {
            Intent::Column(at) => (cells::intent_name(&self.cells[at])?, &self.cells[at]["confidence"]),
            Intent::Joined(parts) => {
                let [scenario, action] = parts.map(|at| text(&self.cells[at]));
                let is_empty = scenario.is_empty() && action.is_empty();
                (if is_empty { String::new() } else { format!("{scenario}_{action}") }, &Value::Null)
            }
        };
        let mut named = Vec::new();
        slots::add_all(self.cell(columns.slots), self.cell(columns.tokens), &mut named)?;
        columns.slot_columns.iter().try_for_each(|(at, name)| slots::add(name, &self.cells[*at], &mut named))?;
        let mut bare = Vec::new();
        // A cell that is too large for a slot is no slot.
        columns.bare.iter().for_each(|&at| drop(slots::add(&self.names[at], &self.cells[at], &mut bare)));

        let spoken = self.cell(columns.text);
        let decision = cells::decision(self.cell(columns.decision))?;
        let confidence = Some(self.cell(columns.confidence)).filter(|cell| !cell.is_null()).unwrap_or(wrapped);
        let said = Prediction {
            text: (!spoken.is_null()).then(|| transcript_text(spoken, "the text")).transpose()?.map(Into::into),
            intent: Some(intent),
            slots: named,
            confidence: cells::confidence(confidence)?,
            rejected: decision == Decision::Rejected,
            times: cells::times(self.cells, &columns.times)?,
            ..Prediction::default()
        };
        let optional = terms(self.cell(columns.optional)).map_err(|_| TurnError::OptionalSlots)?;
        let optional = optional.iter().flat_map(|names| names.split(',')).map(|name| name.trim().to_owned()).collect();
        let unanswered = decision == Decision::NoResponse;
        Ok(Turn { id: String::new(), line, said, unanswered, optional, bare, facts: self.facts() })
    }

    fn facts(&self) -> Facts {
        let columns = &self.columns.facts;
        let read = |column| text(self.cell(column)).into_owned();
        Facts {
            speaker: read(columns.speaker),
            recording: read(columns.recording),
            language: read(columns.language),
            columns: columns.wanted.iter().map(|&column| read(column)).collect(),
            ..Facts::default()
        }
    }
}
