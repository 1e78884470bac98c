//! How a word that was written relates to the one that was said: its opposite, a near miss, or just another word.

use std::borrow::Cow;

use foldhash::HashMap;

use super::inflection::share_stem;
use super::lists::{ENGLISH_IRREGULAR, WordRules, is_english_word, is_french_word};
use super::opposites::Opposites;
use crate::text::{Language, Rules, Vocabulary};

/// A longer "word" is an unspaced sentence.
const MAX_WORD_BYTES: usize = 64;
/// One slip in a shorter word leaves it open which word was meant.
const MIN_LETTERS_FOR_A_SLIP: usize = 5;
/// Spellings of one sound in English, each with the one that stands for it.
const SAME_SOUNDS: [(&str, &str); 9] =
    [("'", ""), ("ph", "f"), ("ck", "k"), ("c", "k"), ("z", "s"), ("y", "i"), ("ei", "ie"), ("ae", "e"), ("oe", "e")];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Relation {
    Opposite,
    /// A misspelling or an inflection.
    NearMiss,
    Other,
}

pub(super) struct Relations {
    pub rules: WordRules,
    opposites: Opposites,
    /// By lasting id, once known.
    traits: Vec<Option<Traits>>,
    /// Of the pairs of lasting ids that their traits did not settle.
    known: HashMap<[u32; 2], Relation>,
}

/// What rules out most pairs at no cost.
#[derive(Clone, Copy)]
struct Traits {
    initial: Option<char>,
    is_irregular: bool,
    /// Whether all its forms start as it is written.
    is_regular: bool,
    /// `None` until it is needed, as it takes the longest to find.
    is_listed: Option<bool>,
    has_affix: bool,
}

/// The word in small letters and without the punctuation around it, which the normaliser `none` leaves.
pub(super) fn plain(word: &str) -> Cow<'_, str> {
    if word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return word.into();
    }
    word.trim_matches(|c: char| c.is_ascii_punctuation() || "«»“”‘’„…¿¡".contains(c))
        .to_lowercase()
        .replace('’', "'")
        .into()
}

impl Relations {
    pub(super) fn new(text_rules: &Rules) -> Self {
        let rules = WordRules::of(&text_rules.language.code);
        let opposites = Opposites::new(&rules, &text_rules.settings.word_kinds);
        Self { rules, opposites, traits: Vec::new(), known: HashMap::default() }
    }

    pub(super) fn knows_opposites(&self) -> bool {
        !self.opposites.is_empty()
    }

    /// The words that it must know again by their ids.
    pub(super) fn listed_words(&self) -> impl Iterator<Item = &str> {
        self.rules.dictionary.then(|| ENGLISH_IRREGULAR.first_words()).into_iter().flatten()
    }

    pub(super) fn between(&mut self, ids: [u32; 2], vocabulary: &Vocabulary, language: &Language) -> Relation {
        let words = ids.map(|id| vocabulary.text(id));
        let one = self.traits(ids[0], words[0], vocabulary);
        let other = self.traits(ids[1], words[1], vocabulary);
        let may_be_listed = !(one.is_regular && other.is_regular) || self.opposites.may_list_pair(words[0], words[1]);
        let may_oppose = one.has_affix || other.has_affix || (may_be_listed && self.are_listed(ids, vocabulary));
        let may_be_near = one.initial == other.initial || one.is_irregular || other.is_irregular;
        if !(may_oppose || may_be_near) {
            return Relation::Other;
        }
        let find = || {
            let [said, written] = words.map(plain);
            if said.len().max(written.len()) > MAX_WORD_BYTES {
                Relation::Other
            } else if may_oppose && self.opposites.are(&said, &written, &self.rules) {
                Relation::Opposite
            } else if may_be_near && is_near_miss(&said, &written, &self.rules, language) {
                Relation::NearMiss
            } else {
                Relation::Other
            }
        };
        if ids.iter().any(|&id| vocabulary.is_of_row(id)) {
            find()
        } else {
            *self.known.entry(ids).or_insert_with(find)
        }
    }

    /// Whether two words that are no near miss are known to be different words. Outside English a misspelling or an
    /// inflection can pass for one, so they must be look-alikes that differ inside, as prednisona and prednisolona do.
    pub(super) fn are_two_words(&self, ids: [u32; 2], vocabulary: &Vocabulary, language: &Language) -> bool {
        self.rules.dictionary || {
            let words = ids.map(|id| vocabulary.text(id));
            differ_inside(words) && (language.code != "fr" || words.into_iter().all(is_french_word))
        }
    }

