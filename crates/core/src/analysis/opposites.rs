//! Words that mean the reverse of each other, by a list or by an affix.

use foldhash::HashMap;

use super::inflection::{adjectives, stems};
use super::lists::{ENGLISH_OPPOSITES, WordRules};
use super::relations::plain;
use crate::{ErrorKind, Kind};

/// What is left of a word without its affix. Shorter ones match by chance, as in "until" and "prefer".
const MIN_ROOT_BYTES: usize = 4;
const MIN_ADJECTIVE_BYTES: usize = 5;
/// Roots that agree this far are of one word, as in "hypotensive" and "hypertension".
const SHARED_ROOT_BYTES: usize = 5;

pub(super) struct Opposites {
    /// The pairs of the language's file and of the user's list.
    listed: HashMap<String, Vec<String>>,
    /// The opposed affixes, by the low bits of their outermost byte.
    prefixes: [Vec<String>; 32],
    suffixes: [Vec<String>; 32],
}

fn group(byte: Option<u8>) -> usize {
    usize::from(byte.unwrap_or_default() % 32)
}

impl Opposites {
    pub(super) fn new(rules: &WordRules, word_kinds: &[(String, ErrorKind)]) -> Self {
        let own =
            word_kinds.iter().filter(|entry| entry.1 == Kind::Reversal).filter_map(|entry| opposite_pair(&entry.0));
        let own = own.flat_map(|[one, other]| [(one, other), (other, one)]);
        let mut listed: HashMap<String, Vec<String>> = HashMap::default();
        for (one, other) in rules.opposites.pairs().chain(own) {
            for stem in stems(&plain(one), rules).into_iter().take(if rules.dictionary { 1 } else { usize::MAX }) {
                listed.entry(stem).or_default().push(plain(other).into_owned());
            }
        }
        let mut opposites = Self { listed, prefixes: Default::default(), suffixes: Default::default() };
        for (prefix, _) in rules.opposed_prefixes.pairs() {
            opposites.prefixes[group(prefix.bytes().next())].push(prefix.to_owned());
        }
        for (suffix, _) in rules.opposed_suffixes.pairs() {
            opposites.suffixes[group(suffix.bytes().last())].push(suffix.to_owned());
        }
        opposites
    }

    pub(super) fn is_empty(&self) -> bool {
        self.listed.is_empty()
    }

    fn of<'a>(&'a self, word: &str, rules: &WordRules) -> impl Iterator<Item = &'a str> + use<'a> {
        let in_wordnet = rules.dictionary && !rules.not_opposites.has(word);
        let antonyms = in_wordnet.then(|| ENGLISH_OPPOSITES.get(word)).flatten().into_iter().flatten();
        self.listed.get(word).into_iter().flatten().map(String::as_str).chain(antonyms.map(|word| -> &'a str { word }))
    }

    /// Whether some form of `word` has a listed opposite.
    pub(super) fn lists(&self, word: &str, rules: &WordRules) -> bool {
        let mut forms = stems(word, rules).into_iter().chain(adjectives(word).map(|found| found.1));
        forms.any(|form| self.of(&form, rules).next().is_some())
    }

    pub(super) fn has_affix(&self, word: &str, rules: &WordRules) -> bool {
        // The first letter rules out most prefixes, at less cost than a comparison of strings.
        let starts = |prefix: &str| prefix.bytes().next() == word.bytes().next() && word.starts_with(prefix);
        let may_be_negated = rules.negating.0.iter().chain(&rules.negating_adjectives.0).any(|prefix| starts(prefix));
        (may_be_negated && negated(word, rules).next().is_some())
            || self.prefixes[group(word.bytes().next())].iter().any(|prefix| word.starts_with(prefix))
            || self.suffixes[group(word.bytes().last())].iter().any(|suffix| word.ends_with(suffix))
    }

    pub(super) fn are(&self, one: &str, other: &str, rules: &WordRules) -> bool {
        let [ones, others] = [one, other].map(|word| stems(word, rules));
        let is_among = |word: &str, forms: &[String]| match rules.dictionary {
            true => forms.iter().any(|form| form == word) && !rules.not_opposites.has(word),
            false => stems(word, rules).iter().any(|stem| forms.contains(stem)),
        };
        let listed = ones.iter().any(|stem| self.of(stem, rules).any(|opposite| is_among(opposite, &others)));
        let compared = || {
            adjectives(one).any(|(ending, adjective)| {
                let mut alike = adjectives(other).filter(|found| found.0 == ending);
                alike.any(|found| self.of(&adjective, rules).any(|opposite| opposite == found.1))
            })
        };
        let negates = |word: &str, forms: &[String]| {
            negated(word, rules).any(|root| stems(root, rules).iter().any(|stem| forms.contains(stem)))
        };
        listed
            || (rules.dictionary && compared())
            || negates(one, &others)
            || negates(other, &ones)
            || have_opposed_affixes(one, other, rules)
    }
}

/// The two words of a `reversal` entry in the user's list, written as `left/right`.
pub fn opposite_pair(entry: &str) -> Option<[&str; 2]> {
    let words = entry.split_once('/').map(|(one, other)| [one.trim(), other.trim()]);
    words.filter(|words| words.iter().all(|word| !word.is_empty() && !word.contains(['/', ' '])))
}

/// The words that `word` negates by a prefix.
fn negated<'a>(word: &'a str, rules: &'a WordRules) -> impl Iterator<Item = &'a str> {
    let root = move |prefix: &String| Some(word.strip_prefix(prefix.as_str())?.trim_start_matches('-'));
    let is_adjective = |root: &&str| {
        root.len() >= MIN_ADJECTIVE_BYTES && rules.adjective_endings.0.iter().any(|end| root.ends_with(end.as_str()))
    };
    // So many words start with an "a", such as "awhile" and "atopic".
    let is_long_enough = move |root: &&str| root.len() > MIN_ADJECTIVE_BYTES || word.strip_prefix('a') != Some(root);
    let any = rules.negating.0.iter().filter_map(root).filter(|root| root.len() >= MIN_ROOT_BYTES);
    let roots =
        any.chain(rules.negating_adjectives.0.iter().filter_map(root).filter(is_adjective).filter(is_long_enough));
    roots.filter(move |_| !rules.not_negated.has(word))
}

fn have_opposed_affixes(one: &str, other: &str, rules: &WordRules) -> bool {
    let is_one_root = |(one, other): (&str, &str)| {
        let shared = one.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
        let stems_agree = || stems(one, rules).iter().any(|stem| stems(other, rules).contains(stem));
        shared >= SHARED_ROOT_BYTES || (shared >= MIN_ROOT_BYTES && stems_agree())
    };
    let mut prefixed =
        rules.opposed_prefixes.pairs().filter_map(|(a, b)| one.strip_prefix(a).zip(other.strip_prefix(b)));
    let mut suffixed =
        rules.opposed_suffixes.pairs().filter_map(|(a, b)| one.strip_suffix(a).zip(other.strip_suffix(b)));
    (prefixed.any(is_one_root) || suffixed.any(|(one, other)| one == other))
        && !(rules.not_negated.has(one) || rules.not_negated.has(other))
}
