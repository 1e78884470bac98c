//! Ranges of numbers, tested by arithmetic and never listed.

use serde::{Deserialize, Serialize};

use crate::file::Unused;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
enum Fractions {
    Halves,
    Tenths,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct NumberRange {
    from: i32,
    to: i32,
    step: Option<u32>,
    fractions: Option<Fractions>,
    multiplier: Option<f64>,
    digits: Option<bool>,
    words: Option<bool>,
    words_language: Option<String>,
    #[serde(rename = "type", skip_serializing)]
    _type: Unused,
}

/// Each message goes on from "the range NAME".
#[derive(Debug, thiserror::Error)]
pub(crate) enum RangeError {
    #[error("starts above its end")]
    Reversed,
    #[error("has a step of 0")]
    ZeroStep,
    #[error("has a `multiplier` that is no number")]
    Multiplier,
    #[error("allows neither `digits` nor `words`")]
    NoForm,
    #[error("has a `words_language` other than the grammar's, which is not supported")]
    Language,
}

impl NumberRange {
    /// Reads the `1..100` or `0..100,5` of an inline range.
    pub(crate) fn inline(text: &str) -> Option<Self> {
        let (from, rest) = text.split_once("..")?;
        let (to, step) = rest.split_once(',').unwrap_or((rest, "1"));
        Some(Self { from: from.parse().ok()?, to: to.parse().ok()?, step: Some(step.parse().ok()?), ..Self::default() })
    }

    pub(crate) fn check(&self, language: &str) -> Result<(), RangeError> {
        let primary = |tag: &str| misheard_core::language_tag(tag).split('-').next().map(str::to_owned);
        if self.from > self.to {
            Err(RangeError::Reversed)
        } else if self.step == Some(0) {
            Err(RangeError::ZeroStep)
        } else if self.multiplier.is_some_and(|multiplier| !multiplier.is_finite()) {
            Err(RangeError::Multiplier)
        } else if self.digits == Some(false) && self.words == Some(false) {
            Err(RangeError::NoForm)
        } else if self.words_language.as_deref().is_some_and(|tag| primary(tag) != primary(language)) {
            Err(RangeError::Language)
        } else {
            Ok(())
        }
    }

    /// A value to put in an example: the lowest above 1 if there is one, which suits a plural.
    pub(crate) fn sample(&self) -> i32 {
        let step = u64::from(self.step.unwrap_or(1));
        let steps = u64::try_from(2 - i64::from(self.from)).unwrap_or(0).div_ceil(step);
        let above_one = i32::try_from(i64::from(self.from) + (steps * step) as i64);
        above_one.ok().filter(|&value| value <= self.to).unwrap_or(self.from)
    }

    /// The slot's value, if the range holds `number` and allows the way it was written.
    pub(crate) fn value(&self, number: f64, in_digits: bool) -> Option<String> {
        let whole = number.floor();
        let parts = match self.fractions {
            None => 1.0,
            Some(Fractions::Halves) => 2.0,
            Some(Fractions::Tenths) => 10.0,
        };
        let fraction = (number - whole) * parts;
        let holds = if in_digits { self.digits } else { self.words }.unwrap_or(true)
            && (f64::from(self.from)..=f64::from(self.to)).contains(&whole)
            && (whole - f64::from(self.from)) % f64::from(self.step.unwrap_or(1)) == 0.0
            && (fraction - fraction.round()).abs() < 1e-5;
        // Rounding keeps 3 × 0.1 at 0.3, and adding zero turns -0 into 0.
        holds.then(|| ((number * self.multiplier.unwrap_or(1.0) * 1e6).round() / 1e6 + 0.0).to_string())
    }
}
