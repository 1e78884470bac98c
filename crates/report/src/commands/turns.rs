//! Word errors and latency beside the outcomes.

use misheard_core::commands::Moment;
use misheard_core::commands::summary::{Latency, Summary};

use super::per_system;
use crate::interval::Ends;
use crate::layout::{Block, Cell, Section, Table};
use crate::words::{count, counted, fraction, percent};

pub(super) fn transcripts(summary: &Summary) -> Option<Section> {
    let key = "Only turns with text on both sides count. A non-command is right when it is ignored.";
    per_system(summary, "Transcripts", key, |system| {
        let Some(words) = &system.transcripts else { return Vec::new() };
        let lead = format!(
            "{} is {}{}: {} in {}.",
            words.measure,
            percent(words.totals.rate),
            Ends::resampled(words.interval, summary.resampling).in_brackets(),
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
