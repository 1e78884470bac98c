//! Abbreviations and signs with several readings: "St", "m", "+".

use super::cursor::Cursor;
use super::table::{Entry, Position};
use super::{Found, Reader};
use crate::text::Marks;
use crate::text::basic::is_currency;
use crate::text::signs::is_apostrophe;

pub(in crate::text) const POSTCODE_DIGITS: usize = 5;

/// Whether `spelling` was typed at `at`, and not only something that has the same canonical form.
pub(super) fn was_typed(spelling: &str, at: Cursor<'_>) -> bool {
    let bare = spelling.trim_matches(['\'', '.']);
    if (spelling.starts_with('\'') && !at.gap().ends_with(is_apostrophe))
        || (spelling.ends_with('.') && !at.has(Marks::DOT))
    {
        return false;
    }
    if at.word() == bare {
        return true;
    }
    let raw = at.raw();
    if !bare.starts_with(char::is_alphabetic) {
        // "<=" has become "≤", which was typed in no letters either.
        return raw.contains(bare)
            || (bare == "−" && raw.ends_with(['-', '–', '⁻']))
            || (!raw.is_empty() && !raw.contains(char::is_alphanumeric) && !at.is_figure());
    }
    let letters = |piece: &str| piece.chars().filter(|&c| c != '.').flat_map(char::to_lowercase).eq(bare.chars());
    raw.split(|c: char| !c.is_alphabetic() && c != '.').any(letters)
}

/// The length of `spelling`, said letter by letter at `said`.
fn letter_by_letter(spelling: &str, said: Cursor<'_>) -> Option<usize> {
    let letters = spelling.trim_matches(['\'', '.']);
    let is_said = |(at, letter): (usize, u8)| said.ahead(at).word().as_bytes() == [letter];
    (letters.len() > 1 && letters.bytes().enumerate().all(is_said)).then_some(letters.len())
}

impl Reader<'_> {
    pub(super) fn abbreviation(&self, written: Cursor<'_>, said: Cursor<'_>, found: &mut Found<'_>) {
        // "38°C" is also "thirty eight Celsius".
        let scale = written.ahead(1);
        if scale.word().len() == 1 && written.raw().contains('°') && self.is_unit(written) && !self.is_unit(said) {
            let names = self.readings.entries(scale.word()).filter_map(|entry| said.one_of(&entry.readings));
            names.for_each(|length| found.add(2, length));
        }
        for entry in self.readings.entries(written.word()).filter(|entry| entry.position != Position::BeforeSum) {
            // Most entries of a single letter need a figure, and this is the quickest thing to ask.
            let own = written.one_of(&entry.canonical);
            let Some(own) = own.filter(|&own| self.stands_right(entry, written, own)) else { continue };
            let read = entry.readings.iter().filter_map(|it| said.phrase(it).filter(|_| self.fits_name(it, written)));
            let spelled = entry.spellings.iter().filter_map(|spelling| letter_by_letter(spelling, said));
            let respelled = entry.spellings.iter().filter(|spelling| *spelling == said.word()).map(|_| 1);
            let mut lengths = read.chain(spelled).chain(respelled).peekable();
            // "5 lb" is "five pounds", but not "£5".
            if lengths.peek().is_some()
                && !said.raw().contains(is_currency)
                && (entry.spellings.iter().any(|spelling| was_typed(spelling, written))
                    || self.ends_range_of_days(written)
                    || self.ends_range_of_days(written.ahead(1)))
            {
                lengths.for_each(|length| found.add(own, length));
            }
        }
    }

    fn stands_right(&self, entry: &Entry, at: Cursor<'_>, length: usize) -> bool {
        let before = at.back(1);
        let after = at.ahead(length);
        let is_per = |at: Cursor<'_>| Some(at.word()) == self.language.written.word_for_slash();
        match entry.position {
            Position::Anywhere => true,
            // "ST elevation" has no street in it, and "12 MAIN ST" has.
            Position::NotInCapitals => {
                let is_acronym = at.is_cased() && at.is_in_capitals() && !before.is_in_capitals();
                !is_acronym || at.word() != at.raw().to_lowercase()
            }
            Position::AfterFigure if self.is_false_unit(at) => false,
            Position::AfterFigure => {
                before.is_figure()
                    || is_per(before)
                    || is_per(after)
                    || (self.readings.entries(before.word()).next().is_some() && at.back(2).is_figure())
            }
            Position::BeforePostcode => {
                at.is_in_capitals()
                    && at.gap().contains(',')
                    && after.count().is_some()
                    && after.raw().len() == POSTCODE_DIGITS
            }
            Position::BeforeFigure | Position::BeforeSum => after.is_figure(),
        }
    }
}
