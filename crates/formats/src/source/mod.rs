//! One side's records, from any file or folder.

pub(crate) mod cells;
mod folder;
mod layout;
mod open;
mod segments;
mod table;
mod text;
mod timed;

use misheard_core::{Facts, Hypothesis};

pub(crate) use self::folder::walk;
pub(crate) use self::layout::{ColumnError, FactColumns, Layout, given};
pub(crate) use self::open::{Content, open_alone, open_sides, reopen};
pub(crate) use self::table::{is_total, table_side};
pub(crate) use self::text::{split_kaldi, split_trn};
use crate::detect::Plan;
use crate::{Error, InputOptions, InputReport, Progress};

/// One row of one file.
#[derive(Default)]
pub(crate) struct Record {
    pub id: String,
    /// 0 where the row has no line of its own.
    pub line: usize,
    /// The reference, if the file has it, then each system's hypothesis.
    pub texts: Vec<Hypothesis>,
    /// Its `columns` follow [`InputOptions::wanted`], or are empty if the file has none of them.
    pub facts: Facts,
}

impl Record {
    /// Makes this a record of one text and no facts, keeping the buffers.
    #[inline(always)]
    pub fn set(&mut self, id: &str, line: usize, text: &str) {
        id.clone_into(&mut self.id);
        self.line = line;
        if self.texts.len() != 1 {
            self.texts.resize_with(1, Hypothesis::default);
        }
        self.texts[0].missing = false;
        self.texts[0].transcript.set(text);
        let Facts { speaker, recording, language, audio, audio_span, terms, columns, local_speakers } = &mut self.facts;
        *local_speakers = false;
        speaker.clear();
        recording.clear();
        language.clear();
        audio.clear();
        columns.iter_mut().for_each(String::clear);
        *audio_span = None;
        terms.clear();
    }
}

pub(crate) trait Source: Send {
    /// Overwrites all of `record`, or returns false at the end.
    fn next(&mut self, record: &mut Record) -> Result<bool, Error>;

    /// The last row's cells other than its id and texts. Only with [`InputOptions::keep_fields`] are they all there.
    fn take_fields(&mut self) -> serde_json::Map<String, serde_json::Value> {
        serde_json::Map::new()
    }

    /// After the end: uses up one blank line from the end of the file, if any is left.
    fn take_trailing_blank(&mut self) -> bool {
        false
    }

    /// After the end: adds what the user should know.
    fn report(&self, _report: &mut InputReport) {}
}

impl Source for std::vec::IntoIter<Record> {
    fn next(&mut self, record: &mut Record) -> Result<bool, Error> {
        Ok(Iterator::next(self).map(|next| *record = next).is_some())
    }
}

/// A source with what is known of it before reading.
pub(crate) struct Side {
    pub label: String,
    pub source: Box<dyn Source>,
    /// The columns that hold hypotheses; empty unless the file is a table.
    pub system_columns: Vec<String>,
    /// The columns that slices can be cut by.
    pub columns: Vec<String>,
    pub has_ids: bool,
    /// As in NIST's tools, `4T0C0201` is `4t0c0201`.
    pub ids_ignore_case: bool,
    /// Whether some row names speakers within it.
    pub lines_have_speakers: bool,
    /// How to read the file again, unless it is a pipe or is held in memory.
    pub plan: Option<Plan>,
    /// True where the lines were only guessed to have no ids.
    pub guessed_plain: bool,
    pub progress: Progress,
    /// The name by which a GLM's sections know the format. `None` where its rules have been applied.
    pub nist_format: Option<&'static str>,
}

impl Side {
    /// References that are in memory, each as its id, line and text.
    pub fn of_texts<'a>(label: String, rows: impl Iterator<Item = (&'a str, usize, &'a str)>) -> Self {
        let records = rows.map(|(id, line, text)| {
            let mut record = Record::default();
            record.set(id, line, text);
            record
        });
        Self::new(label, Vec::from_iter(records).into_iter())
    }

    pub fn new(label: String, source: impl Source + 'static) -> Self {
        Self {
            label,
            source: Box::new(source),
            system_columns: vec![],
            columns: vec![],
            has_ids: true,
            ids_ignore_case: false,
            lines_have_speakers: false,
            plan: None,
            guessed_plain: false,
            progress: Progress::default(),
            nist_format: Some("txt"),
        }
    }

    pub fn system_count(&self) -> usize {
        self.system_columns.len().max(1)
    }
}

/// Where each wanted column is among a file's own.
fn locate(columns: &[String], options: &InputOptions) -> Vec<Option<usize>> {
    options.wanted().map(|name| crate::table::names::wanted(columns, name)).collect()
}
