//! `misheard estimate`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use misheard_jobs::estimate::{self, Options, Request};

use crate::{Status, output};

const EXAMPLES: &str = "Examples:
  misheard estimate sample.jsonl references.jsonl
  misheard estimate sample.jsonl references.txt a.txt b.txt --by accent --html estimate.html";

/// Estimate each system's error rate on a whole pool, from the references of a sample
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct EstimateArguments {
    /// The file that `misheard sample` wrote
    sample: PathBuf,
    /// The references of its clips, by id; others are not used
    #[arg(value_name = "REF")]
    references: PathBuf,
    /// One file or folder per system, or the folder of a bench, for the whole pool [default: those of the sample]
    #[arg(value_name = "HYP")]
    hypotheses: Vec<PathBuf>,
    /// Write a report that works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

pub(crate) fn run(arguments: EstimateArguments, threads: Option<usize>, json: bool) -> Result<Status> {
    let EstimateArguments { sample, references, hypotheses, html, options } = arguments;
    let estimated = estimate::run(&Request { sample, references, hypotheses, options, html, threads })?;
    output::remarks(&estimated.notes, &estimated.warnings);
    output::result(&estimated, json, || misheard_report::estimate_terminal(&estimated))?;
    Ok(Status::Done)
}
