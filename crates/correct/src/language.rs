//! How common a language's words are, and how its spelling sounds.

use std::sync::OnceLock;

use foldhash::HashMap;

use crate::sound::{self, Rules};

/// The code of each language, its word list and its sound rules.
const KNOWN: [(&str, &str, &str); 7] = [
    ("en", include_str!("../data/en.txt"), sound::ENGLISH),
    ("de", include_str!("../data/de.txt"), sound::GERMAN),
    ("es", include_str!("../data/es.txt"), sound::SPANISH),
    ("fr", include_str!("../data/fr.txt"), sound::FRENCH),
    ("it", include_str!("../data/it.txt"), sound::ITALIAN),
    ("nl", include_str!("../data/nl.txt"), sound::DUTCH),
    ("pt", include_str!("../data/pt.txt"), sound::PORTUGUESE),
];
/// English words that are far more common in speech than in writing, which shortens them.
const SPELT_OUT: [(&str, &str); 2] = [("mister", "mr"), ("missus", "mrs")];
/// How far below the rarest listed word an unlisted one is taken to be.
const BELOW_THE_LIST: f32 = 1.0;

/// Whether a lower-case word comes less than once in a million words. False where the language has no list.
pub fn is_rare(word: &str, language: Option<&str>) -> bool {
    let language = Language::of(language);
    !language.frequencies.is_empty() && word.chars().all(char::is_alphabetic) && language.zipf(word) < 3.0
}

/// Whether a lower-case word comes more than thirty times in a million words.
pub fn is_common(word: &str, language: Option<&str>) -> bool {
    Language::of(language).frequencies.get(word).is_some_and(|&zipf| zipf >= 4.5)
}

pub(crate) struct Language {
    pub is_english: bool,
    pub rules: Rules,
    frequencies: HashMap<&'static str, f32>,
    rarest: f32,
}

impl Language {
    /// English where there is no tag, as in scoring.
    pub fn of(tag: Option<&str>) -> &'static Self {
        static LOADED: [OnceLock<Language>; KNOWN.len() + 1] = [const { OnceLock::new() }; KNOWN.len() + 1];
        let tag = misheard_core::language_tag(tag.unwrap_or("en"));
        let position = KNOWN.iter().position(|known| tag.split('-').next() == Some(known.0));
        LOADED[position.unwrap_or(KNOWN.len())].get_or_init(|| {
            let (_, list, rules) = position.map_or(("", "", ""), |position| KNOWN[position]);
            let mut frequencies = HashMap::default();
            let mut rarest = 0.0;
            for mut fields in list.lines().map(|line| line.split(' ')) {
                rarest = fields.next().and_then(|zipf| zipf.parse().ok()).expect("each line starts with a number");
                frequencies.extend(fields.map(|word| (word, rarest)));
            }
            for (spoken, written) in SPELT_OUT.into_iter().filter(|_| position == Some(0)) {
                frequencies.insert(spoken, frequencies[written]);
            }
            Self { is_english: position == Some(0), rules: Rules::new(rules), frequencies, rarest }
        })
    }

    /// The decimal logarithm of a lower-case word's count in a billion words.
    pub fn zipf(&self, word: &str) -> f32 {
        if self.frequencies.is_empty() {
            // In every language the common words are the short ones. The guess is high, to leave words alone.
            return (7.0 - 0.5 * word.chars().count() as f32).max(2.5);
        }
        let listed = |word: &str| self.frequencies.get(word).copied();
        // The lists have "strasse" for "straße", and few words with a clitic.
        let found = listed(word).or_else(|| listed(&word.replace('ß', "ss"))).or_else(|| {
            let (before, after) = word.split_once('\'')?;
            Some(listed(before)?.min(listed(after)?) - 1.0)
        });
        found.unwrap_or(self.rarest - BELOW_THE_LIST)
    }
}
