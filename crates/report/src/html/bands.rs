//! Cuts a table that is wider than the page into bands of columns, each with the rows' names. The same bands fit a
//! desktop and, in smaller type, a sheet of paper.

use unicode_width::UnicodeWidthStr;

use crate::layout::{Cell, Table};

/// Widths in em, as `report.css` sets them or a wide font gives them.
const MAX_WIDTH: f64 = 66.0;
const LETTER: f64 = 0.62;
const BAR: f64 = 8.0;
const WRAPPED: f64 = 9.0;
const PADDING: f64 = 1.2;
/// A tight table has half the padding, and type of this size.
const TIGHT_TYPE: f64 = 0.9;
/// Text with a longer word than this may break anywhere.
const MAX_WORD: usize = 14;

fn longest_word(text: &str) -> usize {
    text.split(' ').map(UnicodeWidthStr::width).max().unwrap_or(0)
}

/// Whether a cell's text is given a least width, and wraps within it.
pub(super) fn is_long(text: &str) -> bool {
    longest_word(text) > MAX_WORD || text.width() > 2 * MAX_WORD
}

/// The least width that a column can be drawn in.
fn width(table: &Table, column: usize, is_tight: bool) -> f64 {
    let padding = if is_tight { PADDING / 2.0 } else { PADDING };
    let of_text = |text: &str| if is_long(text) { WRAPPED } else { longest_word(text) as f64 * LETTER + padding };
    let of_cell = |row: &Vec<Cell>| match &row[column] {
        Cell::Text(text) => of_text(text),
        Cell::Figure(figure) | Cell::Tally(figure, _) => figure.width() as f64 * LETTER + padding,
        Cell::Bar(_) | Cell::Dots(_) => BAR,
    };
    table.rows.iter().map(of_cell).fold(of_text(&table.head[column]), f64::max)
}

/// The columns of each band, and whether the table is set tight, as it is where that saves a band.
pub(super) fn bands(table: &Table) -> (Vec<Vec<usize>>, bool) {
    let [loose, tight] = [false, true].map(|is_tight| cut(table, is_tight));
    if tight.len() < loose.len() { (tight, true) } else { (loose, false) }
}

/// A rate stays with its bar, interval and counts.
fn cut(table: &Table, is_tight: bool) -> Vec<Vec<usize>> {
    let room = if is_tight { MAX_WIDTH / TIGHT_TYPE } else { MAX_WIDTH };
    let columns = table.columns().count();
    let names = table.columns().take(2).take_while(|(_, cell)| matches!(cell, Cell::Text(_))).count().max(1);
    let widths = Vec::from_iter((0..columns).map(|column| width(table, column, is_tight)));
    let mut bands = Vec::new();
    let mut band = Vec::from_iter(0..names.min(columns));
    for group in Vec::from_iter(names..columns).chunk_by(|_, &next| table.follows(next)) {
        if band.len() > names && band.iter().chain(group).map(|&column| widths[column]).sum::<f64>() > room {
            bands.push(band.clone());
            band.truncate(names);
        }
        band.extend(group);
    }
    bands.push(band);
    bands
}
