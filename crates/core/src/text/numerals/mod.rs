//! Number words of many languages, by Unicode CLDR's spell-out rules and the additions in `data/languages`.

mod grammar;
mod idioms;
mod neighbours;
mod respelling;
mod rule;

use std::borrow::Cow;
use std::cmp::Reverse;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use serde::Deserialize;

use super::shared::Shared;
use super::{Marks, Rules, Tokens, Vocabulary};
use grammar::{Grammar, MAX_NUMBER_BYTES, Reading};
use respelling::Respelling;

/// The `[numerals]` table of a language file.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Numerals {
    /// CLDR's rules, and then the spellings that it lacks.
    rules: String,
    more_rules: String,
    /// By set of rules: how its ordinals are written in digits, as `#.` or `#º`.
    ordinals: HashMap<String, String>,
    /// The sign between the digits and the ending.
    pub ordinal_link: Option<char>,
    /// Number words with another common meaning. Alone they are treated as inflected forms are.
    ambiguous: Vec<String>,
    /// Whether the day and year of a date are spoken as ordinals, and written as plain digits.
    ordinal_dates: bool,
    year_nouns: Vec<String>,
    /// The last word of a decimal such as "two wholes five tenths", with its count of digits.
    denominators: HashMap<String, usize>,
    halves: Option<idioms::Halves>,
    clipped: Option<idioms::Clipped>,
    /// Number words as they stand before an ending, and as they stand alone.
    stems: HashMap<String, String>,
    /// For a language whose numbers stand inside words.
    respelling: Option<Respelling>,
    /// Whether every number becomes digits, for a reader that wants its value.
    #[serde(skip)]
    in_digits: bool,
    #[serde(skip)]
    label: String,
    #[serde(skip)]
    grammar: OnceLock<Arc<Grammar>>,
}

/// A number in words at the start of some text.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spelt<'a> {
    /// How many words it takes.
    pub length: usize,
    pub value: u64,
    /// Its form in digits, if it is an ordinal.
    ordinal: Option<&'a str>,
    inflected: bool,
}

impl Spelt<'_> {
    fn digits(&self) -> String {
        self.ordinal.unwrap_or("#").replace('#', &self.value.to_string())
    }
}

/// Most numbers end within this many words, and the parse says when one might not.
const FIRST_WORDS: usize = 3;
/// One word for a larger number is a compound, whose many spellings no dictionary ranks.
const MAX_INFLECTED_VALUE: u64 = 1000;

impl Numerals {
    pub(super) fn of_language(self, label: &str, in_digits: bool) -> Self {
        Self { label: label.to_owned(), in_digits, ..self }
    }

    /// Built on first use, so that a text without number words never pays for it.
    fn grammar(&self) -> &Grammar {
        static BUILT: Shared<Grammar> = Shared::new();
        self.grammar.get_or_init(|| {
            let spaces_anywhere = self.respelling.as_ref().is_some_and(|respelling| !respelling.has_words());
            BUILT.get(&self.label, || Grammar::new(self.rules.lines().chain(self.more_rules.lines()), spaces_anywhere))
        })
    }

