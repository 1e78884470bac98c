//! From a table as it is read to one that can be calculated with: a cell of two figures becomes two columns.

use super::{Label, Sheet, Value};
use crate::interval::TOO;
use crate::layout::{Cell, Table};
use crate::words::{ISOLATES, NO_FIGURE};

const FRACTION: &str = " / ";
/// Between the ends of an interval.
const RANGES: [&str; 2] = ["–", " to "];

/// Only the report's own figures are read as numbers. Users' text stays text, even if it is "007".
fn number(figure: &str, is_percent: bool) -> Option<Value> {
    let digits = figure.trim_end_matches('%').trim_start_matches('+').replace(',', "");
    digits.parse::<f64>().ok().filter(|number| number.is_finite())?;
    Some(if is_percent { Value::Percent(digits) } else { Value::Number(digits) })
}

fn values(cell: &Cell) -> Vec<Value> {
    let text = |text: &str| if text.is_empty() { Value::Empty } else { Value::Text(text.replace(ISOLATES, "")) };
    let figure = match cell {
        Cell::Bar(_) | Cell::Dots(_) => return Vec::new(),
        Cell::Text(own) => return vec![text(own)],
        Cell::Figure(figure) | Cell::Tally(figure, _) => figure.as_str(),
    };
    let is_percent = figure.ends_with('%');
    let halves = RANGES.into_iter().chain([FRACTION]).find_map(|between| figure.split_once(between));
    let two = halves.and_then(|(first, second)| Some(vec![number(first, is_percent)?, number(second, is_percent)?]));
    two.unwrap_or_else(|| match figure {
        _ if figure == NO_FIGURE || figure.starts_with(TOO) => vec![Value::Empty],
        "·" => vec![Value::Number("0".into())],
        _ => vec![number(figure, is_percent).unwrap_or_else(|| text(figure))],
    })
}

/// The headings of a column of two figures.
fn halves(head: &str, cells: &[&Cell]) -> [String; 2] {
    let is_fraction = cells.iter().any(|cell| matches!(cell, Cell::Figure(figure) if figure.contains(FRACTION)));
    match head.split_once(FRACTION) {
        Some((part, whole)) => [part.into(), whole.into()],
        None if is_fraction => [head.into(), format!("{head} out of")],
        None => [format!("{head} from"), format!("{head} to")],
    }
}

impl Sheet {
    pub(crate) fn of(table: &Table, Label { title, file }: Label) -> Self {
        let mut head = Vec::<String>::new();
        let mut rows = vec![Vec::new(); table.rows.len()];
        let mut leader = String::new();
        for (column, own) in table.head.iter().enumerate() {
            let cells = Vec::from_iter(table.rows.iter().map(|row| &row[column]));
            let values = Vec::from_iter(cells.iter().map(|cell| values(cell)));
            let width = values.iter().map(Vec::len).max().unwrap_or(1);
            let own = if own.is_empty() { "note".to_owned() } else { own.replace(ISOLATES, "") };
            let mut names = if width == 2 { halves(&own, &cells).to_vec() } else { vec![own.clone(); width] };
            if !table.follows(column) {
                leader = own;
            } else if table.is_detail(column) {
                names.iter_mut().for_each(|name| *name = format!("{leader}: {name}"));
            }
            head.extend(names);
            for (row, mut values) in rows.iter_mut().zip(values) {
                values.resize(width, Value::Empty);
                row.extend(values);
            }
        }
        // A table names a group on its first row only, which sorting would undo.
        for row in 1..rows.len() {
            if rows[row].first() == Some(&Value::Empty) && matches!(table.rows[row][0], Cell::Text(_)) {
                rows[row][0] = rows[row - 1][0].clone();
            }
        }
        Self { title, file, head, rows }
    }
}
