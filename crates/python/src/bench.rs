//! A bench whose plan is Python's arguments, and whose systems may be Python's functions.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use misheard_jobs::bench::{Draft, Options, Outcome, Report, run_plan};
use misheard_jobs::{Progress, Sink};
use misheard_systems::{Functions, Input};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use crate::errors::{bad_value, detached, with_keywords};
use crate::options::as_keys;
use crate::report::plain;

/// A `misheard._bench._Request`.
#[derive(FromPyObject)]
pub(crate) struct Request<'py> {
    keys: Bound<'py, PyDict>,
    /// Each one's heading, what messages call it, and its keys.
    tables: Vec<(String, String, Bound<'py, PyDict>)>,
    out: PathBuf,
    dry_run: bool,
    score_only: bool,
    keep_audio: bool,
    threads: Option<usize>,
}

/// The result of `misheard bench` in each of its forms.
#[derive(IntoPyObject)]
pub(crate) struct Views {
    json: String,
    text: String,
    notebook: String,
}

/// The way back into Python. The first exception that gets through ends the bench.
struct Caller {
    recognise: Py<PyAny>,
    display: Py<PyAny>,
    raised: Mutex<Option<PyErr>>,
}

impl Caller {
    fn raised(&self) -> MutexGuard<'_, Option<PyErr>> {
        self.raised.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn call<T>(&self, work: impl FnOnce(Python<'_>) -> PyResult<T>) -> Option<T> {
        match Python::attach(work) {
            Ok(value) => Some(value),
            Err(error) => {
                self.raised().get_or_insert(error);
                None
            }
        }
    }

    fn recognise(&self, system: &str, input: &Input, samples: &[f32]) -> String {
        let bytes = Vec::from_iter(samples.iter().flat_map(|sample| sample.to_ne_bytes()));
        let result = self.call(|py| {
            let arguments = (system, &input.id, PyBytes::new(py, &bytes), input.request.language.as_deref());
            self.recognise.call1(py, arguments)?.extract(py)
        });
        // As a failure, the row is tried again by the next run.
        result.unwrap_or_else(|| r#"{"error": "the run was stopped"}"#.into())
    }
}

impl Sink for Caller {
    fn note(&self, text: &str) {
        if self.raised().is_none() {
            self.call(|py| self.display.call_method1(py, "note", (text,)).map(drop));
        }
    }

    fn progress(&self, progress: Progress) {
        if let Progress::Benchmarking { done, total, failed } = progress {
            self.call(|py| self.display.call_method1(py, "progress", (done, total, failed)).map(drop));
        }
    }

    fn is_stopped(&self) -> bool {
        self.call(|py| py.check_signals());
        self.raised().is_some()
    }
}

#[pyfunction]
pub(crate) fn run_bench(
    py: Python<'_>,
    request: Request<'_>,
    recognise: Py<PyAny>,
    display: Py<PyAny>,
) -> PyResult<Views> {
    let Request { keys, tables, out, dry_run, score_only, keep_audio, threads } = request;
    let mut draft = Draft::new("misheard.bench", &as_keys(&keys)?);
    for (heading, label, keys) in tables {
        draft.add(&heading, label, &as_keys(&keys)?);
    }
    let options = Options { out: Some(out), dry_run, score_only, keep_audio, ..Options::default() };
    let caller = Arc::new(Caller { recognise, display, raised: Mutex::default() });
    let own = Arc::clone(&caller);
    let functions: Functions = Arc::new(move |system, input, samples| own.recognise(system, input, samples));
    detached(py, || {
        let outcome = run_plan(draft.into_plan().map_err(bad_value)?, &options, threads, Some(&functions), &*caller);
        caller.raised().take().map_or(Ok(()), Err)?;
        let in_python = |error: misheard_jobs::Error| {
            bad_value(error.to_string().replace("--out", "out=").replace("--score-only", "score_only="))
        };
        let Report { summary, .. } = match outcome.map_err(in_python)? {
            Outcome::Whole(report) => *report,
            Outcome::DryRun(found) => {
                let json = serde_json::to_string(&found).map_err(bad_value)?;
                let text = plain(&misheard_report::dry_run_terminal(&found));
                return Ok(Views { json, text, notebook: String::new() });
            }
            Outcome::Shard(_) => unreachable!("no shard was asked for"),
        };
        let warnings = Vec::from_iter(summary.warnings.iter().map(|warning| with_keywords(warning)));
        Ok(Views {
            json: serde_json::to_string(&summary).map_err(bad_value)?,
            text: plain(&misheard_report::bench_terminal(&summary)),
            notebook: misheard_report::bench_notebook(&summary, &warnings),
        })
    })
}
