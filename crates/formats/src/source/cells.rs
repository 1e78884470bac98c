//! What single cells of a table mean.

use std::borrow::Cow;
use std::path::Path;

use misheard_core::Transcript;
use misheard_timed::{MarkupError, ReplyError};
use serde_json::Value;

use crate::table::text;
use crate::terms::{TermError, check_last_term};

/// Why a cell of a row cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum CellError {
    #[error("{column} must be text, and is {value:.60}")]
    NotText { column: String, value: String },
    #[error("the row has no id in {column:?}; fill it in, or choose another with --id-column")]
    NoId { column: String },
    #[error("the reference {column:?} is null or absent; write \"\" if nothing was said")]
    NoReference { column: String },
    #[error("terms must be a JSON list of strings, or be separated by ; or |")]
    NotTerms,
    #[error(transparent)]
    Term(#[from] TermError),
    #[error(transparent)]
    Markup(#[from] MarkupError),
    #[error(transparent)]
    Segments(#[from] ReplyError),
}

/// A cell that has to be a transcript.
pub(crate) fn transcript_text<'a>(cell: &'a Value, column: &str) -> Result<Cow<'a, str>, CellError> {
    if cell.is_array() || cell.is_object() {
        return Err(CellError::NotText { column: column.to_owned(), value: cell.to_string() });
    }
    Ok(text(cell))
}

/// A JSON list, also inside a text cell, or terms separated by `;` or `|`.
pub(crate) fn terms(cell: &Value) -> Result<Vec<String>, CellError> {
    let whole = if cell.is_array() { "".into() } else { transcript_text(cell, "terms")? };
    let mut terms: Vec<String> = match cell {
        Value::Array(items) => {
            items.iter().map(|item| transcript_text(item, "a term").map(Cow::into_owned)).collect::<Result<_, _>>()?
        }
        _ if whole.starts_with('[') => {
            // pandas writes a list as Python does, in single quotation marks.
            let list = serde_json::from_str(&whole).or_else(|_| serde_json::from_str(&whole.replace('\'', "\"")));
            list.map_err(|_| CellError::NotTerms)?
        }
        _ => whole.split([';', '|']).map(|term| term.trim().to_owned()).collect(),
    };
    terms.retain(|term| !term.is_empty());
    (1..=terms.len()).try_for_each(|end| check_last_term(&terms[..end]))?;
    Ok(terms)
}

/// The path in an audio cell, which Hugging Face wraps in an object.
pub(crate) fn audio_path(cell: &Value) -> Cow<'_, str> {
    text(if cell.is_object() || cell.is_array() { &cell["path"] } else { cell })
}

/// A file's name without folders, of either kind, or ending.
pub(crate) fn file_stem(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let is_ending = |ending: &str| ending.len() <= 4 && ending.contains(char::is_alphabetic);
    name.rsplit_once('.').filter(|(_, ending)| is_ending(ending)).map_or(name, |(stem, _)| stem)
}

pub(super) fn resolve_audio(path: &str, folder: &Path) -> String {
    if path.is_empty() || path.contains("://") { path.to_owned() } else { folder.join(path).display().to_string() }
}

pub(crate) fn seconds(cell: &Value) -> Option<f64> {
    text(cell).replace(',', ".").parse().ok().filter(|seconds: &f64| seconds.is_finite() && *seconds >= 0.0)
}

/// The transcript in a row's `segments`, if they tell more than its text does.
pub(super) fn detailed_transcript(segments: &Value, text: &str) -> Result<Option<Transcript>, ReplyError> {
    let tells = |item: &Value| {
        ["confidence", "probability", "score", "avg_logprob", "speaker"].iter().any(|key| !item[key].is_null())
    };
    let any = |list: &Value, test: &dyn Fn(&Value) -> bool| list.as_array().is_some_and(|items| items.iter().any(test));
    let detailed = any(segments, &|segment| tells(segment) || any(&segment["words"], &tells));
    detailed.then(|| misheard_timed::from_segments(segments, text)).transpose()
}

/// Whether two texts differ only in spacing and punctuation.
pub(crate) fn same_letters(a: &str, b: &str) -> bool {
    a.chars().filter(|c| c.is_alphanumeric()).eq(b.chars().filter(|c| c.is_alphanumeric()))
}
