//! The crate through its API, in one binary so that it links once.

mod arrange;
mod corpora;
mod fixtures;
mod formats;
mod json;
mod markup;
mod mutations;

use misheard_core::{Piece, Transcript};
use misheard_timed::{Arranged, Entry, Markup, ParseError, Recordings, Sidecars, TimedFormat, arrange};

const ALL_MARKUP: Markup = Markup { alternatives: true, optional_words: true };

fn try_side(format: TimedFormat, text: &str) -> Result<Recordings, ParseError> {
    let mut side = Recordings::default();
    side.read(format, "call", text, Sidecars::default(), Markup::default())?;
    Ok(side)
}

fn side(format: TimedFormat, text: &str) -> Recordings {
    try_side(format, text).unwrap()
}

fn alone(side: Recordings) -> Arranged {
    arrange(side, Vec::new(), false).unwrap()
}

fn whole(side: Recordings) -> Transcript {
    arrange(side, Vec::new(), true).unwrap().reference.remove(0).transcript
}

/// What gets scored, with `{a|b}` for a choice and `[a]` for an optional word.
fn reading(transcript: &Transcript) -> String {
    fn show(text: &str, pieces: &[Piece]) -> String {
        let shown = pieces.iter().map(|piece| match piece {
            Piece::Text(span) => text[span.clone()].to_owned(),
            Piece::Optional(span) => format!("[{}]", &text[span.clone()]),
            Piece::Choice(all) => format!("{{{}}}", all.iter().map(|b| show(text, b)).collect::<Vec<_>>().join("|")),
        });
        shown.collect::<Vec<_>>().join(" ")
    }
    if transcript.pieces.is_empty() { transcript.text.clone() } else { show(&transcript.text, &transcript.pieces) }
}

fn rows(entries: &[Entry]) -> Vec<String> {
    entries.iter().map(|entry| format!("{}: {}", entry.id, reading(&entry.transcript))).collect()
}

fn turns(transcript: &Transcript) -> Vec<String> {
    transcript.lines.iter().map(|line| format!("{}: {}", line.speaker, &transcript.text[line.span.clone()])).collect()
}

/// Spans are in order, without overlap and on character boundaries; confidences are from 0 to 1.
fn assert_valid(transcript: &Transcript) {
    fn flatten(pieces: &[Piece]) -> Vec<std::ops::Range<usize>> {
        let spans = pieces.iter().flat_map(|piece| match piece {
            Piece::Text(span) | Piece::Optional(span) => vec![span.clone()],
            Piece::Choice(branches) => branches.iter().flat_map(|branch| flatten(branch)).collect(),
        });
        spans.collect()
    }
    let Transcript { text, words, lines, pieces } = transcript;
    let word_spans = words.iter().map(|word| word.span.clone()).collect();
    for spans in [word_spans, lines.iter().map(|line| line.span.clone()).collect(), flatten(pieces)] {
        assert!(spans.iter().all(|span| text.get(span.clone()).is_some()), "{transcript:?}");
        assert!(spans.windows(2).all(|pair| pair[0].end <= pair[1].start), "{transcript:?}");
    }
    let confidences = words.iter().map(|word| word.confidence).chain(lines.iter().map(|line| line.confidence));
    assert!(confidences.flatten().all(|confidence| (0.0..=1.0).contains(&confidence)));
}
