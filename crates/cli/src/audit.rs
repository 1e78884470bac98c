//! `misheard audit`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use misheard_jobs::audit::{self, Request};
use misheard_options::{PairingOptions, TrainingOptions};

use crate::{Status, output};

const EXAMPLES: &str = "Examples:
  misheard audit test.jsonl --train train.jsonl --by accent
  misheard audit reference.txt --hyp a.txt --hyp b.txt --hyp c.txt";

/// Check a test set for overlap with training data and for faulty references
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct AuditArguments {
    /// The references, as a file or a folder. With --hyp-column, a table that holds the hypotheses too
    #[arg(value_name = "TEST")]
    test: PathBuf,
    /// A system's transcripts of the test set (repeatable). Two systems reveal likely mistakes in the references, and
    /// three reveal references that were edited from one system's output
    #[arg(long, value_name = "FILE")]
    hyp: Vec<PathBuf>,
    /// List the values of this column that have too few rows to judge by; `A,B` crosses two columns (repeatable)
    #[arg(long, value_name = "COLUMN")]
    by: Vec<String>,
    /// The language, as a BCP 47 tag or a name [default: the row's `lang` column, else en]
    #[arg(long, value_name = "TAG")]
    lang: Option<String>,
    #[command(flatten)]
    training: TrainingOptions,
    #[command(flatten)]
    pairing: PairingOptions,
}

pub(crate) fn run(arguments: AuditArguments, threads: Option<usize>, json: bool) -> Result<Status> {
    let AuditArguments { test, hyp, by, lang, training, pairing } = arguments;
    let audit =
        audit::run(&Request { references: test, hypotheses: hyp, by, language: lang, pairing, training, threads })?;
    output::report(&audit, json, [&audit.notes, &audit.warnings], || misheard_report::terminal_audit(&audit))?;
    Ok(Status::Done)
}
