//! The threshold that was chosen for a target, and what the held-out turns say of it.

use misheard_core::commands::summary::{ChosenBy, HalfFigures, Summary, TargetVerdict, Threshold};
use misheard_core::summary::Resampled;

use super::per_system;
use crate::layout::{Block, Cell, INTERVAL, Section, Table};
use crate::words::{count, counted, fraction, interval, percent};

/// With fewer, an interval says little of other speakers.
const MIN_SPEAKERS: u64 = 5;

pub(super) fn target(summary: &Summary) -> Option<Section> {
    let key = "The other sections count every turn, at the threshold in use.";
    per_system(summary, "Threshold for the target", key, |system| {
        let Some(chosen) = &system.threshold else { return Vec::new() };
        let row = |half: &str, HalfFigures { correct, wrong_action, .. }: &HalfFigures| {
            let mut cells = vec![Cell::Text(half.into())];
            for rate in [correct, wrong_action] {
                cells.extend([Cell::percent(rate.rate), Cell::Figure(interval(rate.interval))]);
            }
            cells.push(Cell::Figure(fraction(wrong_action.count, wrong_action.of)));
            cells
        };
        let head = ["half", "correct", INTERVAL, "wrong actions", INTERVAL, "of turns"];
        let table = Table::new(head, [row("tuning", &chosen.tuning), row("held out", &chosen.held_out)]);
        vec![Block::Text(verdict(chosen)), Block::Table(table), Block::Aside(method(chosen))]
    })
}

pub(super) fn verdict(chosen: &Threshold) -> String {
    let target = format!("the target of {} wrong actions", percent(chosen.target));
    let wrong = chosen.held_out.wrong_action;
    let found = format!("{} of {} held-out turns", count(wrong.count), count(wrong.of));
    let rates = format!("{found} are wrong actions ({})", interval(wrong.interval));
    let at = chosen.reject_below.map(|threshold| format!("At a threshold of {threshold}, ")).unwrap_or_default();
    let needed = counted(chosen.turns_needed, "turn");
    let too_few =
        format!("The set is too small to show {target}: that takes {needed} held out, even if none goes wrong.");
    match chosen.verdict {
        TargetVerdict::Met => format!("{at}{rates}, which meets {target}."),
        TargetVerdict::Missed => format!("{at}{rates}, which misses {target}."),
        TargetVerdict::NotShown => format!("{at}{rates}, which neither shows nor rules out {target}."),
        TargetVerdict::TooFewTurns => format!("{too_few} {at}{rates}."),
        TargetVerdict::Unreachable if wrong.of < chosen.turns_needed => {
            format!("{too_few} On the tuning half, no threshold reaches it and leaves a command correct.")
        }
        TargetVerdict::Unreachable => {
            format!("On the tuning half, no threshold reaches {target} and leaves a command correct.")
        }
    }
}

fn method(Threshold { split_by, tuning, held_out, chosen_by, .. }: &Threshold) -> String {
    let units = if *split_by == Resampled::Rows { "turns".into() } else { split_by.to_string() };
    let split =
        format!("The {units} were split, {} to tune on and {} held out.", count(tuning.units), count(held_out.units));
    let caveat = match split_by {
        Resampled::Speakers if held_out.units >= MIN_SPEAKERS => "",
        Resampled::Speakers => " That is too few to say much about other speakers.",
        _ => " The labels do not name several speakers, so this says nothing about new speakers.",
    };
    let choice = match chosen_by {
        Some(ChosenBy::Interval) => "The threshold is the lowest whose whole interval is within the target in tuning.",
        Some(ChosenBy::Rate) => {
            "No threshold has its whole interval within the target in tuning, so this is the lowest whose rate is."
        }
        None => "The table is for a threshold of 1.",
    };
    format!("{split}{caveat} {choice}")
}
