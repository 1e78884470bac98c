//! A loaded model, and the pipeline of `misheard transcribe` around it.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use misheard_audio::{Audio, Selection};
use misheard_core::MAX_THREADS;
use misheard_engine::{Engine, EngineOptions, USUAL_MODEL, from_settings, thread_count};
use misheard_speech::{Heard, Job, Pipeline, Recognizer as _, Request};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::errors::{bad_value, detached};

#[derive(FromPyObject)]
enum Source {
    Encoded(PyBackedBytes),
    File(PathBuf),
}

/// A `misheard._audio.Clip`.
#[derive(FromPyObject)]
struct Clip {
    name: String,
    source: Source,
    offset: f64,
    duration: Option<f64>,
    lang: Option<String>,
    terms: Vec<String>,
}

impl Clip {
    fn open(&self, channel: Option<usize>) -> Result<Audio, misheard_audio::Error> {
        let selection = Selection { offset: self.offset, duration: self.duration, channel };
        match &self.source {
            Source::File(path) => Audio::open(path, selection),
            Source::Encoded(bytes) => Audio::part_of_bytes(&self.name, bytes.to_vec(), selection),
        }
    }
}

/// Hears nothing more once Python has a signal to raise, so that Ctrl-C need not wait for a long recording.
struct Interruptible<'a> {
    engine: &'a Engine,
    is_stopped: AtomicBool,
}

impl misheard_speech::Recognizer for Interruptible<'_> {
    fn recognize(&self, samples: &[f32], request: &Request) -> Result<Heard, String> {
        if self.is_stopped.load(Relaxed) {
            Err("interrupted".into())
        } else {
            self.engine.whisper.recognize(samples, request)
        }
    }

    fn check(&self, request: &Request) -> Result<(), String> {
        self.engine.whisper.check(request)
    }
}

fn engine_options(settings: &[(String, String)]) -> PyResult<EngineOptions> {
    from_settings(settings).map_err(|bad| bad_value(bad.cause))
}

/// Refuses bad settings without loading a model.
#[pyfunction]
pub(crate) fn check_recognizer(settings: Vec<(String, String)>) -> PyResult<()> {
    engine_options(&settings).map(drop)
}

#[pyclass(frozen, module = "misheard._native")]
pub(crate) struct Recognizer {
    options: EngineOptions,
    engine: Engine,
    threads: usize,
}

#[pymethods]
impl Recognizer {
    #[new]
    fn new(py: Python<'_>, settings: Vec<(String, String)>, has_terms: bool, threads: Option<usize>) -> PyResult<Self> {
        detached(py, || {
            let options = engine_options(&settings)?;
            let threads = thread_count(threads).min(MAX_THREADS);
            let engine = options.load(USUAL_MODEL, has_terms, threads, Arc::new(|_, _, _| ())).map_err(bad_value)?;
            engine.whisper.check(&options.request(None, Vec::new())).map_err(bad_value)?;
            Ok(Self { options, engine, threads })
        })
    }

    /// Everything that decides the words, as JSON.
    #[getter]
    fn settings(&self) -> String {
        self.engine.settings.to_string()
    }

    /// For each clip, true and its transcript as JSON, or false and why it has none.
    fn transcribe(&self, py: Python<'_>, clips: Vec<Clip>, channel: Option<usize>) -> PyResult<Vec<(bool, String)>> {
        detached(py, || {
            let recognizer = Interruptible { engine: &self.engine, is_stopped: AtomicBool::new(false) };
            let signal = RefCell::new(Ok(()));
            let progress = |_| {
                if let Err(raised) = Python::attach(|py| py.check_signals()) {
                    recognizer.is_stopped.store(true, Relaxed);
                    *signal.borrow_mut() = Err(raised);
                }
            };
            let job = |clip: &Clip| Job {
                audio: clip.open(channel),
                request: self.options.request(clip.lang.as_ref(), clip.terms.clone()),
                offset: clip.offset,
            };
            let voice = &self.engine.voice;
            let threads = self.threads;
            let mut results = Vec::new();
            let pipeline = Pipeline { recognizer: &recognizer, voice, threads, progress: &progress };
            let _ = pipeline.run(clips.iter().map(job), |result| {
                let json = result.map(|transcript| serde_json::to_string(&transcript).expect("transcripts serialise"));
                results.push((json.is_ok(), json.unwrap_or_else(|error| error.to_string())));
                if signal.borrow().is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
            signal.into_inner().map(|()| results)
        })
    }
}