    fn spelt(&self, reading: &Reading, length: usize) -> Spelt<'_> {
        let ordinal = self.ordinals.get(&*self.grammar().names.0[usize::from(reading.set)]).map(String::as_str);
        Spelt { length, value: reading.value, ordinal, inflected: reading.inflected }
    }

    /// The numbers that `words` start with: longest first, then cardinals, then dictionary forms.
    fn all<'a>(&self, words: impl Iterator<Item = &'a str>) -> Vec<Spelt<'_>> {
        let grammar = self.grammar();
        let words = words.map(without_final_sigma).enumerate();
        let mut words = words.take_while(|(at, word)| *at == 0 || grammar.may_continue(word)).fuse().peekable();
        let mut text = String::with_capacity(64);
        let mut ends = Vec::new();
        let parse = loop {
            for (at, word) in words.by_ref().take(FIRST_WORDS.max(2 * ends.len())) {
                text.extend((at > 0).then_some(' '));
                text += &word;
                ends.push(text.len());
            }
            let parse = grammar.parse(&text);
            if !parse.ran_out || words.peek().is_none() || text.len() > MAX_NUMBER_BYTES {
                break parse;
            }
        };
        let whole_words = |reading: &Reading| Some(self.spelt(reading, ends.binary_search(&reading.end).ok()? + 1));
        let mut all = Vec::from_iter(parse.readings.iter().filter_map(whole_words));
        all.sort_by_key(|spelt| (Reverse(spelt.length), spelt.ordinal.is_some(), spelt.inflected));
        all
    }

    /// The cardinal that `words` start with.
    pub(crate) fn cardinal<'a>(&self, words: impl Iterator<Item = &'a str> + Clone) -> Option<Spelt<'_>> {
        let mut all = self.all(words.clone());
        all.retain(|spelt| spelt.ordinal.is_none());
        let longest = *all.first()?;
        if all.iter().all(|spelt| spelt.length == longest.length) || words.clone().nth(longest.length).is_none() {
            return Some(longest);
        }
        // In "two thousand three thousand" the three belongs to the second number.
        let reach = |first: &Spelt<'_>| {
            let second = self.all(words.clone().skip(first.length)).into_iter().find(|spelt| spelt.ordinal.is_none());
            second.filter(|second| second.value >= 100).map_or(0, |second| first.length + second.length)
        };
        let shorter = all.iter().filter(|spelt| spelt.length < longest.length && spelt.value >= 100);
        Some(shorter.copied().find(|spelt| reach(spelt) > longest.length).unwrap_or(longest))
    }

    pub(crate) fn word_of_stem<'a>(&'a self, stem: &'a str) -> &'a str {
        self.stems.get(stem).map_or(stem, String::as_str)
    }

    fn alone(&self, word: &str) -> Option<Spelt<'_>> {
        self.all(std::iter::once(word)).first().copied()
    }

    pub(crate) fn is_number_word(&self, word: &str) -> bool {
        self.respelling.is_none() && !self.is_ambiguous(word) && self.alone(word).is_some()
    }

    /// Whether a number, or a phrase that these rules rewrite, may start at `word`.
    pub(crate) fn may_start(&self, word: &str) -> bool {
        if let Some(respelling) = &self.respelling {
            return respelling.may_hold_number(word, self.grammar());
        }
        let parse = self.grammar().parse(&without_final_sigma(word));
        parse.ran_out
            || parse.readings.iter().any(|reading| reading.end == word.len())
            || self.halves.as_ref().is_some_and(|halves| halves.before == word)
    }

    pub(crate) fn may_belong(&self, word: &str) -> bool {
        self.may_start(word) || self.grammar().has_word(word)
    }

    fn is_ambiguous(&self, word: &str) -> bool {
        self.ambiguous.iter().any(|known| known == word)
    }

    /// The digits of a number word that stays a word when it stands alone, so that Russian "две" for "два" is an error.
    pub(crate) fn digits_of_kept_word(&self, word: &str) -> Option<String> {
        let spelt = self.alone(word).filter(|_| self.respelling.is_none())?;
        self.keeps(&spelt, word).then(|| spelt.digits())
    }

    fn keeps(&self, spelt: &Spelt<'_>, first_word: &str) -> bool {
        let is_inflected = spelt.inflected && spelt.value <= MAX_INFLECTED_VALUE;
        spelt.length == 1 && (is_inflected || self.is_ambiguous(first_word)) && !self.in_digits
    }
}

/// A Greek rule cannot know whether its sigma will end the word.
fn without_final_sigma(word: &str) -> Cow<'_, str> {
    word.strip_suffix('ς').map_or(word.into(), |stem| format!("{stem}σ").into())
}

/// Rewrites what the phrases of `numbers` do not know. It runs before them.
pub(super) fn rewrite(
    text: &str,
    rules: &Rules,
    vocabulary: &mut Vocabulary,
    tokens: &mut Tokens,
    scratch: &mut Tokens,
) {
    let Some(numerals) = &rules.language.numerals else { return };
    if let Some(respelling) = numerals.respelling.as_ref().filter(|_| !numerals.in_digits) {
        neighbours::separate(text, numerals, respelling, vocabulary, tokens, scratch);
        std::mem::swap(tokens, scratch);
    }
    scratch.clear();
    scratch.marks = tokens.marks;
    let mut start = 0;
    for clause in tokens.places.chunk_by(|place, _| !place.marks.contains(Marks::PAUSE)) {
        let range = start..start + clause.len();
        start = range.end;
        match &numerals.respelling {
            _ if clause.iter().all(|place| !place.marks.contains(Marks::NUMERIC)) => scratch.copy(tokens, range),
            Some(respelling) => respelling.rewrite(numerals, rules, vocabulary, &tokens.ids[range], clause, scratch),
            None => idioms::rewrite(numerals, rules, vocabulary, &tokens.ids[range], clause, scratch),
        }
    }
    std::mem::swap(tokens, scratch);
}

#[cfg(test)]
mod tests {
    use crate::text::Language;
    use crate::text::language_files::codes;

    #[test]
    fn every_number_that_the_rules_spell_reads_back_as_itself() {
        let mut languages = 0;
        let mut wrong = Vec::new();
        for code in codes() {
            let Some(numerals) = Language::load(code).unwrap().numerals else { continue };
            let grammar = numerals.grammar();
            assert_eq!(grammar.missing_sets(), [""; 0], "{code}");
            let cardinals = grammar.names.find("n").unwrap();
            for value in (0..130).chain((1..60).map(|step| step * step * step * 47 % 100_000)) {
                let mut text = String::new();
                grammar.spell(cardinals, value, &mut text).unwrap_or_else(|| panic!("{code} {value}"));
                let readings = grammar.parse(&text).into_owned().readings;
                let is_it = |reading: &super::Reading| reading.end == text.len() && reading.value == value;
                wrong.extend((!readings.iter().any(is_it)).then(|| format!("{code} {value} {text}")));
            }
            languages += 1;
        }
        assert_eq!(wrong, [""; 0]);
        assert!(languages >= 60, "{languages}");
    }
}
