//! What misheard knows of each language, read from `data/languages`.

use std::sync::LazyLock;

use foldhash::HashMap;
use icu_locale_core::LanguageIdentifier;
use regex_lite::Regex;
use serde::Deserialize;

use super::numbers::{Numbers, NumbersFile};
use super::readings::ReadingsFile;
use super::written::Written;
use crate::{Error, Kind};

macro_rules! files {
    ($($code:literal)*) => { [$(($code, include_str!(concat!("../../data/languages/", $code, ".toml")))),*] };
}

const FILES: [(&str, &str); 13] = files!("ar" "da" "de" "en" "es" "fr" "gl" "it" "nl" "pcm" "pt" "tr" "vi");
const UNSPACED: [&str; 11] = ["zh", "yue", "wuu", "nan", "hak", "ja", "th", "lo", "km", "my", "bo"];
/// Three-letter codes that data sets use where BCP 47 has two letters.
const ALIASES: &str = "ara=ar arb=ar aze=az bod=bo cmn=zh chi=zh zho=zh dan=da deu=de ger=de eng=en spa=es fra=fr fre=fr \
    glg=gl ita=it jpn=ja khm=km lao=lo mya=my nld=nl dut=nl por=pt tha=th tur=tr vie=vi";

const SPELLINGS: &str = include_str!("../../data/varcon-spellings.txt");
static AMERICAN_SPELLINGS: LazyLock<HashMap<&str, &str>> =
    LazyLock::new(|| SPELLINGS.lines().filter_map(|line| line.split_once(' ')).collect());

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    inherits: Option<String>,
    american_spelling: bool,
    arabic_letters: bool,
    tone_placement: bool,
    split_ligatures: bool,
    underscores_join: bool,
    capitals_mark_names: Option<bool>,
    elisions: String,
    negative_pattern: Option<String>,
    negative_infixes: Vec<String>,
    kinds: HashMap<Kind, String>,
    date_phrases: Vec<String>,
    capitalised: HashMap<String, Kind>,
    same: HashMap<String, String>,
    numbers: Option<NumbersFile>,
    written: Written,
    readings: ReadingsFile,
}

pub(crate) struct Language {
    /// The primary subtag, such as `pt` for `pt-BR`.
    pub code: String,
    pub id: LanguageIdentifier,
    /// False where only the general rules apply.
    pub has_rules: bool,
    /// The text of the files that the rules came from, for the signature to hash.
    pub sources: Vec<&'static str>,
    pub unspaced: bool,
    american_spelling: bool,
    pub arabic_letters: bool,
    pub tone_placement: bool,
    pub split_ligatures: bool,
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
    pub(super) readings: ReadingsFile,
}

impl Language {
    pub(crate) fn load(tag: &str) -> Result<Self, Error> {
        let primary = tag.trim().split(['-', '_']).next().unwrap_or_default().to_ascii_lowercase();
        let alias = ALIASES.split(' ').filter_map(|pair| pair.split_once('=')).find(|pair| pair.0 == primary);
        let code = alias.map_or(primary.as_str(), |pair| pair.1);
        let id = LanguageIdentifier::try_from_str(code).map_err(|_| Error::Language(tag.to_owned()))?;

        let own = read(code);
        let has_rules = own.is_some();
        let mut file = own.unwrap_or_default();
        let mut lists = vec![std::mem::take(&mut file.kinds)];
        let mut sources = Vec::from_iter(source(code).into_iter().chain(file.inherits.as_deref().and_then(source)));
        if let Some(parent) = file.inherits.as_deref().and_then(read) {
            file = parent;
            lists.insert(0, std::mem::take(&mut file.kinds));
        }
        sources.extend(file.american_spelling.then_some(SPELLINGS));
        let entries = lists.iter().flatten();
        let kinds =
            entries.flat_map(|(&kind, words)| words.split_whitespace().map(move |word| (word.to_owned(), kind)));
        Ok(Self {
            code: code.to_owned(),
            id,
            has_rules,
            sources,
            unspaced: UNSPACED.contains(&code),
            american_spelling: file.american_spelling,
            arabic_letters: file.arabic_letters,
            tone_placement: file.tone_placement,
            split_ligatures: file.split_ligatures,
            underscores_join: file.underscores_join,
            capitals_mark_names: file.capitals_mark_names.unwrap_or(true),
            elisions: file.elisions.split_whitespace().map(str::to_owned).collect(),
            negative_pattern: file.negative_pattern.map(|pattern| Regex::new(&pattern).expect("built-in pattern")),
            negative_infixes: file.negative_infixes,
            kinds: kinds.collect(),
            date_phrases: file.date_phrases,
            capitalised: file.capitalised,
            same: file.same,
            written: file.written,
            readings: file.readings,
            numbers: file.numbers.map(|numbers| Numbers::new(numbers, code)),
        })
    }

    pub(crate) fn american_spelling(&self, word: &str) -> Option<&'static str> {
        self.american_spelling.then(|| AMERICAN_SPELLINGS.get(word).copied()).flatten()
    }
}

fn source(code: &str) -> Option<&'static str> {
    FILES.iter().find(|file| file.0 == code).map(|file| file.1)
}

fn read(code: &str) -> Option<File> {
    Some(toml::from_str(source(code)?).expect("built-in language files are checked by the tests"))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A word in two lists would take its kind from the order of a hash map.
    #[test]
    fn every_file_loads_and_lists_each_word_once() {
        for (code, _) in FILES {
            assert!(Language::load(code).unwrap().has_rules);
            let lists = read(code).unwrap().kinds;
            let mut words: Vec<&str> = lists.values().flat_map(|list| list.split_whitespace()).collect();
            words.sort_unstable();
            assert_eq!(words.windows(2).find(|pair| pair[0] == pair[1]), None, "{code}");
        }
    }
}
