//! Single turns, each with its transcript, match, confidence and reason.

use misheard_core::commands::Reason;
use misheard_core::commands::summary::{Command, Summary, System, TurnRecord};

use super::intents::NO_COMMAND;
use super::left_out;
use super::outcomes::in_words;
use crate::layout::{Block, Cell, Part, Section, Table};
use crate::words::name;

/// Longer text is cut, so that one runaway transcript does not fill the report.
const MAX_CHARACTERS: usize = 500;
const FIRST_FEW: usize = 5;
const FAILED: &str = "Turns that went wrong";
/// `assets/turns.js` counts on these. The columns of `--by` follow them.
const HEAD: [&str; 11] = [
    "id",
    "system",
    "outcome",
    "reason",
    "intent",
    "reference",
    "transcript",
    "label",
    "match",
    "confidence",
    "detail",
];

/// Which turns the terminal lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TurnsShown {
    #[default]
    FirstFailed,
    Failed,
    All,
}

fn cut(text: &str) -> String {
    if text.chars().nth(MAX_CHARACTERS).is_some() { name(&format!("{text:.MAX_CHARACTERS$}…")) } else { name(text) }
}

fn written(command: Option<&Command>) -> String {
    command.map_or(NO_COMMAND.into(), |command| cut(&command.to_string()))
}

fn reason_in_words(reason: Reason) -> String {
    reason.to_string().replace('_', " ")
}

/// Wrong actions come first, since they do the harm.
fn failed(system: &System) -> Vec<&TurnRecord> {
    let mut turns = Vec::from_iter(system.turns.iter().filter(|turn| !turn.outcome.is_right()));
    turns.sort_by_key(|turn| !turn.outcome.is_wrong_action());
    turns
}

/// The lines that say what a system made of a text.
pub(super) fn account(matched: Option<&Command>, confidence: Option<f64>, reason: Reason, detail: &str) -> [String; 2] {
    let confidence = confidence.map(|confidence| format!(", confidence {confidence}")).unwrap_or_default();
    let detail = if detail.is_empty() { String::new() } else { format!(". {}", cut(detail)) };
    [
        format!("match       {}{confidence}", written(matched)),
        format!("reason      {}{detail}", reason_in_words(reason)),
    ]
}

pub(super) fn as_text(summary: &Summary, which: TurnsShown) -> Option<Section> {
    let part = |system: &System, turn: &TurnRecord| {
        let of_system = if summary.systems.len() > 1 { format!(" by {}", name(&system.name)) } else { String::new() };
        let texts = [("reference ", &turn.reference), ("transcript", &turn.transcript)];
        let texts = texts.into_iter().filter_map(|(what, text)| Some(format!("{what}  {}", cut(text.as_ref()?))));
        let label = format!("label       {}", written(turn.label.as_ref()));
        let lines =
            texts.chain([label]).chain(account(turn.matched.as_ref(), turn.confidence, turn.reason, &turn.detail));
        let heading = format!("{}{of_system}: {}", cut(&turn.id), in_words(turn.outcome));
        Part { heading: Some(heading), blocks: lines.map(Block::Text).collect() }
    };
    let mut parts = Vec::new();
    for system in &summary.systems {
        let turns = if which == TurnsShown::All { Vec::from_iter(&system.turns) } else { failed(system) };
        let room = if which == TurnsShown::FirstFailed { FIRST_FEW } else { turns.len() };
        parts.extend(turns.iter().take(room).map(|turn| part(system, turn)));
        parts.push(Vec::from_iter(left_out(room, turns.len(), "turns, wrong actions first")).into());
    }
    Section::of(if which == TurnsShown::All { "Turns" } else { FAILED }, parts)
}

/// Every turn that went wrong, for the page's script.
pub(super) fn searchable(summary: &Summary) -> Option<Section> {
    let turns = summary.systems.iter().flat_map(|system| failed(system).into_iter().map(move |turn| (system, turn)));
    let turns = Vec::from_iter(turns);
    let columns = turns.first()?.1.columns.keys().map(|column| name(column));
    let row = |(system, turn): &(&System, &TurnRecord)| {
        let own = [
            cut(&turn.id),
            name(&system.name),
            in_words(turn.outcome).into(),
            reason_in_words(turn.reason),
            turn.label.as_ref().map_or(NO_COMMAND.into(), |label| cut(&label.intent)),
            turn.reference.as_deref().map(cut).unwrap_or_default(),
            turn.transcript.as_deref().map(cut).unwrap_or_default(),
            written(turn.label.as_ref()),
            written(turn.matched.as_ref()),
            turn.confidence.map(|confidence| confidence.to_string()).unwrap_or_default(),
            cut(&turn.detail),
        ];
        own.into_iter().chain(turn.columns.values().map(|value| cut(value))).map(Cell::Text).collect()
    };
    let table = Table::new(HEAD.map(String::from).into_iter().chain(columns), turns.iter().map(row));
    Section::of(FAILED, [vec![Block::Turns(table)].into()])
}
