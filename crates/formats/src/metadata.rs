//! What a manifest says of its recordings besides their audio and their references.

use std::path::Path;

use misheard_core::{Row, Rows};
use serde_json::{Map, Value};

use crate::detect::open_table;
use crate::format::label;
use crate::source::{FactColumns, Record, Side};
use crate::table::{Known, names, text};
use crate::{Clip, Error, Input, InputOptions, InputReport};

/// The further columns of a manifest, with a row for each of its clips. A folder has none.
#[derive(Default)]
pub struct Metadata {
    columns: Vec<String>,
    /// Those that say which audio a row is, or what was said in it.
    taken: Vec<usize>,
    rows: Vec<Vec<Value>>,
    /// Whether some row has a reference, even an empty one.
    pub has_references: bool,
}

impl Metadata {
    pub fn read(manifest: &Path, options: &InputOptions) -> Result<Self, Error> {
        if !crate::clips::is_manifest(manifest) {
            return Ok(Self::default());
        }
        let mut table = open_table(manifest, &Known::transcripts(options))?;
        let mut rows = Vec::new();
        let mut row = Vec::new();
        while table.next(&mut row)?.is_some() {
            if row.iter().any(|cell| !text(cell).is_empty()) {
                rows.push(row.clone());
            }
        }
        let columns = table.columns().to_vec();
        rows.iter_mut().for_each(|row| row.resize(columns.len(), Value::Null));
        let mut taken = [names::REFERENCE, names::TEXT].map(|usual| names::all(&columns, usual)).concat();
        let has_references = !options.ref_columns.is_empty()
            || rows.iter().any(|row| taken.iter().any(|&column| !row[column].is_null()));
        taken
            .extend(options.ref_columns.iter().chain(&options.id_column).flat_map(|name| names::typed(&columns, name)));
        let of_audio = [names::ID, names::AUDIO, &["offset"], &["duration"]];
        taken.extend(of_audio.into_iter().filter_map(|usual| names::first(&columns, usual)));
        Ok(Self { columns, taken, rows, has_references })
    }

    /// The names of all the columns, for a message.
    pub fn column_names(&self) -> String {
        names::list(&self.columns)
    }

    /// The cells of a row that are neither its id, its audio nor its reference.
    pub fn fields(&self, row: usize) -> Map<String, Value> {
        let cells = self.columns.iter().zip(self.rows.get(row).into_iter().flatten()).enumerate();
        let own = cells.filter(|(at, (name, cell))| !self.taken.contains(at) && !name.is_empty() && !cell.is_null());
        own.map(|(_, (name, cell))| (name.clone(), cell.clone())).collect()
    }

    /// A row with an empty reference for each of `clips`, which came from `origin`. Its facts are read as `score` would.
    pub fn rows(
        &self,
        origin: &Path,
        clips: &[Clip],
        options: &InputOptions,
    ) -> Result<(Vec<Row>, InputReport), Error> {
        let found = FactColumns::find(&self.columns, options);
        let record = |(at, clip): (usize, &Clip)| {
            let cell = |column: Option<usize>| {
                self.rows.get(at).zip(column).map(|(row, column)| text(&row[column]).into_owned()).unwrap_or_default()
            };
            let mut record = Record::default();
            record.set(&clip.id, clip.origin.as_ref().map_or(0, |origin| origin.1), "");
            record.facts.speaker = cell(found.speaker);
            record.facts.recording = cell(found.recording);
            record.facts.language = cell(found.language);
            record.facts.terms.clone_from(&clip.terms);
            record.facts.columns = found.wanted.iter().copied().map(cell).collect();
            record
        };
        let records = Vec::from_iter(clips.iter().enumerate().map(record));
        let side = Side { columns: self.columns.clone(), ..Side::new(label(origin), records.into_iter()) };
        let options = InputOptions { references_only: true, ..options.clone() };
        let mut input = Input::beside(vec![Some(side)], &[origin.to_owned()], &options)?;
        let mut rows = Vec::new();
        let mut row = Row::default();
        while input.next_row(&mut row)? {
            rows.push(row.clone());
        }
        Ok((rows, input.finish()?))
    }
}
