//! `misheard correct`.

use anyhow::Result;
use clap::Args;
use misheard_jobs::correct::{self, Counts, Options, Request};

use crate::terminal::Terminal;
use crate::{Status, output};

/// Correct transcripts from a list of terms, a script or the context
#[derive(Args)]
#[command(after_help = "Example:\n  misheard correct transcripts.jsonl --terms names.txt -o corrected.jsonl")]
pub(crate) struct CorrectArguments {
    #[command(flatten)]
    options: Options,
}

pub(crate) fn run(arguments: CorrectArguments, threads: Option<usize>, json: bool) -> Result<Status> {
    let outcome = correct::run(&Request { options: arguments.options, threads }, &Terminal::default())?;
    output::result(&outcome, json, || output::rows(outcome.transcripts.as_deref()))?;
    let Counts { terms, script, context } = outcome.corrections;
    output::note(&format!(
        "changed {} of {} rows; corrections: {terms} from terms, {script} from the script, {context} from context",
        outcome.changed_rows, outcome.rows
    ));
    Ok(Status::Done)
}
