//! The entry point of the `misheard` script that the wheel installs. Nothing else here knows the command.

use std::ffi::OsString;
use std::io::Write;

use pyo3::prelude::*;

use crate::errors::detached;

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
