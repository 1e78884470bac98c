//! Python's values as transcripts. Only a `str` is text, and it is read where it lies.

use misheard_core::Transcript;
use misheard_timed::{Markup, MarkupError};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{IntoPyDict, PyDict, PyFloat, PyList, PyString};

use crate::errors::{bad_value, guarded};

pub(crate) enum Cell {
    Text(PyBackedStr),
    /// With speakers or confidences.
    Segments(Box<Transcript>),
    Missing,
}

impl Cell {
    pub(crate) fn bytes(&self) -> usize {
        match self {
            Self::Text(text) => text.len(),
            Self::Segments(transcript) => transcript.text.len(),
            Self::Missing => 0,
        }
    }

    pub(crate) fn is_missing(&self) -> bool {
        matches!(self, Self::Missing)
    }

    /// A missing cell is silence.
    pub(crate) fn copy_to(&self, transcript: &mut Transcript) {
        match self {
            Self::Text(text) => transcript.set(text),
            Self::Segments(segments) => transcript.clone_from(segments),
            Self::Missing => transcript.set(""),
        }
    }

    pub(crate) fn copy_reference_to(&self, transcript: &mut Transcript, markup: Markup) -> Result<(), MarkupError> {
        self.copy_to(transcript);
        let is_marked = matches!(self, Self::Text(_)) && (markup.alternatives || markup.optional_words);
        if is_marked { misheard_timed::parse_markup(transcript, markup) } else { Ok(()) }
    }
}

/// `side` and `row` name the value in an error.
pub(crate) fn text(value: Bound<'_, PyAny>, side: &str, row: usize) -> PyResult<PyBackedStr> {
    match value.cast_into::<PyString>() {
        Ok(text) => text.try_into().map_err(|cause| bad_value(format!("{side}[{row}] is not valid Unicode: {cause}"))),
        Err(other) => {
            let value = other.into_inner();
            let kind = value.get_type().name()?;
            let shown = value.repr()?.to_string();
            Err(PyTypeError::new_err(format!("{side}[{row}] must be a str, not {kind}: {shown:.60}")))
        }
    }
}

/// `None`, or what NumPy and pandas put in its place.
fn is_missing(value: &Bound<'_, PyAny>) -> PyResult<bool> {
    let is_nan = value.cast::<PyFloat>().is_ok_and(|number| number.value().is_nan());
    Ok(value.is_none() || is_nan || value.get_type().name()? == "NAType")
}

fn transcript_row(row: &Bound<'_, PyDict>, side: &str, at: usize) -> PyResult<Cell> {
    let field = |name| Ok::<_, PyErr>(row.get_item(name)?.filter(|value| !value.is_none()));
    let whole = field("text")?.map(|value| text(value, side, at)).transpose()?;
    let Some(segments) = field("segments")? else {
        return whole.map(Cell::Text).ok_or_else(|| bad_value(format!("{side}[{at}] has neither text nor segments")));
    };
    // Segments that came through Parquet or a model hold NumPy's arrays and numbers.
    let keywords = [("default", row.py().import("misheard._columns")?.getattr("plain")?)].into_py_dict(row.py())?;
    let json: PyBackedStr = row.py().import("json")?.call_method("dumps", (segments,), Some(&keywords))?.extract()?;
    let fault = |cause: String| bad_value(format!("{side}[{at}]: {cause}"));
    let segments = serde_json::from_str(&json).map_err(|_| fault("its segments hold a NaN or an infinity".into()))?;
    let transcript = guarded(|| {
        misheard_formats::transcript_of_segments(&segments, whole.as_deref()).map_err(|cause| fault(cause.to_string()))
    })?;
    Ok(Cell::Segments(Box::new(transcript)))
}

fn cell(value: Bound<'_, PyAny>, side: &str, row: usize) -> PyResult<Cell> {
    if !value.is_instance_of::<PyString>() {
        if let Ok(fields) = value.cast::<PyDict>() {
            return transcript_row(fields, side, row);
        } else if is_missing(&value)? {
            return Ok(Cell::Missing);
        }
    }
    text(value, side, row).map(Cell::Text)
}

/// Reads each item of a list, or the one value that is given in its place.
pub(crate) fn column<'py, T>(
    values: &Bound<'py, PyAny>,
    read: impl Fn(Bound<'py, PyAny>, usize) -> PyResult<T>,
) -> PyResult<Vec<T>> {
    let Ok(list) = values.cast::<PyList>() else { return Ok(vec![read(values.clone(), 0)?]) };
    let mut column = Vec::with_capacity(list.len());
    for (row, value) in list.iter().enumerate() {
        column.push(read(value, row)?);
    }
    Ok(column)
}

pub(crate) fn references(values: &Bound<'_, PyAny>) -> PyResult<Vec<Cell>> {
    column(values, |value, row| match cell(value, "references", row)? {
        Cell::Missing => Err(bad_value(format!("references[{row}] is None or NaN; write \"\" if nothing was said"))),
        cell => Ok(cell),
    })
}

/// `side` is what errors call them.
pub(crate) fn hypotheses(values: &Bound<'_, PyAny>, side: &str, rows: usize, may_miss: bool) -> PyResult<Vec<Cell>> {
    let cells = column(values, |value, row| match cell(value, side, row)? {
        Cell::Missing if !may_miss => {
            Err(bad_value(format!("{side}[{row}] is None or NaN; fill it in, or give missing=\"delete\" or \"skip\"")))
        }
        cell => Ok(cell),
    })?;
    if cells.len() != rows {
        let given = cells.len();
        return Err(bad_value(format!(
            "references and {side} pair by position, but their lengths are {rows} and {given}"
        )));
    }
    Ok(cells)
}
