//! References with all their columns, to be written out again in another folder.

use std::path::Path;

use misheard_core::{Row, Rows};
use serde_json::{Map, Value};

use crate::table::names;
use crate::{Error, Input, InputOptions, InputReport};

pub struct Manifest {
    pub rows: Vec<Row>,
    /// For each row: its id, its text and its other columns. The audio's path is left to [`Row::facts`].
    pub fields: Vec<Map<String, Value>>,
    pub report: InputReport,
}

impl Manifest {
    pub fn read(path: &Path, options: &InputOptions) -> Result<Self, Error> {
        let options = InputOptions { references_only: true, keep_fields: true, ..options.clone() };
        let mut input = Input::open(&[path.to_owned()], &options)?;
        let mut rows = Vec::new();
        let mut fields = Vec::new();
        let mut row = Row::default();
        while input.next_row(&mut row)? {
            fields.push(completed(input.take_fields(), &row, &options));
            rows.push(row.clone());
        }
        Ok(Self { rows, fields, report: input.finish()? })
    }
}

/// Adds under its usual name whatever came from another column or file, so that reading it again needs no option.
fn completed(mut own: Map<String, Value>, row: &Row, options: &InputOptions) -> Map<String, Value> {
    let columns = Vec::from_iter(own.keys().cloned());
    if let Some(audio) = names::first(&columns, names::AUDIO) {
        own.shift_remove(&columns[audio]);
    }
    own.shift_insert(0, "id".into(), row.id.as_str().into());
    if names::first(&columns, &[names::REFERENCE, names::TEXT].concat()).is_none() {
        own.shift_insert(1, "text".into(), row.reference.text.as_str().into());
    }
    if names::first(&columns, names::SPEAKER).is_none() && !row.facts.speaker.is_empty() {
        own.insert("speaker".into(), row.facts.speaker.as_str().into());
    }
    for (name, value) in options.columns.iter().zip(&row.facts.columns) {
        if names::wanted(&Vec::from_iter(own.keys().cloned()), name).is_none() {
            own.insert(name.clone(), value.as_str().into());
        }
    }
    own
}
