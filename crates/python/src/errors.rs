//! Failures as ordinary exceptions, in words that fit Python.

use std::ffi::CString;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;

use misheard_jobs::transcribe::TranscriberOptions;
use misheard_options::{JudgingOptions, Key, ScoringOptions, keys};
use pyo3::exceptions::{PyRuntimeError, PyUserWarning, PyValueError};
use pyo3::prelude::*;

pyo3::create_exception!(misheard, MisheardWarning, PyUserWarning, "Something may make a figure misleading.");

/// The flags that the libraries' messages name as remedies, and that are keywords here.
static KEYWORDS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let declared = [
        keys::<ScoringOptions>(),
        keys::<JudgingOptions>(),
        keys::<TranscriberOptions>(),
        keys::<misheard_jobs::sample::Options>(),
    ];
    let names = declared.iter().flatten().map(Key::name);
    names.map(|name| name.replace('_', "-")).collect()
});

/// `message` with `lang=` where it had `--lang`.
#[pyfunction]
pub(crate) fn with_keywords(message: &str) -> String {
    let mut parts = message.split(" --");
    let mut written = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (flag, rest) =
            part.split_at(part.find(|c: char| !c.is_ascii_lowercase() && c != '-').unwrap_or(part.len()));
        match KEYWORDS.iter().any(|keyword| keyword == flag) {
            true => written += &format!(" {}={rest}", flag.replace('-', "_")),
            false => written += &format!(" --{part}"),
        }
    }
    written
}

pub(crate) fn bad_value(cause: impl Display) -> PyErr {
    PyValueError::new_err(with_keywords(&cause.to_string()))
}

/// The warning points at the line that called the package.
pub(crate) fn warn(py: Python<'_>, message: &str) -> PyResult<()> {
    PyErr::warn(py, &py.get_type::<MisheardWarning>(), &CString::new(with_keywords(message))?, 2)
}

/// PyO3 would raise a panic as an exception that `except Exception` misses.
pub(crate) fn guarded<T>(work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(PyRuntimeError::new_err(format!("a fault in misheard itself: {}", cause.unwrap_or("no cause is known"))))
    })
}

/// Runs `work` while other Python threads go on.
pub(crate) fn detached<T: Send>(py: Python<'_>, work: impl FnOnce() -> PyResult<T> + Send) -> PyResult<T> {
    py.detach(|| guarded(work))
}
