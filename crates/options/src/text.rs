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
    /// How both sides are normalised before they are compared. `none` only splits on spaces, `basic` also removes case
    /// and punctuation, and `standard` also unifies numbers, units and spellings. `whisper` and `whisper-basic` are
    /// OpenAI's normalisers
    #[arg(long, alias = "normalise", value_name = "LEVEL", default_value_t, value_parser = one_of::<Normalizer>())]
    pub normalize: Normalizer,
    /// The language, as a BCP 47 tag or a name [default: the row's `lang` column, else en]
    #[arg(long, value_name = "TAG")]
    pub lang: Option<String>,
    /// The unit that errors are counted in. `auto` is `char` for languages written without spaces, and `word` for
    /// others. `grapheme` is a letter with its marks, `mixed` is each Chinese, Japanese or Korean character and each
    /// other word, and `dictionary` finds the words in text without spaces
    #[arg(long, default_value_t, value_parser = one_of::<Unit>())]
    pub unit: Unit,
    /// When counting characters, count the spaces between words too
    #[arg(long)]
    pub count_spaces: bool,
    /// Whether to `keep` or `drop` fillers such as "um" and "uh"
    #[arg(long, value_name = "HOW", value_enum, default_value_t)]
    pub fillers: Keep,
    /// Whether to `keep` or `drop` tags such as `[noise]`, `<unk>` and `(laughter)`
    #[arg(long, value_name = "HOW", value_enum, default_value_t)]
    pub tags: Keep,
    /// Treat a dictated "comma" or "full stop" as punctuation, and not as words
    #[arg(long)]
    pub spoken_punctuation: bool,
    /// Whether `basic` and `standard` should `split` a word at a hyphen, `join` its parts, or `keep` the hyphen
    #[arg(long, value_name = "HOW", default_value_t, value_parser = one_of::<Hyphens>())]
    pub hyphens: Hyphens,
    /// Treat Traditional and Simplified Chinese as the same script, and likewise Cyrillic and Latin Serbian
    #[arg(long)]
    pub fold_script: bool,
    /// A table with the columns `from,to`, whose phrases are replaced on both sides after normalising
    #[arg(long, value_name = "FILE")]
    pub replace: Option<List<(String, String)>>,
    /// A table with the columns `kind,word`, which adds words to a kind of error or defines a new kind, such as `drug`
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
