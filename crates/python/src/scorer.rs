//! One set of options, ready to score with.

use std::sync::{Mutex, PoisonError};

use misheard_core::{Counter, Normalize, RowError, Settings, Summary, Transcript, ratio};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::cells::{self, Cell};
use crate::errors::{bad_value, detached, guarded, warn};
use crate::options::Options;
use crate::report::{self, Report, Steps};
use crate::rows::Table;
use crate::workers::{BYTES_WORTH_DETACHING, Load, Sums, Workers};

/// As on the command line, it takes more than one row in this many to warn of unspaced text.
const UNSPACED_ONE_IN: u64 = 5;

pub(crate) struct Worker {
    pub counter: Counter,
    pub reference: Transcript,
    pub hypothesis: Transcript,
}

impl Worker {
    pub(crate) fn new(settings: &Settings) -> PyResult<Self> {
        let counter = Counter::new(settings).map_err(bad_value)?;
        Ok(Self { counter, reference: Transcript::default(), hypothesis: Transcript::default() })
    }

    pub(crate) fn score(&mut self, with_counts: bool) -> Result<Sums, RowError> {
        let Self { counter, reference, hypothesis } = self;
        match with_counts {
            true => counter.counts(reference, hypothesis).map(Sums::from),
            false => counter.errors(reference, hypothesis).map(Sums::from),
        }
    }
}

#[pyclass(frozen, module = "misheard._native")]
pub(crate) struct Scorer {
    options: Options,
    #[pyo3(get)]
    signature: String,
    /// What is doubtful in the options themselves.
    warnings: Vec<String>,
    workers: Workers<Worker>,
    /// Locked only by a thread with the GIL.
    idle_normalizer: Mutex<Option<Box<Normalize>>>,
}

#[pymethods]
impl Scorer {
    #[new]
    #[pyo3(signature = (options, threads=None))]
    fn new(options: &Bound<'_, PyDict>, threads: Option<usize>) -> PyResult<Self> {
        let options = Options::read(options, threads)?;
        // A run on no rows checks the settings, and signs them.
        let Summary { signature, warnings, .. } = guarded(|| report::run(&Table::empty(), &options, false, |_, _| ()))?;
        Ok(Self { options, signature, warnings, workers: Workers::new(), idle_normalizer: Mutex::default() })
    }

    fn rate(&self, references: &Bound<'_, PyAny>, hypotheses: &Bound<'_, PyAny>) -> PyResult<Option<f64>> {
        let (sums, ..) = self.sum(references, hypotheses, false)?;
        Ok(ratio(sums.errors, sums.ref_len))
    }

    /// Hits, substitutions, deletions, insertions, the rows scored, and those with no hypothesis.
    fn count(&self, references: &Bound<'_, PyAny>, hypotheses: &Bound<'_, PyAny>) -> PyResult<[u64; 6]> {
        let (sums, rows, missing) = self.sum(references, hypotheses, true)?;
        let (hits, substitutions, deletions, insertions) = sums.four_counts();
        let scored = if self.options.settings.skip_missing { rows - missing } else { rows };
        Ok([hits, substitutions, deletions, insertions, scored, missing])
    }

    fn normalize(&self, texts: &Bound<'_, PyAny>) -> PyResult<Vec<Vec<String>>> {
        let py = texts.py();
        let settings = &self.options.settings;
        let texts = cells::column(texts, |value, row| cells::text(value, "texts", row))?;
        let idle = || self.idle_normalizer.lock().unwrap_or_else(PoisonError::into_inner);
        let new = || Normalize::new(&settings.text, settings.language.as_deref()).map(Box::new).map_err(bad_value);
        let taken = idle().take();
        let mut normalizer = taken.map_or_else(|| guarded(new), Ok)?;
        let work = || Ok(texts.iter().map(|text| normalizer.units(text).map(str::to_owned).collect()).collect());
        let is_short = texts.iter().map(|text| text.len()).sum::<usize>() < BYTES_WORTH_DETACHING;
        let units = if is_short { guarded(work) } else { detached(py, work) }?;
        *idle() = Some(normalizer);
        Ok(units)
    }

    fn score(&self, py: Python<'_>, table: &Bound<'_, PyAny>) -> PyResult<Report> {
        let table = Table::read(table, &self.options)?;
        detached(py, || report::figures(&table, &self.options))
    }

    /// By row and system.
    fn align(&self, py: Python<'_>, table: &Bound<'_, PyAny>) -> PyResult<Vec<Vec<Steps>>> {
        let table = Table::read(table, &self.options)?;
        detached(py, || report::alignments(&table, &self.options))
    }

    fn notebook(&self, py: Python<'_>, document: &str, table: &Bound<'_, PyAny>, total: usize) -> PyResult<String> {
        let table = Table::read(table, &self.options)?;
        detached(py, || report::notebook(document, &table, total, &self.options))
    }

    fn page(&self, py: Python<'_>, table: &Bound<'_, PyAny>) -> PyResult<String> {
        let table = Table::read(table, &self.options)?;
        detached(py, || report::page(&table, &self.options))
    }
}

impl Scorer {
    /// Also gives the number of rows, and of those with no hypothesis.
    fn sum(
        &self,
        references: &Bound<'_, PyAny>,
        hypotheses: &Bound<'_, PyAny>,
        with_counts: bool,
    ) -> PyResult<(Sums, u64, u64)> {
        let py = references.py();
        let Options { settings, markup, refuse_missing, threads } = &self.options;
        let references = cells::references(references)?;
        let hypotheses = cells::hypotheses(hypotheses, "hypotheses", references.len(), !refuse_missing)?;
        let bytes = references.iter().chain(&hypotheses).map(Cell::bytes).sum();
        let load = Load { rows: references.len(), bytes, threads: *threads };
        let score = |worker: &mut Worker, row: usize| {
            if settings.skip_missing && hypotheses[row].is_missing() {
                return Ok(Sums::default());
            }
            references[row].copy_reference_to(&mut worker.reference, *markup)?;
            hypotheses[row].copy_to(&mut worker.hypothesis);
            let sums = worker.score(with_counts)?;
            Ok(Sums { unspaced: worker.counter.counted_phrases_as_words().into(), ..sums })
        };
        let sums = self.workers.sum(py, load, || Worker::new(settings), score)?;

        let rows = load.rows as u64;
        let missing = hypotheses.iter().filter(|cell| cell.is_missing()).count() as u64;
        self.warnings.iter().try_for_each(|warning| warn(py, warning))?;
        if missing > 0 {
            warn(py, &report::missing_warning("hypotheses", missing, rows, settings))?;
        }
        if sums.unspaced * UNSPACED_ONE_IN > rows {
            let remedy = "use cer, or give unit=\"mixed\" or \"dictionary\"";
            warn(
                py,
                &format!("the references are written without spaces, so whole phrases count as one word; {remedy}"),
            )?;
        }
        Ok((sums, rows, missing))
    }
}
