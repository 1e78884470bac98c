//! `misheard freeze`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use misheard_core::commands::Success;
use misheard_jobs::freeze::{self, Locked, Request};
use misheard_options::{Confidence, ReferenceOptions, one_of};

use crate::terminal::Terminal;
use crate::{Status, output};

/// Lock the references, so that later edits to them are detected
#[derive(Args)]
#[command(after_help = "Example:\n  misheard freeze reference.txt --made 'typed from the audio alone'")]
pub(crate) struct FreezeArguments {
    /// The file or folder of references. The lock is written beside it, as REF.lock
    #[arg(value_name = "REF")]
    reference: PathBuf,
    /// A sentence on how the references were made, which reports will quote
    #[arg(long, value_name = "HOW")]
    made: Option<String>,
    /// For voice commands: lock this rule for what counts as correct [default: the rule already locked, else
    /// required-slots]
    #[arg(long, value_name = "RULE", value_parser = one_of::<Success>())]
    success: Option<Success>,
    /// For voice commands: lock this grammar too, so that it cannot be tuned on the test set
    #[arg(long, value_name = "FILE")]
    grammar: Option<PathBuf>,
    /// For voice commands: lock this rejection threshold too
    #[arg(long, value_name = "CONFIDENCE")]
    reject_below: Option<Confidence>,
    #[command(flatten)]
    reading: ReferenceOptions,
}

pub(crate) fn run(arguments: FreezeArguments, json: bool) -> Result<Status> {
    let FreezeArguments { reference, made, success, grammar, reject_below, reading } = arguments;
    let request = Request { reference, made, success, grammar, reject_below, reading };
    let locked = freeze::run(&request, &Terminal::default())?;
    output::result(&locked, json, || in_words(&locked))?;
    Ok(Status::Done)
}

fn in_words(Locked { lock, rows, written, frozen, .. }: &Locked) -> String {
    let what = if *written { format!("Wrote {lock}, which") } else { format!("{lock} is already up to date, and") };
    let plural = if *rows == 1 { "" } else { "s" };
    format!("{what} locks {rows} row{plural}.\n{}\n", misheard_report::frozen_in_words(Some(frozen)))
}
