//! The text of rows as the audit compares it.

use std::borrow::Cow;

use super::TestSet;
use crate::text::{DEFAULT_LANGUAGE, check_language_count};
use crate::{Error, Normalize, Piece, Row, TextSettings, Transcript, Unit};

/// A normaliser for each language met.
pub(super) struct Normalizers<'a> {
    settings: TextSettings,
    language: Option<&'a str>,
    pub known: Vec<(String, Normalize)>,
}

/// Tags say nothing of what was spoken.
pub(super) fn standard() -> TextSettings {
    TextSettings { drop_tags: true, ..TextSettings::default() }
}

impl<'a> Normalizers<'a> {
    pub fn new(set: &TestSet<'a>, settings: TextSettings) -> Self {
        Self { settings, language: set.language, known: Vec::new() }
    }

    /// The place in `known` of the row's language.
    pub fn place(&mut self, row: &Row) -> Result<usize, Error> {
        let own = Some(row.facts.language.as_str()).filter(|tag| !tag.is_empty());
        let tag = self.language.or(own).unwrap_or(DEFAULT_LANGUAGE);
        if let Some(place) = self.known.iter().position(|known| known.0 == tag) {
            return Ok(place);
        }
        check_language_count(self.known.len() + 1)?;
        let normalize = Normalize::new(&self.settings, Some(tag)).map_err(|error| match self.language {
            Some(_) => error,
            None => Error::Row { id: row.id.clone(), cause: format!("{error}, or give one language for all rows") },
        })?;
        self.known.push((tag.to_owned(), normalize));
        Ok(self.known.len() - 1)
    }

    pub fn of(&mut self, row: &Row) -> Result<&mut Normalize, Error> {
        let place = self.place(row)?;
        Ok(&mut self.known[place].1)
    }
}

/// What stands between the units of this normaliser when they are shown.
pub(super) fn gap(normalize: &Normalize) -> &'static str {
    if normalize.unit() == Unit::Char { "" } else { " " }
}

/// The text, with the first of any alternatives.
pub(super) fn first_reading(transcript: &Transcript) -> Cow<'_, str> {
    fn read(pieces: &[Piece], text: &str) -> String {
        let of_piece = |piece: &Piece| match piece {
            Piece::Text(span) | Piece::Optional(span) => text[span.clone()].to_owned(),
            Piece::Choice(readings) => readings.first().map(|first| read(first, text)).unwrap_or_default(),
        };
        Vec::from_iter(pieces.iter().map(of_piece)).join(" ")
    }
    match &transcript.pieces[..] {
        [] => Cow::Borrowed(&transcript.text),
        pieces => Cow::Owned(read(pieces, &transcript.text)),
    }
}
