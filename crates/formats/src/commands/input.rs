//! Where labels or predictions come from.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use crate::detect::open_table_as;
use crate::format::label;
use crate::table::{Grid, Known, Table};
use crate::{Error, Format};

/// A file, or rows that the caller holds.
#[derive(Clone, Debug)]
pub enum TableInput {
    File(PathBuf),
    /// Messages name a row as `name[0]`. `None` is a row that is absent, and keeps the others' positions.
    Rows {
        name: String,
        rows: Vec<Option<Map<String, Value>>>,
    },
}

impl TableInput {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) => Some(path),
            Self::Rows { .. } => None,
        }
    }

    /// What names the input in messages, and the system whose predictions it holds.
    pub(super) fn path_or_name(&self) -> PathBuf {
        match self {
            Self::File(path) => path.clone(),
            Self::Rows { name, .. } => name.into(),
        }
    }

    pub(super) fn label(&self) -> String {
        label(&self.path_or_name())
    }

    pub(super) fn open(&self, format: Option<Format>, known: &Known) -> Result<Box<dyn Table>, Error> {
        match self {
            Self::File(path) => open_table_as(path, format, known),
            Self::Rows { name, rows } => {
                let numbered = (1..).zip(rows).filter_map(|(line, row)| Some((line, row.clone()?)));
                Ok(Box::new(Grid::of_objects(name, numbered)?))
            }
        }
    }

    /// `error` with a position in place of its line, if it is about these rows.
    pub(super) fn locate(&self, error: Error) -> Error {
        let Self::Rows { name, .. } = self else { return error };
        let row = |line: usize| format!("{name}[{}]", line.saturating_sub(1));
        match error {
            Error::File { path, line: Some(line), cause } if path == *name => Error::file(&row(line), cause),
            Error::RepeatedId { path, id, line, first_line } if path == *name => Error::file(
                &row(line),
                format!(
                    "the id {id:?} is that of {} too; give each row its own, or choose another column with --id-column",
                    row(first_line)
                ),
            ),
            other => other,
        }
    }
}
