//! References with all their columns, to be written out again in another folder.

use std::path::Path;

use misheard_core::{Row, Rows};
use serde_json::{Map, Value};

use crate::clips::located;
use crate::table::{names, text};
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
            if !row.facts.audio.is_empty() {
                row.facts.audio = located(&row.facts.audio).to_string_lossy().into_owned();
            }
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
    put_text(&mut own, &columns, row, options);
    put_fact(&mut own, &columns, names::SPEAKER, &row.facts.speaker);
    put_fact(&mut own, &columns, names::RECORDING, &row.facts.recording);
    put_fact(&mut own, &columns, names::LANGUAGE, &row.facts.language);
    if let Some((start, end)) = row.facts.audio_span.filter(|_| names::first(&columns, &["offset"]).is_none()) {
        own.insert("offset".into(), start.into());
        own.insert("duration".into(), (((end - start) * 1e6).round() / 1e6).into());
    }
    for (name, value) in options.columns.iter().zip(&row.facts.columns) {
        if names::wanted(&Vec::from_iter(own.keys().cloned()), name).is_none() {
            own.insert(name.clone(), value.as_str().into());
        }
    }
    own
}

/// A column with a usual name would be read in place of those of `--ref-column`, so it is renamed.
fn put_text(own: &mut Map<String, Value>, columns: &[String], row: &Row, options: &InputOptions) {
    let usual = names::all(columns, &[names::REFERENCE, names::TEXT].concat());
    let chosen = Vec::from_iter(options.ref_columns.iter().flat_map(|name| names::typed(columns, name)));
    let cells = Vec::from_iter(chosen.iter().filter_map(|&column| own.get(&columns[column]).cloned()));
    let reference = match &cells[..] {
        [] if usual.is_empty() => Value::from(row.reference.text.as_str()),
        [] => return,
        [cell] => cell.clone(),
        several => Value::Array(several.to_vec()),
    };
    for column in usual {
        if let Some(cell) = own.shift_remove(&columns[column]).filter(|_| chosen != [column]) {
            own.insert(format!("original_{}", columns[column]), cell);
        }
    }
    own.shift_insert(1, "text".into(), reference);
}

fn put_fact(own: &mut Map<String, Value>, columns: &[String], usual: names::Names, value: &str) {
    let name = names::first(columns, usual).map_or(usual[0], |column| columns[column].as_str());
    if value.is_empty() || own.get(name).is_some_and(|cell| text(cell) == value) {
        return;
    }
    if let Some(cell) = own.insert(name.to_owned(), value.into()).filter(|cell| !text(cell).is_empty()) {
        own.insert(format!("original_{name}"), cell);
    }
}
