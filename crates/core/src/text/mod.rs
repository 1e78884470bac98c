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
pub(crate) use units::is_unspaced;
pub(crate) use vocabulary::Vocabulary;

use crate::{Error, TextSettings, Unit};

pub(crate) const DEFAULT_LANGUAGE: &str = "en";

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

    /// The units of `text`, in order.
    pub fn units(&mut self, text: &str) -> impl Iterator<Item = &str> {
        self.tokenizer.forget_if_full();
        self.tokenizer.units(text, &mut self.tokens);
        self.tokens.ids.iter().map(|&id| self.tokenizer.vocabulary().text(id))
    }
}
