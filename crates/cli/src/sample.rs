//! `misheard sample`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use misheard_jobs::sample::{self, Options, Request};
use misheard_report::{next_in_words, sample_terminal};

use crate::{Status, output};

const EXAMPLES: &str = "Examples:
  misheard sample study --budget-minutes 30 -o sample.jsonl
  misheard sample a.jsonl b.jsonl --meta calls.csv --by accent --budget-words 2000 -o sample.jsonl
  misheard sample --extend sample.jsonl --budget-minutes 15";

/// Choose which clips to write references for, from the systems' transcripts
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct SampleArguments {
    /// The transcripts of all your audio (the pool): one file or folder for each system, or the folder of a bench
    /// [default: those that the sample of --extend was drawn from]
    #[arg(value_name = "HYP", required_unless_present = "extend")]
    hypotheses: Vec<PathBuf>,
    #[command(flatten)]
    options: Options,
}

pub(crate) fn run(arguments: SampleArguments, threads: Option<usize>, json: bool) -> Result<Status> {
    let SampleArguments { hypotheses, options } = arguments;
    let drawn = sample::run(&Request { hypotheses, options, threads })?;
    let summary = &drawn.summary;
    let rows = drawn.rows.as_deref();
    let text = || if rows.is_some() { output::rows(rows) } else { sample_terminal(summary) };
    output::report(&drawn, json, [&summary.notes, &summary.warnings], text)?;
    output::next(summary.next.as_ref().filter(|_| rows.is_none()).map(next_in_words), json)?;
    if rows.is_some() && !json {
        output::note("add -o sample.jsonl to save this sample for `misheard label` and see the expected precision");
    }
    Ok(Status::Done)
}
