//! The ways in which a written form may be read aloud.
//!
//! "4/9" is a date, a fraction or a score, and the text seldom says which. So nothing is guessed: each rule is asked
//! whether the words at some point of one text are a reading of what stands at some point of the other. A reading
//! joins a written form to a spoken one, and never two written forms that only sound alike, as "$4.20" and "420" do.

mod abbreviations;
mod amounts;
mod calendar;
mod cursor;
mod digits;
mod file;
mod inflections;
mod letters;
mod marks;
mod roman;
mod senses;
mod table;
mod words;

pub(super) use abbreviations::POSTCODE_DIGITS;
use cursor::Cursor;
pub(crate) use cursor::Side;
use file::ReadingsFile;
pub(super) use file::ReadingsSource;
pub(super) use table::Readings;

use super::Language;
use super::numbers::Numbers;
use crate::Kind;

bitflags::bitflags! {
    /// The rules that a canonical word may take part in.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Traits: u16 {
        const FIGURE = 1;
        /// It may belong to the reading of a figure nearby.
        const LINK = 1 << 1;
        /// It may belong to a reading with no figure nearby.
        const ALONE = 1 << 2;
        const LETTER = 1 << 3;
        /// An abbreviation or a sign may have become this word.
        const LISTED = 1 << 4;
        /// It starts the name of a punctuation mark.
        const MARK_NAME = 1 << 5;
        /// It may start a date.
        const DATE = 1 << 6;
        /// It names a month or a day.
        const DATE_NAME = 1 << 7;
        /// No word has it, so callers that keep traits can tell by it that these have not been worked out.
        const UNKNOWN = 1 << 8;
        /// It starts the several words that a sign has become.
        const PHRASE = 1 << 9;
        /// It may stand for digits.
        const DIGITS = 1 << 10;
        /// It may be an abbreviation with no figure nearby.
        const ABBREVIATION = 1 << 11;
        /// It starts what such an abbreviation is read as.
        const EXPANSION = 1 << 12;
    }
}

/// Two phrases of which one is a reading of the other.
pub(crate) struct Agreement {
    /// The tokens of the reference and of the hypothesis. One may be none, as for the "to" of "5-10".
    pub lengths: [usize; 2],
    /// Where only some digits agree: each reference token that is wrong, and the digits that face it.
    pub misread: Vec<(usize, String)>,
}

/// Where a rule puts what it finds.
struct Found<'a> {
    agreements: &'a mut Vec<Agreement>,
    /// Whether the hypothesis is the written side.
    swapped: bool,
}

impl Found<'_> {
    fn add(&mut self, written: usize, said: usize) {
        let lengths = if self.swapped { [said, written] } else { [written, said] };
        self.agreements.push(Agreement { lengths, misread: Vec::new() });
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    readings: &'a Readings,
    file: &'a ReadingsFile,
    language: &'a Language,
}

impl<'a> Reader<'a> {
    pub(super) fn new(readings: &'a Readings, language: &'a Language) -> Self {
        Self { readings, file: language.readings.file(), language }
    }

    fn numbers(&self) -> Option<&'a Numbers> {
        self.language.numbers.as_ref()
    }

    fn is_unit(&self, at: Cursor<'_>) -> bool {
        self.numbers().is_some_and(|numbers| numbers.unit_named(at.word()).is_some())
    }

    /// The kind that the lists give. A token's own may have been changed by an earlier system's analysis.
    fn kind(&self, at: Cursor<'_>) -> Option<Kind> {
        self.language.kinds.get(at.word()).copied()
    }

    /// The letters that another spelling of any word has otherwise.
    pub(super) fn variant_parts(self) -> impl Iterator<Item = &'a str> {
        self.file.variants.iter().map(|variant| variant.0.as_str())
    }

    pub(crate) fn traits(&self, word: &str) -> Traits {
        let mut traits = self.readings.traits.get(word).copied().unwrap_or_default();
        if cursor::is_figure(word) {
            return traits | Traits::FIGURE | Traits::DATE | Traits::DIGITS;
        }
        if self.digits_of_kept_word(word).is_some() || self.numbers().is_some_and(|it| it.has_other_sense(word)) {
            traits |= Traits::LINK | Traits::ALONE;
        }
        if letters::is_letter(word) {
            traits |= Traits::LETTER | Traits::LINK;
            // "A" and "I" are words, unless another letter stands beside them.
            traits.remove(Traits::ABBREVIATION);
            traits.set(Traits::ALONE, !self.language.kinds.contains_key(word));
        }
        if word.bytes().any(|byte| byte.is_ascii_digit() || byte == b'\'') || self.has_variant(word.as_bytes()) {
            traits |= Traits::ALONE;
        }
        traits
    }

    /// Adds the agreements that start at these points of the reference and the hypothesis.
    pub(crate) fn agreements(&self, starts: [Cursor<'_>; 2], traits: [Traits; 2], agreements: &mut Vec<Agreement>) {
        let [reference, hypothesis] = starts;
        if self.is_told_from_acronym(reference, hypothesis) || self.is_told_from_acronym(hypothesis, reference) {
            return;
        }
        if traits.iter().all(|own| own.intersects(Traits::FIGURE | Traits::LINK | Traits::LISTED)) {
            let found = &mut Found { agreements, swapped: false };
            let are_digits = traits.iter().all(|own| own.contains(Traits::DIGITS));
            if are_digits {
                self.regrouped(reference, hypothesis, found);
            }
            words::same_words(reference, hypothesis, found);
            if traits.iter().all(|own| own.contains(Traits::DATE)) {
                self.same_date(reference, hypothesis, found);
            }
            agreements.extend(are_digits.then(|| self.misread_digits(starts)).flatten());
        }
        self.try_one_way(starts, traits, &mut Found { agreements, swapped: false });
        self.try_one_way([hypothesis, reference], [traits[1], traits[0]], &mut Found { agreements, swapped: true });
    }

    fn try_one_way(&self, [written, said]: [Cursor<'_>; 2], [own, others]: [Traits; 2], found: &mut Found<'_>) {
        if others.intersects(Traits::FIGURE | Traits::LINK) {
            if own.contains(Traits::FIGURE) && written.is_written() {
                self.figure(written, said, found);
                self.inflected(written, said, found);
                self.fraction(written, said, found);
                self.amount(written, said, found);
                self.clock_time(written, said, found);
                self.day_in_range(written, said, found);
            } else if own.contains(Traits::FIGURE) {
                self.spelled_decimal(written, said, found);
                self.spelled_scale(written, said, found);
            }
            self.roman_numeral(written, said, found);
        }
        if own.contains(Traits::LISTED) {
            self.abbreviation(written, said, found);
            self.unit_of_range(written, said, found);
            self.currency_code(written, said, found);
            self.false_start(written, found);
        }
        if own.contains(Traits::ALONE) {
            self.contraction(written, said, found);
            self.variant(written, said, found);
        }
        if self.language.silent_apostrophe && own.intersects(Traits::FIGURE | Traits::ALONE) {
            self.with_ending(written, said, found);
        }
        if own.contains(Traits::LETTER) {
            self.spaced_abbreviation(written, said, found);
        }
        if others.contains(Traits::MARK_NAME) {
            self.mark(written, said, found);
        }
        self.spelled_out(written, said, found);
        self.parted_clitic(written, said, found);
    }
}
