//! Tables in columns. One that is too wide goes on underneath, with its first column repeated.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::{QUIET, WIDTH, padding, wrap};
use crate::layout::{Cell, Table};

const GAP: &str = "  ";
/// Longer text wraps within its cell.
const WIDEST_CELL: usize = 34;

struct Column {
    /// The lines of the heading, then of each cell.
    cells: Vec<Vec<String>>,
    width: usize,
    is_figure: bool,
    follows_its_rate: bool,
}

pub(super) fn lines(table: &Table, indent: &str) -> Vec<String> {
    let columns: Vec<Column> = (0..table.head.len()).filter_map(|place| column(table, place)).collect();
    let Some((first, rest)) = columns.split_first() else { return Vec::new() };
    let mut lines = Vec::new();
    let mut band = vec![first];
    for group in rest.chunk_by(|_, next| next.follows_its_rate) {
        let width: usize = band.iter().copied().chain(group).map(|column| column.width + GAP.len()).sum();
        if band.len() > 1 && indent.len() + width - GAP.len() > WIDTH {
            draw(&band, indent, &mut lines);
            band.truncate(1);
        }
        band.extend(group);
    }
    draw(&band, indent, &mut lines);
    lines
}

/// A column, unless it is a chart or blank.
fn column(table: &Table, place: usize) -> Option<Column> {
    let mut cells = vec![wrap(&table.head[place], WIDEST_CELL)];
    for row in &table.rows {
        let (Cell::Text(text) | Cell::Figure(text) | Cell::Tally(text, _)) = row.get(place)? else { return None };
        cells.push(wrap(text, WIDEST_CELL));
    }
    let width = cells.iter().flatten().map(|line| line.width()).max().filter(|&width| width > 0)?;
    let is_figure = !matches!(table.rows.first()?[place], Cell::Text(_));
    Some(Column { cells, width, is_figure, follows_its_rate: table.follows(place) })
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
