//! A table as CSV, and users' text in it as text.

use super::{Sheet, Value};

/// A spreadsheet would run a cell that starts like a formula, so an apostrophe goes before it.
fn field(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("\"{guard}{}\"", text.replace('"', "\"\""))
}

impl Sheet {
    /// In UTF-8 with a byte order mark, without which Excel takes it for another encoding. Rates are fractions.
    pub fn csv(&self) -> String {
        let cell = |value: &Value| match value {
            Value::Empty => String::new(),
            Value::Text(text) => field(text),
            Value::Number(digits) => digits.clone(),
            Value::Percent(digits) => fraction(digits),
        };
        // Some readers take the mark for part of the first field, and would then miss a quote after it.
        let is_plain = |head: &str| head.chars().all(|letter| letter.is_alphanumeric() || " %:".contains(letter));
        let head = Vec::from_iter(self.head.iter().map(|head| if is_plain(head) { head.clone() } else { field(head) }));
        let rows = self.rows.iter().map(|row| Vec::from_iter(row.iter().map(cell)));
        let lines = [head].into_iter().chain(rows).map(|cells| cells.join(",") + "\r\n");
        format!("\u{feff}{}", String::from_iter(lines))
    }
}

/// A percentage as a fraction, with no more digits than it had.
pub(super) fn fraction(percent: &str) -> String {
    let places = percent.split_once('.').map_or(0, |(_, decimals)| decimals.len()) + 2;
    format!("{:.places$}", percent.parse::<f64>().unwrap_or(0.0) / 100.0)
}
