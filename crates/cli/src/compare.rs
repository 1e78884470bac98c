//! `misheard compare`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use misheard_jobs::compare;

use crate::{Status, output};

const EXAMPLES: &str = "Examples:
  misheard score ref.txt old.txt --out runs/old
  misheard score ref.txt new.txt --out runs/new
  misheard compare runs/old runs/new
  misheard compare study/runs/clean study/runs/telephone";

/// Compare the systems of saved runs, row by row
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct CompareArguments {
    /// Folders written by `score --out` or `bench`, with the same references and signature
    #[arg(value_name = "RUN", required = true, num_args = 2..)]
    runs: Vec<PathBuf>,
}

pub(crate) fn run(arguments: &CompareArguments, json: bool) -> Result<Status> {
    let compared = compare::run(&arguments.runs)?;
    let summary = &compared.summary;
    output::remarks(&summary.notes, &summary.warnings);
    output::result(&compared, json, || match &compared.differences {
        Some(differences) => misheard_report::terminal_with_differences(summary, differences),
        None => misheard_report::terminal(summary),
    })?;
    Ok(Status::Done)
}
