//! The columns of a manifest that hold neither a transcript nor the id and place of the audio, such as a speaker's.

use std::path::Path;

use serde_json::{Map, Value};

use crate::detect::open_table;
use crate::table::{Known, names, text};
use crate::{Error, InputOptions};

const OTHERS: names::Names = &["offset", "duration", "segments", "words", "chunks"];

/// Those of each row, in the order in which [`read_clips`](crate::read_clips) gives the rows.
pub fn read_further_columns(manifest: &Path) -> Result<Vec<Map<String, Value>>, Error> {
    let mut table = open_table(manifest, &Known::transcripts(&InputOptions::default()))?;
    let mut rows = Vec::new();
    let mut row = Vec::new();
    while table.next(&mut row)?.is_some() {
        if row.iter().any(|cell| !text(cell).is_empty()) {
            rows.push(further_columns(table.columns(), &row));
        }
    }
    Ok(rows)
}

/// Empty cells are left out.
pub(crate) fn further_columns(header: &[String], row: &[Value]) -> Map<String, Value> {
    use names::{AUDIO, END, HYPOTHESIS, ID, REFERENCE, START, TEXT};
    let taken = [ID, AUDIO, START, END, TEXT, REFERENCE, HYPOTHESIS, OTHERS];
    let is_further = |name: &str| {
        let folded = names::fold(name);
        !name.is_empty() && !names::is_system(name) && !taken.iter().any(|usual| usual.contains(&folded.as_str()))
    };
    let cells = header.iter().zip(row).filter(|(name, cell)| is_further(name) && !text(cell).is_empty());
    cells.map(|(name, cell)| (name.clone(), cell.clone())).collect()
}
