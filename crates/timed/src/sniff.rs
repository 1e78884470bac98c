//! Tells a timed format from a file's first lines.

use crate::TimedFormat;
use crate::formats::{is_comment, lines, nlp, seconds, subtitles};

const LINES_READ: usize = 20;

/// The format, only where it is unmistakable. `head` may end in the middle of a line.
pub fn sniff(head: &str) -> Option<TimedFormat> {
    let mut rows: Vec<_> =
        lines(head).map(|(_, line)| line).filter(|line| !is_comment(line)).take(LINES_READ).collect();
    let first = *rows.first()?;
    if first.split_whitespace().next() == Some("WEBVTT") {
        return Some(TimedFormat::Vtt);
    }
    if nlp::is_header(first) {
        return Some(TimedFormat::Nlp);
    }
    let timing = if subtitles::is_number(first) { rows.get(1)? } else { &first };
    if subtitles::timing(timing).is_ok() {
        return Some(TimedFormat::Srt);
    }
    if rows.len() > 1 && !head.ends_with(['\n', '\r']) {
        rows.pop();
    }
    let rows: Vec<Vec<_>> = rows.iter().map(|row| row.split_whitespace().collect()).collect();
    // Whole numbers alone could be a text, such as spoken digits.
    let has_fractions = |column: usize| rows.iter().any(|row| row[column..column + 2].iter().all(|t| t.contains('.')));
    let ctm = rows.iter().all(|row| is_ctm(row)) && has_fractions(2);
    let stm = rows.iter().all(|row| is_stm(row)) && has_fractions(3);
    match (stm, ctm) {
        (true, false) => Some(TimedFormat::Stm),
        (false, true) => Some(TimedFormat::Ctm),
        _ => None,
    }
}

fn is_ctm(row: &[&str]) -> bool {
    (5..=8).contains(&row.len()) && row[1].len() <= 4 && row[2..4].iter().all(|t| *t == "*" || seconds(t).is_ok())
}

fn is_stm(row: &[&str]) -> bool {
    row.len() >= 5 && matches!((seconds(row[3]), seconds(row[4])), (Ok(start), Ok(end)) if start <= end)
}
