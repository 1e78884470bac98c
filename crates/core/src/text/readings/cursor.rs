//! A point in a tokenised text, from which a rule looks at the words and at how they were typed.

use super::super::numbers::Numbers;
use super::super::{Marks, Place, Tokens, Vocabulary};

/// A longer gap between two words holds text that was dropped or not chosen.
const MAX_GAP_BYTES: usize = 12;

/// A text and its tokens, which must have places.
pub(crate) struct Side<'a> {
    pub text: &'a str,
    pub tokens: &'a Tokens,
    pub vocabulary: &'a Vocabulary,
}

impl<'a> Side<'a> {
    #[inline]
    pub(crate) fn at(&'a self, at: usize) -> Cursor<'a> {
        Cursor { side: self, at, word: self.tokens.ids.get(at).map_or("", |&id| self.vocabulary.text(id)) }
    }

    /// Whether the token `at` is no first part of a typed word, and no part of an address.
    #[inline]
    pub(crate) fn stands_alone(&self, at: usize) -> bool {
        let cursor = Cursor { side: self, at, word: "" };
        !cursor.shares_raw_with_next() && !cursor.touches_neighbour()
    }
}

/// Outside the text, its word is empty.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    side: &'a Side<'a>,
    at: usize,
    word: &'a str,
}

pub(super) fn is_figure(word: &str) -> bool {
    matches!(word.as_bytes(), [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..])
}

pub(super) fn all_digits(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

impl<'a> Cursor<'a> {
    pub(super) fn ahead(self, count: usize) -> Self {
        self.side.at(self.at.wrapping_add(count))
    }

    pub(super) fn back(self, count: usize) -> Self {
        self.side.at(self.at.wrapping_sub(count))
    }

    /// The canonical word.
    pub(super) fn word(self) -> &'a str {
        self.word
    }

    fn place(self) -> Place {
        self.place_beside(0)
    }

    fn place_beside(self, step: isize) -> Place {
        self.side.tokens.places.get(self.at.wrapping_add_signed(step)).copied().unwrap_or_default()
    }

    pub(super) fn has(self, marks: Marks) -> bool {
        self.place().marks.contains(marks)
    }

    /// What was typed for the word. The words of one amount, code or contraction all have the whole of it.
    pub(super) fn raw(self) -> &'a str {
        self.side.text.get(self.place().span()).unwrap_or_default()
    }

    pub(super) fn shares_raw_with_next(self) -> bool {
        let span = self.place().span();
        !span.is_empty() && span == self.place_beside(1).span()
    }

    /// The punctuation and white space before the word, or after the last one.
    pub(super) fn gap(self) -> &'a str {
        if self.back(1).shares_raw_with_next() {
            return "";
        }
        let end = if self.at == self.side.tokens.len() { self.side.text.len() } else { self.place().span().start };
        let gap = self.side.text.get(self.back(1).place().span().end..end);
        gap.filter(|gap| gap.len() <= MAX_GAP_BYTES && !gap.contains(char::is_alphanumeric)).unwrap_or(" ")
    }

    /// Whether a full stop with no space stands on either side, as in an address.
    pub(super) fn touches_neighbour(self) -> bool {
        let dot_between = |left: Place, right: Place| left.marks.contains(Marks::DOT) && left.end + 1 == right.start;
        dot_between(self.place(), self.place_beside(1)) || dot_between(self.place_beside(-1), self.place())
    }

    pub(super) fn is_figure(self) -> bool {
        is_figure(self.word())
    }

    /// Whether digits were typed.
    pub(super) fn is_written(self) -> bool {
        self.raw().contains(char::is_numeric)
    }

    /// See [`Numbers::is_other_word`].
    pub(super) fn is_other_word(self, numbers: &Numbers) -> bool {
        numbers.is_other_word(self.side.tokens, self.at, self.side.vocabulary)
    }

    /// The value of a word of digits alone.
    pub(super) fn count(self) -> Option<u64> {
        Some(self.word()).filter(|word| all_digits(word))?.parse().ok()
    }

    /// The value of "21st", "3e" or "3.".
    pub(super) fn ordinal(self) -> Option<u64> {
        let (digits, ending) = self.word().split_at(self.word().find(|c: char| !c.is_ascii_digit())?);
        // "80s" is a decade.
        (ending != "s" && !ending.contains(char::is_numeric)).then(|| digits.parse().ok())?
    }

    pub(super) fn is_in_capitals(self) -> bool {
        self.has(Marks::CAPITAL) && !self.has(Marks::HAS_LOWER_CASE)
    }

    /// Whether the text has both capitals and small letters, so that they tell something.
    pub(super) fn is_cased(self) -> bool {
        self.side.tokens.marks.contains(Marks::CAPITAL | Marks::HAS_LOWER_CASE)
    }

    pub(super) fn opens_sentence(self) -> bool {
        self.at == 0 || self.back(1).has(Marks::STOP)
    }

    pub(super) fn is_in(self, words: &[String]) -> bool {
        let word = self.word();
        words.iter().any(|known| known == word)
    }

    /// The length of `phrase`, if it stands here. "Second" stands where it has become "2nd".
    pub(super) fn phrase(self, phrase: &str) -> Option<usize> {
        let mut length = 0;
        if !self.is_figure() && phrase.as_bytes().first() != self.word.as_bytes().first() {
            return None;
        }
        for word in phrase.split(' ') {
            let at = self.ahead(length);
            if at.word() != word && !(at.is_figure() && at.raw().eq_ignore_ascii_case(word)) {
                return None;
            }
            length += 1;
        }
        Some(length)
    }

    /// The length of the longest of `phrases` that stands here.
    pub(super) fn one_of(self, phrases: &[String]) -> Option<usize> {
        phrases.iter().filter_map(|phrase| self.phrase(phrase)).max()
    }
}
