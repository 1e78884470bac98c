//! Judges voice commands by what each system did.

use std::path::PathBuf;

use misheard_core::commands::summary::{Summary, Trial, TriedSentence};
use misheard_core::commands::{TestSet, judge};
use misheard_core::summary::SCHEMA;
use misheard_core::trials_to_show;
use misheard_formats::{CommandOptions, InputReport, TableInput, read_commands};
use misheard_grammar::Grammar;
use misheard_options::{JudgingOptions, Rate};
use misheard_store::{CommandRunWriter, Lock, SystemSettings, refuse_to_overwrite, write_atomically};

use crate::Error;

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// The labels, then each system's predictions.
    pub tables: Vec<TableInput>,
    pub options: JudgingOptions,
    /// Where to write the report.
    pub html: Option<PathBuf>,
    /// Where to save the run.
    pub out: Option<PathBuf>,
    /// All cores if `None`.
    pub threads: Option<usize>,
}

pub fn run(request: &Request) -> Result<Summary, Error> {
    let Request { tables, options, html, out, threads } = request;
    let files = Vec::from_iter(tables.iter().filter_map(TableInput::path).map(PathBuf::from).chain(options.files()));
    html.iter().try_for_each(|report| refuse_to_overwrite(report, &files))?;
    let saved = out.as_deref().map(CommandRunWriter::create).transpose()?;

    let settings = options.settings()?;
    let input = options.input_options(&settings);
    let grammar = options.rules.read_grammar(settings.language.as_deref())?;
    let system = SystemSettings {
        grammar: grammar.as_ref().map(|grammar| grammar.content_digest().to_owned()),
        reject_below: options.rules.reject_below.map(|confidence| confidence.0),
    };
    let (success, frozen) = match tables.first().and_then(TableInput::path) {
        Some(labels) => Lock::check_labels(labels, &input, options.rules.success, &system)?,
        None => (Lock::success(options.rules.success, None), None),
    };
    let rules = options.rules.rules(settings, success, grammar.as_ref(), frozen.as_ref())?;
    let reading = options.rules.reading(input);
    let (set, report) = match &grammar {
        Some(grammar) => understand(grammar, tables, &reading)?,
        None => read_commands(tables, &reading, None)?,
    };
    let mut summary = Summary { frozen, ..judge(&set, &rules, *threads)? };
    summary.notes.splice(..0, report.notes);
    summary.warnings.splice(..0, report.warnings);
    summary.set_confusable(grammar.as_ref().map(Grammar::confusables));

    saved.map(|saved| saved.finish(&set.labels, &summary)).transpose()?;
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
    let mut predict = |text: &str| Ok(matcher.predict(text)?);
    let (mut set, report) = read_commands(tables, options, Some(&mut predict))?;
    for label in set.labels.iter_mut().filter(|label| label.facts.language.is_empty()) {
        grammar.language().clone_into(&mut label.facts.language);
    }
    Ok((set, report))
}

/// What the grammar of `options` makes of each sentence.
pub fn try_sentences(sentences: &[String], options: &JudgingOptions) -> Result<Trial, Error> {
    let grammar = options.rules.read_grammar(options.text.lang.as_deref())?;
    let (grammar, reject_below) = grammar
        .zip(options.rules.threshold(None))
        .ok_or(misheard_options::Error::Needs { option: "try", needed: "grammar" })?;
    let mut matcher = grammar.matcher();
    let tried = |text: &String| {
        let prediction = matcher.predict(text).map_err(Error::Sentence)?;
        let (reason, detail) = prediction.reason_at(reject_below);
        let confidence = prediction.confidence;
        let accepted = confidence.is_some_and(|confidence| confidence >= reject_below);
        Ok(TriedSentence {
            transcript: text.clone(),
            accepted,
            matched: prediction.command(),
            confidence,
            reason,
            detail,
        })
    };
    let sentences = sentences.iter().map(tried).collect::<Result<_, Error>>()?;
    let confusable = grammar.confusables();
    Ok(Trial { schema: SCHEMA, reject_below, sentences, warnings: Vec::from_iter(confusable.warning()), confusable })
}

/// A warning for each system that passes a gate on too few turns to show that its limit holds.
pub fn gate_warnings(summary: &Summary, Rate(limit): Rate) -> Vec<String> {
    let warnings = summary.systems.iter().filter_map(|system| {
        let wrong = system.figures.rates.wrong_action;
        let [_, high] = wrong.interval.filter(|_| wrong.rate.is_some_and(|rate| rate <= limit) && limit > 0.0)?;
        (high > limit).then(|| {
            format!(
                "{} passes the gate with {} wrong actions in {} turns, but its rate may be up to {:.2}%; \
                 showing {:.3}% takes at least {} turns",
                system.name,
                wrong.count,
                wrong.of,
                100.0 * high,
                100.0 * limit,
                trials_to_show(limit).max(wrong.of + 1)
            )
        })
    });
    warnings.collect()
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
