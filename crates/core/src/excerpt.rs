//! What a transcript says in some of its bytes, without the markup and the other readings that stand among them.

use std::borrow::Cow;
use std::ops::Range;

use crate::{Piece, Transcript};

impl Transcript {
    /// The words of `span` for a view: `2.6 billion` of `2.6 / two point six } billion`.
    pub(crate) fn as_read(&self, span: Range<usize>) -> Option<Cow<'_, str>> {
        let raw = self.text.get(span.clone())?;
        if !raw.contains([' ', '\n', '{', '}']) || self.pieces.is_empty() && self.lines.is_empty() {
            return Some(raw.into());
        }
        let mut parts = Vec::new();
        if self.pieces.is_empty() {
            parts.push(span.clone());
        } else {
            let starts_before = |piece: &Piece| piece.first_span().is_none_or(|first| first.start <= span.start);
            gather(&self.pieces[self.pieces.partition_point(starts_before).saturating_sub(1)..], &span, &mut parts);
        }
        // Scored by speaker, a phrase may go on after others have spoken.
        let speaker_at = |at: usize| {
            self.lines[..self.lines.partition_point(|line| line.span.start <= at)].last().map(|line| &line.speaker)
        };
        let speakers = [speaker_at(span.start), speaker_at(span.end - 1)];
        let is_own = |word: &&str| speakers.contains(&speaker_at(word.as_ptr().addr() - self.text.as_ptr().addr()));
        let words = parts.into_iter().flat_map(|part| self.text[part].split_whitespace()).filter(is_own);
        Some(Vec::from_iter(words).join(" ").into())
    }
}

/// Of a choice it takes the reading in which `span` starts or ends, or else the first, which is the written one.
fn gather(pieces: &[Piece], span: &Range<usize>, parts: &mut Vec<Range<usize>>) {
    for piece in pieces.iter().take_while(|piece| piece.first_span().is_none_or(|first| first.start < span.end)) {
        match piece {
            Piece::Text(own) | Piece::Optional(own) => {
                parts.extend(Some(own.start.max(span.start)..own.end.min(span.end)).filter(|part| !part.is_empty()));
            }
            Piece::Choice(readings) => {
                let holds_an_end = |reading: &&Vec<Piece>| holds(reading, span.start) || holds(reading, span.end - 1);
                if let Some(reading) = readings.iter().find(holds_an_end).or(readings.first()) {
                    gather(reading, span, parts);
                }
            }
        }
    }
}

fn holds(pieces: &[Piece], at: usize) -> bool {
    pieces.iter().any(|piece| match piece {
        Piece::Text(span) | Piece::Optional(span) => span.contains(&at),
        Piece::Choice(readings) => readings.iter().any(|reading| holds(reading, at)),
    })
}
