//! `misheard freeze`, and the check that other commands make of its lock.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use misheard_core::commands::Success;
use misheard_core::summary::{Frozen, SCHEMA};
use misheard_formats::{Contents, Freezing, InputOptions, InputReport, Lock};

use crate::options::one_of;
use crate::reading::ReferenceOptions;
use crate::{Status, output};

/// Lock the references before a run, so that a later edit is refused
#[derive(Args)]
#[command(after_help = "Example:\n  misheard freeze reference.txt --made 'typed from the audio alone'")]
pub(crate) struct FreezeOptions {
    /// The file or folder of references; the lock is REF.lock
    #[arg(value_name = "REF")]
    reference: PathBuf,
    /// How the references were made, in your words; reports quote it
    #[arg(long, value_name = "HOW")]
    made: Option<String>,
    /// For labels of commands: what a correct command needs [default: the frozen rule, else required-slots]
    #[arg(long, value_name = "RULE", value_parser = one_of::<Success>())]
    success: Option<Success>,
    #[command(flatten)]
    input: ReferenceOptions,
}

pub(crate) fn run(options: &FreezeOptions, json: bool) -> Result<Status> {
    let (contents, reading) = contents(options)?;
    output::remarks(&reading.notes, &reading.warnings);
    let Freezing { path, frozen, written, changes } =
        Lock::freeze(&options.reference, &contents, options.made.as_deref())?;
    let path = path.display().to_string();
    let rows = contents.rows();
    if !changes.is_empty() {
        output::remarks(&[], &[format!("this replaces the earlier lock\n  {}", changes.join("\n  "))]);
    }
    if frozen.made.is_none() {
        output::note("say how the references were made with --made, and reports will quote it");
    }
    if json {
        let document =
            serde_json::json!({ "schema": SCHEMA, "lock": path, "rows": rows, "written": written, "frozen": frozen });
        output::print_json(serde_json::to_string_pretty(&document))?;
    } else {
        let what = if written { "written" } else { "already up to date" };
        let state = misheard_report::frozen_in_words(Some(&frozen));
        output::print(&format!("{path}: {what}, with {rows} row{}\n{state}\n", if rows == 1 { "" } else { "s" }))?;
    }
    Ok(Status::Done)
}

fn contents(options: &FreezeOptions) -> Result<(Contents, InputReport)> {
    let path = &options.reference;
    let input = options.input.input_options();
    if options.success.is_none() && !Contents::are_labels(path, &input) {
        return Ok(Contents::of_references(path, &input)?);
    }
    let (mut contents, reading) = Contents::of_labels(path, &input)?;
    contents.rule = Some(rule(options.success, Lock::beside(path)?.as_ref()).to_string());
    // Labels need have no text; where `score` can read one, the same lock serves it.
    if let Ok((texts, _)) = Contents::of_references(path, &input) {
        contents.join(texts);
    }
    Ok((contents, reading))
}

fn rule(given: Option<Success>, lock: Option<&Lock>) -> Success {
    given.or_else(|| lock?.rule()?.parse().ok()).unwrap_or_default()
}

/// The success rule that applies, and what the lock beside `labels` says. Fails if the labels or the rule differ.
pub(crate) fn check_labels(
    labels: &Path,
    options: &InputOptions,
    success: Option<Success>,
) -> Result<(Success, Option<Frozen>)> {
    let lock = Lock::beside(labels)?;
    let success = rule(success, lock.as_ref());
    let Some(lock) = lock else { return Ok((success, None)) };
    let (mut contents, _) = Contents::of_labels(labels, options)?;
    contents.rule = Some(success.to_string());
    Ok((success, Some(lock.check(&contents)?)))
}

/// What the lock beside `reference` says, if it has one. Fails if their texts differ.
pub(crate) fn check(reference: &Path, options: &InputOptions) -> Result<Option<Frozen>, misheard_formats::Error> {
    Lock::beside(reference)?.map(|lock| lock.check(&Contents::of_references(reference, options)?.0)).transpose()
}
