//! Results to standard output, and everything else to standard error.

use std::io::{self, ErrorKind, Write};

use anstyle::{AnsiColor, Style};
use anyhow::{Result, anyhow};
use misheard_core::Summary;
use serde::Serialize;

use crate::Status;

/// A reader that has seen enough, such as `head`, is no failure.
pub(crate) fn unless_closed(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(anyhow!("cannot write to standard output: {error}")),
        _ => Ok(()),
    }
}

/// Colours are dropped unless the output is a terminal.
pub(crate) fn print(text: &str) -> Result<()> {
    unless_closed(anstream::stdout().write_all(text.as_bytes()))
}

pub(crate) fn print_json(json: serde_json::Result<String>) -> Result<()> {
    unless_closed(writeln!(io::stdout(), "{}", json?))
}

/// Prints a job's result, as JSON or as `text` gives it.
pub(crate) fn result(result: &impl Serialize, json: bool, text: impl FnOnce() -> String) -> Result<()> {
    if json { print_json(serde_json::to_string_pretty(result)) } else { print(&text()) }
}

/// As JSON Lines, where a result has rows that no file took.
pub(crate) fn rows(rows: Option<&[serde_json::Value]>) -> String {
    misheard_jobs::json_lines(rows.unwrap_or_default())
}

pub(crate) fn summary(summary: &Summary, json: bool) -> Result<()> {
    report(summary, json, [&summary.notes, &summary.warnings], || misheard_report::terminal(summary))
}

/// A result and then its remarks, so that the answer leads and a long report does not push warnings out of sight.
pub(crate) fn report(
    document: &impl Serialize,
    json: bool,
    [notes, warnings]: [&[String]; 2],
    text: impl FnOnce() -> String,
) -> Result<()> {
    let printed = result(document, json, text);
    remarks(notes, warnings);
    printed
}

/// The last line of a report. A JSON document has it as a key.
pub(crate) fn next(step: Option<String>, json: bool) -> Result<()> {
    step.filter(|_| !json).map_or(Ok(()), |step| print(&format!("\n{step}")))
}

/// Says why a gate failed, if one was set and did.
pub(crate) fn gate(failures: Option<Vec<String>>) -> Status {
    let failures = failures.unwrap_or_default();
    failures.iter().for_each(|why| say("failed", AnsiColor::Red, why));
    if failures.is_empty() { Status::Done } else { Status::GateFailed }
}

pub(crate) fn remarks(notes: &[String], warnings: &[String]) {
    notes.iter().for_each(|text| note(text));
    warnings.iter().for_each(|text| warning(text));
}

pub(crate) fn note(text: &str) {
    say("note", AnsiColor::Cyan, text);
}

pub(crate) fn warning(text: &str) {
    say("warning", AnsiColor::Yellow, text);
}

pub(crate) fn error(text: &str) {
    say("error", AnsiColor::Red, text);
}

fn say(label: &str, colour: AnsiColor, text: &str) {
    let style = Style::new().bold().fg_color(Some(colour.into()));
    // Messages quote users' ids and text, which must not steer the terminal.
    let text = text.replace(|c: char| c.is_control() && c != '\n', "\u{FFFD}");
    // With standard error gone there is nobody left to tell.
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {text}");
}
