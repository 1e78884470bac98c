//! From raw text to units: split, normalise, apply phrase rules, cut.

mod basic;
mod blanks;
mod cache;
mod context;
mod dictation;
mod joins;
mod language;
mod language_files;
mod language_tags;
mod letter_set;
mod letters;
mod numbers;
mod numerals;
mod phrases;
mod plain_words;
#[cfg(test)]
mod properties;
mod readings;
mod rules;
mod scripts;
mod segments;
mod shared;
mod short_words;
mod signs;
mod standard;
mod tags;
mod tokenizer;
mod tokens;
mod units;
mod unspaced_kinds;
mod vocabulary;
mod whisper;
mod written;

pub(crate) use blanks::spoken_text;
pub(crate) use dictation::{Dictation, SPOKEN_PUNCTUATION};
pub(crate) use language::Language;
pub use language_tags::language_tag;
pub(crate) use phrases::Phrases;
pub(crate) use readings::{Agreement, Reader, Side, Traits};
pub(crate) use rules::Rules;
pub(crate) use scripts::ScriptFold;
pub use scripts::to_simplified;
pub(crate) use segments::Excerpt;
pub(crate) use short_words::ShortWords;
pub(crate) use tags::SOUND_EVENTS;
pub(crate) use tokenizer::Tokenizer;
pub(crate) use tokens::{Marks, Place, Tokens};
pub use units::is_unspaced;
pub(crate) use vocabulary::{ByWord, Vocabulary};

use crate::{Error, Kind, Normalizer, TextSettings, Unit};

pub(crate) const DEFAULT_LANGUAGE: &str = "en";

/// Each tag has rules and caches of its own, of about 100 KB a thread.
const MAX_LANGUAGES: usize = 2000;

/// The words on each side of a comma that could be one number without it, as in "3 dollars, and 50 cents".
const COMMA_REACH: usize = 3;

/// Fails if the rows of one run may not have this many language tags.
pub fn check_language_count(tags: usize) -> Result<(), Error> {
    if tags > MAX_LANGUAGES {
        let cause =
            format!("the rows are over the limit of {MAX_LANGUAGES} language tags; correct the language column");
        return Err(Error::Usage(cause));
    }
    Ok(())
}

/// Shows text as the scorer sees it.
pub struct Normalize {
    tokenizer: Tokenizer,
    tokens: Tokens,
}

impl Normalize {
    pub fn new(settings: &TextSettings, language: Option<&str>) -> Result<Self, Error> {
        Ok(Self::of(settings, Language::load(language.unwrap_or(DEFAULT_LANGUAGE))?))
    }

    /// For a reader of values: Russian "две" and Chinese 二十五, which scoring keeps as words, become digits too.
    pub fn with_digits(settings: &TextSettings, language: &str) -> Result<Self, Error> {
        Ok(Self::of(settings, Language::load_for(language, true)?))
    }

    fn of(settings: &TextSettings, language: Language) -> Self {
        Self { tokenizer: Tokenizer::new(Rules::new(settings, language, &[]).into(), false), tokens: Tokens::default() }
    }

    /// The unit in use, with `auto` resolved.
    pub fn unit(&self) -> Unit {
        self.tokenizer.rules().unit
    }

    /// The sign that normalised numbers have before their fraction.
    pub(crate) fn decimal_sign(&self) -> char {
        let rules = self.tokenizer.rules();
        let numbers = rules.language.numbers.as_ref().filter(|_| rules.settings.normalizer == Normalizer::Standard);
        numbers.map_or('.', |numbers| numbers.decimal_sign())
    }

    /// The units of `text`, in order. A comma stays where it alone keeps words from being read as one number, as in
    /// "at one point, 5 mg", so that the units mean the same when they are normalised again.
    pub fn units(&mut self, text: &str) -> impl Iterator<Item = &str> {
        self.tokenizer.forget_if_full();
        self.tokenizer.units(text, &mut self.tokens);
        if self.tokens.marks.contains(Marks::NUMERIC) && self.unit() == Unit::Word {
            self.keep_telling_commas();
        }
        self.tokens.ids.iter().map(|&id| self.tokenizer.vocabulary().text(id))
    }

    fn keep_telling_commas(&mut self) {
        let Self { tokenizer, tokens } = self;
        let mut joined = Tokens::default();
        let mut parted = Tokens::default();
        for at in 1..tokens.places.len() {
            let around = at.saturating_sub(COMMA_REACH)..tokens.len().min(at + COMMA_REACH);
            // A "point" or "minus" that has joined no number might join the digits that follow it.
            let last = tokens.places[at - 1];
            let is_loose = last.marks.contains(Marks::NUMERIC) && last.kind == Kind::Content;
            if !(is_loose || last.marks.contains(Marks::PAUSE))
                || !tokens.places[around.clone()].iter().any(|place| place.kind == Kind::Number)
            {
                continue;
            }
            let words = |ids: &[u32]| Vec::from_iter(ids.iter().map(|&id| tokenizer.vocabulary().text(id))).join(" ");
            let before = words(&tokens.ids[around.start..at]);
            let after = words(&tokens.ids[at..around.end]);
            tokenizer.words(&format!("{before} {after}"), &mut joined);
            tokenizer.words(&format!("{before}, {after}"), &mut parted);
            if joined.ids != parted.ids {
                let word = format!("{},", tokenizer.vocabulary().text(tokens.ids[at - 1]));
                tokens.ids[at - 1] = tokenizer.id(&word);
            }
        }
    }

    /// The words of `text`, each with its bytes in `text` and its kind.
    pub fn placed_words(&mut self, text: &str) -> impl Iterator<Item = (&str, std::ops::Range<usize>, Kind)> {
        self.tokenizer.forget_if_full();
        self.tokenizer.words(text, &mut self.tokens);
        let words = self.tokens.ids.iter().zip(&self.tokens.places);
        words.map(|(&id, place)| (self.tokenizer.vocabulary().text(id), place.span(), place.kind))
    }
}
