//! One system's transcripts, read alone or beside references that are in memory.

use std::path::Path;

use misheard_core::{Facts, Row, Rows, Transcript};
use misheard_timed::{Entry, Recordings, arrange};
use serde_json::{Map, Value};

use crate::format::label;
use crate::source::{Content, Record, Side, open_alone};
use crate::table::names;
use crate::{Error, Input, InputOptions, InputReport};

/// A row of a file, or a whole recording of a timed one.
#[derive(Clone, Debug, Default)]
pub struct StoredRow {
    /// The row's number where the file has no ids.
    pub id: String,
    /// `None` where the system gave nothing.
    pub transcript: Option<Transcript>,
    pub facts: Facts,
    /// A table's other cells, by the names of their columns.
    pub fields: Map<String, Value>,
}

/// Reads whatever can be scored as hypotheses.
pub fn read_transcripts(path: &Path, options: &InputOptions) -> Result<(Vec<StoredRow>, InputReport), Error> {
    let mut rows = Vec::new();
    let mut report = InputReport::default();
    let mut side = match open_alone(path, options, &mut report)? {
        Content::Rows(side) => side,
        Content::Timed { label, recordings } => {
            // With no reference to pair with, each recording comes back whole.
            let arranged =
                arrange(Recordings::default(), vec![recordings], false).map_err(|error| Error::timed(&label, error))?;
            report.notes.extend(arranged.notes);
            report.warnings.extend(arranged.warnings);
            let row = |Entry { id, transcript, .. }| StoredRow {
                id,
                transcript: Some(with_whole_text(transcript)),
                ..StoredRow::default()
            };
            return Ok((arranged.hypotheses.into_iter().flatten().map(row).collect(), report));
        }
    };
    only_one(path, &side.system_columns)?;
    let mut record = Record::default();
    while side.source.next(&mut record)? {
        let Record { id, mut texts, facts, .. } = std::mem::take(&mut record);
        let id = if id.is_empty() { (rows.len() + 1).to_string() } else { id };
        let transcript = texts.pop().filter(|text| !text.missing).map(|text| text.transcript);
        rows.push(StoredRow { id, transcript, facts, fields: side.source.take_fields() });
    }
    side.source.report(&mut report);
    Ok((rows, report))
}

/// The transcript of each of `references`, which come from `origin`, paired as `score` pairs them.
pub fn read_transcripts_of<'a>(
    origin: &Path,
    references: impl Iterator<Item = &'a Row>,
    path: &Path,
    options: &InputOptions,
) -> Result<(Vec<Option<Transcript>>, InputReport), Error> {
    let texts = references.zip(1..).map(|(row, number)| (&*row.id, number, &*row.reference.text));
    let reference = Side::of_texts(label(origin), texts);
    let mut input = Input::beside(vec![Some(reference)], &[origin.to_owned(), path.to_owned()], options)?;
    only_one(path, &input.systems())?;
    let mut row = Row::default();
    let mut transcripts = Vec::new();
    while input.next_row(&mut row)? {
        let hypothesis = row.hypotheses.pop().filter(|hypothesis| !hypothesis.missing);
        transcripts.push(hypothesis.map(|hypothesis| with_whole_text(hypothesis.transcript)));
    }
    Ok((transcripts, input.finish()?))
}

/// These transcripts are written out again as text, which must hold all that was said, such as the `%` of "12%".
fn with_whole_text(transcript: Transcript) -> Transcript {
    transcript.with_percent_signs().unwrap_or(transcript)
}

fn only_one(path: &Path, systems: &[String]) -> Result<(), Error> {
    let cause = || format!("there are several systems ({}); choose with --hyp-column", names::list(systems));
    if systems.len() > 1 { Err(Error::file(&label(path), cause())) } else { Ok(()) }
}
