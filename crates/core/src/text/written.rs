//! Written forms that are always read one way: signs inside words, codes, rates and ligatures.

use foldhash::HashMap;
use serde::Deserialize;

use super::Language;
use super::basic::is_currency;

/// Every entry of `ligatures` has one of these.
pub(super) const LIGATURES: [&str; 2] = ["ae", "oe"];

/// The `[written]` table of a language file.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Written {
    /// Signs that are words of their own, also where they touch another.
    signs: String,
    /// Whether a quotation mark after a figure stands for feet or inches.
    pub primes: bool,
    /// Whether "B12" is two words.
    split_codes: bool,
    /// The letters that stay with a figure, as in "21st".
    figure_endings: Vec<String>,
    /// Abbreviations that are something else in capitals.
    pub acronyms: Vec<String>,
    /// Their spellings in mixed case that never stand for the acronym.
    pub not_acronyms: Vec<String>,
    /// Those that are titles only before a name, also in small letters.
    pub titles: Vec<String>,
    /// Words that make such a title an acronym, when they stand before it or after it.
    pub before_acronym: Vec<String>,
    pub after_acronym: Vec<String>,
    /// What follows the apostrophe of a contraction.
    pub clitics: Vec<String>,
    /// The word for the slash of a rate.
    per: String,
    /// What may follow that slash, and its name.
    rates: HashMap<String, String>,
    /// Parts of words with "ae" or "oe", and their plain spellings.
    ligatures: Vec<(String, String)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Letter,
    Digit,
    Symbol,
}

fn class(c: char) -> Option<Class> {
    match c {
        'a'..='z' | 'μ' => Some(Class::Letter),
        '0'..='9' => Some(Class::Digit),
        _ => (matches!(c, '%' | '°') || is_currency(c)).then_some(Class::Symbol),
    }
}

/// `word` in pieces, if `cuts` is true between any two of its characters. It is also given the rest of the word.
fn cut(word: &str, cuts: impl Fn(char, char, &str) -> bool) -> Option<Vec<&str>> {
    let mut pieces = Vec::new();
    let mut from = 0;
    for (before, (at, after)) in word.chars().zip(word.char_indices().skip(1)) {
        if cuts(before, after, &word[at..]) {
            pieces.push(&word[from..at]);
            from = at;
        }
    }
    (from > 0).then(|| {
        pieces.push(&word[from..]);
        pieces
    })
}

impl Written {
    /// The pieces of "r&d" or "c++".
    pub(super) fn cut_at_signs<'a>(&self, word: &'a str) -> Option<Vec<&'a str>> {
        let is_sign = |c: char| !c.is_ascii_alphanumeric() && self.signs.contains(c);
        if self.signs.is_empty() {
            return None;
        }
        cut(word, |before, after, _| is_sign(before) || is_sign(after))
    }

    /// The pieces of "b12", "50mcg" or "°c".
    pub(super) fn cut_code<'a>(&self, word: &'a str) -> Option<Vec<&'a str>> {
        if !self.split_codes || !(word.bytes().any(|byte| byte.is_ascii_digit()) || word.starts_with('°')) {
            return None;
        }
        cut(word, |before, after, rest| match (class(before), class(after)) {
            (Some(Class::Digit), Some(Class::Letter)) => !self.figure_endings.iter().any(|ending| ending == rest),
            (Some(before), Some(after)) => before != after,
            _ => false,
        })
    }

    pub(super) fn word_for_slash(&self) -> Option<&str> {
        Some(self.per.as_str()).filter(|per| !per.is_empty())
    }

    /// The words for the slash and what follows it, if `before/after` is a rate.
    pub(super) fn rate(&self, before: &str, after: &str, language: &Language) -> Option<(&str, &str)> {
        let name = self.rates.get(after)?;
        let is_unit = language.numbers.as_ref().is_some_and(|numbers| numbers.unit_named(before).is_some());
        let is_measure = is_unit || before.contains(|c: char| c.is_ascii_digit());
        // "Beats/min" is a rate, and "month/year" and "n/s" are not.
        let is_rate = match self.rates.get(before) {
            _ if is_measure => true,
            Some(other) => other != before && (before.len() > 1 || before == "g" || after.len() > 1 || after == "s"),
            None => after.len() > 1 && before.ends_with('s') || (before.len() > 1 && name != after),
        };
        is_rate.then_some((&self.per, name))
    }

    /// The plain spelling of a word such as "haemolytic", which no list holds all of.
    pub(super) fn without_ligatures(&self, word: &str) -> Option<String> {
        if !word
            .as_bytes()
            .array_windows::<2>()
            .any(|pair| LIGATURES.iter().any(|ligature| ligature.as_bytes() == pair))
        {
            return None;
        }
        let mut parts = self.ligatures.iter().filter(|part| word.contains(&part.0)).peekable();
        parts.peek()?;
        Some(parts.fold(word.to_owned(), |word, (from, to)| word.replace(from, to)))
    }
}
