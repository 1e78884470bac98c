//! `misheard estimate`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use misheard_jobs::estimate::{self, Options, Request};

use crate::{Status, output};

const EXAMPLES: &str = "Examples:
  misheard estimate sample.jsonl references.jsonl
  misheard estimate sample.jsonl references.txt a.txt b.txt --by accent --html estimate.html";

/// Estimate each system's error rate on all your audio from a labelled sample
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct EstimateArguments {
    /// The file that `misheard sample` wrote
    sample: PathBuf,
    /// The references for the sample's clips, matched by id. Other references are ignored
    #[arg(value_name = "REF")]
    references: PathBuf,
    /// The transcripts of the whole pool: one file or folder for each system, or the folder of a bench [default: those
    /// that the sample was drawn from]
    #[arg(value_name = "HYP")]
    hypotheses: Vec<PathBuf>,
    /// Write the report as one HTML page, which works offline
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    html: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

pub(crate) fn run(arguments: EstimateArguments, threads: Option<usize>, json: bool) -> Result<Status> {
    let EstimateArguments { sample, references, hypotheses, html, options } = arguments;
    let estimated = estimate::run(&Request { sample, references, hypotheses, options, html, threads })?;
    output::report(&estimated, json, [&estimated.notes, &estimated.warnings], || {
        misheard_report::estimate_terminal(&estimated)
    })?;
    output::next(estimated.next.as_ref().map(misheard_report::next_in_words), json)?;
    Ok(Status::Done)
}
