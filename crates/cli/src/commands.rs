//! `misheard commands`.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};
use misheard_formats::TableInput;
use misheard_jobs::commands::{self, Request};
use misheard_options::{JudgingOptions, Rate};
use misheard_report::TurnsShown;

use crate::{Status, output};

const EXAMPLES: &str = "Examples:
  misheard commands labels.jsonl old.jsonl new.jsonl --by noise --html report.html
  misheard commands labels.csv transcripts.txt --grammar drone.yaml --fail-above 2%
  misheard commands labels.csv transcripts.txt --grammar drone.yaml --wrong-action-target 1%
  misheard commands --grammar drone.yaml --try 'fly left five meters'";
const USAGE: &str = "misheard commands [OPTIONS] LABELS PREDICTIONS...
       misheard commands --grammar FILE --try SENTENCE";

#[derive(Clone, Copy, ValueEnum)]
enum Turns {
    Failed,
    All,
}

/// Score a voice assistant by the intents and slots that it acted on
#[derive(Args)]
#[command(after_help = EXAMPLES, override_usage = USAGE)]
pub(crate) struct CommandsArguments {
    /// The labels, then one file of predictions for each system; `-` is standard input
    #[arg(value_name = "FILES", required_unless_present = "sentences", num_args = 1..)]
    paths: Vec<PathBuf>,
    /// Show how the grammar understands this sentence, instead of scoring files (repeatable)
    #[arg(long = "try", value_name = "SENTENCE", requires = "grammar")]
    #[arg(conflicts_with_all = ["paths", "turns", "out", "html", "fail_above", "wrong_action_target", "by"])]
    sentences: Vec<String>,
    /// List the failed turns or all turns, each with its transcript, match, confidence and reason [default: the first
    /// five that failed]
    #[arg(long, value_name = "WHICH", value_enum, help_heading = "Output")]
    turns: Option<Turns>,
    /// Save the run in this folder, with every turn, for `misheard compare`
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    out: Option<PathBuf>,
    /// Write the report as one HTML page, which works offline
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    html: Option<PathBuf>,
    /// Exit with status 1 if any system's share of wrong actions is above this, given as 0.02 or 2%
    #[arg(long, value_name = "RATE", help_heading = "Output")]
    fail_above: Option<Rate>,
    #[command(flatten)]
    judging: JudgingOptions,
}

pub(crate) fn run(arguments: CommandsArguments, threads: Option<usize>, json: bool) -> Result<Status> {
    let CommandsArguments { paths, sentences, turns, out, html, fail_above, judging } = arguments;
    if !sentences.is_empty() {
        let trial = commands::try_sentences(&sentences, &judging)?;
        output::result(&trial, json, || misheard_report::trial_terminal(&trial))?;
        return Ok(Status::Done);
    }
    let turns = match turns {
        None => TurnsShown::FirstFailed,
        Some(Turns::Failed) => TurnsShown::Failed,
        Some(Turns::All) => TurnsShown::All,
    };
    let tables = paths.into_iter().map(TableInput::File).collect();
    let summary = commands::run(&Request { tables, options: judging, html, out, threads })?;
    output::report(&summary, json, [&summary.notes, &summary.warnings], || {
        misheard_report::commands_terminal(&summary, turns)
    })?;
    output::remarks(&[], &fail_above.map(|limit| commands::gate_warnings(&summary, limit)).unwrap_or_default());
    Ok(output::gate(fail_above.map(|limit| commands::gate(&summary, limit))))
}
