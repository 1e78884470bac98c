//! What rejecting more would save, and what it would cost.

use misheard_core::commands::summary::{Summary, SweepPoint, System};
use misheard_core::ratio;

use super::per_system;
use crate::layout::{Block, Cell, Plot, Scale, Section, Table};
use crate::words::percent;

/// The most rows of the table, besides the threshold in use.
const ROWS: usize = 9;

pub(super) fn sweep(summary: &Summary) -> Option<Section> {
    let key = "A higher threshold trades wrong actions for rejections. What a system itself rejected stays rejected.";
    let has_target = summary.systems.iter().any(|system| system.threshold.is_some());
    let advice =
        if has_target { "" } else { " To choose a threshold and test it on other turns, give --wrong-action-target." };
    per_system(summary, "Rejection threshold", &format!("{key}{advice}"), |system| {
        blocks(system, summary.reject_below.unwrap_or(0.0))
    })
}

fn blocks(system: &System, chosen: f64) -> Vec<Block> {
    let Some(in_use) = system.sweep.iter().find(|point| point.threshold == chosen) else { return Vec::new() };
    let commands = system.figures.command_turns;
    let others = system.figures.non_command_turns;
    let row = |point: &&SweepPoint| {
        let threshold = format!("{:.2}", point.threshold);
        let threshold = if threshold.parse() == Ok(point.threshold) { threshold } else { point.threshold.to_string() };
        let shares = [
            ratio(point.correct, commands),
            ratio(point.rejected, commands),
            ratio(point.wrong_action, commands + others),
            ratio(point.false_accept, others),
        ];
        let mut cells = vec![Cell::Text(threshold)];
        cells.extend(shares.map(|share| Cell::Figure(percent(share))));
        cells.push(Cell::Text(if point.threshold == chosen { "in use" } else { "" }.into()));
        cells
    };
    let table = |points: &[&SweepPoint]| {
        Table::new(
            ["reject below", "correct", "rejected", "wrong actions", "false accepts", ""],
            points.iter().map(row),
        )
    };

    let mut changes = Vec::from_iter(&system.sweep);
    changes.dedup_by_key(|point| (point.rejected, point.wrong_action));
    let last = changes.len() - 1;
    let mut shown = Vec::from_iter((0..ROWS).map(|step| changes[step * last / (ROWS - 1)]).chain([in_use]));
    shown.sort_by(|a, b| a.threshold.total_cmp(&b.threshold));
    shown.dedup_by_key(|point| point.threshold);

    let place = |point: &SweepPoint| ratio(point.rejected, commands).zip(ratio(point.wrong_action, commands + others));
    let line = Vec::from_iter(changes.iter().filter_map(|point| place(point)));
    let plot = Plot {
        title: "The trade",
        caption: "The dot is the threshold in use.",
        across: "commands rejected",
        up: "turns with a wrong action",
        scale: Scale::holding(line.iter().map(|point| (Some(point.1), None))),
        dots: Vec::from_iter(place(in_use)),
        across_scale: Scale::WHOLE,
        labels: Vec::new(),
        diagonal: false,
        figures: table(&changes),
        line,
    };
    let plots = (plot.line.len() > 1).then(|| Block::Plots(vec![plot]));
    [Block::Table(table(&shown))].into_iter().chain(plots).collect()
}
