//! Numbers, money and clock times: one way of writing each, whether it came in words or digits.

mod cardinal;
mod figure;
mod phrase;
mod queries;
mod written;

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use serde::Deserialize;

use super::numerals::Numerals;
use super::{Language, Marks, Place, Tokens, Vocabulary};
use crate::Kind;
use cardinal::Cardinals;
use phrase::{Phrase, Words};

/// The `[numbers]` table of a language file.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct NumbersFile {
    decimal_sign: char,
    /// Whether "1 000" is one number.
    space_groups: bool,
    /// Whether "3." is an ordinal.
    ordinal_dot: bool,
    /// Whether "nineteen eighty" is a year.
    paired_years: bool,
    /// Whether a decimal may begin at its point, as "point five grams" does.
    bare_point: bool,
    /// Words after which the word for the point is a noun.
    before_noun: Vec<String>,
    minus: Vec<String>,
    point: Vec<String>,
    half: Vec<String>,
    /// Words for the digit 0 that are no number alone.
    zero_digit: Vec<String>,
    one_before_scale: Vec<String>,
    /// Words that are numbers only within a longer number or before a unit.
    not_alone: Vec<String>,
    other_senses: Vec<OtherSense>,
    /// By an ordinal that is also a unit: the nouns that it measures, as in "a twenty second delay".
    measured_nouns: HashMap<String, Vec<String>>,
    units: Vec<UnitNames>,
    cents_joiners: Vec<String>,
    clock: Clock,
    /// Words for powers of ten from a thousand up, with their count of zeros.
    scales: HashMap<String, u32>,
    /// Short scales after a sum of money, as in "$5k".
    money_scales: HashMap<String, String>,
    same_suffix: HashMap<String, String>,

    /// Words that count up from their key; `/` separates words of one value.
    /// Only for a language without `[numerals]`.
    cardinals: HashMap<String, String>,
    multipliers: HashMap<String, u64>,
    /// Ordinals and decades, by the suffix they take in digits.
    suffixed: HashMap<String, HashMap<String, u64>>,
    joiners: Vec<String>,
    /// Whether a digit after hundreds or thousands needs a joiner.
    digits_need_joiner: bool,
    /// Whether a digit after tens does.
    units_need_joiner: bool,
    never_after_tens: Vec<String>,
    only_after_tens: HashMap<String, u64>,
}

