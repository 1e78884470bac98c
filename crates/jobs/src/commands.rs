//! Judges voice commands by what each system did.

use std::path::PathBuf;

use misheard_core::commands::summary::Summary;
use misheard_core::commands::{Prediction, TestSet, judge};
use misheard_formats::{CommandOptions, InputReport, TableInput, read_commands};
use misheard_grammar::Grammar;
use misheard_options::{JudgingOptions, Rate};
use misheard_store::{Lock, refuse_to_overwrite, write_atomically};

use crate::Error;

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// The labels, then each system's predictions.
    pub tables: Vec<TableInput>,
    pub options: JudgingOptions,
    /// Where to write the report.
    pub html: Option<PathBuf>,
    /// All cores if `None`.
    pub threads: Option<usize>,
}

pub fn run(request: &Request) -> Result<Summary, Error> {
    let Request { tables, options, html, threads } = request;
    let files = Vec::from_iter(tables.iter().filter_map(TableInput::path).map(PathBuf::from).chain(options.files()));
    html.iter().try_for_each(|report| refuse_to_overwrite(report, &files))?;

    let settings = options.settings()?;
    let input = options.input_options(&settings);
    let (success, frozen) = match tables.first().and_then(TableInput::path) {
        Some(labels) => Lock::check_labels(labels, &input, options.rules.success)?,
        None => (Lock::success(options.rules.success, None), None),
    };
    let (rules, grammar) = options.rules.rules(settings, success)?;
    let reading = options.rules.reading(input);
    let (set, report) = match &grammar {
        Some(grammar) => understand(grammar, tables, &reading)?,
        None => read_commands(tables, &reading, None)?,
    };
    let mut summary = Summary { frozen, ..judge(&set, &rules, *threads)? };
    summary.notes.splice(..0, report.notes);
    summary.warnings.splice(..0, report.warnings);

    if let Some(path) = html {
        let inputs = Vec::from_iter(files.iter().map(|path| path.display().to_string()));
        write_atomically(path, misheard_report::commands_html(&summary, &inputs).as_bytes())?;
    }
    Ok(summary)
}

/// Reads the predictions as transcripts.
fn understand(
    grammar: &Grammar,
    tables: &[TableInput],
    options: &CommandOptions,
) -> Result<(TestSet, InputReport), Error> {
    let mut matcher = grammar.matcher();
    let mut predict = |text: &str| {
        let understood = matcher.understand(text)?;
        Ok(understood.map(Prediction::from).unwrap_or_default())
    };
    let (mut set, report) = read_commands(tables, options, Some(&mut predict))?;
    for label in set.labels.iter_mut().filter(|label| label.facts.language.is_empty()) {
        grammar.language().clone_into(&mut label.facts.language);
    }
    Ok((set, report))
}

/// Why each system fails a gate on its wrong actions. One with no turns fails too, since nothing shows that it passed.
pub fn gate(summary: &Summary, Rate(limit): Rate) -> Vec<String> {
    let failures = summary.systems.iter().filter_map(|system| {
        let wrong = system.figures.rates.wrong_action;
        wrong.rate.is_none_or(|rate| rate > limit).then(|| {
            let percent = 100.0 * limit;
            format!(
                "{} acts wrongly in {} of {} turns, and the limit is {percent:.3}%",
                system.name, wrong.count, wrong.of
            )
        })
    });
    failures.collect()
}
