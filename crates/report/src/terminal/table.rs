//! Tables in columns. One that is too wide goes on underneath, with its first column repeated.

use std::ops::RangeInclusive;

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::{QUIET, WIDTH, padding, wrap};
use crate::layout::{Bar, Cell, Table};

const GAP: &str = "  ";
/// Text wraps within its cell at one of these widths, the widest at which the whole table fits.
const CELL_WIDTHS: RangeInclusive<usize> = 34..=60;
/// Failing that, cells narrow as far as this, until each rate fits beside its details.
const NARROWEST_CELL: usize = 16;
const BAR_WIDTH: usize = 20;

struct Column {
    /// The lines of the heading, then of each cell.
    cells: Vec<Vec<String>>,
    width: usize,
    is_figure: bool,
    follows_its_rate: bool,
}

pub(super) fn lines(table: &Table, indent: &str) -> Vec<String> {
    let columns = |widest| Vec::from_iter((0..table.head.len()).filter_map(|place| column(table, place, widest)));
    let columns = columns(widest_cell(&columns(*CELL_WIDTHS.end()), WIDTH - indent.len()));
    let Some((first, rest)) = columns.split_first() else { return Vec::new() };
    let mut lines = Vec::new();
    let mut band = vec![first];
    for group in rest.chunk_by(|_, next| next.follows_its_rate) {
        let width: usize = band.iter().copied().chain(group).map(|column| column.width + GAP.len()).sum();
        if band.len() > 1 && indent.len() + width - GAP.len() > WIDTH {
            draw(&band, indent, &mut lines);
            lines.push(String::new());
            band.truncate(1);
        }
        band.extend(group);
    }
    draw(&band, indent, &mut lines);
    lines
}

fn widest_cell(columns: &[Column], room: usize) -> usize {
    let Some((first, rest)) = columns.split_first() else { return NARROWEST_CELL };
    let fits = |others: &[Column], widest: usize| {
        let width = |column: &Column| column.width.min(widest);
        width(first) + others.iter().map(|column| GAP.len() + width(column)).sum::<usize>() <= room
    };
    let in_bands = |&widest: &usize| rest.chunk_by(|_, next| next.follows_its_rate).all(|group| fits(group, widest));
    let whole = CELL_WIDTHS.rev().find(|&widest| fits(rest, widest));
    whole.or_else(|| (NARROWEST_CELL..=*CELL_WIDTHS.start()).rev().find(in_bands)).unwrap_or(NARROWEST_CELL)
}

/// A column, unless it is a chart or blank.
fn column(table: &Table, place: usize, widest: usize) -> Option<Column> {
    let mut cells = vec![wrap(&table.head[place], widest)];
    for row in &table.rows {
        cells.push(match row.get(place)? {
            Cell::Text(text) | Cell::Figure(text) | Cell::Tally(text, _) => wrap(text, widest),
            Cell::Bar(bar) if table.has_text_bars => vec![bar.as_ref().map(in_text).unwrap_or_default()],
            Cell::Bar(_) | Cell::Dots(_) => return None,
        });
    }
    let width = cells.iter().flatten().map(|line| line.width()).max().filter(|&width| width > 0)?;
    let is_figure = !matches!(table.rows.first()?[place], Cell::Text(_) | Cell::Bar(_));
    Some(Column { cells, width, is_figure, follows_its_rate: table.follows(place) })
}

/// A dot on the line of its interval, as `│   ──●───`.
fn in_text(bar: &Bar) -> String {
    let column = |place: f64| (place / 100.0 * (BAR_WIDTH - 1) as f64).round() as usize;
    let is_within = |at: usize| bar.interval.is_some_and(|[low, high]| (column(low)..=column(high)).contains(&at));
    let sign = |at: usize| match at == column(bar.value) {
        true if bar.hollow => '○',
        true => '●',
        false if is_within(at) => '─',
        false if at == column(bar.zero) => '│',
        false => ' ',
    };
    (0..BAR_WIDTH).map(sign).collect()
}

fn draw(band: &[&Column], indent: &str, lines: &mut Vec<String>) {
    for row in 0..band[0].cells.len() {
        let style = if row == 0 { QUIET } else { Style::new() };
        for line in 0..band.iter().map(|column| column.cells[row].len()).max().unwrap_or(0) {
            let padded = |column: &&Column| {
                let text = column.cells[row].get(line).map_or("", String::as_str);
                let padding = padding(text, column.width);
                if column.is_figure { padding + text } else { format!("{text}{padding}") }
            };
            let cells: Vec<String> = band.iter().map(padded).collect();
            lines.push(format!("{indent}{style}{}{style:#}", cells.join(GAP).trim_end()));
        }
    }
}