    /// Whether both words, whose traits are known, have a listed opposite.
    fn are_listed(&mut self, ids: [u32; 2], vocabulary: &Vocabulary) -> bool {
        // A lasting id may have been asked of before.
        let ids = if vocabulary.is_of_row(ids[0]) { [ids[1], ids[0]] } else { ids };
        ids.into_iter().all(|id| {
            let find = || self.opposites.lists(&plain(vocabulary.text(id)), &self.rules);
            let known = self.traits.get_mut(id as usize).and_then(Option::as_mut);
            known.map_or_else(find, |traits| *traits.is_listed.get_or_insert_with(find))
        })
    }

    #[inline(always)]
    fn traits(&mut self, id: u32, word: &str, vocabulary: &Vocabulary) -> Traits {
        if vocabulary.is_of_row(id) {
            return self.traits_of_unlisted(word);
        }
        self.traits.get(id as usize).copied().flatten().unwrap_or_else(|| self.learn(id, word, vocabulary))
    }

    /// `word` is [`plain`], and no irregular form.
    #[inline(always)]
    fn traits_of_unlisted(&self, word: &str) -> Traits {
        let has_affix = self.opposites.has_affix(word, &self.rules);
        Traits { initial: word.chars().next(), is_irregular: false, is_regular: true, is_listed: None, has_affix }
    }

    #[cold]
    fn learn(&mut self, id: u32, written: &str, vocabulary: &Vocabulary) -> Traits {
        let word = plain(written);
        let is_irregular = self.rules.dictionary && ENGLISH_IRREGULAR.get(&word).is_some();
        let is_regular = !is_irregular && word == written;
        let traits = Traits { is_irregular, is_regular, ..self.traits_of_unlisted(&word) };
        self.traits.resize(vocabulary.len(), None);
        *self.traits[id as usize].insert(traits)
    }
}

fn differ_inside([one, other]: [&str; 2]) -> bool {
    one.chars().take(2).eq(other.chars().take(2))
        && one.chars().rev().take(2).eq(other.chars().rev().take(2))
        && one.chars().count().min(other.chars().count()) >= MIN_LETTERS_FOR_A_SLIP
}

fn is_near_miss(said: &str, written: &str, rules: &WordRules, language: &Language) -> bool {
    let [one, other] = [said, written].map(|word| language.american_spelling(word).unwrap_or(word));
    share_stem(one, other, rules)
        || (rules.dictionary && is_misspelling(one, other))
        || (language.code == "fr" && is_french_word(one) != is_french_word(other) && is_one_slip(one, other))
}

/// No dictionary has every drug, so two unknown words are one only if they are read alike.
fn is_misspelling(one: &str, other: &str) -> bool {
    let is_word = |word: &str| word.split_once('\'').map_or_else(|| is_english_word(word), |_| true);
    // The dictionary is too large for the processor's cache, and so is asked last.
    match (sound_alike(one, other), is_one_slip(one, other)) {
        (true, _) => !(is_word(one) && is_word(other)),
        (false, is_slip) => is_slip && is_word(one) != is_word(other),
    }
}

fn sound_alike(one: &str, other: &str) -> bool {
    // Words that differ in a letter which no respelling touches need not be respelt.
    let bit = |byte: u8| 1u32 << (byte % 32);
    let letters = |word: &str| word.bytes().fold(0, |bits, byte| bits | bit(byte));
    let respelt = SAME_SOUNDS.iter().fold(bit(b'e'), |bits, (from, to)| bits | letters(from) | letters(to));
    (letters(one) ^ letters(other)) & !respelt == 0 && sounds(one) == sounds(other)
}

fn sounds(word: &str) -> Vec<char> {
    let respell =
        |word: String, (from, to): &(&str, &str)| if word.contains(from) { word.replace(from, to) } else { word };
    let respelt = SAME_SOUNDS.iter().fold(word.to_owned(), respell);
    let mut letters: Vec<char> = respelt.strip_suffix('e').unwrap_or(&respelt).chars().collect();
    letters.dedup();
    letters
}

/// Whether one letter was changed, added or left out, or two were swapped.
fn is_one_slip(one: &str, other: &str) -> bool {
    if one.is_ascii() && other.is_ascii() {
        return are_one_slip_apart(one.as_bytes(), other.as_bytes());
    }
    are_one_slip_apart(&Vec::from_iter(one.chars()), &Vec::from_iter(other.chars()))
}

fn are_one_slip_apart<Letter: PartialEq>(one: &[Letter], other: &[Letter]) -> bool {
    let start = one.iter().zip(other).take_while(|(a, b)| a == b).count();
    let end = one[start..].iter().rev().zip(other[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    let is_slip = match [one, other].map(|word| &word[start..word.len() - end]) {
        [[_] | [], [_] | []] => true,
        [[a, b], [c, d]] => a == d && b == c,
        _ => false,
    };
    is_slip && one.len().min(other.len()) >= MIN_LETTERS_FOR_A_SLIP
}
