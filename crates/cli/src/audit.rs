//! `misheard audit`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use misheard_core::audit::TestSet;
use misheard_core::{Rows, Settings};
use misheard_formats::{Input, InputOptions};

use crate::options::crossed;
use crate::reading::{PairingOptions, TrainingOptions};
use crate::{Status, freeze, output};

const EXAMPLES: &str = "Examples:
  misheard audit test.jsonl --train train.jsonl --by accent
  misheard audit reference.txt --hyp a.txt --hyp b.txt --hyp c.txt";

/// Check a test set for overlap with training data, and for faults in its references
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct AuditOptions {
    /// The references: a file or a folder. With --hyp-column alone, a table with both sides
    #[arg(value_name = "TEST")]
    test: PathBuf,
    /// A system's transcripts of the test set; three or more show most (repeatable)
    #[arg(long, value_name = "FILE")]
    hyp: Vec<PathBuf>,
    /// Find the values of this column that have too few rows; A,B crosses two (repeatable)
    #[arg(long, value_name = "COLUMN")]
    by: Vec<String>,
    /// The language, as a BCP 47 tag [default: the row's `lang` column, else en]
    #[arg(long, value_name = "TAG")]
    lang: Option<String>,
    #[command(flatten)]
    training: TrainingOptions,
    #[command(flatten)]
    input: PairingOptions,
}

pub(crate) fn run(options: &AuditOptions, json: bool) -> Result<Status> {
    let paths = Vec::from_iter([&options.test].into_iter().chain(&options.hyp).cloned());
    let training = options.training.training();
    let mut settings = Settings { language: options.lang.clone(), slices: crossed(&options.by), ..Settings::default() };
    training.add_slice(&mut settings);
    let given = options.input.input_options();
    let input_options = InputOptions {
        columns: training.columns_to_read(settings.columns()),
        references_only: options.hyp.is_empty() && given.hyp_columns.is_empty(),
        ..given
    };

    let mut input = Input::open(&paths, &input_options)?;
    let (rows, seen) = training.mark(&mut input, &settings)?;
    let set = TestSet { rows: &rows, has_ids: input.has_ids(), language: options.lang.as_deref() };
    let mut audit = set.audit(&input.systems(), &settings.slices, seen)?;
    let mut reading = input.finish()?;
    // An audit is how faults in references get mended, so it goes on where a score would stop.
    match freeze::check(&options.test, &input_options) {
        Ok(frozen) => audit.frozen = frozen,
        Err(error) => reading.warnings.push(error.to_string()),
    }
    audit.notes.splice(..0, reading.notes);
    audit.warnings.splice(..0, reading.warnings);

    output::remarks(&audit.notes, &audit.warnings);
    if json {
        output::print_json(serde_json::to_string_pretty(&audit))?;
    } else {
        output::print(&misheard_report::terminal_audit(&audit))?;
    }
    Ok(Status::Done)
}
