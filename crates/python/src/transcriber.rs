//! The model of `misheard transcribe`, kept loaded.

use std::ops::ControlFlow;
use std::path::PathBuf;

use misheard_engine::{DEFAULT_MODEL, Loading, thread_count};
use misheard_jobs::transcribe::{Event, Failure, Transcriber, TranscriberOptions, losses};
use misheard_options::from_keys;
use misheard_systems::{Input, Source};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyDict;

use crate::errors::{bad_value, detached, with_keywords};
use crate::options::as_keys;

#[derive(FromPyObject)]
enum Audio {
    Encoded(PyBackedBytes),
    File(PathBuf),
}

/// A `misheard._audio.Clip`.
#[derive(FromPyObject)]
struct Clip {
    name: String,
    source: Audio,
    offset: f64,
    duration: Option<f64>,
    lang: Option<String>,
    terms: Vec<String>,
}

impl Clip {
    fn input(&self, transcriber: &Transcriber) -> Input {
        let source = match &self.source {
            Audio::File(path) => Source::File(path.clone()),
            Audio::Encoded(bytes) => Source::Bytes { name: self.name.clone(), bytes: bytes[..].into() },
        };
        let clip = misheard_formats::Clip {
            offset: self.offset,
            duration: self.duration,
            language: self.lang.clone(),
            terms: self.terms.clone(),
            ..Default::default()
        };
        transcriber.input(&clip, source)
    }
}

fn options(keywords: &Bound<'_, PyDict>) -> PyResult<TranscriberOptions> {
    from_keys(&as_keys(keywords)?).map_err(bad_value)
}

/// Refuses bad settings without loading a model.
#[pyfunction]
pub(crate) fn check_recognizer(keywords: &Bound<'_, PyDict>) -> PyResult<()> {
    options(keywords).map(drop)
}

#[pyclass(frozen, module = "misheard._native")]
pub(crate) struct Recognizer(Transcriber);

#[pymethods]
impl Recognizer {
    #[new]
    fn new(keywords: &Bound<'_, PyDict>, has_terms: bool, threads: Option<usize>) -> PyResult<Self> {
        let options = options(keywords)?;
        let threads = thread_count(threads);
        let loading =
            Loading { default_model: DEFAULT_MODEL, has_terms, streams: false, threads, downloads: &|_, _, _| {} };
        detached(keywords.py(), || Transcriber::load(options, loading).map(Self).map_err(bad_value))
    }

    /// Everything that decides the words, as JSON.
    #[getter]
    fn settings(&self) -> String {
        self.0.settings().to_string()
    }

    /// For each clip, its transcript as JSON and the warnings about it; or `None` and why it has none.
    fn transcribe(&self, py: Python<'_>, clips: Vec<Clip>) -> PyResult<Vec<(Option<String>, Vec<String>)>> {
        detached(py, || {
            let mut results = Vec::new();
            let flow = self.0.transcribe(&mut clips.iter().map(|clip| clip.input(&self.0)), |event| {
                if let Event::Done(result) = event {
                    let name = &clips[results.len()].name;
                    results.push(match *result {
                        Ok(transcription) => {
                            let warnings = losses(&transcription).map(|loss| with_keywords(&format!("{name}: {loss}")));
                            (serde_json::to_string(&transcription).ok(), warnings.collect())
                        }
                        Err(Failure::System(cause)) => (None, vec![with_keywords(&cause)]),
                        Err(Failure::Damaged(damage)) => {
                            (None, vec![format!("{name}: {damage}; allow_damaged=True transcribes the rest")])
                        }
                    });
                }
                // So that Ctrl-C need not wait for a long recording.
                Python::attach(|py| py.check_signals()).map_or_else(ControlFlow::Break, ControlFlow::Continue)
            });
            flow.break_value().map_or(Ok(results), Err)
        })
    }
}
