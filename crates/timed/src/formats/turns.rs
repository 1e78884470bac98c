//! Text whose lines start with times or speakers: Otter's and Rev's exports, and what recognisers print.

use super::stamps::{Stamp, stamp, without_stamps};
use super::{labels, lines};
use crate::recordings::{Content, Cut, Parsed};
use crate::segment::{Item, Segment};
use crate::{Markup, ParseError};

const FOOTERS: [&str; 2] = ["Transcribed by https://otter.ai", "Transcribed by Otter.ai"];
/// A transcript's first time is under this. A diary's or a timetable's is not.
const MAX_FIRST_SECONDS: f64 = 120.0;

/// Whether the lines are unmistakably such a text.
pub(crate) fn fits(head: &str) -> bool {
    let head = &without_colours(head);
    let rows = Vec::from_iter(lines(head).map(|(_, line)| line).filter(|line| !line.is_empty()));
    let stamps = Vec::from_iter(rows.iter().map(|line| stamp(line)));
    let found = Vec::from_iter(stamps.iter().flatten());
    if rows.iter().zip(&stamps).any(|(line, stamp)| is_printed(line, stamp.as_ref())) {
        return true;
    }
    // A stamp that heads a turn has text on its line or the next.
    let has_text = |&at: &usize| {
        stamps[at].is_some_and(|stamp| !stamp.text.is_empty() || matches!(stamps.get(at + 1), Some(None)))
    };
    let with_text = (0..stamps.len()).filter(has_text).count();
    let backwards = found.windows(2).filter(|pair| pair[1].start < pair[0].start).count();
    let are_times = found.iter().all(|stamp| stamp.is_certain) || found.len() > 1 && found[0].start < MAX_FIRST_SECONDS;
    let is_timed = are_times && with_text * 2 > found.len() && backwards * 10 <= found.len();
    let is_headed = found.iter().all(|stamp| stamp.text.is_empty());
    let is_dense = if is_headed { found.len() * 12 >= rows.len() } else { found.len() * 3 >= rows.len() };

    // `spk1: yes` may be an id, so a name like it must come again.
    let names = Vec::from_iter(rows.iter().filter_map(|line| Some((*line, labels::split(line)?.0))));
    let is_speaker = |&&(line, name): &&(&str, &str)| {
        let is_marked = line.starts_with(['[', '(']) || name.contains(' ') || name.starts_with("SPEAKER_");
        labels::is_numbered(name) && (is_marked || names.iter().filter(|other| other.1 == name).nth(1).is_some())
    };
    is_timed && is_dense
        || names.iter().filter(is_speaker).count() * 3 > rows.len()
        || rows.last().is_some_and(|line| FOOTERS.contains(line))
}

/// Whether any line of `head` may be the one that ends an export.
pub(crate) fn has_footer(head: &str) -> bool {
    FOOTERS.iter().any(|footer| memchr::memmem::find(head.as_bytes(), footer.as_bytes()).is_some())
}

/// `[00:01.200 --> 00:03.400]`, as Whisper and its ports print among their logs.
fn is_printed(line: &str, stamp: Option<&Stamp>) -> bool {
    line.starts_with('[')
        && line.contains("->")
        && stamp.is_some_and(|stamp| stamp.end.is_some() && stamp.speaker.is_empty())
}

/// whisper.cpp can print each token in the colour of its confidence.
fn without_colours(text: &str) -> String {
    if !text.contains('\u{1b}') {
        return text.to_owned();
    }
    let mut parts = text.split("\u{1b}[");
    let first = parts.next().unwrap_or_default();
    let after_code = parts.map(|part| {
        let rest = part.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        rest.strip_prefix('m').unwrap_or(part)
    });
    [first].into_iter().chain(after_code).collect()
}

struct Turn {
    line: usize,
    segment: Segment,
    text: String,
}

