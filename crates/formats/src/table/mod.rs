//! Rows of named cells, whatever the file's format.

mod delimited;
mod header;
pub(crate) mod icefall;
mod json;
pub(crate) mod names;
#[cfg(feature = "parquet")]
mod parquet;
mod toolkits;
#[cfg(feature = "xlsx")]
mod xlsx;

use std::borrow::Cow;

use serde_json::Value;

pub(crate) use self::delimited::{Delimited, find_header};
pub(crate) use self::header::{HEADER_LINES, Known};
pub(crate) use self::json::{JsonFile, JsonLines, read_json};
#[cfg(feature = "parquet")]
pub(crate) use self::parquet::Parquet;
#[cfg(feature = "xlsx")]
pub(crate) use self::xlsx::read_xlsx;
use crate::Error;

pub(crate) trait Table: Send {
    /// The names of the columns. In JSON Lines a later row may add to them.
    fn columns(&self) -> &[String];

    /// Says, before the first row, that no other columns will be looked at.
    fn select(&mut self, _columns: &[usize]) -> Result<(), Error> {
        Ok(())
    }

    /// Puts a cell for each column in `cells`, and returns the row's line.
    fn next(&mut self, cells: &mut Vec<Value>) -> Result<Option<usize>, Error>;
}

/// A table that had to be read whole.
pub(crate) struct Grid {
    columns: Vec<String>,
    rows: std::vec::IntoIter<(usize, Vec<Value>)>,
}

impl Table for Grid {
    fn columns(&self) -> &[String] {
        &self.columns
    }

    fn next(&mut self, cells: &mut Vec<Value>) -> Result<Option<usize>, Error> {
        Ok(self.rows.next().map(|(line, row)| {
            *cells = row;
            cells.resize(self.columns.len(), Value::Null);
            line
        }))
    }
}

/// A cell as trimmed text. Null is empty, and a whole number has no point however it was stored.
pub(crate) fn text(cell: &Value) -> Cow<'_, str> {
    match cell {
        Value::Null => "".into(),
        Value::String(text) => text.trim().into(),
        Value::Number(number) if number.is_f64() => number.as_f64().unwrap_or_default().to_string().into(),
        other => other.to_string().into(),
    }
}
