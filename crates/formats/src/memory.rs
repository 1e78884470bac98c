//! Tables that are already in memory, read by the rules for files.

use misheard_core::Transcript;
use serde_json::Value;

use crate::source::{FactColumns, cells};
use crate::table::names;
use crate::{CellError, InputOptions};

/// Which of `columns` has a usual name for each thing that a row can tell of itself.
pub fn usual_columns(columns: &[String]) -> impl Iterator<Item = (&'static str, &str)> {
    let facts = FactColumns::find(columns, &InputOptions::default());
    let found = [
        ("id", names::first(columns, names::ID)),
        ("speaker", facts.speaker),
        ("recording", facts.recording),
        ("lang", facts.language),
        ("terms", facts.terms),
        ("audio", facts.audio),
        ("offset", facts.offset),
        ("duration", facts.duration),
    ];
    found.into_iter().filter_map(|(role, column)| Some((role, columns[column?].as_str())))
}

/// A JSON list, or terms separated by `;` or `|`.
pub fn terms_of_cell(cell: &str) -> Result<Vec<String>, CellError> {
    cells::terms(&Value::from(cell))
}

/// A row's `segments`, with their speakers and confidences. A `text` that they do not spell is taken as it stands.
pub fn transcript_of_segments(segments: &Value, text: Option<&str>) -> Result<Transcript, CellError> {
    let mut transcript = misheard_timed::from_segments(segments, text.unwrap_or_default())?;
    if let Some(edited) = text.filter(|text| !cells::same_letters(text, &transcript.text)) {
        transcript.set(edited);
    }
    Ok(transcript)
}