/// Where a number word that stands alone is another word, as Hindi "दो" (two) is "give" in "मुझे पानी दो".
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct OtherSense {
    word: String,
    /// Words right before it that always show the other sense.
    after: Vec<String>,
    /// Words that do so where it ends a clause.
    last_after: Vec<String>,
    /// The same, with one word between or none.
    last_near: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct UnitNames {
    /// Singular, plural, then symbols and other spellings.
    names: Vec<String>,
    /// The unit that is a hundredth of this one.
    cents: Option<String>,
    /// A word for the unit that stands before its number.
    before: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Clock {
    /// The word after a full hour, then its other spellings.
    hour: Vec<String>,
    /// Whether that word also stands between hours and minutes.
    between: bool,
    half_days: Vec<String>,
}

pub(crate) struct Numbers {
    file: NumbersFile,
    cardinals: Cardinals,
    /// By first word: each name of a unit, and the unit's index.
    unit_names: HashMap<String, Vec<(String, usize)>>,
    /// Words that may open a phrase without being numbers.
    openers: HashSet<String>,
}

impl Numbers {
    pub(super) fn decimal_sign(&self) -> char {
        self.file.decimal_sign
    }

    pub(super) fn new(file: NumbersFile, numerals: Option<Arc<Numerals>>) -> Self {
        let mut unit_names: HashMap<String, Vec<(String, usize)>> = HashMap::default();
        let mut openers: HashSet<String> = file.minus.iter().chain(&file.one_before_scale).cloned().collect();
        if file.bare_point {
            openers.extend(file.point.iter().chain(&file.zero_digit).cloned());
        }
        for (index, unit) in file.units.iter().enumerate() {
            for name in &unit.names {
                let first = name.split(' ').next().unwrap_or_default();
                unit_names.entry(first.to_owned()).or_default().push((name.clone(), index));
            }
            openers.extend(unit.names.iter().filter(|name| written::is_symbol(name)).chain(&unit.before).cloned());
        }
        Self { cardinals: Cardinals::new(&file, numerals), file, unit_names, openers }
    }

    pub(super) fn may_start(&self, word: &str) -> bool {
        word.trim_start_matches(['-', '.']).starts_with(|c: char| c.is_ascii_digit())
            || self.openers.contains(word)
            || self.is_number_word(word)
    }

    /// The listed words that [`Self::may_start`] a number. An article is left out, as it needs another of them.
    pub(super) fn first_words(&self) -> impl Iterator<Item = &str> {
        let openers = self.openers.iter().filter(|word| !self.file.one_before_scale.contains(word));
        let cardinals = self.cardinals.listed_words().filter(|word| self.cardinals.knows(word));
        openers.chain(self.file.scales.keys()).chain(cardinals).map(String::as_str)
    }

    /// The number words that are other words too.
    pub(super) fn articles_and_homonyms(&self) -> impl Iterator<Item = &str> {
        self.file
            .one_before_scale
            .iter()
            .chain(self.file.other_senses.iter().map(|sense| &sense.word))
            .map(String::as_str)
    }

    pub(super) fn may_belong(&self, word: &str) -> bool {
        let mut links = self.file.point.iter().chain(&self.file.joiners).chain(&self.file.clock.half_days);
        self.may_start(word)
            || self.unit_names.contains_key(word)
            || links.any(|link| link == word)
            || self.cardinals.has_part(word)
    }

    pub(super) fn is_point(&self, word: &str) -> bool {
        self.file.point.iter().any(|point| point == word)
    }

    pub(super) fn is_number_word(&self, word: &str) -> bool {
        self.file.scales.contains_key(word) || self.cardinals.knows(word)
    }
}

/// Rewrites each number phrase in `tokens`.
pub(super) fn rewrite(language: &Language, vocabulary: &mut Vocabulary, tokens: &mut Tokens, scratch: &mut Tokens) {
    let Some(numbers) = &language.numbers else { return };
    scratch.clear();
    let mut done = 0;
    let mut at = 0;
    while let Some(passed) = tokens.places[at..].iter().position(|place| place.marks.contains(Marks::NUMERIC)) {
        at += passed;
        let words = Words { ids: &tokens.ids[at..], places: &tokens.places[at..], vocabulary, numbers };
        let follows_figure =
            || vocabulary.text(tokens.ids[at - 1]).trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
        let after_number =
            || at > 0 && !tokens.places[at - 1].marks.contains(Marks::PAUSE) && (at == done || follows_figure());
        let phrase = (!numbers.is_noun(tokens, at, vocabulary)).then(|| numbers.phrase(words, after_number()));
        let is_number = |phrase: &Phrase| phrase.length > 1 || !numbers.is_other_word(tokens, at, vocabulary);
        let Some(Phrase { length, text, kind }) = phrase.flatten().filter(is_number) else {
            at += 1;
            continue;
        };
        scratch.copy(tokens, done..at);
        let mut place = tokens.places[at].through(tokens.places[at + length - 1]);
        // French "un" is written 1 like any number, but is an article all the same.
        if length > 1 || place.kind != Kind::Function {
            place.kind = kind;
        }
        let first = scratch.len();
        text.split(' ').for_each(|word| {
            scratch.push(vocabulary.id(word), Place { marks: place.marks - Marks::FOLLOWING, ..place })
        });
        scratch.places.last_mut().into_iter().for_each(|last| *last = place);
        if scratch.ids[first..] != tokens.ids[at..at + length] {
            scratch.marks |= Marks::CHANGED_BY_STANDARD;
        }
        at += length;
        done = at;
    }
    if done > 0 {
        scratch.copy(tokens, done..tokens.len());
        std::mem::swap(tokens, scratch);
    }
}
