//! Which column of a table holds what.

use std::fmt::Write;

use serde_json::Value;

use super::cells::{self, CellError};
use super::locate;
use crate::InputOptions;
use crate::options::Role;
use crate::table::names::{self, Names};

/// Why the columns of a table cannot be told apart. `columns` lists them for the message.
#[derive(Debug, thiserror::Error)]
pub enum ColumnError {
    #[error("no column has a usual name for the {side}; choose with {flag}. The columns are: {columns}")]
    NoUsualName { side: &'static str, flag: &'static str, columns: String },
    #[error("several columns could hold the {side} ({columns}); choose with {flag}")]
    SeveralUsualNames { side: &'static str, flag: &'static str, columns: String },
    #[error("there is no column {name:?} for {flag}. The columns are: {columns}")]
    Absent { name: String, flag: &'static str, columns: String },
    #[error("several columns are named {0:?}; rename all but one")]
    Repeated(String),
}

/// The columns that make a row: its id and texts.
#[derive(Default)]
pub(crate) struct Layout {
    pub id: Option<usize>,
    /// True where the id is the name of the audio file in the column `id`.
    pub id_is_audio: bool,
    pub references: Vec<usize>,
    pub hypotheses: Vec<usize>,
}

impl Layout {
    pub fn find(columns: &[String], role: Role, options: &InputOptions) -> Result<Self, ColumnError> {
        let mut layout = Self { id: names::first(columns, names::ID), ..Self::default() };
        if let Some(name) = &options.id_column {
            // Files that differ in it can each be given their own, as in `utt,clip`.
            let among = |cause| name.split(',').find_map(|name| given(columns, name, "--id-column").ok()).ok_or(cause);
            match given(columns, name, "--id-column").or_else(among) {
                Ok(column) => layout.id = Some(column),
                // The other files may well use a usual name.
                Err(_) if role == Role::Meta || (role == Role::Hypothesis && layout.id.is_some()) => {}
                Err(cause) => return Err(cause),
            }
        }
        if layout.id.is_none() {
            layout.id = names::first(columns, names::AUDIO);
            layout.id_is_audio = layout.id.is_some();
        }
        let all_given =
            |names: &[String], flag| names.iter().map(|name| given(columns, name, flag)).collect::<Result<_, _>>();
        if role.has_hypotheses() {
            let mut own = options.hyp_columns.clone();
            own.retain(|name| !options.spreads_hyp_columns || !names::typed(columns, name).is_empty());
            layout.hypotheses = all_given(&own, "--hyp-column")?;
        }
        if role.has_reference() {
            layout.references = all_given(&options.ref_columns, "--ref-column")?;
            if layout.references.is_empty() {
                let usual = |names| layout.usual(columns, names, "reference", "--ref-column");
                let found = usual(names::REFERENCE)?.map_or_else(|| usual(names::TEXT), |column| Ok(Some(column)))?;
                layout.references.push(found.ok_or_else(|| not_found(columns, "reference", "--ref-column"))?);
            }
        }
        if role.has_hypotheses() && layout.hypotheses.is_empty() {
            layout.hypotheses = layout.usual_hypotheses(columns)?;
        }
        Ok(layout)
    }

    /// Overwrites `id` with the row's, which may be empty.
    pub fn read_id(&self, row: &[Value], facts: &FactColumns, id: &mut String) -> Result<(), CellError> {
        id.clear();
        let cell = |column: Option<usize>| column.map_or(&Value::Null, |column| &row[column]);
        if self.id_is_audio {
            id.push_str(cells::file_stem(&cells::audio_path(cell(self.id))));
            // NeMo cuts several rows from one file.
            if let Some(offset) = cells::seconds(cell(facts.offset)).filter(|offset| *offset > 0.0) {
                let _ = write!(id, "@{offset}");
            }
        } else {
            id.push_str(&cells::transcript_text(cell(self.id), "the id")?);
        }
        Ok(())
    }

    fn usual_hypotheses(&self, columns: &[String]) -> Result<Vec<usize>, ColumnError> {
        let usual = |names| self.usual(columns, names, "hypothesis", "--hyp-column");
        if let Some(column) = usual(names::HYPOTHESIS)? {
            return Ok(vec![column]);
        }
        let is_system = |column: &usize| names::is_system(&columns[*column]) && self.is_free(*column);
        let systems: Vec<_> = (0..columns.len()).filter(is_system).collect();
        if !systems.is_empty() {
            return Ok(systems);
        }
        // Beside a reference that has a generic name too, nothing says which is which.
        let generic = names::all(columns, names::TEXT);
        let found = if generic.iter().all(|&column| self.is_free(column)) { usual(names::TEXT)? } else { None };
        Ok(vec![found.ok_or_else(|| not_found(columns, "hypothesis", "--hyp-column"))?])
    }

    fn is_free(&self, column: usize) -> bool {
        self.id != Some(column) && !self.references.contains(&column) && !self.hypotheses.contains(&column)
    }

    /// The only free column with one of the names.
    fn usual(
        &self,
        columns: &[String],
        usual: Names,
        side: &'static str,
        flag: &'static str,
    ) -> Result<Option<usize>, ColumnError> {
        let found: Vec<_> = names::all(columns, usual).into_iter().filter(|&column| self.is_free(column)).collect();
        if found.len() > 1 {
            let columns = names::list(found.iter().map(|&column| &columns[column]));
            return Err(ColumnError::SeveralUsualNames { side, flag, columns });
        }
        Ok(found.first().copied())
    }
}

fn not_found(columns: &[String], side: &'static str, flag: &'static str) -> ColumnError {
    ColumnError::NoUsualName { side, flag, columns: names::list(columns) }
}

pub(crate) fn given(columns: &[String], name: &str, flag: &'static str) -> Result<usize, ColumnError> {
    match names::typed(columns, name)[..] {
        [column] => Ok(column),
        [] => Err(ColumnError::Absent { name: name.to_owned(), flag, columns: names::list(columns) }),
        _ => Err(ColumnError::Repeated(name.to_owned())),
    }
}

/// The columns that a row can do without.
pub(crate) struct FactColumns {
    pub speaker: Option<usize>,
    pub recording: Option<usize>,
    pub language: Option<usize>,
    pub terms: Option<usize>,
    pub audio: Option<usize>,
    pub offset: Option<usize>,
    pub duration: Option<usize>,
    pub segments: Option<usize>,
    pub wanted: Vec<Option<usize>>,
}

impl FactColumns {
    pub fn find(columns: &[String], options: &InputOptions) -> Self {
        let first = |names: Names| names::first(columns, names);
        let given_speaker = options.speaker_column.as_ref().and_then(|name| names::wanted(columns, name));
        Self {
            speaker: given_speaker.or_else(|| first(names::SPEAKER)),
            recording: first(names::RECORDING),
            language: first(names::LANGUAGE),
            terms: first(names::TERMS),
            audio: first(names::AUDIO),
            offset: first(&["offset"]),
            duration: first(&["duration"]),
            segments: first(&["segments"]),
            wanted: locate(columns, options),
        }
    }

    pub fn used(&self) -> impl Iterator<Item = usize> {
        let Self { speaker, recording, language, terms, audio, offset, duration, segments, wanted } = self;
        [speaker, recording, language, terms, audio, offset, duration, segments]
            .into_iter()
            .chain(wanted)
            .flatten()
            .copied()
    }
}
