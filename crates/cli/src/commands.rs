//! `misheard commands`.

use std::path::{Path, PathBuf};

use anstyle::AnsiColor;
use anyhow::Result;
use clap::{Args, ValueEnum};
use misheard_core::Settings;
use misheard_core::commands::summary::Summary;
use misheard_core::commands::{Prediction, Rules, Success, TestSet, judge};
use misheard_formats::{CommandOptions, InputOptions, InputReport, Lines, read_commands};
use misheard_grammar::{DEFAULT_REJECT_BELOW, Grammar};

use crate::options::{TextOptions, confidence, crossed, one_of, rate};
use crate::reading::PairingOptions;
use crate::{Status, freeze, output};

const EXAMPLES: &str = "Examples:
  misheard commands labels.jsonl old.jsonl new.jsonl --by noise --html report.html
  misheard commands labels.csv transcripts.txt --grammar drone.yaml --fail-above 2%";

/// Judge voice commands by what the system did
#[derive(Args)]
#[command(after_help = EXAMPLES, override_usage = "misheard commands [OPTIONS] LABELS PREDICTIONS...")]
pub(crate) struct CommandsOptions {
    /// The labels, then one file of predictions per system. - is standard input
    #[arg(value_name = "FILES", required = true, num_args = 1..)]
    paths: Vec<PathBuf>,
    /// Write a report that works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Exit with 1 if any system's share of wrong actions is above this, given as 0.02 or 2%
    #[arg(long, value_name = "RATE", value_parser = rate)]
    fail_above: Option<f64>,
    #[command(flatten)]
    judging: JudgingOptions,
}

// The flags that decide the figures, which Python gives as keywords.
#[derive(Args)]
pub struct JudgingOptions {
    /// What a correct command needs [default: the frozen rule, else required-slots]
    #[arg(long, value_name = "RULE", value_parser = one_of::<Success>())]
    success: Option<Success>,
    /// Read the predictions as transcripts, and understand them with this hassil grammar
    #[arg(long, value_name = "FILE")]
    grammar: Option<PathBuf>,
    /// Count a prediction whose confidence is under this as a rejection
    #[arg(long, value_name = "CONFIDENCE", value_parser = confidence)]
    reject_below: Option<f64>,
    /// Give figures for each value of a column; A,B crosses two (repeatable)
    #[arg(long, value_name = "COLUMN")]
    by: Vec<String>,
    #[command(flatten)]
    pairing: PairingOptions,
    /// A column that holds a slot, though it is not named slot_NAME (repeatable)
    #[arg(long, value_name = "NAME", value_delimiter = ',', help_heading = "Input")]
    slot_column: Vec<String>,
    /// What to do with a label that has no prediction; it is always reported
    #[arg(long, value_name = "HOW", default_value = "no-response", help_heading = "Input")]
    missing: Missing,
    #[command(flatten)]
    text: TextOptions,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Missing {
    // `score` calls its default so.
    #[value(alias = "delete")]
    NoResponse,
    Error,
    Skip,
}

pub(crate) fn run(options: &CommandsOptions, threads: Option<usize>, json: bool) -> Result<Status> {
    let CommandsOptions { paths, judging, .. } = options;
    let meta = judging.pairing.input_options().meta;
    let files = Vec::from_iter(paths.iter().chain(&judging.grammar).chain(&meta).chain(judging.text.files()).cloned());
    options.html.iter().try_for_each(|report| misheard_formats::refuse_to_overwrite(report, &files))?;
    let summary = judge_files(paths, judging, threads)?;

    if let Some(path) = &options.html {
        let inputs = Vec::from_iter(files.iter().map(|path| path.display().to_string()));
        misheard_formats::write_atomically(path, misheard_report::commands_html(&summary, &inputs).as_bytes())?;
    }
    output::remarks(&summary.notes, &summary.warnings);
    if json {
        output::print_json(serde_json::to_string_pretty(&summary))?;
    } else {
        output::print(&misheard_report::commands_terminal(&summary))?;
    }
    Ok(options.fail_above.map_or(Status::Done, |limit| gate(&summary, limit)))
}

/// Judges the files after the first against the labels in the first.
pub fn judge_files(paths: &[PathBuf], options: &JudgingOptions, threads: Option<usize>) -> Result<Summary> {
    let settings = Settings {
        text: options.text.settings()?,
        language: options.text.lang.clone(),
        skip_missing: options.missing == Missing::Skip,
        slices: crossed(&options.by),
        ..Settings::default()
    };
    let columns = settings.columns();
    let refuse_missing = options.missing == Missing::Error;
    let input = InputOptions { columns, refuse_missing, ..options.pairing.input_options() };
    let (success, frozen) = freeze::check_labels(&paths[0], &input, options.success)?;

    let reading = CommandOptions { input, slot_columns: options.slot_column.clone() };
    let mut rules = Rules { settings, success, reject_below: options.reject_below, grammar: None };
    let (set, report) = match &options.grammar {
        Some(grammar) => understand(grammar, paths, &reading, &mut rules)?,
        None => read_commands(paths, &reading, None)?,
    };
    let mut summary = Summary { frozen, ..judge(&set, &rules, threads)? };
    summary.notes.splice(..0, report.notes);
    summary.warnings.splice(..0, report.warnings);
    Ok(summary)
}

/// Adds the grammar to `rules`.
pub(crate) fn read_grammar(path: &Path, rules: &mut Rules) -> Result<Grammar> {
    let grammar =
        Grammar::parse(&Lines::open(path)?.whole()?, rules.settings.language.as_deref()).map_err(|error| {
            misheard_formats::Error::File { path: path.display().to_string(), line: error.line, cause: error.cause }
        })?;
    rules.grammar = Some(grammar.digest().to_string());
    rules.reject_below.get_or_insert(DEFAULT_REJECT_BELOW);
    Ok(grammar)
}

/// Reads the predictions as transcripts.
fn understand(
    path: &Path,
    paths: &[PathBuf],
    options: &CommandOptions,
    rules: &mut Rules,
) -> Result<(TestSet, InputReport)> {
    let grammar = read_grammar(path, rules)?;
    let mut matcher = grammar.matcher();
    let mut predict = |text: &str| {
        let understood = matcher.understand(text).map_err(|error| error.cause)?;
        Ok(understood.map(Prediction::from).unwrap_or_default())
    };
    let (mut set, report) = read_commands(paths, options, Some(&mut predict))?;
    for label in set.labels.iter_mut().filter(|label| label.facts.language.is_empty()) {
        grammar.language().clone_into(&mut label.facts.language);
    }
    Ok((set, report))
}

/// A system with no turns fails too, since nothing shows that it passed.
fn gate(summary: &Summary, limit: f64) -> Status {
    let mut status = Status::Done;
    for system in &summary.systems {
        let name = &system.name;
        let wrong = system.figures.rates.wrong_action;
        if wrong.rate.is_none_or(|rate| rate > limit) {
            let count = wrong.count;
            let of = wrong.of;
            let limit = 100.0 * limit;
            let why = format!("{name} acts wrongly in {count} of {of} turns, and the limit is {limit:.3}%");
            output::say("failed", AnsiColor::Red, &why);
            status = Status::GateFailed;
        }
    }
    status
}
