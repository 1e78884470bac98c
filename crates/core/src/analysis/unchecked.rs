//! The critical errors that could not be looked for, so that their absence reassures nobody.

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::summary::{Unchecked, UncheckedRows};
use crate::text::Rules;
use crate::{Kind, is_default};

/// What was not looked for in one row, with a bit for each [`Unchecked`].
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct UncheckedSet(u8);

impl UncheckedSet {
    /// What no row of this language can show.
    pub(super) fn of_language(rules: &Rules, knows_opposites: bool) -> Self {
        let language = &rules.language;
        let lacks = |kind: Kind| {
            !language.kinds.values().any(|listed| *listed == kind)
                && !rules.settings.word_kinds.iter().any(|entry| entry.1 == kind)
        };
        Self::default()
            .with(Unchecked::NumberWords, language.numbers.is_none() && lacks(Kind::Number))
            .with(Unchecked::Negations, language.negative_pattern.is_none() && lacks(Kind::Negation))
            .with(Unchecked::Reversals, !knows_opposites)
            .with(Unchecked::Dates, lacks(Kind::Date))
    }

    pub(crate) fn with(self, what: Unchecked, applies: bool) -> Self {
        Self(self.0 | u8::from(applies) << what as u8)
    }

    fn has(self, what: Unchecked) -> bool {
        self.0 >> what as u8 & 1 == 1
    }
}

/// The rows in which each was not looked for.
#[derive(Default)]
pub(crate) struct UncheckedTotals([u64; Unchecked::VARIANTS.len()]);

impl UncheckedTotals {
    pub(crate) fn add(&mut self, set: UncheckedSet) {
        if !is_default(&set) {
            Unchecked::VARIANTS.iter().for_each(|&what| self.0[what as usize] += u64::from(set.has(what)));
        }
    }

    pub(crate) fn figures(&self) -> Vec<UncheckedRows> {
        let figures = Unchecked::VARIANTS.iter().map(|&what| UncheckedRows { what, utterances: self.0[what as usize] });
        figures.filter(|figures| figures.utterances > 0).collect()
    }
}
