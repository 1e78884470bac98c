//! What went into each set of a split.

use misheard_core::ratio;
use misheard_core::split::{BalancedGroup, Split, SplitSet};

use crate::layout::{Block, Cell, Section, Table};
use crate::terminal::draw;
use crate::words::{count, counted, decimal, joined, name, percent};

const MAX_GROUPS: usize = 30;

/// Without its notes and warnings.
pub fn terminal_split(split: &Split) -> String {
    draw(&Vec::from_iter([Section::lead(verdict(split)), sets(split), groups(split)].into_iter().flatten())).join("\n")
}

fn verdict(split: &Split) -> [String; 2] {
    let sizes = Vec::from_iter(split.sets.iter().map(|set| format!("{} for {}", count(set.rows), set.name)));
    let reason = |(reason, &rows): (&&str, &u64)| {
        format!("{} with a {} of another set", counted(rows, "row"), reason.replace('_', " "))
    };
    let dropped = match joined(&Vec::from_iter(split.dropped.iter().map(reason)), "and") {
        reasons if reasons.is_empty() => "No row was dropped.".to_owned(),
        reasons => format!("Dropped: {reasons}. They are in dropped.jsonl."),
    };
    [format!("Split {} into {}.", counted(split.rows, "row"), joined(&sizes, "and")), dropped]
}

fn sets(split: &Split) -> Option<Section> {
    let row = |set: &SplitSet| {
        let figures = [count(set.rows), percent(ratio(set.rows, split.rows)), count(set.speakers)];
        [Cell::Text(set.name.into())]
            .into_iter()
            .chain(figures.map(Cell::Figure))
            .chain([Cell::name(&set.path)])
            .collect()
    };
    let table = Table::new(["set", "rows", "share", "speakers", "file"], split.sets.iter().map(row));
    Section::of("Sets", [vec![Block::Table(table)].into()])
}

fn groups(split: &Split) -> Option<Section> {
    let columns = name(&split.balance.join(", "));
    let row = |group: &BalancedGroup| {
        let figures = [count(group.train), count(group.dev), count(group.test), decimal(group.weight, 2)];
        [Cell::name(&group.value)].into_iter().chain(figures.map(Cell::Figure)).collect()
    };
    let shown = split.groups.iter().take(MAX_GROUPS);
    let mut blocks = vec![Block::Table(Table::new([&columns, "train", "dev", "test", "weight"], shown.map(row)))];
    if split.groups.len() > MAX_GROUPS {
        blocks.push(Block::Aside(format!("--json lists all {} groups.", split.groups.len())));
    }
    blocks.push(Block::Aside(format!(
        "A train row's weight is its group's number of rows to the power of −{}, scaled to a mean of 1.",
        split.weight_exponent
    )));
    Section::of(format!("By {columns}"), [blocks.into()]).filter(|_| !split.groups.is_empty())
}
