//! Choosing clips to label, and estimating from their references.

use std::path::PathBuf;

use misheard_jobs::{estimate, sample};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::commands::Views;
use crate::errors::{bad_value, detached, with_keywords};
use crate::options::from_keywords;
use crate::report::plain;

/// The JSON and the text of `misheard sample`.
#[pyfunction]
pub(crate) fn draw_sample(
    py: Python<'_>,
    hypotheses: Vec<PathBuf>,
    options: &Bound<'_, PyDict>,
    threads: Option<usize>,
) -> PyResult<(String, String)> {
    let options = from_keywords(options)?;
    detached(py, || {
        let drawn = sample::run(&sample::Request { hypotheses, options, threads }).map_err(bad_value)?;
        let json = serde_json::to_string(&drawn).map_err(bad_value)?;
        Ok((json, plain(&misheard_report::sample_terminal(&drawn.summary))))
    })
}

#[pyfunction]
pub(crate) fn estimate_pool(
    py: Python<'_>,
    sample: PathBuf,
    references: PathBuf,
    hypotheses: Vec<PathBuf>,
    options: &Bound<'_, PyDict>,
    threads: Option<usize>,
) -> PyResult<Views> {
    let options = from_keywords(options)?;
    detached(py, || {
        let inputs = [&sample, &references].into_iter().chain(&hypotheses);
        let inputs = Vec::from_iter(inputs.map(|path| path.display().to_string()));
        let request = estimate::Request { sample, references, hypotheses, options, html: None, threads };
        let estimated = estimate::run(&request).map_err(bad_value)?;
        let warnings = Vec::from_iter(estimated.warnings.iter().map(|warning| with_keywords(warning)));
        Ok(Views {
            json: serde_json::to_string(&estimated).map_err(bad_value)?,
            text: plain(&misheard_report::estimate_terminal(&estimated)),
            page: misheard_report::estimate_html(&estimated, &inputs),
            notebook: misheard_report::estimate_notebook(&estimated, &warnings),
        })
    })
}
