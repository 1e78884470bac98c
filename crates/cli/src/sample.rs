//! `misheard sample`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use misheard_jobs::sample::{self, Options, Request};
use misheard_report::sample_terminal;

use crate::{Status, output};

const EXAMPLES: &str = "Examples:
  misheard sample study --budget-minutes 30 -o sample.jsonl
  misheard sample a.jsonl b.jsonl --audio calls --meta calls.csv --by accent --budget-words 2000 -o sample.jsonl
  misheard sample --extend sample.jsonl --budget-minutes 15";

/// Choose which clips to label, from systems' outputs with no references
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct SampleArguments {
    /// One file or folder per system, or the folder of a bench [default: those of --extend]
    #[arg(value_name = "HYP", required_unless_present = "extend")]
    hypotheses: Vec<PathBuf>,
    #[command(flatten)]
    options: Options,
}

pub(crate) fn run(arguments: SampleArguments, threads: Option<usize>, json: bool) -> Result<Status> {
    let SampleArguments { hypotheses, options } = arguments;
    let drawn = sample::run(&Request { hypotheses, options, threads })?;
    let summary = &drawn.summary;
    output::remarks(&summary.notes, &summary.warnings);
    let rows = drawn.rows.as_deref();
    output::result(&drawn, json, || if rows.is_some() { output::rows(rows) } else { sample_terminal(summary) })?;
    if rows.is_some() && !json {
        output::note("give -o sample.jsonl to save this for misheard label, and to see the precision to expect");
    }
    Ok(Status::Done)
}