pub(crate) fn read(text: &str, markup: Markup) -> Result<Parsed, ParseError> {
    let text = &without_colours(text);
    let rows = lines(text).filter(|(_, line)| !line.is_empty() && !FOOTERS.contains(line));
    let mut rows = Vec::from_iter(rows.map(|(number, line)| (number, line, stamp(line))));
    // Where the times stand on lines of their own, or in brackets, a bare time before words was said.
    let is_doubtful = |stamp: &Stamp| !stamp.is_certain && !stamp.text.is_empty();
    let stamps = rows.iter().filter_map(|row| row.2.as_ref());
    if stamps.clone().filter(|stamp| is_doubtful(stamp)).count() * 2 <= stamps.count() {
        rows.iter_mut().for_each(|row| row.2 = row.2.filter(|stamp| !is_doubtful(stamp)));
    }
    let is_console = rows.iter().any(|(_, line, stamp)| is_printed(line, stamp.as_ref()));
    let has_stamps = rows.iter().any(|row| row.2.is_some());
    let has_headings = rows.iter().any(|row| row.2.is_some_and(|stamp| !stamp.speaker.is_empty()));
    let spoken = rows
        .iter()
        .filter(|row| !is_console || row.2.is_some())
        .map(|(_, line, stamp)| stamp.map_or(*line, |stamp| stamp.text));
    let are_named = !has_headings && (!has_stamps || labels::are_named(spoken));

    let mut turns: Vec<Turn> = Vec::new();
    let mut left_out = Vec::new();
    for (number, line, stamp) in rows {
        let text = stamp.map_or(line, |stamp| stamp.text);
        let is_known = |name: &str| turns.iter().rev().take(100).any(|turn| turn.segment.speaker == name);
        let is_name = |name: &str| {
            labels::is_numbered(name)
                || are_named && (labels::is_capitalised(name) || !name.contains(' ') || is_known(name))
        };
        let (name, text) = labels::split(text)
            .filter(|(name, _)| is_name(name))
            .unwrap_or((stamp.map_or("", |stamp| stamp.speaker), text));
        if stamp.is_none() && (is_console || has_stamps && turns.is_empty()) {
            left_out.push(number);
            continue;
        }
        match turns.last_mut().filter(|turn| stamp.is_none() && (name.is_empty() || turn.text.trim().is_empty())) {
            Some(turn) => {
                turn.text.extend([" ", text]);
                if !name.is_empty() {
                    name.clone_into(&mut turn.segment.speaker);
                }
            }
            None => {
                let last = turns.last().map_or("", |turn| &turn.segment.speaker);
                let speaker = if name.is_empty() { last } else { name }.to_owned();
                let start = stamp.map(|stamp| stamp.start);
                let segment = Segment { speaker, start, end: stamp.and_then(|stamp| stamp.end), ..Segment::default() };
                turns.push(Turn { line: number, segment, text: text.to_owned() });
            }
        }
    }

    let mut notes = Vec::from_iter(labels::note(turns.iter().map(|turn| turn.segment.speaker.as_str())));
    let count = left_out.len();
    notes.extend(left_out.first().map(|first| {
        format!("lines with no time, such as a title or a log, are not scored: {count}, from line {first}")
    }));
    let cut = if turns.iter().all(|turn| turn.segment.span().is_some()) { Cut::Segments } else { Cut::Whole };
    Ok(Parsed {
        format: "turns (times or speakers, then the text)",
        cut,
        content: Content::Unnamed(segments(turns, markup)?),
        notes,
    })
}

/// A turn with no end of its own lasts until the next.
fn segments(turns: Vec<Turn>, markup: Markup) -> Result<Vec<Segment>, ParseError> {
    let next_starts = Vec::from_iter(turns.iter().skip(1).map(|turn| turn.segment.start).chain([None]));
    let segment = |(turn, next_start): (Turn, Option<f64>)| {
        let item = Item::text(&without_stamps(&turn.text), markup).map_err(|cause| ParseError::at(turn.line, cause))?;
        let end = turn.segment.end.or(next_start.filter(|&next| turn.segment.start.is_some_and(|start| start <= next)));
        Ok(Segment { end, items: vec![item], ..turn.segment })
    };
    turns.into_iter().zip(next_starts).map(segment).collect()
}
