//! Roman numerals, where they cannot well be words or acronyms.

use super::cursor::Cursor;
use super::{Found, Reader};
use crate::Kind;
use crate::text::Marks;

const NUMERALS: [(&str, u64); 13] = [
    ("m", 1000),
    ("cm", 900),
    ("d", 500),
    ("cd", 400),
    ("c", 100),
    ("xc", 90),
    ("l", 50),
    ("xl", 40),
    ("x", 10),
    ("ix", 9),
    ("v", 5),
    ("iv", 4),
    ("i", 1),
];
/// Intravenous, and the like: numerals only after a word such as "stage".
const ALSO_WORDS: [&str; 5] = ["iv", "vi", "xi", "xx", "xxx"];

fn numeral(mut value: u64) -> String {
    let mut numeral = String::new();
    for (letters, worth) in NUMERALS {
        numeral.extend(std::iter::repeat_n(letters, (value / worth) as usize));
        value %= worth;
    }
    numeral
}

/// Whether the word is the second numeral of "II-XII" or "III/VI".
pub(super) fn follows_numeral(at: Cursor<'_>) -> bool {
    let is_numeral = |word: &str| !word.is_empty() && word.bytes().all(|byte| b"IVX".contains(&byte));
    let first = at.back(1).raw();
    is_numeral(first) && is_numeral(at.raw()) && first != at.raw() && matches!(at.gap(), "-" | "–" | "/")
}

impl Reader<'_> {
    /// "Type II" as "type two", "Henry VIII" as "Henry the eighth", "IIb" as "two b", and "XIXe" as "19e".
    pub(super) fn roman_numeral(&self, written: Cursor<'_>, said: Cursor<'_>, found: &mut Found<'_>) {
        let word = written.word();
        if !word.starts_with(['i', 'v', 'x', 'l', 'm']) {
            return;
        }
        let the = usize::from(said.is_in(&self.file.the));
        let number = said.ahead(the);
        let value = if the == 0 { number.count() } else { None }.or_else(|| number.ordinal());
        let value = value.or_else(|| self.value_of_kept_word(number));
        let Some(numeral) = value.filter(|value| (1..3000).contains(value)).map(numeral) else { return };
        let Some(ending) = word.strip_prefix(&numeral).filter(|_| self.is_numeral(written, &numeral)) else { return };
        let own_ending = number.word().trim_start_matches(|c: char| c.is_ascii_digit());
        let is_ordinal_ending = ending.len() <= 4
            && !own_ending.is_empty()
            && !ending.starts_with(['i', 'v', 'x'])
            && ending.contains(own_ending);
        if ending.is_empty() || is_ordinal_ending {
            found.add(1, the + 1);
        } else if own_ending.is_empty() && matches!(ending, "a" | "b" | "c") && number.ahead(1).word() == ending {
            found.add(1, 2);
        }
    }

    fn is_numeral(&self, at: Cursor<'_>, numeral: &str) -> bool {
        let before = at.back(1);
        let in_capitals =
            !at.raw().is_ascii() || at.raw().bytes().take(numeral.len()).all(|byte| byte.is_ascii_uppercase());
        let is_name = at.has(Marks::CAPITAL) && !in_capitals;
        let is_small = numeral.bytes().all(|letter| b"ivx".contains(&letter));
        let follows = self.file.numbered.has(before.word()) && !before.has(Marks::PAUSE);
        let is_numbered = follows || follows_numeral(at) || self.file.before_numbered.has(at.ahead(1).word());
        let is_common = self.file.numerals_in_capitals;
        match numeral {
            _ if is_name || (is_common && !in_capitals && numeral.len() < 2) => false,
            "i" if at.word() == "i" => is_numbered && !self.may_be_pronoun(at),
            // "Part D" and "size L" are letters.
            _ if is_numbered => {
                is_small || (numeral.len() > 1 && !numeral.contains(['c', 'd', 'm'])) || numeral.len() > 3
            }
            // Only a numeral has an ending in small letters, as "Ve" and "Ier" have.
            _ if in_capitals && is_small && at.word() != numeral => is_common || numeral.len() > 1,
            _ if numeral.len() == 1 => false,

            _ if ALSO_WORDS.contains(&numeral) => in_capitals && numeral != "iv" && is_common,
            _ => (is_small && (in_capitals || at.word() == numeral)) || (in_capitals && numeral.len() > 4),
        }
    }

    /// "The part I played", unlike "a type I error" and "World War I ended".
    fn may_be_pronoun(&self, at: Cursor<'_>) -> bool {
        let noun = at.back(1);
        let next = at.ahead(1);
        let is_title = noun.is_cased() && noun.has(Marks::CAPITAL) && !noun.opens_sentence();
        if next.word().is_empty() || at.has(Marks::PAUSE) || self.file.after_numeral.has(next.word()) || is_title {
            return false;
        }
        let is_verb = self.kind(next) == Some(Kind::Negation)
            || self.is_participle(next.word())
            || self.file.after_pronoun.has(next.word());
        is_verb || (2..=3).any(|step| self.file.determiners.has(at.back(step).word()))
    }
}
