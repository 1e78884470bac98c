//! What other rules ask of a language's number words.

use super::Numbers;
use crate::text::{Marks, Tokens, Vocabulary};

impl Numbers {
    /// Whether the token `at` is the "point" of "at that point".
    pub(super) fn is_noun(&self, tokens: &Tokens, at: usize, vocabulary: &Vocabulary) -> bool {
        let is = |at: usize, list: &[String]| {
            let own = vocabulary.text(tokens.ids[at]);
            list.iter().any(|word| word == own)
        };
        at > 0
            && is(at, &self.file.point)
            && is(at - 1, &self.file.before_noun)
            && !tokens.places[at - 1].marks.contains(Marks::PAUSE)
    }

    pub(in crate::text) fn has_other_sense(&self, word: &str) -> bool {
        self.file.other_senses.iter().any(|sense| sense.word == word)
    }

    /// Whether the words before the token `at` show that it is no number, though it is spelt as one.
    pub(in crate::text) fn is_other_word(&self, tokens: &Tokens, at: usize, vocabulary: &Vocabulary) -> bool {
        let word = |back: usize| at.checked_sub(back).map_or("", |at| vocabulary.text(tokens.ids[at]));
        let Some(sense) = self.file.other_senses.iter().find(|sense| sense.word == word(0)) else { return false };
        let is = |back: usize, list: &[String]| list.iter().any(|known| known == word(back));
        let is_last = at + 1 == tokens.len() || tokens.places[at].marks.contains(Marks::PAUSE);
        is(1, &sense.after) || (is_last && (is(1, &sense.last_after) || (1..=2).any(|back| is(back, &sense.last_near))))
    }

    /// The digits of an inflected number word, which alone stays a word. An article has none.
    pub(in crate::text) fn digits_of_kept_word(&self, word: &str) -> Option<String> {
        self.cardinals.digits_of_kept_word(word).filter(|_| self.file.not_alone.iter().all(|article| article != word))
    }

    /// The names of each unit: singular, plural, then symbols.
    pub(in crate::text) fn units(&self) -> impl Iterator<Item = &[String]> {
        self.file.units.iter().map(|unit| &unit.names[..])
    }

    /// The names of the unit that `word` names by itself.
    pub(in crate::text) fn unit_named(&self, word: &str) -> Option<&[String]> {
        let (_, index) = self.unit_names.get(word)?.iter().find(|name| name.0 == word)?;
        Some(&self.file.units[*index].names)
    }

    /// The word that stands before a number for the unit `symbol`.
    pub(in crate::text) fn word_before(&self, symbol: &str) -> Option<&str> {
        let (_, index) = self.unit_names.get(symbol)?.first()?;
        self.file.units[*index].before.as_deref()
    }

    /// The names of a hundredth of the currency `word`.
    pub(in crate::text) fn cents_of(&self, word: &str) -> Option<&[String]> {
        let (_, index) = self.unit_names.get(word)?.iter().find(|name| name.0 == word)?;
        self.unit_named(self.file.units[*index].cents.as_ref()?)
    }

    /// Whether `word` is "hundred", "thousand" or the like.
    pub(in crate::text) fn is_scale(&self, word: &str) -> bool {
        self.file.scales.contains_key(word) || self.file.multipliers.contains_key(word)
    }

    /// The zeros that "k" or "bn" stands for.
    pub(in crate::text) fn short_scale(&self, word: &str) -> Option<u32> {
        self.file.scales.get(self.file.money_scales.get(word)?).copied()
    }

    pub(in crate::text) fn pairs_years(&self) -> bool {
        self.file.paired_years
    }

    pub(in crate::text) fn zero_words(&self) -> &[String] {
        &self.file.zero_digit
    }

    pub(in crate::text) fn point_words(&self) -> &[String] {
        &self.file.point
    }

    pub(in crate::text) fn before_noun(&self) -> &[String] {
        &self.file.before_noun
    }

    pub(in crate::text) fn minus_words(&self) -> &[String] {
        &self.file.minus
    }

    pub(in crate::text) fn joiners(&self) -> impl Iterator<Item = &String> {
        self.file.joiners.iter().chain(&self.file.cents_joiners)
    }

    pub(in crate::text) fn half_days(&self) -> &[String] {
        &self.file.clock.half_days
    }

    pub(in crate::text) fn hour_words(&self) -> &[String] {
        &self.file.clock.hour
    }
}
