//! The formats that are not JSON, one reader to a file.

pub(crate) mod ctm;
mod cue_text;
pub(crate) mod elan;
pub(crate) mod labels;
pub(crate) mod nlp;
mod rolling;
pub(crate) mod rttm;
pub(crate) mod stamps;
pub(crate) mod stm;
mod stm_labels;
pub(crate) mod subtitles;
pub(crate) mod textgrid;
mod tiers;
pub(crate) mod turns;

use crate::error::{Quoted, quote};

#[derive(Debug, thiserror::Error)]
#[error("{0} is not a time in seconds")]
pub struct NotSeconds(Quoted);

#[derive(Debug, thiserror::Error)]
#[error("it ends at {end} s, before it starts at {start} s")]
pub struct EndsBeforeStart {
    start: f64,
    end: f64,
}

/// Trimmed lines with their numbers, whatever the line ends. Joined files have byte order marks inside.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'));
    (1..).zip(lines.map(|line| line.trim_start_matches('\u{feff}').trim()))
}

/// Blank, or a comment of NIST's formats.
pub(crate) fn is_comment(line: &str) -> bool {
    line.is_empty() || line.starts_with(";;")
}

/// A finite number, with a decimal point or comma.
pub(crate) fn number(field: &str) -> Option<f64> {
    field.parse().or_else(|_| field.replace(',', ".").parse()).ok().filter(|value: &f64| value.is_finite())
}

pub(crate) fn seconds(field: &str) -> Result<f64, NotSeconds> {
    number(field).ok_or_else(|| NotSeconds(quote(field)))
}

pub(crate) fn check_order(start: f64, end: f64) -> Result<(), EndsBeforeStart> {
    if end < start { Err(EndsBeforeStart { start, end }) } else { Ok(()) }
}

/// Seconds, from `1:02.5` or `00:01:02,500`.
pub fn clock(text: &str) -> Option<f64> {
    let parts: Vec<_> = text.trim().split(':').map(|part| number(part).filter(|n| (0.0..1e9).contains(n))).collect();
    let total = parts.iter().try_fold(0.0, |total, part| Some(total * 60.0 + (*part)?))?;
    (2..=3).contains(&parts.len()).then_some((total * 1000.0).round() / 1000.0)
}
