//! The files of `data/readings`.

use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Deserializer};

/// A file, which is parsed once and only if `standard` needs it.
pub(in crate::text) struct ReadingsSource {
    pub text: &'static str,
    file: OnceLock<ReadingsFile>,
}

static ENGLISH: ReadingsSource = ReadingsSource::new(include_str!("../../../data/readings/en.toml"));
static GENERAL: ReadingsSource = ReadingsSource::new(include_str!("../../../data/readings/general.toml"));

impl ReadingsSource {
    const fn new(text: &'static str) -> Self {
        Self { text, file: OnceLock::new() }
    }

    pub(in crate::text) fn of(is_english: bool) -> &'static Self {
        if is_english { &ENGLISH } else { &GENERAL }
    }

    pub(in crate::text) fn file(&self) -> &ReadingsFile {
        self.file.get_or_init(|| crate::built_in::parse(self.text))
    }
}

/// Phrases, written as `one|another`. "gram(s)" is both "gram" and "grams".
#[derive(Clone, Default)]
pub(super) struct Phrases(Vec<String>);

impl<'de> Deserialize<'de> for Phrases {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut phrases = Vec::new();
        for phrase in String::deserialize(deserializer)?.split('|').map(str::trim) {
            match phrase.split_once("(s)") {
                Some((stem, rest)) => phrases.extend([[stem, rest].concat(), [stem, "s", rest].concat()]),
                None => phrases.push(phrase.to_owned()),
            }
        }
        Ok(Self(phrases))
    }
}

impl std::ops::Deref for Phrases {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.0
    }
}

/// Single words, written with spaces between.
#[derive(Default)]
pub(super) struct WordSet(pub HashSet<String>);

impl<'de> Deserialize<'de> for WordSet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(String::deserialize(deserializer)?.split_whitespace().map(str::to_owned).collect()))
    }
}

impl WordSet {
    pub(super) fn has(&self, word: &str) -> bool {
        self.0.contains(word)
    }
}

/// By their spellings, with spaces between: the readings of abbreviations.
type Abbreviations = HashMap<String, Phrases>;

/// Its words are in their canonical form.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(in crate::text) struct ReadingsFile {
    /// Read anywhere, but not in capitals among small letters.
    pub(super) abbreviations: Abbreviations,
    /// Read anywhere.
    pub(super) symbols: Abbreviations,
    /// Read after a figure or in a rate.
    pub(super) after_figure: Abbreviations,
    pub(super) before_figure: Abbreviations,
    /// Read in capitals, between a comma and a postcode.
    pub(super) states: Abbreviations,
    /// Written before a sum and read after it.
    pub(super) currencies: Abbreviations,

    /// The names of marks that touch the next word, as in an address.
    pub(super) marks: HashMap<char, Phrases>,
    pub(super) between_figures: HashMap<char, Phrases>,
    /// The names of marks that end a figure.
    pub(super) after_digits: HashMap<char, Phrases>,
    /// The words of "from 5 to 10", and of "between 5 and 10".
    pub(super) range: Phrases,
    pub(super) between: Phrases,

    /// The word between two numbers in a row, as in "two or three".
    pub(super) or: Phrases,

    /// Words after which even two digits may be read one by one.
    pub(super) labels: WordSet,
    /// "Double" and "triple".
    pub(super) repeats: HashMap<String, usize>,
    /// The indefinite articles, which may stand for 1.
    pub(super) one: Phrases,
    pub(super) the: Phrases,
    pub(super) of: Phrases,
    /// By denominator, where that is not read as its ordinal.
    pub(super) fractions: HashMap<String, Phrases>,
    /// By the ending of a figure such as "1900s" or "30s": the words for it.
    pub(super) endings: HashMap<String, Phrases>,
    /// The names and abbreviations of each month.
    pub(super) months: Vec<Phrases>,
    pub(super) clock: Clock,

    /// Words that a Roman numeral may follow.
    pub(super) numbered: WordSet,
    /// Words that a Roman numeral may precede, as in "XX wiek".
    pub(super) before_numbered: WordSet,
    /// Whether numerals need capitals, and are seldom anything else in them.
    pub(super) numerals_in_capitals: bool,
    /// Nouns that tell "a type I error" from "the type I like".
    pub(super) after_numeral: WordSet,
    /// Words before which "type I" may be the start of a clause.
    pub(super) determiners: WordSet,
    /// Verbs that make "I" the pronoun.
    pub(super) after_pronoun: WordSet,

    pub(super) senses: Senses,
    pub(super) compounds: Compounds,
    pub(super) contractions: Contractions,
    /// Parts of words with a second spelling.
    pub(super) variants: Vec<(String, String)>,
}

#[cfg(test)]
impl ReadingsFile {
    /// Each spelling of each abbreviation with each of its readings, in a place where it is read.
    pub(in crate::text) fn examples(&self) -> Vec<[String; 2]> {
        let mut examples = Vec::new();
        for (table, written, said) in [
            (&self.abbreviations, "elm {} louis", "elm {} louis"),
            (&self.symbols, "so {} then", "so {} then"),
            (&self.after_figure, "25 {}", "25 {}"),
            (&self.before_figure, "{} 25", "{} 25"),
            (&self.currencies, "{} 25", "25 {}"),
        ] {
            for (spellings, readings) in table {
                for (spelling, reading) in spellings.split(' ').flat_map(|it| readings.iter().map(move |own| (it, own)))
                {
                    let written = if "′″".contains(spelling) { "25{}" } else { written };
                    // A slash has a word only in a rate.
                    examples.extend(
                        (spelling != "/").then(|| [written.replace("{}", spelling), said.replace("{}", reading)]),
                    );
                }
            }
        }
        examples.extend(self.compounds.words.0.iter().map(|word| [word.replace('-', ""), word.replace('-', " ")]));
        examples
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Clock {
    pub past: Phrases,
    pub to: Phrases,
    pub minutes: Phrases,
    pub quarter: Phrases,
    pub half: Phrases,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Senses {
    /// Readings that need a name after them.
    pub titles: WordSet,
    /// Readings that need a name before them.
    pub streets: WordSet,
    /// Words that lead to a date or a point in time.
    pub before_time: WordSet,
    pub before_decade: WordSet,
    /// Symbols that are units only in small letters.
    pub small_units: WordSet,
    /// Symbols that are no units before the nouns of `sized`.
    pub sizes: WordSet,
    pub sized: WordSet,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Compounds {
    /// Each has a hyphen where it may be parted. Its plural may be parted too.
    pub words: WordSet,
    pub prefixes: WordSet,
    /// The starts of words that mean something else with their prefix apart.
    pub other_words: Phrases,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Contractions {
    pub hosts: WordSet,
    /// By clitic: the verb that it is before a participle, and the one that it is elsewhere.
    pub verbs: HashMap<String, (String, String)>,
    /// Participles that follow only the first.
    pub perfect: WordSet,
    /// Other participles, besides those with `participle_ending`.
    pub participles: WordSet,
    pub participle_ending: String,
    pub adverbs: WordSet,
}
