//! All that turns sums into a summary. Shards carry it, so joining them needs no settings or word lists.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::signature;
use crate::text::{Dictation, Rules};
use crate::{ErrorKind, Normalizer, Settings, Unit, Weights, is_default};

/// How a set was scored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Method {
    pub signature: String,
    pub asked: Asked,
    pub(super) languages: Vec<UsedLanguage>,
}

/// The settings that say which figures to give.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Asked {
    pub(super) normalize: Normalizer,
    pub(super) brief: bool,
    pub(super) by: Vec<Vec<String>>,
    pub lexicon: bool,
    pub(super) terms: bool,
    pub(super) weights: Weights,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) critical: Vec<ErrorKind>,
    /// False in the parts of a release that had none.
    #[serde(default)]
    pub(super) severity: bool,
    pub(super) hide_below: Option<f64>,
    pub(super) error_target: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) by_speaker: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) punctuation: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct UsedLanguage {
    pub code: String,
    pub unit: Unit,
    pub underscores_join: bool,
    pub has_numbers: bool,
    pub has_word_lists: bool,
    /// Dictated punctuation is to be dropped, and its names in this language are not known.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lacks_mark_names: bool,
}

impl Method {
    pub(super) fn of(settings: &Settings, rules: &[Arc<Rules>]) -> Self {
        let used = |rules: &Arc<Rules>| UsedLanguage {
            code: rules.language.label.clone(),
            unit: rules.unit,
            underscores_join: rules.language.underscores_join,
            has_numbers: rules.language.numbers.is_some() || rules.language.numerals.is_some(),
            has_word_lists: !rules.language.kinds.is_empty(),
            lacks_mark_names: settings.text.spoken_punctuation && Dictation::of(&rules.language).is_none(),
        };
        let languages = rules.iter().map(used).collect();
        Self { signature: signature::of(settings, rules), asked: Asked::of(settings), languages }
    }
}

impl Asked {
    pub(super) fn of(settings: &Settings) -> Self {
        Self {
            normalize: settings.text.normalizer,
            brief: settings.brief,
            by: settings.slices.clone(),
            lexicon: !settings.lexicon.is_empty(),
            terms: !settings.terms.is_empty(),
            weights: settings.all_weights(),
            critical: settings.made_critical(),
            severity: true,
            hide_below: settings.hide_below,
            error_target: settings.error_target,
            by_speaker: settings.permute_speakers,
            punctuation: settings.punctuation,
        }
    }

    /// As [`Settings::columns`].
    pub fn columns(&self) -> Vec<String> {
        self.slicing().columns()
    }

    pub(super) fn slicing(&self) -> Settings {
        Settings { slices: self.by.clone(), ..Settings::default() }
    }
}
