//! `misheard compare`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use misheard_jobs::compare::{self, Request};
use misheard_options::Rate;
use misheard_report::{command_gate_failures, compared_terminal, gate_failures};

use crate::{Status, output};

const EXAMPLES: &str = "Examples:
  misheard score ref.txt old.txt --out runs/old
  misheard score ref.txt new.txt --out runs/new
  misheard compare runs/old runs/new
  misheard compare runs/old runs/new --fail-if-worse 0.5% --html report.html
  misheard compare study/runs/clean study/runs/telephone";

/// Compare saved runs, and optionally fail if the later one is worse
#[derive(Args, Clone)]
#[command(after_help = EXAMPLES)]
pub(crate) struct CompareArguments {
    /// Two or more folders written by `score --out`, `commands --out` or `bench`. They must have the same references
    /// and scoring settings
    #[arg(value_name = "RUN", required = true, num_args = 2..)]
    runs: Vec<PathBuf>,
    /// Exit with status 1 if the second run is worse than the first by more than this (0.005 or 0.5%) and by more than
    /// chance, whether overall, in a kind of error or in a slice. Rows missing from the second run fail it too
    #[arg(long, value_name = "RATE")]
    fail_if_worse: Option<Rate>,
    /// Write the report as one HTML page, which works offline
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    html: Option<PathBuf>,
    /// Write every table of the report to an .xlsx file, or to a folder of CSV files
    #[arg(long, value_name = "PATH", help_heading = "Output")]
    tables: Option<PathBuf>,
}

pub(crate) fn run(arguments: &CompareArguments, json: bool) -> Result<Status> {
    let CompareArguments { runs, fail_if_worse, html, tables } = arguments.clone();
    let compared = compare::run(&Request { runs, fail_if_worse, html, tables })?;
    let summary = compared.summary.as_ref();
    let gate = compared.gate.as_ref();
    let commands = compared.commands.as_ref();
    output::result(&compared, json, || compared_terminal(summary, commands, compared.differences.as_deref(), gate))?;
    summary.inspect(|summary| output::remarks(&summary.notes, &summary.warnings));
    let of_commands = commands.and_then(|commands| commands.gate.as_ref()).map(command_gate_failures);
    Ok(output::gate(Some(gate.map(gate_failures).into_iter().chain(of_commands).flatten().collect())))
}
