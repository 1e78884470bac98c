//! `misheard freeze`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use misheard_core::commands::Success;
use misheard_jobs::freeze::{self, Locked, Request};
use misheard_options::{Confidence, ReferenceOptions, one_of};

use crate::terminal::Terminal;
use crate::{Status, output};

/// Lock the references before a run, so that a later edit is refused
#[derive(Args)]
#[command(after_help = "Example:\n  misheard freeze reference.txt --made 'typed from the audio alone'")]
pub(crate) struct FreezeArguments {
    /// The file or folder of references; the lock is REF.lock
    #[arg(value_name = "REF")]
    reference: PathBuf,
    /// How the references were made, in your words; reports quote it
    #[arg(long, value_name = "HOW")]
    made: Option<String>,
    /// For labels of commands: what a correct command needs [default: the frozen rule, else required-slots]
    #[arg(long, value_name = "RULE", value_parser = one_of::<Success>())]
    success: Option<Success>,
    /// For labels of commands: hold this grammar too, so that it cannot be tuned on them
    #[arg(long, value_name = "FILE")]
    grammar: Option<PathBuf>,
    /// For labels of commands: hold this rejection threshold too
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
    let what = if *written { "written" } else { "already up to date" };
    let plural = if *rows == 1 { "" } else { "s" };
    format!("{lock}: {what}, with {rows} row{plural}\n{}\n", misheard_report::frozen_in_words(Some(frozen)))
}
