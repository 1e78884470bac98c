//! SubRip and WebVTT, which share their layout: an optional name, a timing line, and text.

use super::{EndsBeforeStart, check_order, cue_text, lines, number};
use crate::error::{Quoted, quote};
use crate::recordings::{Content, Cut, Parsed};
use crate::segment::{Item, Segment};
use crate::{Markup, MarkupError, ParseError};

const LAYOUT: &str = "a cue starts with a line like `00:00:01,000 --> 00:00:02,500`";

#[derive(Debug, thiserror::Error)]
pub enum CueError {
    #[error("no cue is found; {LAYOUT}")]
    NoCue,
    #[error("cue {0} has no times; {LAYOUT}")]
    NoTimes(Quoted),
    #[error("the times in {0} cannot be read; {LAYOUT}")]
    Times(Quoted),
    #[error(transparent)]
    Order(#[from] EndsBeforeStart),
    #[error(transparent)]
    Markup(#[from] MarkupError),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    Srt,
    Vtt,
}

struct Cue<'a> {
    line: usize,
    span: (f64, f64),
    text: Vec<&'a str>,
}

pub(crate) fn read(text: &str, dialect: Dialect, markup: Markup) -> Result<Parsed, ParseError> {
    let mut notes = Vec::new();
    let mut segments = Vec::new();
    let mut repeats = 0;
    let mut last_line = String::new();
    let cues = cues(text, dialect, &mut notes)?;
    for cue in &cues {
        let voices = cue_text::voices(&cue.text.join("\n"), dialect);
        let mut shown = voices.iter().flat_map(|(_, text)| text.lines()).map(str::trim);
        let first = shown.next().unwrap_or_default();
        repeats += usize::from(!first.is_empty() && first == last_line);
        last_line = shown.next_back().unwrap_or(first).to_owned();
        for (speaker, text) in voices {
            let item = Item::text(&text.replace('\n', " "), markup);
            let items = vec![item.map_err(|cause| ParseError::at(cue.line, CueError::from(cause)))?];
            let start = Some(cue.span.0);
            let end = Some(cue.span.1);
            segments.push(Segment { speaker, start, end, items, ..Segment::default() });
        }
    }
    if repeats * 2 > cues.len() {
        notes.push("most cues repeat the line before, as rolling captions do; every repeat is scored".to_owned());
    }
    let format = if dialect == Dialect::Srt { "SRT" } else { "WebVTT" };
    Ok(Parsed { format, cut: Cut::Segments, content: Content::Unnamed(segments), notes })
}

fn cues<'a>(text: &'a str, dialect: Dialect, notes: &mut Vec<String>) -> Result<Vec<Cue<'a>>, ParseError> {
    let rows: Vec<_> = lines(text).filter(|(_, line)| !line.is_empty()).collect();
    let mut cues: Vec<Cue> = Vec::new();
    let mut in_comment = false;
    let mut title = None;
    for (index, &(number, line)) in rows.iter().enumerate() {
        let starts_block = index == 0 || rows[index - 1].0 + 1 < number;
        let next_timing = rows.get(index + 1).filter(|(_, next)| is_timing(next));
        let is_name = next_timing.is_some_and(|&(next, _)| match dialect {
            Dialect::Srt => is_number(line),
            Dialect::Vtt => starts_block && next == number + 1,
        });
        if starts_block {
            let keyword = line.split_whitespace().next().unwrap_or_default();
            in_comment = dialect == Dialect::Vtt && ["WEBVTT", "NOTE", "STYLE", "REGION"].contains(&keyword);
        }
        if is_timing(line) {
            in_comment = false;
            let span = timing(line).map_err(|cause| ParseError::at(number, cause))?;
            cues.push(Cue { line: number, span, text: Vec::new() });
        } else if is_name || in_comment {
            continue;
        } else if starts_block && is_number(line) && cues.last().is_none_or(|cue| !cue.text.is_empty()) {
            return Err(ParseError::at(number, CueError::NoTimes(quote(line))));
        } else if let Some(cue) = cues.last_mut() {
            cue.text.push(line);
        } else {
            title = title.or(Some(number));
        }
    }
    match title {
        Some(number) if cues.is_empty() => return Err(ParseError::at(number, CueError::NoCue)),
        Some(number) => notes.push(format!("the text before the first cue, from line {number}, is not scored")),
        None => {}
    }
    Ok(cues)
}

pub(crate) fn is_number(line: &str) -> bool {
    line.bytes().all(|byte| byte.is_ascii_digit())
}

/// Also true of a damaged timing line, which must be refused and not scored as words.
fn is_timing(line: &str) -> bool {
    let clock_like = |c: char| c.is_ascii_digit() || ":,.".contains(c);
    let first = line.split(|c| !clock_like(c)).next().unwrap_or_default();
    let has_fraction = first.trim_end_matches([',', '.']).contains([',', '.']);
    first.contains(':') && (line.contains("->") || has_fraction && line[first.len()..].contains(':'))
        || line.split_once("-->").is_some_and(|(_, end)| end.split_whitespace().next().and_then(clock).is_some())
}

/// The start and end of a cue. What follows them only places the cue on the screen.
pub(crate) fn timing(line: &str) -> Result<(f64, f64), CueError> {
    let times =
        line.split_once("-->").and_then(|(start, rest)| clock(start).zip(clock(rest.split_whitespace().next()?)));
    let (start, end) = times.ok_or_else(|| CueError::Times(quote(line)))?;
    check_order(start, end)?;
    Ok((start, end))
}

fn clock(text: &str) -> Option<f64> {
    let parts: Vec<_> = text.trim().split(':').map(|part| number(part).filter(|n| (0.0..1e9).contains(n))).collect();
    let total = parts.iter().try_fold(0.0, |total, part| Some(total * 60.0 + (*part)?))?;
    (2..=3).contains(&parts.len()).then_some((total * 1000.0).round() / 1000.0)
}
