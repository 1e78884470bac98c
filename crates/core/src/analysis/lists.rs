//! The built-in lists that tell names, opposites and misspellings. `data/words` has their sources.

use std::hash::BuildHasher;
use std::sync::OnceLock;

use foldhash::HashSet;
use foldhash::fast::FixedState;
use hashbrown::HashTable;
use serde::{Deserialize, Deserializer};

macro_rules! data {
    ($include:ident, $name:literal) => {
        $include!(concat!("../../data/words/", $name))
    };
}

const FILES: [(&str, &str); 6] = [
    ("de", data!(include_str, "de.toml")),
    ("en", data!(include_str, "en.toml")),
    ("es", data!(include_str, "es.toml")),
    ("fr", data!(include_str, "fr.toml")),
    ("pcm", data!(include_str, "en.toml")),
    ("pt", data!(include_str, "pt.toml")),
];

pub(super) static ENGLISH_NAMES: WordLines = WordLines::new(data!(include_str, "en-names.txt"));
pub(super) static ENGLISH_OPPOSITES: WordLines = WordLines::new(data!(include_str, "en-opposites.txt"));
pub(super) static ENGLISH_IRREGULAR: WordLines = WordLines::new(data!(include_str, "en-irregular.txt"));
static ENGLISH_DICTIONARY: &[u8] = data!(include_bytes, "en-dictionary.bin");
static FRENCH_DICTIONARY: &[u8] = data!(include_bytes, "fr-dictionary.bin");
const FILTER_PROBES: u64 = 5;

/// Lines of words, each found by its first. The last has a line end too.
pub(super) struct WordLines {
    text: &'static str,
    /// Where each line starts.
    starts: OnceLock<HashTable<u32>>,
}

impl WordLines {
    const fn new(text: &'static str) -> Self {
        Self { text, starts: OnceLock::new() }
    }

    /// The first word of each line, and where it starts.
    fn lines(&self) -> impl Iterator<Item = (&'static str, u32)> + use<> {
        let text = self.text;
        let mut next = 0;
        std::iter::from_fn(move || {
            let start = next;
            let rest = &text.as_bytes()[start..];
            let length = rest.iter().position(|&byte| byte <= b' ')?;
            next += length + rest[length..].iter().position(|&byte| byte == b'\n')? + 1;
            Some((&text[start..start + length], start as u32))
        })
    }

    pub(super) fn first_words<'a>(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.lines().map(|line| -> &'a str { line.0 })
    }

    /// Gives `visit` the first word of each line with each of its others.
    pub(super) fn for_each_pair(&self, mut visit: impl FnMut(&str, &str)) {
        for (first, start) in self.lines() {
            self.rest_of_line(start).for_each(|other| visit(first, other));
        }
    }

    fn rest_of_line(&self, start: u32) -> impl Iterator<Item = &'static str> + use<> {
        let rest = &self.text[start as usize..];
        rest[..rest.bytes().take_while(|&byte| byte != b'\n').count()].split_ascii_whitespace().skip(1)
    }

    /// The other words of the line that `word` starts.
    pub(super) fn get(&self, word: &str) -> Option<impl Iterator<Item = &'static str> + use<>> {
        let hash = |word: &str| FixedState::default().hash_one(word.as_bytes());
        let starts = self.starts.get_or_init(|| {
            let mut starts = HashTable::with_capacity(memchr::memchr_iter(b'\n', self.text.as_bytes()).count());
            let hash_at =
                |&start: &u32| hash(self.text[start as usize..].split_ascii_whitespace().next().unwrap_or_default());
            self.lines().for_each(|(first, start)| _ = starts.insert_unique(hash(first), start, hash_at));
            starts
        });
        let is_it = |&start: &u32| {
            let rest = self.text.as_bytes()[start as usize..].strip_prefix(word.as_bytes());
            rest.and_then(<[u8]>::first).is_some_and(u8::is_ascii_whitespace)
        };
        starts.find(hash(word), is_it).map(|&start| self.rest_of_line(start))
    }
}

pub(super) fn is_english_word(word: &str) -> bool {
    is_in(ENGLISH_DICTIONARY, word)
}

