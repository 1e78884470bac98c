//! Keywords as settings. They have the names and values of the flags of `misheard score`, with lists in place of files.

use std::str::FromStr;

use misheard_core::{LexiconPair, Settings, built_in_lexicon};
use misheard_timed::Markup;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use strum::VariantNames;

use crate::errors::bad_value;

const HEAVIEST: f64 = 1000.0;

#[derive(Default)]
pub(crate) struct Options {
    pub settings: Settings,
    pub markup: Markup,
    pub refuse_missing: bool,
    pub threads: Option<usize>,
}

fn refusal(remedy: impl Into<String>) -> PyErr {
    PyValueError::new_err(remedy.into())
}

fn one_of(name: &str, choices: &[&'static str]) -> PyResult<&'static str> {
    let found = choices.iter().find(|choice| choice.eq_ignore_ascii_case(name));
    found.copied().ok_or_else(|| refusal(format!("give one of {}", choices.join(", "))))
}

fn variant<T: FromStr + VariantNames>(name: &str) -> PyResult<T> {
    name.parse().map_err(|_| refusal(format!("give one of {}", T::VARIANTS.join(", "))))
}

fn within(number: f64, most: f64) -> PyResult<f64> {
    (0.0..=most).contains(&number).then_some(number).ok_or_else(|| refusal(format!("give a number from 0 to {most}")))
}

impl Options {
    /// A keyword that is `None` keeps its default.
    pub(crate) fn read(keywords: &Bound<'_, PyDict>) -> PyResult<Self> {
        let py = keywords.py();
        let mut options = Self::default();
        for (name, value) in keywords.iter().filter(|(_, value)| !value.is_none()) {
            if let Err(error) = options.set(name.extract()?, &value) {
                let message = format!("{name} cannot be {:.60}: {}", value.repr()?.to_string(), error.value(py));
                let is_wrong_type = error.is_instance_of::<PyTypeError>(py);
                return Err(if is_wrong_type { PyTypeError::new_err(message) } else { refusal(message) });
            }
        }
        let Self { settings, markup, .. } = &mut options;
        settings.markup.extend(markup.alternatives.then_some("alternatives"));
        settings.markup.extend(markup.optional_words.then_some("optional"));
        markup.optional_words |= markup.alternatives;
        Ok(options)
    }

    fn set(&mut self, name: &str, value: &Bound<'_, PyAny>) -> PyResult<()> {
        let settings = &mut self.settings;
        match name {
            "normalize" => settings.text.normalizer = variant(value.extract()?)?,
            "lang" => settings.language = Some(value.extract()?),
            "unit" => settings.text.unit = variant(value.extract()?)?,
            "count_spaces" => settings.text.count_spaces = value.extract()?,
            "fillers" => settings.text.drop_fillers = one_of(value.extract()?, &["keep", "drop"])? == "drop",
            "tags" => settings.text.drop_tags = one_of(value.extract()?, &["keep", "drop"])? == "drop",
            "hyphens" => settings.text.hyphens = variant(value.extract()?)?,
            "replace" => settings.text.replacements = value.extract()?,
            "words" => {
                for (word, kind) in value.extract::<Vec<(String, String)>>()? {
                    settings.text.word_kinds.push((word, kind.parse().map_err(bad_value)?));
                }
            }
            "costs" => settings.costs = variant(value.extract()?)?,
            "speakers" => settings.permute_speakers = one_of(value.extract()?, &["cp"])? == "cp",
            "compounds" => settings.compounds = value.extract()?,
            "alternatives" => self.markup.alternatives = value.extract()?,
            "optional_words" => self.markup.optional_words = value.extract()?,
            "fragments" => settings.fragments = value.extract()?,
            "missing" => {
                let how = one_of(value.extract()?, &["delete", "error", "skip"])?;
                settings.skip_missing = how == "skip";
                self.refuse_missing = how == "error";
            }
            "dialect" => {
                let lexicon = built_in_lexicon(value.extract()?);
                let remedy = "the only built-in dialect is pcm; give another with lexicon=";
                // As on the command line, the user's pairs come after these.
                settings.lexicon.splice(..0, lexicon.ok_or_else(|| refusal(remedy))?);
            }
            "lexicon" => {
                for (kind, reference, hypothesis) in value.extract::<Vec<(String, String, String)>>()? {
                    let faithful = one_of(&kind, &["faithful", "normalization"])? == "faithful";
                    settings.lexicon.push(LexiconPair { faithful, reference, hypothesis });
                }
            }
            "terms" => settings.terms = value.extract()?,
            "weight" => {
                for (kind, weight) in value.extract::<Vec<(String, f64)>>()? {
                    let kinds = "the weights are name, number, negation, date, filler, function, content and near_miss";
                    *settings.weights.by_name(&kind).ok_or_else(|| refusal(kinds))? = within(weight, HEAVIEST)?;
                }
            }
            "hide_below" => settings.hide_below = Some(within(value.extract()?, 1.0)?),
            "error_target" => settings.error_target = Some(within(value.extract()?, 1.0)?),
            "threads" => {
                let threads = usize::try_from(value.extract::<i64>()?).ok().filter(|&threads| threads > 0);
                self.threads = Some(threads.ok_or_else(|| refusal("give 1 or more"))?);
            }
            _ => return Err(PyTypeError::new_err("there is no such option")),
        }
        Ok(())
    }
}
