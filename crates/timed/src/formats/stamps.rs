//! The time and the name that start a line of a typed or printed transcript.

use memchr::{memchr, memchr3};

use super::{clock, labels, number};

/// What a line starts with, and the rest of it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stamp<'a> {
    pub start: f64,
    pub end: Option<f64>,
    pub speaker: &'a str,
    pub text: &'a str,
    /// False for a bare `10:30` before words, which may have been said.
    pub is_certain: bool,
}

/// `[00:01.200 --> 00:03.400] text`, `0:01 text`, `Ada  0:01`, `Ada (00:01): text` and the like.
pub(crate) fn stamp(line: &str) -> Option<Stamp<'_>> {
    // Every line of a file's head is asked, and most are speech.
    memchr3(b':', b'[', b'(', line.as_bytes()).or_else(|| memchr(b'\t', line.as_bytes()))?;
    label_track(line).or_else(|| leading(line)).or_else(|| after_name(line))
}

/// Audacity's labels: a start, an end and the text, parted by tabs.
fn label_track(line: &str) -> Option<Stamp<'_>> {
    let mut fields = line.splitn(3, '\t');
    let mut next_time = || time(fields.next()?, true).filter(|(_, rest)| rest.is_empty()).map(|(seconds, _)| seconds);
    let start = next_time()?;
    let end = next_time().filter(|&end| end >= start)?;
    Some(Stamp { start, end: Some(end), speaker: "", text: fields.next().unwrap_or_default(), is_certain: true })
}

fn leading(line: &str) -> Option<Stamp<'_>> {
    let inside = line.strip_prefix(['[', '(']);
    let (start, rest) = time(inside.unwrap_or(line).trim_start(), inside.is_some())?;
    let is_precise = line[..line.len() - rest.len()].matches([':', '.', ',']).count() > 1;
    let second = ["-->", "->", "-", "–", ","].iter().find_map(|arrow| rest.trim_start().strip_prefix(arrow));
    let second = second.and_then(|second| time(second.trim_start(), inside.is_some())).filter(|(end, _)| *end >= start);
    // "(1.2)" numbers a paragraph.
    if second.is_none() && !line[..line.len() - rest.len()].contains([':', 's']) {
        return None;
    }
    let mut rest = second.map_or(rest, |(_, rest)| rest);
    if inside.is_some() {
        rest = rest.trim_start().strip_prefix([']', ')'])?;
    } else if !rest.is_empty() && !rest.starts_with(|c: char| c.is_whitespace() || c == ':') {
        return None;
    }
    let rest = rest.strip_prefix(':').unwrap_or(rest).trim_start();
    let text = ["- ", "– ", "| "].iter().find_map(|mark| rest.strip_prefix(mark)).unwrap_or(rest);
    let is_certain = inside.is_some() || is_precise;
    Some(Stamp { start, end: second.map(|(end, _)| end), speaker: "", text, is_certain })
}

fn after_name(line: &str) -> Option<Stamp<'_>> {
    let gaps = line.match_indices([' ', '\t']).take_while(|&(at, _)| at < 200);
    gaps.map(|(at, _)| (&line[..at], &line[at + 1..])).find_map(|(before, rest)| {
        let stamp = leading(rest.trim_start())?;
        let name = before.trim_end().trim_end_matches([':', '-', ' ']);
        let name = name.strip_prefix('[').and_then(|name| name.strip_suffix(']')).unwrap_or(name);
        let is_set_apart = rest.starts_with([' ', '\t']) || line[before.len()..].starts_with('\t');
        let is_name = labels::could_be_name(name) && (is_set_apart || labels::is_capitalised(name));
        // "At 10:30 we leave" is speech.
        let is_heading = stamp.text.is_empty() || stamp.is_certain && (is_set_apart || rest.starts_with(['[', '(']));
        (is_name && is_heading).then_some(Stamp {
            speaker: name,
            is_certain: stamp.is_certain || is_set_apart,
            ..stamp
        })
    })
}

/// A clock time, or in brackets also `1.20s` and `1.20`, with the text after it.
fn time(text: &str, in_brackets: bool) -> Option<(f64, &str)> {
    let mut length = text.find(|c: char| !c.is_ascii_digit() && !":.,".contains(c)).unwrap_or(text.len());
    // SBV parts its two times by a comma alone.
    length = text[..length].find(',').filter(|&comma| text[comma..length].contains(':')).unwrap_or(length);
    let written = text[..length].trim_end_matches([':', '.', ',']);
    let rest = &text[written.len()..];
    if written.contains(':') {
        let has_two_digits = |part: &str| part.split(['.', ',']).next().is_some_and(|whole| whole.len() == 2);
        return clock(written)
            .filter(|_| written.split(':').skip(1).all(has_two_digits))
            .map(|seconds| (seconds, rest));
    }
    let seconds = number(written).filter(|_| in_brackets && written.contains('.'))?;
    Some((seconds, rest.strip_prefix('s').unwrap_or(rest)))
}

/// `text` without the `[00:01:30]` that typists put in every so often.
pub(crate) fn without_stamps(text: &str) -> String {
    let mut kept = String::new();
    let mut rest = text;
    while let Some(open) = rest.find(['[', '(']) {
        let close = if rest[open..].starts_with('[') { ']' } else { ')' };
        let stamp = time(&rest[open + 1..], false).and_then(|(_, after)| after.strip_prefix(close));
        // "(10:30)" may have been said, and "(00:10:30)" was not.
        let stamp = stamp.filter(|after| close == ']' || rest[open..rest.len() - after.len()].matches(':').count() > 1);
        kept.push_str(&rest[..open + usize::from(stamp.is_none())]);
        rest = stamp.unwrap_or(&rest[open + 1..]);
    }
    kept + rest
}

/// How many times in `line` are written as nobody would say them: in square brackets, with hours, or to the millisecond.
pub(crate) fn count(line: &str) -> usize {
    let is_stamp = |written: &str| {
        let bare = written.trim_matches(['[', ']']).trim_matches([':', '.', ',']);
        let is_exact = bare.rsplit_once(['.', ',']).is_some_and(|(_, fraction)| fraction.len() == 3);
        clock(bare).is_some()
            && (written.starts_with('[') || is_exact || bare.matches(':').count() > 1 || bare.starts_with("00:"))
    };
    let is_heading =
        stamp(line).is_some_and(|stamp| stamp.text.is_empty() && !stamp.speaker.is_empty() && stamp.is_certain);
    if memchr(b':', line.as_bytes()).is_none() {
        return is_heading.into();
    }
    let pieces = line.split(|c: char| !matches!(c, '0'..='9' | ':' | '.' | ',' | '[' | ']'));
    pieces.filter(|written| written.contains(':') && is_stamp(written)).count().max(is_heading.into())
}
