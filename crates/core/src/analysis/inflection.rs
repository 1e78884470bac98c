//! The stems that a word may be an inflection of.

use std::borrow::Cow;

use super::lists::{ENGLISH_IRREGULAR, WordRules};

const MIN_STEM_BYTES: usize = 3;
/// They only look like inflections.
const UNINFLECTED: [&str; 14] = [
    "news", "goods", "means", "evening", "morning", "herring", "earring", "pudding", "ceiling", "wicked", "rugged",
    "ragged", "crooked", "united",
];

/// Whether `test` holds of any stem that `word` may have. The word itself is the first.
pub(super) fn any_stem(word: &str, rules: &WordRules, test: &mut dyn FnMut(&str) -> bool) -> bool {
    test(word)
        || (rules.dictionary && any_english_stem(word, test))
        || rules.inflections.iter().any(|endings| {
            // A stem is held as its first form, so that stems of different sets of endings stay apart.
            let first = endings.in_order[0].trim_start_matches('-');
            let bare = endings.in_order[1..].iter().filter_map(|ending| word.strip_suffix(ending.as_str()));
            bare.filter(|stem| stem.len() >= MIN_STEM_BYTES).any(|stem| test(&joined(stem, first)))
        })
}

/// Whether they are forms of one word.
pub(super) fn share_stem(one: &str, other: &str, rules: &WordRules) -> bool {
    any_stem(one, rules, &mut |stem| any_stem(other, rules, &mut |other| other == stem))
}

fn joined<'a>(stem: &'a str, ending: &str) -> Cow<'a, str> {
    if ending.is_empty() { stem.into() } else { [stem, ending].concat().into() }
}

fn any_english_stem(word: &str, test: &mut dyn FnMut(&str) -> bool) -> bool {
    if ENGLISH_IRREGULAR.get(word).is_some_and(|mut bases| bases.any(&mut *test)) {
        return true;
    }
    let mut holds = |stem: &str, ending: &str| {
        stem.len() + ending.len() >= MIN_STEM_BYTES
            && stem.contains(is_vowel) | (ending == "y")
            && word.is_ascii()
            && !UNINFLECTED.contains(&word)
            && test(&joined(stem, ending))
    };
    if let Some(owner) = word.strip_suffix("'s") {
        holds(owner, "")
    } else if let Some(stem) = word.strip_suffix("ies").or(word.strip_suffix("ied")) {
        holds(stem, "y") || holds(stem, "ie")
    } else if let Some(stem) = word.strip_suffix('s').filter(|stem| !stem.ends_with('s')) {
        let takes_es = |stem: &&str| ["s", "x", "z", "ch", "sh", "o"].iter().any(|end| stem.ends_with(end));
        holds(stem, "") || stem.strip_suffix('e').filter(takes_es).is_some_and(|stem| holds(stem, ""))
    } else if let Some(stem) = word.strip_suffix("men") {
        holds(stem, "man")
    } else if let Some(stem) = word.strip_suffix("eed") {
        // "Agreed", but not "seed".
        stem.len() > 1 && holds(stem, "ee")
    } else if let Some(stem) = word.strip_suffix("ed").or(word.strip_suffix("ing")).filter(|stem| stem.is_ascii()) {
        before_vowel(stem).any(|(stem, ending)| holds(stem, ending))
    } else {
        false
    }
}

fn is_vowel(letter: char) -> bool {
    "aeiouy".contains(letter)
}

/// What the ASCII `stem` was before an ending with a vowel: "hopp" was "hop", and "hop" was "hope".
fn before_vowel(stem: &str) -> impl Iterator<Item = (&str, &'static str)> {
    let is_doubled = matches!(stem.as_bytes(), [.., one, other] if one == other);
    let would_double = stem.matches(is_vowel).count() == 1
        && !stem.ends_with(['w', 'x'])
        && stem.rfind(is_vowel).is_some_and(|vowel| vowel + 2 == stem.len());
    let undoubled = is_doubled.then(|| (&stem[..stem.len() - 1], ""));
    [(!would_double).then_some((stem, "")), (!is_doubled).then_some((stem, "e")), undoubled].into_iter().flatten()
}

/// An English word's ending of degree or manner, with each adjective that it may have been added to.
pub(super) fn adjectives(word: &str) -> impl Iterator<Item = (&'static str, Cow<'_, str>)> {
    let cut = match word.as_bytes() {
        [.., b'e', b'r'] => Some("er"),
        [.., b'e', b's', b't'] => Some("est"),
        [.., b'l', b'y'] => Some("ly"),
        _ => None,
    };
    let cut = cut.map(|ending| (ending, &word[..word.len() - ending.len()])).into_iter();
    cut.filter(|cut| cut.1.is_ascii() && cut.1.len() >= MIN_STEM_BYTES).flat_map(|(ending, stem)| {
        let with_y = stem.strip_suffix('i').map(|stem| (stem, "y"));
        before_vowel(stem).chain(with_y).chain([(stem, "")]).map(move |(stem, end)| (ending, joined(stem, end)))
    })
}
