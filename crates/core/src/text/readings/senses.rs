//! What the neighbouring words tell of a form with several senses. Each test rules a reading out.

use super::Reader;
use super::cursor::Cursor;
use crate::Kind;
use crate::text::Marks;

/// Those of common fractions, and the tops of clinical scales.
const DENOMINATORS: [u64; 8] = [2, 3, 4, 5, 6, 8, 10, 16];

/// Whether the word follows another with no punctuation between them.
fn runs_on(at: Cursor<'_>) -> bool {
    !at.word().is_empty() && !at.back(1).word().is_empty() && !at.back(1).has(Marks::PAUSE)
}

impl Reader<'_> {
    /// Whether the word may name what the number before it counts or measures.
    pub(super) fn may_be_noun(&self, at: Cursor<'_>) -> bool {
        runs_on(at) && !at.is_figure() && self.kind(at).is_none()
    }

    /// Whether `size` is the "fifty" of "two fifty milligram tablets", unlike that of "a two fifty milligram tablet".
    pub(super) fn is_size_after_count(&self, written: Cursor<'_>, size: Cursor<'_>) -> bool {
        let unit = size.ahead(1);
        let noun = size.ahead(2);
        let is_singular = match self.numbers().and_then(|numbers| numbers.unit_named(unit.word())) {
            Some(names) => !unit.raw().to_lowercase().ends_with(names[1].as_str()),
            None => {
                let mut entries = self.readings.entries(written.ahead(1).word());
                !unit.word().ends_with('s') && entries.any(|entry| unit.is_in(&entry.readings))
            }
        };
        let is_counted = noun.word().ends_with(if size.back(1).word() == "1" { "" } else { "s" });
        let before = written.back(1);
        let has_count = runs_on(written) && (before.is_figure() || self.file.determiners.has(before.word()));
        is_singular && self.may_be_noun(noun) && !noun.word().ends_with("ly") && is_counted && !has_count
    }

    /// Whether the word is the "point" of "at this point".
    pub(super) fn is_point_in_time(&self, at: Cursor<'_>) -> bool {
        runs_on(at)
            && self.file.senses.before_time.has(at.back(2).word())
            && self.numbers().is_some_and(|numbers| at.back(1).is_in(numbers.before_noun()))
    }

    /// Whether a figure such as "3/4" is a fraction or a score here, and no date.
    pub(super) fn is_fraction(&self, at: Cursor<'_>) -> bool {
        let Some((above, below)) = at.word().split_once('/').filter(|parts| !parts.0.starts_with('0')) else {
            return false;
        };
        let (Ok(above), Ok(below)) = (above.parse::<u64>(), below.parse::<u64>()) else { return false };
        let before = at.back(1);
        let may_be_date =
            !runs_on(at) || self.file.senses.before_time.has(before.word()) || self.kind(before) == Some(Kind::Date);
        above <= below && DENOMINATORS.contains(&below) && (!may_be_date || self.may_be_noun(at.ahead(1)))
    }

    /// Whether letter case shows that `one` is not the `acronym` of its letters: "Ms." and "MS", or "mU" and "MU".
    pub(super) fn is_told_from_acronym(&self, one: Cursor<'_>, acronym: Cursor<'_>) -> bool {
        acronym.is_in_capitals()
            && acronym.is_cased()
            && acronym.shares_raw_with_next()
            && acronym.raw().eq_ignore_ascii_case(one.raw())
            && self.language.written.not_acronyms.iter().any(|spelling| spelling == one.raw())
    }

    /// "Her 30s" and "1990s" are no seconds.
    pub(super) fn is_decade(&self, at: Cursor<'_>) -> bool {
        let is_led = runs_on(at) && self.file.senses.before_decade.has(at.back(1).word());
        at.word().ends_with("0s") && (is_led || at.word().len() == "1990s".len())
    }

    /// Whether the symbol after a figure is no unit: "1 in 5", "3D", "18 G needle".
    pub(super) fn is_false_unit(&self, at: Cursor<'_>) -> bool {
        let senses = &self.file.senses;
        let next = at.ahead(1);
        let has_object = next.is_figure()
            || self.file.determiners.has(next.word())
            || self.kind(next) == Some(Kind::Date)
            || (next.is_cased() && next.has(Marks::CAPITAL));
        let is_preposition = self.kind(at) == Some(Kind::Function) && runs_on(next) && has_object;
        let is_capital = at.raw().ends_with(char::is_uppercase) && (at.is_cased() || at.back(1).shares_raw_with_next());
        let is_sized = |step| {
            let noun = at.ahead(step).word();
            runs_on(at.ahead(step)) && senses.sized.has(noun.strip_suffix('s').unwrap_or(noun))
        };
        is_preposition
            || (is_capital && senses.small_units.has(at.word()))
            || (senses.sizes.has(at.word()) && (is_sized(1) || (self.may_be_noun(next) && is_sized(2))))
    }

    /// Whether the word is the second day of "Mon-Fri", whose names need no full stop.
    pub(super) fn ends_range_of_days(&self, at: Cursor<'_>) -> bool {
        let is_day = |word: &String| self.language.kinds.get(word.as_str()) == Some(&Kind::Date);
        let names_day = |at: Cursor<'_>| self.readings.entries(at.word()).any(|it| it.readings.iter().any(is_day));
        matches!(at.gap().trim_matches(['.', ' ']), "-" | "–") && names_day(at) && names_day(at.back(1))
    }

    /// A title stands before a name, and the word for a street after one.
    pub(super) fn fits_name(&self, reading: &str, at: Cursor<'_>) -> bool {
        let senses = &self.file.senses;
        let is_title = senses.titles.has(reading);
        if !is_title && !senses.streets.has(reading) {
            return true;
        }
        let before = at.back(1);
        let next = at.ahead(1);
        let is_capitalised = |at: Cursor<'_>| at.is_cased() && at.has(Marks::CAPITAL);
        let starts_clause = self.file.determiners.has(next.word()) || self.file.contractions.hosts.has(next.word());
        let name_follows = !next.word().is_empty()
            && !next.is_figure()
            && matches!(next.gap().trim(), "" | "." | "-")
            && (self.kind(next) != Some(Kind::Function) || (is_capitalised(next) && !starts_clause));
        let after_name = runs_on(at) && (before.is_figure() || is_capitalised(before));
        if is_title {
            return name_follows && (!after_name || is_capitalised(next) || !(at.is_cased() || before.is_figure()));
        }
        // The capital of "Ask Dr. Smith" is the sentence's.
        let is_named = after_name && (before.is_figure() || runs_on(before));
        let follows_word = runs_on(at) && (is_named || self.kind(before) != Some(Kind::Function));
        follows_word && (is_named || !(name_follows && is_capitalised(next)))
    }
}
