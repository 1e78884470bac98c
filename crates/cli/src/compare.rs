//! `misheard compare`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::{Status, output};

/// Compare the systems of saved runs, row by row
#[derive(Args)]
#[command(
    after_help = "Example:\n  misheard score ref.txt old.txt --out runs/old\n  misheard score ref.txt new.txt --out runs/new\n  misheard compare runs/old runs/new"
)]
pub(crate) struct CompareOptions {
    /// Folders written by `score --out`, with the same references and signature
    #[arg(value_name = "RUN", required = true, num_args = 2..)]
    runs: Vec<PathBuf>,
}

pub(crate) fn run(options: &CompareOptions, json: bool) -> Result<Status> {
    output::summary(&misheard_io::compare_runs(&options.runs)?, json)?;
    Ok(Status::Done)
}
