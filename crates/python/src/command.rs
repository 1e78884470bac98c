//! The `misheard` command, whole and in part.

use std::ffi::OsString;
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use misheard_cli::JudgingOptions;
use pyo3::prelude::*;

use crate::errors::{bad_value, detached};
use crate::report::plain;

/// Gives the exit status.
#[pyfunction]
pub(crate) fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> PyResult<u8> {
    detached(py, || {
        let status = misheard_cli::run([OsString::from("misheard")].into_iter().chain(arguments));
        // Python's exit does not empty Rust's buffer, and a closed pipe is no failure.
        drop(std::io::stdout().flush());
        Ok(status)
    })
}

/// The `--json` document, the terminal's text and the page of `misheard commands`.
#[pyfunction]
pub(crate) fn judge_commands(
    py: Python<'_>,
    paths: Vec<PathBuf>,
    settings: Vec<(String, String)>,
    threads: Option<NonZeroUsize>,
) -> PyResult<(String, String, String)> {
    detached(py, || {
        let options: JudgingOptions = misheard_engine::from_settings(&settings).map_err(|bad| bad_value(bad.cause))?;
        let summary = misheard_cli::judge_files(&paths, &options, threads.map(usize::from)).map_err(bad_value)?;
        let document = serde_json::to_string(&summary).map_err(bad_value)?;
        let text = plain(&misheard_report::commands_terminal(&summary));
        Ok((document, text, misheard_report::commands_html(&summary, &[])))
    })
}
