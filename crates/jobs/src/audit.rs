//! Checks a test set for overlap with training data, and for faults in its references.

use std::path::PathBuf;

use misheard_core::audit::{Audit, TestSet};
use misheard_core::{Rows, Settings};
use misheard_formats::{Input, InputOptions, Training};
use misheard_options::{PairingOptions, TrainingOptions, crossed};
use misheard_store::Lock;

use crate::Error;

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub references: PathBuf,
    /// The systems' transcripts of the test set, if there are any.
    pub hypotheses: Vec<PathBuf>,
    /// The columns in which to look for thin slices.
    pub by: Vec<String>,
    pub language: Option<String>,
    pub pairing: PairingOptions,
    pub training: TrainingOptions,
    pub threads: Option<usize>,
}

pub fn run(request: &Request) -> Result<Audit, Error> {
    let Request { references, hypotheses, language, .. } = request;
    let training = Training { threads: request.threads, ..request.training.training()? };
    let mut settings = Settings { language: language.clone(), slices: crossed(&request.by), ..Settings::default() };
    training.add_slice(&mut settings);
    let input_options = InputOptions {
        columns: training.columns_to_read(settings.columns()),
        references_only: hypotheses.is_empty() && request.pairing.hyp_column.is_empty(),
        ..request.pairing.input_options()
    };

    let paths = Vec::from_iter([references].into_iter().chain(hypotheses).cloned());
    let mut input = Input::open(&paths, &input_options)?;
    let (rows, seen) = training.mark(&mut input, &settings)?;
    let set = TestSet { rows: &rows, has_ids: input.has_ids(), language: language.as_deref() };
    let mut audit = set.audit(&input.systems(), &settings.slices, seen)?;
    let mut reading = input.finish()?;
    // An audit is how faults in references get corrected, so it goes on where a score would stop.
    match Lock::check_references(references, &input_options) {
        Ok(frozen) => audit.frozen = frozen,
        Err(error) => reading.warnings.push(error.to_string()),
    }
    audit.notes.splice(..0, reading.notes);
    audit.warnings.splice(..0, reading.warnings);
    Ok(audit)
}
