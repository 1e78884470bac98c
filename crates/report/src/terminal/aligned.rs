//! One row's reference above its hypothesis, with a mark under each error.

use anstyle::{AnsiColor, Style};
use misheard_core::{Op, Scored, Side, Step};
use unicode_width::UnicodeWidthStr;

use super::{QUIET, STRONG, padding, wrap};
use crate::sections::row_severity;
use crate::words::{fraction, is_letter_unit, name, percent, printable};

const LABELS: [&str; 3] = ["REF ", "HYP ", "    "];
/// Room for the widest mark.
const NARROWEST: usize = 10;

/// A step, as what stands on each of the three lines.
struct Column {
    lines: [String; 3],
    style: Style,
}

impl Column {
    fn width(&self) -> usize {
        self.lines.iter().map(|line| line.width()).max().unwrap_or(0)
    }
}

/// A heading, then `REF`, `HYP` and mark lines no wider than `width`. `unit` is that of the summary.
pub fn aligned_row(id: &str, system: &str, scored: &Scored, unit: &str, width: usize) -> String {
    let room = width.saturating_sub(LABELS[0].len()).max(NARROWEST);
    let counts = scored.counts;
    let result = if scored.skipped {
        "skipped: no hypothesis".to_owned()
    } else {
        let severity = row_severity(scored).map(|why| format!("  {why}")).unwrap_or_default();
        format!("errors {} ({}){severity}", fraction(counts.errors(), counts.ref_len()), percent(counts.rate()))
    };
    let heading = wrap(&format!("{}  {}  {result}", name(id), name(system)), room + LABELS[0].len());
    let mut text: String = heading.iter().map(|line| format!("{STRONG}{line}{STRONG:#}\n")).collect();

    let by_letter = is_letter_unit(unit);
    let gap = if by_letter { "" } else { " " };
    let columns = columns(scored, by_letter, room);
    let mut rest = &columns[..];
    while !rest.is_empty() {
        let mut used = 0;
        let fitting = rest.iter().take_while(|column| {
            used += column.width() + gap.len();
            used <= room + gap.len()
        });
        let (band, later) = rest.split_at(fitting.count().max(1));
        draw(band, gap, &mut text);
        rest = later;
    }
    text
}

fn columns(scored: &Scored, by_letter: bool, room: usize) -> Vec<Column> {
    let mut columns: Vec<Column> = Vec::new();
    let mut after_hit = false;
    for step in scored.alignment.steps() {
        let is_hit = step.op == Op::Hit;
        let sides = [step.reference, step.hypothesis];
        let is_mark = sides.iter().all(|side| side.is_some_and(|side| printable(side.raw).width() == 0));
        match columns.last_mut() {
            // A combining mark that is right stays on its letter.
            Some(letter) if by_letter && is_hit && after_hit && is_mark => {
                for (line, side) in letter.lines.iter_mut().zip(sides.iter().flatten()) {
                    line.push_str(side.raw);
                }
            }
            _ => push_step(step, by_letter, room, &mut columns),
        }
        after_hit = is_hit;
    }
    columns
}

/// Adds a step as one column, or several where a unit is wider than the line.
fn push_step(step: Step<'_>, by_letter: bool, room: usize, columns: &mut Vec<Column>) {
    let (letter, style) = match step.op {
        Op::Hit => ("", Style::new()),
        Op::Substitute => ("S", AnsiColor::Yellow.on_default().bold()),
        Op::Delete => ("D", AnsiColor::Red.on_default().bold()),
        Op::Insert => ("I", AnsiColor::Blue.on_default().bold()),
    };
    let mark = match step.kind {
        Some(kind) if kind.is_notable() && !by_letter => format!("{letter}:{kind}"),
        _ => letter.to_owned(),
    };
    let pieces = |side: Option<Side<'_>>| match side.map(|side| printable(side.raw)) {
        None => Vec::new(),
        Some(raw) if raw == " " => vec![if step.op == Op::Hit { raw } else { "␣".into() }],
        Some(raw) if raw.width() == 0 => vec![format!("◌{raw}")],
        Some(raw) => wrap(&raw, room),
    };
    let sides = [pieces(step.reference), pieces(step.hypothesis)];
    for piece in 0..sides[0].len().max(sides[1].len()) {
        let width = sides.iter().filter_map(|side| side.get(piece)).map(|text| text.width()).max().unwrap_or(0);
        let [reference, hypothesis] = sides.each_ref().map(|side| match side.get(piece) {
            None if side.is_empty() && step.op != Op::Hit => "*".repeat(width),
            text => text.cloned().unwrap_or_default(),
        });
        columns.push(Column { lines: [reference, hypothesis, mark.clone()], style });
    }
}

fn draw(band: &[Column], gap: &str, text: &mut String) {
    for (line, label) in LABELS.iter().enumerate() {
        let cell = |column: &Column| {
            let shown = &column.lines[line];
            let style = column.style;
            format!("{style}{shown}{style:#}{}", padding(shown, column.width()))
        };
        let cells = band.iter().map(cell).collect::<Vec<_>>().join(gap);
        text.push_str(format!("{QUIET}{label}{QUIET:#}{cells}").trim_end());
        text.push('\n');
    }
}
