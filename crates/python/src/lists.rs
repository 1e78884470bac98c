//! The command's readers of word lists and cells. Python keeps what they read, so that it pickles without the files.

use std::collections::HashMap;
use std::path::PathBuf;

use misheard_core::LexiconPair;
use pyo3::prelude::*;

use crate::errors::{bad_value, guarded};

#[pyfunction]
pub(crate) fn read_terms(path: PathBuf) -> PyResult<Vec<String>> {
    guarded(|| misheard_formats::read_terms(&path).map_err(bad_value))
}

/// The file's lines, once its rules are known to be valid.
#[pyfunction]
pub(crate) fn read_glm(path: PathBuf) -> PyResult<Vec<String>> {
    let glm = guarded(|| misheard_formats::read_glm(&path).map_err(bad_value))?;
    Ok(glm.source().lines().map(str::to_owned).collect())
}

#[pyfunction]
pub(crate) fn read_replace(path: PathBuf) -> PyResult<Vec<(String, String)>> {
    guarded(|| misheard_formats::read_replacements(&path).map_err(bad_value))
}

#[pyfunction]
pub(crate) fn read_words(path: PathBuf) -> PyResult<Vec<(String, String)>> {
    let words = guarded(|| misheard_formats::read_word_kinds(&path).map_err(bad_value))?;
    Ok(words.into_iter().map(|(word, kind)| (word, kind.to_string())).collect())
}

#[pyfunction]
pub(crate) fn read_lexicon(path: PathBuf) -> PyResult<Vec<(&'static str, String, String)>> {
    let row =
        |pair: LexiconPair| (if pair.faithful { "faithful" } else { "normalization" }, pair.reference, pair.hypothesis);
    Ok(guarded(|| misheard_formats::read_lexicon(&path).map_err(bad_value))?.into_iter().map(row).collect())
}

#[pyfunction]
pub(crate) fn terms_of_cell(cell: &str) -> PyResult<Vec<String>> {
    misheard_formats::terms_of_cell(cell).map_err(bad_value)
}

/// By what a column tells, such as `speaker`: the one of `columns` that has a usual name for it.
#[pyfunction]
pub(crate) fn usual_columns(columns: Vec<String>) -> HashMap<&'static str, String> {
    misheard_formats::usual_columns(&columns).map(|(role, name)| (role, name.to_owned())).collect()
}