pub(super) fn is_french_word(word: &str) -> bool {
    is_in(FRENCH_DICTIONARY, word)
}

/// True also of about one other string in a hundred.
fn is_in(filter: &[u8], word: &str) -> bool {
    let is_in_filter = |word: &str| {
        let fnv = |state: u64, byte: u8| (state ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
        let hash = word.bytes().fold(0xCBF2_9CE4_8422_2325, fnv);
        (0..FILTER_PROBES).all(|probe| {
            let bit = ((hash >> 32) + probe * (hash & 0xFFFF_FFFF | 1)) % (8 * filter.len() as u64);
            filter[(bit / 8) as usize] >> (bit % 8) & 1 == 1
        })
    };
    is_in_filter(word) || word.strip_suffix('s').is_some_and(is_in_filter)
}

/// Words with white space between them.
#[derive(Default)]
pub(super) struct Words {
    pub in_order: Vec<String>,
    set: HashSet<String>,
    pairs: Vec<[String; 2]>,
}

impl Words {
    pub(super) fn has(&self, word: &str) -> bool {
        self.set.contains(word)
    }

    /// Each entry written as `one/other`, both ways round.
    pub(super) fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.pairs.iter().map(|[one, other]| (one.as_str(), other.as_str()))
    }
}

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let words = Vec::from_iter(String::deserialize(deserializer)?.split_whitespace().map(str::to_owned));
        let pairs = words.iter().filter_map(|pair| pair.split_once('/'));
        let pairs = pairs.flat_map(|(one, other)| [[one, other], [other, one]]).map(|pair| pair.map(str::to_owned));
        Ok(Self { set: words.iter().cloned().collect(), pairs: pairs.collect(), in_order: words })
    }
}

/// What is known of one language's words.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct WordRules {
    /// Whether the English dictionary, antonyms and rules of inflection apply.
    pub dictionary: bool,
    pub not_names: Words,
    /// Words after which a name follows.
    pub titles: Words,
    /// Words after which "one" is a pronoun.
    pub before_pronoun: Words,
    /// Phrases of two words, written as `you/know`, that are fillers between two pauses.
    pub filler_phrases: Words,
    pub opposites: Words,
    pub not_opposites: Words,
    /// Prefixes that negate any word.
    pub negating: Words,
    /// Prefixes that negate a word with one of `adjective_endings`, and are mere letters elsewhere.
    pub negating_adjectives: Words,
    pub adjective_endings: Words,
    /// Words whose affix does not mean what it seems to.
    pub not_negated: Words,
    pub opposed_prefixes: Words,
    pub opposed_suffixes: Words,
    /// Each holds the endings that one stem may take. `-` is none.
    pub inflections: Vec<Words>,
}

impl WordRules {
    /// Empty for a language that has no file.
    pub(super) fn of(code: &str) -> Self {
        let file = FILES.iter().find(|file| file.0 == code);
        file.map(|file| crate::built_in::parse(file.1)).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_is_found_and_nothing_else() {
        for list in [&ENGLISH_NAMES, &ENGLISH_OPPOSITES, &ENGLISH_IRREGULAR] {
            for line in list.text.lines() {
                let mut words = line.split(' ');
                let first = words.next().unwrap();
                assert!(list.get(first).unwrap().eq(words), "{line}");
                assert!(list.get(&format!("{first}é")).is_none());
            }
            assert!(list.get("").is_none());
        }
    }

    #[test]
    fn the_filter_holds_words_and_few_other_strings() {
        assert!(ENGLISH_OPPOSITES.text.split_whitespace().all(is_english_word));
        let mistaken = (0..10_000).filter(|number| is_english_word(&format!("w{number}"))).count();
        assert!(mistaken < 200, "{mistaken}");
    }

    #[test]
    fn every_file_loads_with_whole_pairs() {
        for (code, _) in FILES {
            let rules = WordRules::of(code);
            for list in [&rules.opposites, &rules.opposed_prefixes, &rules.opposed_suffixes] {
                assert_eq!(list.pairs().count(), 2 * list.in_order.len(), "{code}");
            }
            assert!(!rules.opposites.in_order.is_empty());
        }
    }
}
