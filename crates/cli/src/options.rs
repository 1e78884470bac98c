//! The options that say how text becomes units, and parsers that the commands share.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{Args, ValueEnum};
use misheard_core::{Hyphens, Normalizer, TextSettings, Unit};
pub(crate) use misheard_engine::one_of;
pub(crate) use misheard_formats::Shard;

use crate::output;

/// "0.12" or "12%". A bare "12" could be either, and is refused.
pub(crate) fn rate(text: &str) -> Result<f64, String> {
    // Moving the point in the text gives the very number that "0.12" gives.
    let percent = text.strip_suffix('%').map(|number| format!("{}e-2", number.trim()));
    match percent.as_deref().unwrap_or(text).parse::<f64>() {
        Ok(rate) if rate.is_finite() && rate >= 0.0 && (rate <= 1.0 || percent.is_some()) => Ok(rate),
        _ => Err("give a fraction from 0 to 1, such as 0.12, or a percentage, such as 12%".into()),
    }
}

/// A rate that cannot pass 1.
pub(crate) fn confidence(text: &str) -> Result<f64, String> {
    rate(text).ok().filter(|&share| share <= 1.0).ok_or("give a confidence from 0 to 1, or from 0% to 100%".into())
}

/// The columns of each `--by`.
pub(crate) fn crossed(by: &[String]) -> Vec<Vec<String>> {
    by.iter().map(|by| by.split(',').map(|column| column.trim().to_owned()).collect()).collect()
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Keep {
    Keep,
    Drop,
}

#[derive(Args)]
#[command(next_help_heading = "Text")]
pub(crate) struct TextOptions {
    /// How text is evened out before it is compared
    #[arg(long, alias = "normalise", value_name = "LEVEL", default_value_t, value_parser = one_of::<Normalizer>())]
    normalize: Normalizer,
    /// The language, as a BCP 47 tag [default: the row's `lang` column, else en]
    #[arg(long, value_name = "TAG")]
    pub lang: Option<String>,
    /// What is counted; auto is char for languages written without spaces, else word
    #[arg(long, default_value_t, value_parser = one_of::<Unit>())]
    unit: Unit,
    /// Count the gap between words as a character
    #[arg(long)]
    count_spaces: bool,
    /// Whether "um" and "uh" count as words
    #[arg(long, value_name = "HOW", default_value = "keep")]
    fillers: Keep,
    /// Whether [noise] and <unk> count as words
    #[arg(long, value_name = "HOW", default_value = "keep")]
    tags: Keep,
    /// What basic and standard do with a hyphen inside a word
    #[arg(long, value_name = "HOW", default_value_t, value_parser = one_of::<Hyphens>())]
    hyphens: Hyphens,
    /// Your own replacements: a table of from,to
    #[arg(long, value_name = "FILE")]
    replace: Option<PathBuf>,
    /// More words for the kinds of error: a table of kind,word
    #[arg(long, value_name = "FILE")]
    words: Option<PathBuf>,
}

impl TextOptions {
    pub(crate) fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.replace.iter().chain(&self.words)
    }

    pub(crate) fn settings(&self) -> Result<TextSettings> {
        Ok(TextSettings {
            normalizer: self.normalize,
            unit: self.unit,
            count_spaces: self.count_spaces,
            hyphens: self.hyphens,
            drop_fillers: self.fillers == Keep::Drop,
            drop_tags: self.tags == Keep::Drop,
            fold_case: false,
            replacements: self
                .replace
                .as_deref()
                .map(misheard_formats::read_replacements)
                .transpose()?
                .unwrap_or_default(),
            word_kinds: self.words.as_deref().map(misheard_formats::read_word_kinds).transpose()?.unwrap_or_default(),
        })
    }
}

/// The terms in `path`, with a warning if it holds none.
pub(crate) fn terms(path: Option<&Path>) -> Result<Vec<String>> {
    let terms = path.map(misheard_formats::read_terms).transpose()?.unwrap_or_default();
    no_terms(path, &terms).inspect(|warning| output::warning(warning));
    Ok(terms)
}

pub(crate) fn no_terms(path: Option<&Path>, terms: &[String]) -> Option<String> {
    path.filter(|_| terms.is_empty())
        .map(|path| format!("{}: it holds no terms, so --terms does nothing", path.display()))
}
