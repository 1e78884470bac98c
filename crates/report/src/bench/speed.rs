//! Batch or streaming.

use misheard_core::bench::{Mode, ModeName, Summary, System, Wait};

use crate::interval::Ends;
use crate::layout::{Block, Cell, Section, Table};
use crate::words::{NO_FIGURE, decimal, name, signed};

const WAITS: [Wait; 3] = [Wait::FirstDraft, Wait::Final, Wait::LastWord];

const CLOCK: &str = " Audio is taken to arrive as it was spoken, and processing takes the time that was measured.";

fn label(wait: Wait) -> &'static str {
    match wait {
        Wait::FirstDraft => "first draft",
        Wait::Final => "final",
        Wait::LastWord => "last word",
    }
}

fn all(summary: &Summary) -> impl Iterator<Item = (&System, &Mode)> + Clone {
    summary.systems.iter().flat_map(|system| system.modes.iter().map(move |mode| (system, mode)))
}

pub(super) fn against_budget(summary: &Summary) -> Option<String> {
    let budget = summary.budget?;
    let [start, end] = budget.until.span();
    let meeting = all(summary).filter(|(_, mode)| mode.meets_budget == Some(true));
    let meeting = Vec::from_iter(meeting.map(|(system, mode)| {
        let has_wait = mode.latencies.iter().any(|wait| wait.name == budget.until);
        let caveat = if has_wait { "" } else { " (from when the recording ends, as it gives no words)" };
        format!("{} in {}{caveat}", name(&system.name), mode.mode)
    }));
    let who = if meeting.is_empty() { "no system in any mode that was timed".into() } else { meeting.join(", ") };
    Some(format!("The budget of {} s, from when {start} until {end}, is met by {who}.", budget.seconds))
}

pub(super) fn modes(summary: &Summary) -> Option<Section> {
    let (_, first) = all(summary).next()?;
    let has_streams = all(summary).any(|(_, mode)| mode.mode == ModeName::Streaming);
    let row = |(system, mode): (&System, &Mode)| {
        let mut row = vec![
            Cell::name(&system.name),
            Cell::Text(mode.mode.to_string()),
            Cell::Figure(decimal(mode.real_time_factor, 3)),
        ];
        row.extend(WAITS.map(|wait| {
            let found = mode.latencies.iter().find(|latency| latency.name == wait);
            Cell::Figure(found.map_or(NO_FIGURE.into(), |it| format!("{:.2} / {:.2}", it.p50, it.p95)))
        }));
        row.extend(mode.meets_budget.map(|meets| Cell::Text(if meets { "met" } else { "missed" }.into())));
        row.extend(has_streams.then(|| Cell::percent(mode.taken_back)));
        row
    };
    let mut head = vec!["system", "mode", "real-time factor"];
    head.extend(
        WAITS.map(label).into_iter().chain(summary.budget.map(|_| "budget")).chain(has_streams.then_some("taken back")),
    );
    let mut blocks = vec![Block::Table(Table::new(head, all(summary).map(row)))];
    for (system, mode) in all(summary) {
        let system = name(&system.name);
        blocks.extend(mode.loss.as_ref().filter(|loss| loss.difference.is_some()).map(|loss| {
            let points = signed(loss.difference);
            let ends = Ends::resampled(loss.interval, summary.overall.score.as_ref().and_then(|it| it.resampling));
            let ends = ends.known().map(|_| format!(" (95% interval {})", ends.signed())).unwrap_or_default();
            Block::Text(format!("Streaming changes the error rate of {system} by {points} points{ends}."))
        }));
        blocks.extend(mode.longest_within_budget.filter(|_| mode.meets_budget == Some(false)).map(|longest| {
            let mean = mode.audio_seconds / mode.recordings as f64;
            Block::Text(format!(
                "In batch, {system} meets the budget on recordings of up to about {longest:.1} s; these average {mean:.1} s, \
                and the longest has {:.1} s.",
                mode.longest_seconds
            ))
        }));
    }
    let spans = WAITS.map(|wait| format!("{} runs from when {} until {}", label(wait), wait.span()[0], wait.span()[1]));
    let clock = first.latencies.first().map(|_| CLOCK).unwrap_or_default();
    let budget = summary.budget.map(|_| " The budget applies to the 95th percentile.").unwrap_or_default();
    blocks.push(Block::Aside(format!(
        "Latencies are in seconds, as median / 95th percentile: {}.{clock} Batch begins when the recording ends.{budget}",
        spans.join("; ")
    )));
    Section::of(if has_streams { "Batch or streaming" } else { "Speed" }, [blocks.into()])
}
