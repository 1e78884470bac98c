//! Voice commands, from files or from rows in memory.

use std::path::PathBuf;

use misheard_formats::TableInput;
use misheard_jobs::commands::{self, Request};
use misheard_report::TurnsShown;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::{bad_value, detached, with_keywords};
use crate::options::from_keywords;
use crate::report::plain;

#[derive(FromPyObject)]
pub(crate) enum Side {
    /// Each row as JSON, or `None` where it is missing.
    Rows(Vec<Option<String>>),
    File(PathBuf),
}

impl Side {
    fn into_table(self, name: &str) -> PyResult<TableInput> {
        let rows = match self {
            Self::File(path) => return Ok(TableInput::File(path)),
            Self::Rows(rows) => rows,
        };
        let parse = |(at, row): (usize, &Option<String>)| {
            let row = row.as_deref().map(serde_json::from_str).transpose();
            row.map_err(|_| bad_value(format!("{name}[{at}]: it holds an infinity, or text that is not valid Unicode")))
        };
        Ok(TableInput::Rows { name: name.into(), rows: rows.iter().enumerate().map(parse).collect::<PyResult<_>>()? })
    }
}

/// A command's result in each of its forms.
#[derive(IntoPyObject)]
pub(crate) struct Views {
    pub json: String,
    pub text: String,
    pub page: String,
    pub notebook: String,
}

#[pyfunction]
pub(crate) fn judge_commands(
    py: Python<'_>,
    labels: Side,
    predictions: Side,
    options: &Bound<'_, PyDict>,
    out: Option<PathBuf>,
    threads: Option<usize>,
) -> PyResult<Views> {
    let options = from_keywords(options)?;
    detached(py, || {
        let tables = vec![labels.into_table("labels")?, predictions.into_table("predictions")?];
        let summary = commands::run(&Request { tables, options, html: None, out, threads }).map_err(bad_value)?;
        let warnings = Vec::from_iter(summary.warnings.iter().map(|warning| with_keywords(warning)));
        Ok(Views {
            json: serde_json::to_string(&summary).map_err(bad_value)?,
            text: plain(&misheard_report::commands_terminal(&summary, TurnsShown::FirstFailed)),
            page: misheard_report::commands_html(&summary, &[]),
            notebook: misheard_report::commands_notebook(&summary, &warnings),
        })
    })
}

/// The document of `misheard commands --try`.
#[pyfunction]
pub(crate) fn try_sentences(py: Python<'_>, sentences: Vec<String>, options: &Bound<'_, PyDict>) -> PyResult<String> {
    let options = from_keywords(options)?;
    detached(py, || {
        serde_json::to_string(&commands::try_sentences(&sentences, &options).map_err(bad_value)?).map_err(bad_value)
    })
}
