//! Tells a timed format from a file's first lines.

use crate::TimedFormat;
use crate::formats::{elan, is_comment, labels, lines, nlp, rttm, seconds, stamps, subtitles, textgrid, turns};

const LINES_READ: usize = 20;

/// The format, only where it is unmistakable. `head` may end in the middle of a line.
pub fn sniff(head: &str) -> Option<TimedFormat> {
    let may_be_turns = || may_have_stamps_or_names(head) || turns::has_footer(head);
    sniff_strict(head).or_else(|| (may_be_turns() && turns::fits(head)).then_some(TimedFormat::Turns))
}

/// Most heads are bare speech, whose lines need then not be looked at one by one.
fn may_have_stamps_or_names(head: &str) -> bool {
    let bytes = head.as_bytes();
    memchr::memchr3(b':', b'[', b'(', bytes).or_else(|| memchr::memchr2(b'\t', "：".as_bytes()[0], bytes)).is_some()
}

/// The formats that have a specification.
fn sniff_strict(head: &str) -> Option<TimedFormat> {
    let mut rows: Vec<_> =
        lines(head).map(|(_, line)| line).filter(|line| !is_comment(line)).take(LINES_READ).collect();
    let first = *rows.first()?;
    if first.split_whitespace().next() == Some("WEBVTT") {
        return Some(TimedFormat::Vtt);
    }
    if nlp::is_header(first) {
        return Some(TimedFormat::Nlp);
    }
    if textgrid::is_header(first) {
        return Some(TimedFormat::TextGrid);
    }
    if first.starts_with('<') && rows.iter().any(|row| row.contains(elan::ROOT)) {
        return Some(TimedFormat::Elan);
    }
    let timing = if subtitles::is_number(first) { rows.get(1)? } else { &first };
    if subtitles::timing(timing).is_ok() {
        // Words after the times are a printed line, unless they place a cue on the screen.
        let has_words = timing.split_whitespace().skip(3).any(|word| !word.contains(':'));
        return Some(if has_words && *timing == first { TimedFormat::Turns } else { TimedFormat::Srt });
    }
    if rows.len() > 1 && !head.ends_with(['\n', '\r']) {
        rows.pop();
    }
    let rows: Vec<Vec<_>> = rows.iter().map(|row| row.split_whitespace().collect()).collect();
    if rows.iter().all(|row| rttm::is_line(row) && row[3..].iter().any(|field| *field == "<NA>" || field.contains('.')))
    {
        return Some(TimedFormat::Rttm);
    }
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

/// What shows that lines which would be scored as they stand are not only speech.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotProse {
    #[error("this is {0}, whose markup would be scored as words; export the transcript as text, SRT or WebVTT")]
    Document(&'static str),
    #[error("it has tags such as </p>, which are scored as words; export the transcript as plain text")]
    Tags,
    #[error("many lines have time stamps, which are scored as words; export the transcript without them, or as SRT")]
    TimeStamps,
    #[error(
        "most lines start with the same few names, which are scored as words; if they are speakers, read it as `turns`"
    )]
    Names,
}

pub fn not_prose(head: &str) -> Option<NotProse> {
    const STARTS: [(&str, &str); 8] = [
        ("<?xml", "XML"),
        ("<!doctype", "HTML or XML"),
        ("<html", "HTML"),
        ("<tt ", "TTML"),
        ("<sami", "SAMI"),
        ("{\\rtf", "RTF"),
        ("[script info]", "SubStation Alpha"),
        ("@utf8", "CHAT"),
    ];
    let rows = || lines(head).map(|(_, line)| line).filter(|line| !line.is_empty());
    let first = rows().next()?.to_lowercase();
    if let Some((_, name)) = STARTS.iter().find(|(start, _)| first.starts_with(start)) {
        return Some(NotProse::Document(name));
    }
    let has_tags = memchr::memmem::find(head.as_bytes(), b"</").is_some();
    if !has_tags && !may_have_stamps_or_names(head) {
        return None;
    }
    let rows = Vec::from_iter(rows());
    let is_common = |count: usize| count >= 10 && count * 10 >= rows.len() || count >= 2 && count * 4 >= rows.len();
    // `</s>` ends a sentence for a language model, and `--tags drop` is for such tags.
    let closing_tags = |line: &str| line.matches("</").count() - line.matches("</s>").count();
    if has_tags && is_common(rows.iter().map(|line| closing_tags(line)).sum()) {
        return Some(NotProse::Tags);
    }
    if is_common(rows.iter().map(|line| stamps::count(line)).sum()) {
        return Some(NotProse::TimeStamps);
    }
    let mut names = Vec::from_iter(rows.iter().filter_map(|line| Some(labels::split(line)?.0)));
    let named = names.len();
    names.sort_unstable();
    names.dedup();
    (named * 2 > rows.len() && names.len() < named && names.len() * 3 <= named * 2).then_some(NotProse::Names)
}
