//! The options that say how text becomes units.

use std::path::Path;

use clap::{Args, ValueEnum};
use misheard_core::{ErrorKind, Hyphens, Normalizer, TextSettings, Unit};
use serde::Deserialize;

use crate::{Error, List, ValueError, one_of};

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Keep {
    #[default]
    Keep,
    Drop,
}

#[derive(Args, Clone, Debug, Default, Deserialize)]
#[command(next_help_heading = "Text")]
#[serde(default)]
pub struct TextOptions {
    /// How text is evened out before it is compared
    #[arg(long, alias = "normalise", value_name = "LEVEL", default_value_t, value_parser = one_of::<Normalizer>())]
    pub normalize: Normalizer,
    /// The language, as a BCP 47 tag or by name [default: the row's `lang` column, else en]
    #[arg(long, value_name = "TAG")]
    pub lang: Option<String>,
    /// What is counted; auto is char for languages written without spaces, else word
    #[arg(long, default_value_t, value_parser = one_of::<Unit>())]
    pub unit: Unit,
    /// Count the gap between words as a character
    #[arg(long)]
    pub count_spaces: bool,
    /// Whether "um" and "uh" count as words
    #[arg(long, value_name = "HOW", value_enum, default_value_t)]
    pub fillers: Keep,
    /// Whether [noise], <unk> and (laughter) count as words
    #[arg(long, value_name = "HOW", value_enum, default_value_t)]
    pub tags: Keep,
    /// Take "comma" and "full stop" for marks, not words, where they are dictated
    #[arg(long)]
    pub spoken_punctuation: bool,
    /// What basic and standard do with a hyphen inside a word
    #[arg(long, value_name = "HOW", default_value_t, value_parser = one_of::<Hyphens>())]
    pub hyphens: Hyphens,
    /// Count Traditional and Simplified Chinese, or Cyrillic and Latin Serbian, as one
    #[arg(long)]
    pub fold_script: bool,
    /// Your own replacements: a table of from,to
    #[arg(long, value_name = "FILE")]
    pub replace: Option<List<(String, String)>>,
    /// More words for the kinds of error: a table of kind,word
    #[arg(long, value_name = "FILE")]
    pub words: Option<List<(String, String)>>,
}

impl TextOptions {
    /// The files that these options name.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.replace.iter().chain(&self.words).filter_map(List::path)
    }

    /// Reads the lists.
    pub fn settings(&self) -> Result<TextSettings, Error> {
        let replacements =
            |list: &List<(String, String)>| list.read(misheard_formats::read_replacements, |pair| Ok(pair.clone()));
        let word_kinds = |list: &List<_>| list.read(misheard_formats::read_word_kinds, word_kind);
        Ok(TextSettings {
            normalizer: self.normalize,
            unit: self.unit,
            count_spaces: self.count_spaces,
            hyphens: self.hyphens,
            drop_fillers: self.fillers == Keep::Drop,
            drop_tags: self.tags == Keep::Drop,
            fold_script: self.fold_script,
            spoken_punctuation: self.spoken_punctuation,
            replacements: self.replace.as_ref().map(replacements).transpose()?.unwrap_or_default(),
            word_kinds: self.words.as_ref().map(word_kinds).transpose()?.unwrap_or_default(),
            ..TextSettings::default()
        })
    }
}

fn word_kind((word, kind): &(String, String)) -> Result<(String, ErrorKind), Error> {
    let unknown = |error| Error::Entry { option: "words", cause: ValueError::Kind(error) };
    Ok((word.clone(), kind.parse().map_err(unknown)?))
}
