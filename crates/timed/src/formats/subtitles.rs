//! SubRip and WebVTT, which share their layout: an optional name, a timing line, and text.

use super::{EndsBeforeStart, check_order, clock, cue_text, labels, lines, rolling};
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
    let cues = cues(text, dialect, &mut notes)?;
    let mut shown = Vec::from_iter(cues.iter().map(|cue| spoken_lines(cue, dialect)));
    let as_shown = |(cue, lines): (&Cue, &Vec<SpokenLine>)| rolling::Shown {
        lines: lines.iter().map(|line| line.text.clone()).collect(),
        seconds: cue.span.1 - cue.span.0,
    };
    let repeated = rolling::repeated_lines(&Vec::from_iter(cues.iter().zip(&shown).map(as_shown)));
    if let Some(repeated) = &repeated {
        shown.iter_mut().zip(repeated).for_each(|(lines, &count)| drop(lines.drain(..count)));
        notes.push("the captions roll, so a line that stays on the screen counts once".to_owned());
    }
    notes.extend(take_names(&mut shown));

    let mut segments = Vec::new();
    for (cue, lines) in cues.iter().zip(&shown) {
        let blank = Segment { start: Some(cue.span.0), end: Some(cue.span.1), ..Segment::default() };
        if lines.is_empty() && repeated.is_none() {
            segments.push(blank.clone());
        }
        for turn in lines.chunk_by(|a, b| a.speaker == b.speaker) {
            let text = Vec::from_iter(turn.iter().map(|line| line.text.as_str())).join(" ");
            let item = Item::text(&text, markup).map_err(|cause| ParseError::at(cue.line, CueError::from(cause)))?;
            segments.push(Segment { speaker: turn[0].speaker.clone(), items: vec![item], ..blank.clone() });
        }
    }
    let format = if dialect == Dialect::Srt { "SRT" } else { "WebVTT" };
    Ok(Parsed { format, cut: Cut::Segments, content: Content::Unnamed(segments), notes })
}

struct SpokenLine {
    speaker: String,
    text: String,
}

fn spoken_lines(cue: &Cue, dialect: Dialect) -> Vec<SpokenLine> {
    let mut lines = Vec::new();
    for (speaker, text) in cue_text::voices(&cue.text.join("\n"), dialect) {
        let filled = text.lines().filter(|line| !line.trim().is_empty());
        lines.extend(filled.map(|line| SpokenLine { speaker: speaker.clone(), text: line.to_owned() }));
    }
    lines
}

/// Moves names such as Zoom's `Ada Eze: ` out of the text, and says so. A name holds until the next.
fn take_names(cues: &mut [Vec<SpokenLine>]) -> Option<String> {
    let has_voices = cues.iter().flatten().any(|line| !line.speaker.is_empty());
    let are_named =
        !has_voices && labels::are_named(cues.iter().filter_map(|lines| Some(lines.first()?.text.as_str())));
    let mut names = Vec::<String>::new();
    for (at, line) in cues.iter_mut().flat_map(|lines| lines.iter_mut().enumerate()) {
        let is_name = |name: &str| {
            labels::is_numbered(name)
                || are_named && (at == 0 || names.iter().rev().take(100).any(|known| known == name))
        };
        if let Some((name, text)) =
            labels::split(line.text.trim_start_matches(['-', '>', ' '])).filter(|(name, _)| is_name(name))
        {
            names.push(name.to_owned());
            line.text = text.to_owned();
        }
        if let Some(name) = names.last().filter(|_| line.speaker.is_empty()) {
            line.speaker.clone_from(name);
        }
    }
    labels::note(names.iter().map(String::as_str))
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
    // "1:23.45 beat 1:24.10" was said.
    let between = line[first.len()..].split(|c: char| c.is_ascii_digit()).next().unwrap_or_default();
    let has_second = !between.contains(char::is_alphabetic) && line[first.len()..].contains(':');
    first.contains(':') && (line.contains("-->") || has_fraction && has_second)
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
