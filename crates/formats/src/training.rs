//! Sets a test set beside its training data.

use std::path::PathBuf;

use misheard_core::audit::{OverlapSearch, SEEN_COLUMN, Seen, TestSet};
use misheard_core::{Facts, Row, Rows, Settings};

use crate::audio_index::{AudioIndex, ROWS_AT_ONCE};
use crate::{Error, Format, Input, InputOptions};

/// The training data, and how to read it. The test set's options do not apply, as it is often laid out otherwise.
#[derive(Clone, Debug, Default)]
pub struct Training {
    pub paths: Vec<PathBuf>,
    pub format: Option<Format>,
    pub id_column: Option<String>,
    pub text_column: Option<String>,
    /// Leaves a row clean that shares only its text.
    pub shared_prompts: bool,
    /// For decoding audio. All cores if `None`.
    pub threads: Option<usize>,
}

impl Training {
    /// Adds the slice by [`SEEN_COLUMN`] to `settings`, unless there is no training data.
    pub fn add_slice(&self, settings: &mut Settings) {
        let slice = vec![SEEN_COLUMN.to_owned()];
        if !self.paths.is_empty() && !settings.slices.contains(&slice) {
            settings.slices.push(slice);
        }
    }

    /// Those of `columns` that the test set itself must have.
    pub fn columns_to_read(&self, mut columns: Vec<String>) -> Vec<String> {
        columns.retain(|column| self.paths.is_empty() || column != SEEN_COLUMN);
        columns
    }

    /// Reads all of `input` into memory, and gives each row its value in [`SEEN_COLUMN`] if there is training data.
    pub fn mark(&self, input: &mut Input, settings: &Settings) -> Result<(Vec<Row>, Option<Seen>), Error> {
        let mut rows = Vec::new();
        let mut row = Row::default();
        while input.next_row(&mut row)? {
            rows.push(row.clone());
        }
        let seen = self.mark_rows(&mut rows, input.has_ids(), settings)?;
        Ok((rows, seen))
    }

    pub fn mark_rows(&self, rows: &mut [Row], has_ids: bool, settings: &Settings) -> Result<Option<Seen>, Error> {
        let column = settings.columns().iter().position(|column| column == SEEN_COLUMN);
        let Some(column) = column.filter(|_| !self.paths.is_empty()) else { return Ok(None) };
        let seen = self.search(TestSet { rows, has_ids, language: settings.language.as_deref() })?;
        rows.iter_mut().zip(seen.values()).for_each(|(row, value)| row.facts.columns.insert(column, value.to_owned()));
        Ok(Some(seen))
    }

    fn search(&self, set: TestSet<'_>) -> Result<Seen, Error> {
        let options = InputOptions {
            format: self.format,
            id_column: self.id_column.clone(),
            ref_columns: Vec::from_iter(self.text_column.clone()),
            references_only: true,
            ..InputOptions::default()
        };
        let mut audio = WaitingAudio { test_rows: set.rows, index: AudioIndex::new(self.threads), rows: Vec::new() };
        let mut search = OverlapSearch::new(set)?;
        let mut row = Row::default();
        let mut read = |path: &PathBuf| {
            let mut input = Input::open(std::slice::from_ref(path), &options)?;
            while input.next_row(&mut row)? {
                search.add(&row, input.has_ids());
                audio.add(&row, &mut search);
            }
            input.finish()
        };
        let reports =
            self.paths.iter().map(|path| read(path).map_err(with_own_flags)).collect::<Result<Vec<_>, _>>()?;
        audio.compare(&mut search);
        let mut seen = search.finish(self.shared_prompts);
        seen.warnings.extend(audio.index.warning());
        for report in reports.into_iter().rev() {
            seen.notes.splice(..0, report.notes);
            seen.warnings.splice(..0, report.warnings);
        }
        Ok(seen)
    }
}

/// Training rows whose audio is yet to be compared. It is decoded many rows at a time, on all threads.
struct WaitingAudio<'a> {
    /// Those that are yet to be indexed. Their audio is left alone until a training row has any.
    test_rows: &'a [Row],
    index: AudioIndex,
    rows: Vec<(String, Facts)>,
}

impl WaitingAudio<'_> {
    fn add(&mut self, row: &Row, search: &mut OverlapSearch<'_>) {
        if !row.facts.audio.is_empty() {
            self.rows.push((row.id.clone(), row.facts.clone()));
        }
        if self.rows.len() == ROWS_AT_ONCE {
            self.compare(search);
        }
    }

    fn compare(&mut self, search: &mut OverlapSearch<'_>) {
        let rows = std::mem::take(&mut self.rows);
        if !rows.is_empty() {
            let test_rows = std::mem::take(&mut self.test_rows).iter().map(|row| &row.facts);
            self.index.add(&Vec::from_iter(test_rows.enumerate()), |_, _| ());
        }
        if !self.index.is_empty() {
            let numbered = Vec::from_iter(rows.iter().map(|(_, facts)| facts).enumerate());
            self.index.find(&numbered, |row, test_rows| search.add_audio(&rows[row].0, &test_rows));
        }
    }
}

/// The readers' remedies name the flags of a reference.
fn with_own_flags(error: Error) -> Error {
    let Error::File { path, line, cause } = error else { return error };
    let flags = [
        (" (--hyp-format if the hypotheses differ)", ""),
        ("--format", "--train-format"),
        ("--id-column", "--train-id-column"),
        ("--ref-column", "--train-text-column"),
    ];
    Error::File { path, line, cause: flags.iter().fold(cause, |cause, (flag, own)| cause.replace(flag, own)) }
}

/// The rows of an input. With training data they are held in memory to be marked first; without, they stream.
pub struct MarkedRows<'a> {
    input: &'a mut Input,
    held: Option<std::vec::IntoIter<Row>>,
}

impl<'a> MarkedRows<'a> {
    pub fn new(input: &'a mut Input, training: &Training, settings: &Settings) -> Result<(Self, Option<Seen>), Error> {
        let (held, seen) = (!training.paths.is_empty()).then(|| training.mark(input, settings)).transpose()?.unzip();
        Ok((Self { input, held: held.map(Vec::into_iter) }, seen.flatten()))
    }
}

impl Rows for MarkedRows<'_> {
    type Error = Error;

    fn systems(&self) -> Vec<String> {
        self.input.systems()
    }

    fn next_row(&mut self, row: &mut Row) -> Result<bool, Error> {
        match &mut self.held {
            Some(held) => Ok(held.next().map(|next| *row = next).is_some()),
            None => self.input.next_row(row),
        }
    }
}
