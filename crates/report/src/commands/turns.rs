//! Word errors and latency beside the outcomes, and the turns that went wrong.

use misheard_core::commands::summary::{Failure, Latency, Summary};
use misheard_core::commands::{Moment, Outcome};

use super::intents::NO_COMMAND;
use super::outcomes::in_words;
use super::{ListLimits, left_out, per_system};
use crate::layout::{Block, Cell, Section, Table};
use crate::words::{count, counted, fraction, interval, percent};

/// Longer text is cut, so that one runaway transcript does not fill the report.
const MAX_CHARACTERS: usize = 200;

pub(super) fn transcripts(summary: &Summary) -> Option<Section> {
    let key = "Only turns with text on both sides count. A non-command is right when it is ignored.";
    per_system(summary, "Transcripts", key, |system| {
        let Some(words) = &system.transcripts else { return Vec::new() };
        let lead = format!(
            "{} is {} ({}): {} in {}.",
            words.measure,
            percent(words.totals.rate),
            interval(words.interval),
            fraction(words.totals.errors, words.totals.ref_len),
            counted(words.utterances, "turn")
        );
        let rows = [
            ("right", words.transcript_right_command_right, words.transcript_right_command_wrong),
            ("wrong", words.transcript_wrong_command_right, words.transcript_wrong_command_wrong),
        ];
        let row = |(what, right, wrong): (&str, u64, u64)| {
            vec![Cell::Text(what.into()), Cell::Figure(count(right)), Cell::Figure(count(wrong))]
        };
        vec![
            Block::Text(lead),
            Block::Table(Table::new(["transcript", "command right", "command wrong"], rows.map(row))),
        ]
    })
}

fn moment(moment: Moment) -> &'static str {
    match moment {
        Moment::SpeechStart => "speech begins",
        Moment::AudioArrival => "audio arrives",
        Moment::TranscriptReady => "transcript ready",
        Moment::IntentReady => "intent ready",
        Moment::DecisionReady => "decision ready",
    }
}

pub(super) fn latency(summary: &Summary) -> Option<Section> {
    let row = |span: &Latency| {
        let mut cells = Vec::from([span.start, span.end].map(|end| Cell::Text(moment(end).into())));
        let milliseconds = |seconds: f64| Cell::Figure(count((seconds * 1000.0).round() as u64));
        cells.extend([span.p50, span.p90, span.p95, span.p99, span.max].map(milliseconds));
        cells.push(Cell::Figure(count(span.turns)));
        cells
    };
    per_system(summary, "Latency", "In milliseconds. A turn with no response has no latency.", |system| {
        let table =
            Table::new(["from", "to", "p50", "p90", "p95", "p99", "max", "turns"], system.latency.iter().map(row));
        Vec::from_iter((!system.latency.is_empty()).then_some(Block::Table(table)))
    })
}

fn cut(text: Option<&str>, otherwise: &str) -> Cell {
    match text {
        None => Cell::Text(otherwise.into()),
        Some(text) if text.chars().count() > MAX_CHARACTERS => Cell::name(&format!("{text:.MAX_CHARACTERS$}…")),
        Some(text) => Cell::name(text),
    }
}

pub(super) fn failures(summary: &Summary, list_limits: ListLimits) -> Option<Section> {
    per_system(summary, "Turns that went wrong", "", |system| {
        let mut shown = Vec::from_iter(&system.failures);
        shown.sort_by_key(|failure| !failure.outcome.is_wrong_action());
        shown.truncate(list_limits.failures);
        let has_references = list_limits.texts && shown.iter().any(|failure| failure.meant.text.is_some());
        let has_hypotheses = list_limits.texts && shown.iter().any(|failure| failure.given.text.is_some());
        let row = |Failure { id, outcome, meant, given }: &&Failure| {
            let mut cells = vec![cut(Some(id), ""), Cell::Text(in_words(*outcome).into())];
            cells.extend(has_references.then(|| cut(meant.text.as_deref(), "")));
            cells.extend(has_hypotheses.then(|| cut(given.text.as_deref(), "")));
            cells.push(cut(meant.command.as_deref(), NO_COMMAND));
            cells.push(cut(given.command.as_deref(), if *outcome == Outcome::NoResponse { "" } else { NO_COMMAND }));
            cells
        };
        let texts = [has_references.then_some("said"), has_hypotheses.then_some("heard")].into_iter().flatten();
        let table = Table::new(
            ["id", "outcome"].into_iter().chain(texts).chain(["label", "prediction"]),
            shown.iter().map(row),
        );
        let more = left_out(shown.len(), system.failures.len(), "turns, wrong actions first");
        (!shown.is_empty()).then_some(Block::Table(table)).into_iter().chain(more).collect()
    })
}
