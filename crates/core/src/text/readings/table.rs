//! The `[readings]` table of a language file, and its index.

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Deserializer};

use super::Traits;
use crate::Kind;
use crate::text::Language;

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
pub(super) struct WordSet(HashSet<String>);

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
    /// Nouns that tell "a type I error" from "the type I like".
    pub(super) after_numeral: WordSet,
    /// Words before which "type I" may be the start of a clause.
    pub(super) determiners: WordSet,
    /// Verbs that make "I" the pronoun.
    pub(super) after_pronoun: WordSet,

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
            (&self.abbreviations, "so {} then", "so {} then"),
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
pub(super) struct Compounds {
    /// Each has a hyphen where it may be parted. Its plural may be parted too.
    words: WordSet,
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

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Position {
    NotInCapitals,
    Anywhere,
    AfterFigure,
    BeforeFigure,
    BeforeSum,
}

pub(super) struct Entry {
    pub position: Position,
    /// As typed. A leading apostrophe or a final full stop must stand in the text.
    pub spellings: Vec<String>,
    /// The phrases that the normaliser makes of them.
    pub canonical: Vec<String>,
    pub readings: Vec<String>,
}

#[derive(Default)]
pub(in crate::text) struct Readings {
    pub(super) traits: HashMap<String, Traits>,
    entries: Vec<Entry>,
    /// By the first word of a canonical phrase.
    index: HashMap<String, Vec<usize>>,
    /// By closed compound: where it may be parted.
    compounds: HashMap<String, usize>,
}

fn first_word(phrase: &str) -> &str {
    phrase.split(' ').next().unwrap_or_default()
}

impl Readings {
    pub(in crate::text) fn new(language: &Language) -> Self {
        let file = &language.readings;
        let mut readings = Self::default();
        for (position, table) in [
            (Position::NotInCapitals, &file.abbreviations),
            (Position::Anywhere, &file.symbols),
            (Position::AfterFigure, &file.after_figure),
            (Position::BeforeFigure, &file.before_figure),
            (Position::BeforeSum, &file.currencies),
        ] {
            for (spellings, phrases) in table {
                readings.add(position, spellings.split(' ').map(str::to_owned).collect(), phrases.to_vec(), language);
            }
        }
        if let Some(numbers) = &language.numbers {
            for names in numbers.units() {
                readings.mark(names, Traits::LINK);
                let symbols = Vec::from_iter(names[2..].iter().filter(|name| !name.contains(' ')).cloned());
                // Alone, a symbol of two letters may be a word, as "mm" is.
                let position = if symbols.iter().any(|it| language.kinds.contains_key(it)) {
                    Position::AfterFigure
                } else {
                    Position::Anywhere
                };
                readings.add(position, symbols, names[..2].to_vec(), language);
            }
            let lists = [numbers.zero_words(), numbers.point_words(), numbers.minus_words(), numbers.hour_words()];
            lists.into_iter().for_each(|list| readings.mark(list, Traits::LINK));
            readings.mark(numbers.joiners(), Traits::LINK);
            readings.mark(numbers.minus_words(), Traits::LINK | Traits::MARK_NAME);
        }

        let Clock { past, to, minutes, quarter, half } = &file.clock;
        let links = [&file.one, &file.of, past, to, minutes, quarter, half].into_iter();
        for phrases in links.chain(file.fractions.values()).chain(file.endings.values()) {
            readings.mark(phrases.iter(), Traits::LINK);
        }
        readings.mark(file.repeats.keys(), Traits::LINK);
        for phrases in file.months.iter().chain([&file.the]) {
            readings.mark(phrases.iter(), Traits::LINK | Traits::DATE);
        }
        let dates = language.kinds.iter().filter(|entry| *entry.1 == Kind::Date).map(|entry| entry.0);
        readings.mark(dates.chain(file.months.iter().flat_map(|names| names.iter())), Traits::DATE_NAME);
        for phrases in file.between_figures.values().chain(file.after_digits.values()).chain([&file.between]) {
            readings.mark(phrases.iter(), Traits::LINK | Traits::MARK_NAME);
        }
        readings.mark(file.range.iter(), Traits::LINK | Traits::MARK_NAME);
        for phrases in file.marks.values() {
            readings.mark(phrases.iter(), Traits::LINK | Traits::MARK_NAME | Traits::ALONE);
        }
        readings.mark(file.compounds.prefixes.0.iter().chain(&language.written.clitics), Traits::ALONE);
        for (first, second) in file.compounds.words.0.iter().filter_map(|word| word.split_once('-')) {
            for closed in [[first, second].concat(), [first, second, "s"].concat()] {
                readings.mark([&closed], Traits::ALONE);
                readings.compounds.insert(closed, first.len());
            }
        }
        let Contractions { hosts, verbs, .. } = &file.contractions;
        let contractions = hosts.0.iter().flat_map(|host| verbs.keys().map(move |clitic| format!("{host}'{clitic}")));
        readings.mark(&Vec::from_iter(contractions), Traits::ALONE);
        readings
    }

    fn mark<'a>(&mut self, phrases: impl IntoIterator<Item = &'a String>, traits: Traits) {
        for word in phrases.into_iter().map(|phrase| first_word(phrase)) {
            match self.traits.get_mut(word) {
                Some(known) => *known |= traits,
                None => _ = self.traits.insert(word.to_owned(), traits),
            }
        }
    }

    fn add(&mut self, position: Position, spellings: Vec<String>, readings: Vec<String>, language: &Language) {
        let mut canonical = Vec::new();
        let mut after_figure = Vec::new();
        for word in spellings.iter().map(|spelling| spelling.trim_matches(['\'', '.'])) {
            canonical.push(language.same.get(word).map_or(word, String::as_str).to_owned());
            canonical.extend(language.written.word_for_slash().filter(|_| word == "/").map(str::to_owned));
            let names = language.numbers.as_ref().and_then(|numbers| numbers.unit_named(word));
            after_figure.extend(names.into_iter().flat_map(|names| &names[..2]).cloned());
        }
        let stands_alone = matches!(position, Position::NotInCapitals | Position::Anywhere);
        self.mark(
            &canonical,
            Traits::LISTED | Traits::LINK | if stands_alone { Traits::ALONE } else { Traits::empty() },
        );
        self.mark(canonical.iter().filter(|phrase| phrase.contains(' ')), Traits::PHRASE);
        self.mark(&after_figure, Traits::LISTED | Traits::LINK);
        canonical.extend(after_figure);
        canonical.sort_unstable();
        canonical.dedup();
        for phrase in &canonical {
            let entries = self.index.entry(first_word(phrase).to_owned()).or_default();
            entries.extend(Some(self.entries.len()).filter(|own| entries.last() != Some(own)));
        }
        self.entries.push(Entry { position, spellings, canonical, readings });
    }

    pub(super) fn is_compound(&self, word: &str, parted_at: usize) -> bool {
        self.compounds.get(word) == Some(&parted_at)
    }

    /// The entries with a canonical phrase that starts with `word`.
    pub(super) fn entries(&self, word: &str) -> impl Iterator<Item = &Entry> + use<'_> {
        self.index.get(word).into_iter().flatten().map(|&index| &self.entries[index])
    }
}
