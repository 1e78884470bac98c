//! `misheard commands`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use misheard_formats::TableInput;
use misheard_jobs::commands::{self, Request};
use misheard_options::{JudgingOptions, Rate};

use crate::{Status, output};

const EXAMPLES: &str = "Examples:
  misheard commands labels.jsonl old.jsonl new.jsonl --by noise --html report.html
  misheard commands labels.csv transcripts.txt --grammar drone.yaml --fail-above 2%";

/// Judge voice commands by what the system did
#[derive(Args)]
#[command(after_help = EXAMPLES, override_usage = "misheard commands [OPTIONS] LABELS PREDICTIONS...")]
pub(crate) struct CommandsArguments {
    /// The labels, then one file of predictions per system. - is standard input
    #[arg(value_name = "FILES", required = true, num_args = 1..)]
    paths: Vec<PathBuf>,
    /// Write a report that works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Exit with 1 if any system's share of wrong actions is above this, given as 0.02 or 2%
    #[arg(long, value_name = "RATE")]
    fail_above: Option<Rate>,
    #[command(flatten)]
    judging: JudgingOptions,
}

pub(crate) fn run(arguments: CommandsArguments, threads: Option<usize>, json: bool) -> Result<Status> {
    let CommandsArguments { paths, html, fail_above, judging } = arguments;
    let tables = paths.into_iter().map(TableInput::File).collect();
    let summary = commands::run(&Request { tables, options: judging, html, threads })?;
    output::remarks(&summary.notes, &summary.warnings);
    output::result(&summary, json, || misheard_report::commands_terminal(&summary))?;
    Ok(output::gate(fail_above.map(|limit| commands::gate(&summary, limit))))
}
