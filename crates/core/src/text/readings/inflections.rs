//! Digits show no gender or case, so they agree with number words that do not agree with each other.

use super::cursor::Cursor;
use super::{Found, Reader};
use crate::Kind;
use crate::text::Marks;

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
        let kept = self.digits_of_kept_word(said.word());
        let digits = kept.as_deref().unwrap_or(said.word());
        let is_dotted = written.has(Marks::DOT) && digits.strip_suffix('.') == Some(written.word());
        let is_first = written.count() == Some(1) && leading_number(digits) == Some(1) && !digits.contains([',', ':']);
        let is_date = |at: Cursor<'_>| self.kind(at) == Some(Kind::Date);
        let before_month = is_date(written.ahead(1)) || (written.ahead(1).word() == "de" && is_date(written.ahead(2)));
        if (kept.is_some() && digits == written.word()) || is_dotted || (is_first && before_month) {
            found.add(1, 1);
        }
    }
}

fn leading_number(digits: &str) -> Option<u64> {
    digits.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}
