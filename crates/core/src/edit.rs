//! Rewriting parts of a transcript, so that its words, lines and readings follow.

use std::ops::Range;

use crate::{Line, Piece, Transcript, Word};

/// New text for some bytes of a transcript. An insertion belongs to what stands before it.
pub struct Edit {
    pub span: Range<usize>,
    /// Only its text and pieces are used.
    pub replacement: Transcript,
}

/// Rules that rewrite each side of a row before it is compared.
pub trait Mapping: std::fmt::Debug + Send + Sync {
    fn rewritten(&self, transcript: &Transcript, is_reference: bool) -> Transcript;
}

/// Edits, each with the bytes that it takes in the new text.
struct Moves<'a>(Vec<(&'a Edit, Range<usize>)>);

impl Transcript {
    /// The edits must be in order and apart, and none may cross the end of a line or a piece.
    pub fn edited(&self, edits: &[Edit]) -> Self {
        let mut text = String::with_capacity(self.text.len());
        let mut moves = Moves(Vec::with_capacity(edits.len()));
        let mut done = 0;
        for edit in edits {
            text.push_str(&self.text[done..edit.span.start]);
            moves.0.push((edit, text.len()..text.len() + edit.replacement.text.len()));
            text.push_str(&edit.replacement.text);
            done = edit.span.end;
        }
        text.push_str(&self.text[done..]);

        let mut words =
            Vec::from_iter(self.words.iter().map(|word| Word { span: moves.span(&word.span), ..word.clone() }));
        words.retain(|word| !word.span.is_empty());
        // Words that became one phrase are known by the first of them.
        words.dedup_by(|next, first| next.span.start < first.span.end);
        let lines = self.lines.iter().map(|line| Line { span: moves.span(&line.span), ..line.clone() }).collect();
        let gains_pieces = self.pieces.is_empty() && edits.iter().any(|edit| !edit.replacement.pieces.is_empty());
        let whole = [Piece::Text(0..self.text.len())];
        let pieces = moves.pieces(if gains_pieces { &whole } else { &self.pieces });
        Self { text, words, lines, pieces }
    }

    /// With each `%` that its format keeps among the punctuation moved into the text. `None` if it has none.
    pub fn with_percent_signs(&self) -> Option<Self> {
        let mut signed = self.with_punctuation(|c| c == '%')?;
        signed.words.iter_mut().for_each(|word| word.punctuation.retain(|c| c != '%'));
        Some(signed)
    }

    /// With the `wanted` characters of its words' punctuation written into the text. `None` if it has none.
    pub(crate) fn with_punctuation(&self, wanted: fn(char) -> bool) -> Option<Self> {
        let edit = |word: &Word| {
            let text = String::from_iter(word.punctuation.chars().filter(|&c| wanted(c)));
            let replacement = Self { text, ..Self::default() };
            (!replacement.text.is_empty()).then_some(Edit { span: word.span.end..word.span.end, replacement })
        };
        let edits = Vec::from_iter(self.words.iter().filter_map(edit));
        (!edits.is_empty()).then(|| self.edited(&edits))
    }
}

impl Moves<'_> {
    fn span(&self, span: &Range<usize>) -> Range<usize> {
        self.position(span.start, |new| new.start)..self.position(span.end, |new| new.end)
    }

    /// `inside` says where a position goes that an edit has swallowed.
    fn position(&self, at: usize, inside: fn(&Range<usize>) -> usize) -> usize {
        let passed = self.0.partition_point(|(edit, _)| edit.span.end <= at);
        match (self.0[..passed].last(), self.0.get(passed)) {
            (_, Some((edit, new))) if edit.span.start < at => inside(new),
            (Some((edit, new)), _) => new.end + (at - edit.span.end),
            (None, _) => at,
        }
    }

    fn pieces(&self, pieces: &[Piece]) -> Vec<Piece> {
        let mut moved = Vec::new();
        for piece in pieces {
            match piece {
                Piece::Text(span) => self.split(span, Piece::Text, &mut moved),
                Piece::Optional(span) => self.split(span, Piece::Optional, &mut moved),
                Piece::Choice(readings) => {
                    moved.push(Piece::Choice(readings.iter().map(|one| self.pieces(one)).collect()))
                }
            }
        }
        moved
    }

    /// Cuts one piece around the replacements that have pieces of their own.
    fn split(&self, span: &Range<usize>, plain: fn(Range<usize>) -> Piece, out: &mut Vec<Piece>) {
        let mut rest = self.span(span);
        let first = self.0.partition_point(|(edit, _)| edit.span.start < span.start);
        let inside = self.0[first..].iter().take_while(|(edit, _)| edit.span.end <= span.end);
        for (edit, new) in inside.filter(|(edit, _)| !edit.replacement.pieces.is_empty()) {
            out.push(plain(rest.start..new.start));
            out.extend(edit.replacement.pieces.iter().map(|piece| piece.shifted(new.start)));
            rest.start = new.end;
        }
        out.push(plain(rest));
    }
}

impl Piece {
    /// The same piece of a text that has `by` more bytes before it.
    pub fn shifted(&self, by: usize) -> Self {
        match self {
            Self::Text(span) => Self::Text(span.start + by..span.end + by),
            Self::Optional(span) => Self::Optional(span.start + by..span.end + by),
            Self::Choice(readings) => Self::Choice(
                readings.iter().map(|reading| reading.iter().map(|piece| piece.shifted(by)).collect()).collect(),
            ),
        }
    }
}
