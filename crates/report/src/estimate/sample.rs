//! What was drawn, and the precision to expect of it.

use misheard_sampling::summary::{Amount, DrawnBy, Next, Sampled, SampledSlice};

use super::{TERMINAL_SLICES, amount, left_out, minutes};
use crate::layout::{Block, Cell, Section, Table};
use crate::terminal::draw;
use crate::words::{count, counted, listed, name, printable};

/// Without its notes, warnings and next step.
pub fn sample_terminal(sampled: &Sampled) -> String {
    let slices = sampled.slices.iter().map(|(column, slices)| by_column(column, slices));
    let sections =
        Vec::from_iter([Section::lead(verdict(sampled)), totals(sampled)].into_iter().chain(slices).flatten());
    draw(&sections).join("\n")
}

/// The command has the last line to itself, and is not wrapped, so that it can be copied.
pub fn next_in_words(Next { first, command }: &Next) -> String {
    let first = Section::lead(first.iter().map(|first| format!("First, {first}.")));
    format!("{}Next: {}\n", draw(first.as_slice()).join("\n"), printable(command))
}

fn verdict(sampled: &Sampled) -> Vec<String> {
    let lead =
        format!("Drew {} to label, from a pool of {}.", amount(&sampled.sample), counted(sampled.pool.clips, "clip"));
    [lead].into_iter().chain(forecast(sampled).filter(|_| sampled.sample.clips < sampled.pool.clips)).collect()
}

fn totals(sampled: &Sampled) -> Option<Section> {
    let head = ["", "clips", "words"].into_iter().chain(sampled.pool.minutes.map(|_| "minutes"));
    let row = |(title, size): (&str, Amount)| {
        let figures = [count(size.clips), count(size.words)].into_iter().chain(size.minutes.map(minutes));
        [Cell::Text(title.into())].into_iter().chain(figures.map(Cell::Figure)).collect()
    };
    let rows = [("pool", sampled.pool), ("sample", sampled.sample)]
        .into_iter()
        .chain(sampled.added.map(|it| ("added now", it)));
    let mut blocks = vec![Block::Table(Table::new(head, rows.map(row)))];
    if sampled.cut_recordings > 0 {
        blocks.push(Block::Text(format!(
            "The pool includes {}, cut into clips at pauses.",
            counted(sampled.cut_recordings, "long recording")
        )));
    }
    if sampled.wordless_clips > 0 {
        let clips = counted(sampled.wordless_clips, "clip");
        blocks.push(Block::Text(format!(
            "The pool includes {clips} in which no system wrote a word, because all of them may have missed speech there."
        )));
    }
    if sampled.sample.clips < sampled.pool.clips {
        blocks.push(Block::Text(method(sampled)));
    }
    Section::of("Sample", [blocks.into()])
}

fn method(sampled: &Sampled) -> String {
    let systems = listed(&Vec::from_iter(sampled.systems.iter().map(|system| name(system))), 6);
    match sampled.drawn_by {
        DrawnBy::Disagreement => format!("A clip was likelier to be drawn where the systems disagree ({systems})."),
        DrawnBy::Confidence => format!("A clip was likelier to be drawn where confidence is low ({systems})."),
        DrawnBy::Chance => format!(
            "Clips were drawn about evenly, because nothing shows where the errors are ({systems}). A second, different system or word confidences would give narrower intervals for the same labelling."
        ),
    }
}

fn forecast(sampled: &Sampled) -> Option<String> {
    let margins = sampled.expected_margins?;
    let points = |margin: f64| format!("±{:.*}", if margin < 0.002 { 2 } else { 1 }, 100.0 * margin);
    let difference = margins.difference.map(|it| format!(" and {} for a difference", points(it))).unwrap_or_default();
    Some(format!("Expect 95% intervals of roughly {} points for an error rate{difference}.", points(margins.rate)))
}

fn by_column(column: &str, slices: &[SampledSlice]) -> Option<Section> {
    let mut fewest_first = Vec::from_iter(slices);
    fewest_first.sort_by_key(|slice| slice.sample.clips);
    fewest_first.truncate(TERMINAL_SLICES);
    let row = |slice: &&SampledSlice| {
        let figures = [slice.pool.clips, slice.sample.clips, slice.sample.words].map(|it| Cell::Figure(count(it)));
        [Cell::name(&slice.value)].into_iter().chain(figures).collect()
    };
    let table = Table::new([&name(column), "clips", "drawn", "words drawn"], fewest_first.iter().map(row));
    let blocks = [Block::Table(table)].into_iter().chain(left_out(fewest_first.len(), slices.len()));
    Section::of(format!("By {}", name(column)), [Vec::from_iter(blocks).into()])
}
