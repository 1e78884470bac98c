//! What `misheard train` needs of the library: its rows, checked for leaks, and their audio.

use std::path::PathBuf;

use misheard_jobs::train::{self, Request};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::errors::detached;

/// Training is a command, so its messages keep their flags.
fn refusal(cause: impl ToString) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// As JSON.
#[pyfunction]
pub(crate) fn training_examples(
    py: Python<'_>,
    sets: PathBuf,
    language: Option<String>,
    shared_prompts: bool,
    shared_speakers: bool,
) -> PyResult<String> {
    let request = Request { sets, language, shared_prompts, shared_speakers };
    detached(py, || serde_json::to_string(&train::examples(&request).map_err(refusal)?).map_err(refusal))
}

#[pyfunction]
pub(crate) fn training_samples(py: Python<'_>, audio: PathBuf, part: train::Part) -> PyResult<Vec<u8>> {
    detached(py, || train::samples(&audio, part).map_err(refusal))
}
