//! From raw text to units: split, normalise, apply phrase rules, cut.

mod basic;
mod cache;
mod language;
mod numbers;
mod phrases;
mod rules;
mod short_words;
mod standard;
mod tokenizer;
mod tokens;
mod units;
mod vocabulary;
mod whisper;

pub(crate) use language::Language;
pub(crate) use phrases::Phrases;
pub(crate) use rules::Rules;
pub(crate) use tokenizer::Tokenizer;
pub(crate) use tokens::{Marks, Place, Tokens};
pub use units::is_unspaced;
pub(crate) use vocabulary::Vocabulary;

use crate::{Error, Kind, Normalizer, TextSettings, Unit};

pub(crate) const DEFAULT_LANGUAGE: &str = "en";

/// Each tag has rules and caches of its own, of about 100 KB a thread.
const MAX_LANGUAGES: usize = 2000;

/// Fails if the rows of one run may not have this many language tags.
pub fn check_language_count(tags: usize) -> Result<(), Error> {
    if tags > MAX_LANGUAGES {
        let cause = format!("the rows are over the limit of {MAX_LANGUAGES} language tags; mend the language column");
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
        let rules = Rules::new(settings, Language::load(language.unwrap_or(DEFAULT_LANGUAGE))?, &[]);
        Ok(Self { tokenizer: Tokenizer::new(rules.into(), false), tokens: Tokens::default() })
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

    /// The units of `text`, in order.
    pub fn units(&mut self, text: &str) -> impl Iterator<Item = &str> {
        self.tokenizer.forget_if_full();
        self.tokenizer.units(text, &mut self.tokens);
        self.tokens.ids.iter().map(|&id| self.tokenizer.vocabulary().text(id))
    }

    /// The words of `text`, each with its bytes in `text` and its kind.
    pub fn placed_words(&mut self, text: &str) -> impl Iterator<Item = (&str, std::ops::Range<usize>, Kind)> {
        self.tokenizer.forget_if_full();
        self.tokenizer.words(text, &mut self.tokens);
        let words = self.tokens.ids.iter().zip(&self.tokens.places);
        words.map(|(&id, place)| (self.tokenizer.vocabulary().text(id), place.span(), place.kind))
    }
}
