//! Joins segments into one transcript.

use std::ops::Range;

use misheard_core::{Line, Piece, Transcript, Word};

use crate::segment::{Item, Segment, Token};

/// One line for each segment that has text. No piece crosses from one line to the next.
pub(crate) fn build(segments: impl IntoIterator<Item = Segment>) -> Transcript {
    let mut builder = Builder::default();
    segments.into_iter().for_each(|segment| builder.segment(segment));
    if !builder.has_markup {
        builder.out.pieces = Vec::new();
    }
    builder.out
}

/// Makes `other` one more right reading of the whole of `transcript`.
pub fn add_reading(transcript: &mut Transcript, other: &Transcript) {
    let mut readings = match transcript.pieces.as_mut_slice() {
        [Piece::Choice(readings)] => std::mem::take(readings),
        _ => vec![pieces_at(transcript, 0)],
    };
    transcript.text.push('\n');
    if !transcript.lines.is_empty() && other.lines.is_empty() {
        let start = transcript.text.len();
        transcript.lines.push(Line { span: start..start + other.text.len(), ..Line::default() });
    } else if transcript.lines.is_empty() && !other.lines.is_empty() {
        transcript.lines.push(Line { span: 0..transcript.text.len() - 1, ..Line::default() });
    }
    readings.push(append(transcript, other));
    transcript.pieces = vec![Piece::Choice(readings)];
}

#[derive(Default)]
struct Builder {
    out: Transcript,
    has_markup: bool,
}

impl Builder {
    fn segment(&mut self, segment: Segment) {
        let before = self.out.text.len();
        let lines_before = self.out.lines.len();
        let mut pieces = Vec::new();
        for item in &segment.items {
            match item {
                Item::Word(token) => self.token(token, &mut pieces),
                Item::Choice(branches) => pieces.push(self.choice(branches)),
                Item::Text(text) if text.text.is_empty() => {}
                Item::Text(text) => {
                    self.space();
                    self.has_markup |= !text.pieces.is_empty();
                    pieces.extend(append(&mut self.out, text));
                }
            }
        }
        self.out.pieces.extend(pieces);
        let span = self.out.text.len() - self.out.text[before..].trim_start().len()..self.out.text.len();
        if !span.is_empty() && self.out.lines.len() == lines_before {
            let Segment { start, end, speaker, confidence, .. } = segment;
            self.out.lines.push(Line { span, start, end, speaker, channel: None, confidence });
        }
    }

    /// The braces and slashes are written only so that the text reads well; no piece holds them.
    fn choice(&mut self, branches: &[Vec<Token>]) -> Piece {
        self.has_markup = true;
        let mut readings = Vec::new();
        for branch in branches {
            self.write(if readings.is_empty() { "{" } else { "/" });
            let mut pieces = Vec::new();
            branch.iter().for_each(|token| self.token(token, &mut pieces));
            if pieces.is_empty() {
                self.write("@");
            }
            readings.push(pieces);
        }
        self.write("}");
        Piece::Choice(readings)
    }

    fn token(&mut self, token: &Token, pieces: &mut Vec<Piece>) {
        if token.text.is_empty() {
            return;
        }
        if !token.joined || pieces.is_empty() {
            self.space();
        }
        let span = self.out.text.len()..self.out.text.len() + token.text.len();
        self.out.text.push_str(&token.text);
        let Token { start, end, confidence, kind, .. } = *token;
        let punctuation = token.punctuation.clone();
        if start.is_some() || confidence.is_some() || kind.is_some() || !punctuation.is_empty() {
            self.out.words.push(Word { span: span.clone(), start, end, confidence, kind, punctuation });
        }
        self.has_markup |= token.optional;
        match pieces.last_mut() {
            _ if token.optional => pieces.push(Piece::Optional(span.start + 1..span.end - 1)),
            Some(Piece::Text(run)) => run.end = span.end,
            _ => pieces.push(Piece::Text(span)),
        }
    }

    fn write(&mut self, mark: &str) {
        self.space();
        self.out.text.push_str(mark);
    }

    fn space(&mut self) {
        if !self.out.text.is_empty() {
            self.out.text.push(' ');
        }
    }
}

/// Appends the text, words and lines of `other`, and returns its pieces in their new place.
fn append(out: &mut Transcript, other: &Transcript) -> Vec<Piece> {
    let by = out.text.len();
    out.text.push_str(&other.text);
    out.words.extend(other.words.iter().map(|word| Word { span: shift(&word.span, by), ..word.clone() }));
    out.lines.extend(other.lines.iter().map(|line| Line { span: shift(&line.span, by), ..line.clone() }));
    pieces_at(other, by)
}

fn pieces_at(transcript: &Transcript, by: usize) -> Vec<Piece> {
    if transcript.pieces.is_empty() {
        return vec![Piece::Text(by..by + transcript.text.len())];
    }
    transcript.pieces.iter().map(|piece| piece.shifted(by)).collect()
}

fn shift(span: &Range<usize>, by: usize) -> Range<usize> {
    span.start + by..span.end + by
}
