//! What misheard knows of each language, read from `data/languages`.

use std::sync::{Arc, LazyLock};

use foldhash::HashMap;
use icu_locale_core::LanguageIdentifier;
use regex_lite::Regex;
use serde::Deserialize;

use super::joins::Joins;
use super::letters::Letters;
use super::numbers::{Numbers, NumbersFile};
use super::numerals::Numerals;
use super::readings::ReadingsSource;
use super::written::Written;
use super::{language_files, language_tag};
use crate::{Error, Kind};

const UNSPACED: [&str; 11] = ["zh", "yue", "wuu", "nan", "hak", "ja", "th", "lo", "km", "my", "bo"];
const MAX_ENDING_LETTERS: usize = 3;

const SPELLINGS: &str = include_str!("../../data/varcon-spellings.txt");
static AMERICAN_SPELLINGS: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    let words = Vec::from_iter(SPELLINGS.split_ascii_whitespace());
    words.as_chunks().0.iter().map(|&[british, american]| (british, american)).collect()
});

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    inherits: Option<String>,
    american_spelling: bool,
    tone_placement: bool,
    silent_apostrophe: bool,
    underscores_join: bool,
    capitals_mark_names: Option<bool>,
    elisions: String,
    negative_pattern: Option<String>,
    negative_infixes: Vec<String>,
    kinds: HashMap<Kind, String>,
    date_phrases: Vec<String>,
    date_endings: Vec<String>,
    capitalised: HashMap<String, Kind>,
    same: HashMap<String, String>,
    numbers: Option<NumbersFile>,
    written: Written,
    english_readings: bool,
    numerals: Option<Numerals>,
    joins: Option<Joins>,
}

pub(crate) struct Language {
    /// The primary subtag, such as `pt` for `pt-BR`.
    pub code: String,
    /// The code, with the region if that changes the rules.
    pub label: String,
    pub id: LanguageIdentifier,
    /// False where only the general rules apply.
    pub has_rules: bool,
    /// The text of the files that the rules came from, for the signature to hash.
    pub sources: Vec<&'static str>,
    pub unspaced: bool,
    american_spelling: bool,
    pub letters: Letters,
    pub tone_placement: bool,
    /// Whether an apostrophe inside a word only sets off its ending.
    pub silent_apostrophe: bool,
    pub underscores_join: bool,
    pub capitals_mark_names: bool,
    /// Words that lose their vowel to the next one, as the "l" of "l'eau".
    pub elisions: Vec<String>,
    pub negative_pattern: Option<Regex>,
    /// What makes the negative of a bare verb stem.
    pub negative_infixes: Vec<String>,
    pub kinds: HashMap<String, Kind>,
    pub date_phrases: Vec<String>,
    /// The kind a word takes when it has a capital in mid-sentence.
    pub capitalised: HashMap<String, Kind>,
    /// Words and the words they stand for.
    pub same: HashMap<String, String>,
    pub numbers: Option<Numbers>,
    pub(super) written: Written,
    pub(super) readings: &'static ReadingsSource,
    pub numerals: Option<Arc<Numerals>>,
    pub joins: Option<Joins>,
}

impl Language {
    pub(crate) fn load(tag: &str) -> Result<Self, Error> {
        Self::load_for(tag, false)
    }

