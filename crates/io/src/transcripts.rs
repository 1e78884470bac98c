//! One system's transcripts, read without a reference.

use std::path::Path;

use misheard_core::{Facts, Transcript};
use misheard_timed::{Entry, Recordings, arrange};
use serde_json::{Map, Value};

use crate::format::label;
use crate::source::{Content, Record, open_alone};
use crate::table::names;
use crate::{Error, InputOptions, InputReport};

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
    let (mut rows, mut report) = (Vec::new(), InputReport::default());
    let mut side = match open_alone(path, options, &mut report)? {
        Content::Rows(side) => side,
        Content::Timed { label, recordings } => {
            // With no reference to pair with, each recording comes back whole.
            let arranged =
                arrange(Recordings::default(), vec![recordings], false).map_err(|error| Error::timed(&label, error))?;
            report.notes.extend(arranged.notes);
            let row =
                |entry: Entry| StoredRow { id: entry.id, transcript: Some(entry.transcript), ..StoredRow::default() };
            return Ok((arranged.hypotheses.into_iter().flatten().map(row).collect(), report));
        }
    };
    if side.system_count() > 1 {
        let columns = names::list(&side.system_columns);
        return Err(Error::file(
            &label(path),
            format!("there are several systems ({columns}); choose with --hyp-column"),
        ));
    }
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
