//! Digits show no gender or case, so they agree with number words that do not agree with each other.

use super::cursor::Cursor;
use super::{Found, Reader};
use crate::Kind;
use crate::text::Marks;
use crate::text::basic::lower_case;

/// The most tokens that the words of one number have become, before the last of them.
const MAX_TOKENS: usize = 3;

impl Reader<'_> {
    pub(super) fn digits_of_kept_word(&self, word: &str) -> Option<String> {
        self.numbers()?.digits_of_kept_word(word)
    }

    /// The value of such a word, be it a cardinal or an ordinal.
    pub(super) fn value_of_kept_word(&self, at: Cursor<'_>) -> Option<u64> {
        leading_number(&self.digits_of_kept_word(at.word())?)
    }

    /// "2" as Russian "две", "21. Tag" as "einundzwanzigsten Tag", and "1 de mayo" as "primero de mayo".
    pub(super) fn inflected(&self, written: Cursor<'_>, said: Cursor<'_>, found: &mut Found<'_>) {
        if self.language.numerals.is_none() || said.is_written() {
            return;
        }
        let is_other_word = || self.numbers().is_some_and(|numbers| said.is_other_word(numbers));
        let kept = self.digits_of_kept_word(said.word()).filter(|_| !is_other_word());
        let digits = kept.as_deref().unwrap_or(said.word());
        let is_dotted = written.has(Marks::DOT) && digits.strip_suffix('.') == Some(written.word());
        let is_first = written.count() == Some(1) && leading_number(digits) == Some(1) && !digits.contains([',', ':']);
        let is_date = |at: Cursor<'_>| self.kind(at) == Some(Kind::Date);
        let before_month = is_date(written.ahead(1)) || (written.ahead(1).word() == "de" && is_date(written.ahead(2)));
        if (kept.is_some() && digits == written.word()) || is_dotted || (is_first && before_month) {
            found.add(1, 1);
        }
    }

    /// Turkish "5'te" as "beşte", and "%25'i" as "yüzde yirmi beşi". Such words stay words, as "ona" is also "to him".
    pub(super) fn with_ending(&self, written: Cursor<'_>, said: Cursor<'_>, found: &mut Found<'_>) {
        let Some((numbers, numerals)) = self.numbers().zip(self.language.numerals.as_ref()) else { return };
        let Some(first_digit) = written.word().find(|c: char| c.is_ascii_digit()) else { return };
        let (sign, rest) = written.word().split_at(first_digit);
        let ending = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let Ok(value) = rest[..rest.len() - ending.len()].parse::<u64>() else { return };
        if ending.is_empty() || said.back(1).shares_raw_with_next() {
            return;
        }
        let mut typed = String::new();
        for (length, at) in (1..).zip((0..=MAX_TOKENS).map(|step| said.ahead(step))) {
            if at.shares_raw_with_next() {
                continue;
            }
            typed.extend([" ", &lower_case(at.raw(), self.language)]);
            let Some(stem) = typed.strip_suffix(ending) else { continue };
            let mut words = stem.split_whitespace().map(|word| numerals.word_of_stem(word));
            let has_unit = sign.is_empty() || words.next() == numbers.word_before(sign);
            let count = words.clone().count();
            if has_unit && numerals.cardinal(words).is_some_and(|spelt| (spelt.value, spelt.length) == (value, count)) {
                return found.add(1, length);
            }
        }
    }
}

fn leading_number(digits: &str) -> Option<u64> {
    digits.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}