    /// With `in_digits` every number becomes digits, even where scoring keeps or prefers the words.
    pub(crate) fn load_for(tag: &str, in_digits: bool) -> Result<Self, Error> {
        let full_tag = language_tag(tag);
        let mut subtags = full_tag.split('-');
        let code = subtags.next().unwrap_or_default();
        let id = LanguageIdentifier::try_from_str(code).map_err(|_| Error::Language(tag.to_owned()))?;
        // Swiss spelling is the one regional difference that needs rules of its own.
        let is_swiss = code == "de" && subtags.any(|place| matches!(&*place.to_ascii_lowercase(), "ch" | "li"));
        let label = if is_swiss { "de-CH" } else { code };

        let letters = Letters::new(label);
        let mut sources = language_files::sources(code);
        let has_rules = !sources.is_empty();
        let mut file: File = language_files::read(code, &letters);
        let mut lists = vec![std::mem::take(&mut file.kinds)];
        if let Some(parent) = file.inherits.take() {
            sources.extend(language_files::sources(&parent));
            file = language_files::read(&parent, &letters);
            lists.insert(0, std::mem::take(&mut file.kinds));
        }
        sources.extend(file.american_spelling.then_some(SPELLINGS));
        let readings = ReadingsSource::of(file.english_readings);
        sources.push(readings.text);
        let entries = lists.iter().flatten();
        let kinds =
            entries.flat_map(|(&kind, words)| words.split_whitespace().map(move |word| (word.to_owned(), kind)));
        let mut kinds: HashMap<_, _> = kinds.collect();
        add_other_forms(&mut kinds, &letters, &file.date_endings);
        let numerals = file.numerals.map(|numerals| Arc::new(numerals.of_language(label, in_digits)));
        Ok(Self {
            code: code.to_owned(),
            label: label.to_owned(),
            id,
            has_rules,
            sources,
            unspaced: UNSPACED.contains(&code),
            american_spelling: file.american_spelling,
            tone_placement: file.tone_placement,
            silent_apostrophe: file.silent_apostrophe,
            underscores_join: file.underscores_join,
            capitals_mark_names: file.capitals_mark_names.unwrap_or(true),
            elisions: file.elisions.split_whitespace().map(str::to_owned).collect(),
            negative_pattern: file.negative_pattern.map(|pattern| Regex::new(&pattern).expect("built-in pattern")),
            negative_infixes: file.negative_infixes,
            kinds,
            date_phrases: file.date_phrases,
            capitalised: file.capitalised,
            same: file.same,
            written: file.written,
            readings,
            numbers: file.numbers.map(|numbers| Numbers::new(numbers, numerals.clone())),
            numerals,
            joins: file.joins,
            letters,
        })
    }

    /// Whether `around(0)` joins digits to the short ending of an ordinal, as in "5-го" or "5:e".
    pub(super) fn links_ordinal(&self, around: impl Fn(isize) -> char) -> bool {
        let ending = (1..).take_while(|&at| around(at).is_alphabetic()).take(MAX_ENDING_LETTERS + 1).count();
        let is_link = self.numerals.as_ref().is_some_and(|numerals| numerals.ordinal_link == Some(around(0)));
        is_link && (1..=MAX_ENDING_LETTERS).contains(&ending)
    }

    /// Whether the small letter of "I" is not "i".
    pub(super) fn has_dotless_i(&self) -> bool {
        matches!(self.code.as_str(), "tr" | "az")
    }

    /// The words that `standard` may change, but for those with a ligature and those of spell-out rules.
    pub(super) fn rewritten_words(&self) -> impl Iterator<Item = &str> {
        let fillers = self.kinds.iter().filter(|entry| *entry.1 == Kind::Filler).map(|entry| entry.0);
        let listed = self.same.keys().chain(&self.written.acronyms).chain(&self.written.titles).chain(fillers);
        let numbers = self.numbers.iter().flat_map(Numbers::first_words);
        listed.map(String::as_str).chain(self.british_spellings()).chain(numbers)
    }

    /// The words that [`Self::american_spelling`] changes.
    fn british_spellings<'a>(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.american_spelling
            .then(|| AMERICAN_SPELLINGS.keys().copied())
            .into_iter()
            .flatten()
            .map(|word| -> &'a str { word })
    }

    pub(crate) fn american_spelling(&self, word: &str) -> Option<&'static str> {
        self.american_spelling.then(|| AMERICAN_SPELLINGS.get(word).copied()).flatten()
    }
}

/// Lists each word as `standard` spells it too, and each date with its endings.
fn add_other_forms(kinds: &mut HashMap<String, Kind>, letters: &Letters, date_endings: &[String]) {
    let mut forms = Vec::new();
    for (word, &kind) in kinds.iter().filter(|entry| !entry.0.is_ascii()) {
        forms.push((letters.fold(word), kind));
        forms
            .extend(date_endings.iter().filter(|_| kind == Kind::Date).map(|ending| (format!("{word}{ending}"), kind)));
    }
    // In order, so that two words with one folded form always give it the same kind.
    forms.sort_unstable();
    forms.into_iter().for_each(|(word, kind)| _ = kinds.entry(word).or_insert(kind));
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A word in two lists would take its kind from the order of a hash map.
    #[test]
    fn every_file_loads_and_lists_each_word_once() {
        for code in language_files::codes() {
            assert!(Language::load(code).unwrap().has_rules);
            let lists = language_files::read::<File>(code, &Letters::new(code)).kinds;
            let mut words: Vec<&str> = lists.values().flat_map(|list| list.split_whitespace()).collect();
            words.sort_unstable();
            assert_eq!(words.windows(2).find(|pair| pair[0] == pair[1]), None, "{code}");
        }
    }
}
