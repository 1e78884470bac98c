//! Acronyms, codes and addresses that the other side has in pieces.

use super::cursor::Cursor;
use super::{Found, Reader};
use crate::Kind;
use crate::text::{Marks, is_unspaced};

/// More than any acronym or name of a site has.
const MAX_PIECES: usize = 16;

/// Whether `word` is one letter of an alphabet with capitals, perhaps with its "'s".
pub(super) fn is_letter(word: &str) -> bool {
    let mut letters = word.strip_suffix("'s").unwrap_or(word).chars();
    letters.next().is_some_and(|c| c.is_lowercase() && !is_unspaced(c)) && letters.next().is_none()
}

impl Reader<'_> {
    /// "z. B." is read as "z.B." is.
    pub(super) fn spaced_abbreviation(&self, written: Cursor<'_>, said: Cursor<'_>, found: &mut Found<'_>) {
        let is_dotted_letter = |at: &Cursor<'_>| is_letter(at.word()) && at.has(crate::text::Marks::DOT);
        let mut letters = String::new();
        for (count, letter) in (1..).zip((0..MAX_PIECES).map(|step| written.ahead(step)).take_while(is_dotted_letter)) {
            letters += letter.word();
            let reading = self.language.same.get(&letters).filter(|_| count > 1);
            reading.and_then(|words| said.phrase(words)).into_iter().for_each(|length| found.add(count, length));
        }
    }

    /// "BBC" as "b b c", "B12" as "B 12", and "earthstone.com" as "earth stone dot com".
    pub(super) fn spelled_out(&self, written: Cursor<'_>, said: Cursor<'_>, found: &mut Found<'_>) {
        let word = written.word();
        let first = said.word();
        if first.is_empty() || first.len() >= word.len() || !word.bytes().zip(first.bytes()).all(|(a, b)| a == b) {
            return;
        }
        let mut rest = word;
        let mut length = 0;
        while !rest.is_empty() {
            let piece = said.ahead(length).word();
            // A plural of letters is written both ways.
            let is_plural =
                length > 0 && piece.strip_suffix("'s").is_some_and(|stem| rest.strip_suffix('s') == Some(stem));
            let after = if is_plural { Some("") } else { rest.strip_prefix(piece) };
            let Some(after) = after.filter(|_| !piece.is_empty() && length < MAX_PIECES) else { return };
            let done = &rest[..rest.len() - after.len()];
            // Digits have rules of their own: "1 4" is not "14".
            if done.ends_with(char::is_numeric)
                && (after.starts_with(char::is_numeric) || !after.starts_with(char::is_alphabetic))
                && !after.is_empty()
            {
                return;
            }
            rest = after;
            length += 1;
        }
        let pieces = || (0..length).map(|step| said.ahead(step));
        let in_address = written.touches_neighbour() && !word.contains(char::is_numeric);
        let is_dotted = pieces().take(length - 1).all(|piece| piece.ahead(1).gap() == ".");
        let is_code = word.contains(char::is_numeric);
        let is_compound = length == 2 && self.is_compound(word, first);
        if in_address
            || is_dotted
            || is_code
            || is_compound
            || (self.may_be_acronym(written) && are_letters(said, length))
        {
            found.add(1, length);
        }
    }

    /// "US" and "u.s." may be said letter by letter, but not "us", nor "Smith".
    fn may_be_acronym(&self, at: Cursor<'_>) -> bool {
        let raw = at.raw();
        let is_marked = raw.chars().skip(1).any(|c| c.is_uppercase() || c == '.' || c == '&' || c.is_numeric());
        let is_common = matches!(self.kind(at), Some(Kind::Function | Kind::Negation));
        let is_unspeakable = at.word().is_ascii() && !at.word().contains(['a', 'e', 'i', 'o', 'u', 'y']);
        is_marked || is_unspeakable || at.back(1).is_figure() && !is_common || (!is_common && !at.is_cased())
    }
}

/// Whether the `length` words at `first` are letters, or letters and acronyms.
fn are_letters(first: Cursor<'_>, length: usize) -> bool {
    let pieces = || (0..length).map(|step| first.ahead(step));
    let is_plural = |at: Cursor<'_>| at.word().strip_suffix('s').is_some_and(is_letter) && at.has(Marks::CAPITAL);
    let is_acronym = |at: Cursor<'_>| at.is_cased() && at.is_in_capitals();
    pieces().all(|at| is_letter(at.word()))
        // "A CT" has an article in it, if that is small.
        || pieces().enumerate().all(|(step, at)| is_acronym(at) || (step > 0 && step + 1 == length && (is_plural(at) || at.word() == "s")))
}
