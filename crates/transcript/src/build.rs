//! Ties lines and words to their place in a transcript's text. Each must come after those before it.

use std::ops::Range;

use crate::{Line, Transcript, Word};

/// Adds `line` at the next occurrence of `text`, and tells whether there is one.
pub fn add_line(transcript: &mut Transcript, text: &str, line: Line) -> bool {
    let from = transcript.lines.last().map_or(0, |last| last.span.end);
    let span = find(&transcript.text, from..transcript.text.len(), text);
    span.map(|span| transcript.lines.push(Line { span, ..line })).is_some()
}

/// Adds `word` at the next occurrence of `text` in the last line, if there is one.
pub fn add_word(transcript: &mut Transcript, text: &str, word: Word) {
    let Some(line) = transcript.lines.last() else { return };
    let from = transcript.words.last().map_or(0, |last| last.span.end).max(line.span.start);
    let span = find(&transcript.text, from..line.span.end, text).filter(|span| !span.is_empty());
    transcript.words.extend(span.map(|span| Word { span, ..word }));
}

/// Which of the transcript's words start in `line`.
pub fn words_of(transcript: &Transcript, line: &Line) -> Range<usize> {
    let first_from = |byte: usize| transcript.words.partition_point(|word| word.span.start < byte);
    first_from(line.span.start)..first_from(line.span.end)
}

fn find(text: &str, within: Range<usize>, wanted: &str) -> Option<Range<usize>> {
    let wanted = wanted.trim();
    let start = within.start + text[within].find(wanted)?;
    Some(start..start + wanted.len())
}
