//! The values of options. Each reads the same from a flag's text as from a number in a plan or in Python.

use std::fmt::Display;
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use misheard_core::{ErrorKind, Weights};
use serde::{Deserialize, Deserializer, de};
use strum::VariantNames;

const MAX_WEIGHT: f64 = 1000.0;

/// What to give in place of a value that was refused.
#[derive(Debug, thiserror::Error)]
pub enum ValueError {
    #[error("give a fraction from 0 to 1, such as 0.12, or a percentage, such as 12%")]
    Rate,
    #[error("give a confidence from 0 to 1, or from 0% to 100%")]
    Confidence,
    #[error("give a share above 0 and under 1, such as 0.01 or 1%; no number of turns can show that a rate is 0")]
    Target,
    #[error("give a number from {min} to {max}")]
    Range { min: f64, max: f64 },
    #[error("give one of {}", .0.join(", "))]
    Choice(Vec<String>),
    #[error(transparent)]
    Kind(<ErrorKind as FromStr>::Err),
    #[error("write it as name=3")]
    WeightForm,
    #[error(
        "the weights are name, number, negation, reversal, date, filler, function, content, near-miss and your own kinds"
    )]
    WeightName,
    #[error("a weight is a number from 0 to {MAX_WEIGHT}")]
    WeightRange,
}

impl ValueError {
    pub(crate) fn choice(names: &[&str]) -> Self {
        Self::Choice(names.iter().map(|&name| name.to_owned()).collect())
    }
}

/// The parser of a flag whose values are the variants of `T`.
pub fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: VariantNames + FromStr<Err = strum::ParseError> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(T::VARIANTS).try_map(|name| name.parse())
}

/// Reads a value from its text. [`crate::from_keys`] offers a number as text too.
pub fn from_text<'de, T: FromStr<Err: Display>, D: Deserializer<'de>>(input: D) -> Result<T, D::Error> {
    String::deserialize(input)?.parse().map_err(de::Error::custom)
}

/// A number from `MIN` to `MAX`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounded<T, const MIN: i32, const MAX: i32>(pub T);

impl<T: Copy + FromStr + Into<f64>, const MIN: i32, const MAX: i32> FromStr for Bounded<T, MIN, MAX> {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        let [min, max] = [MIN, MAX].map(f64::from);
        let number = text.parse().ok().filter(|&number: &T| (min..=max).contains(&number.into()));
        number.map(Self).ok_or(ValueError::Range { min, max })
    }
}

impl<T: Display, const MIN: i32, const MAX: i32> Display for Bounded<T, MIN, MAX> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(out)
    }
}

impl<'de, T: Copy + FromStr + Into<f64>, const MIN: i32, const MAX: i32> Deserialize<'de> for Bounded<T, MIN, MAX> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        from_text(input)
    }
}

/// "0.12" or "12%". A bare "12" could be either, and is refused.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rate(pub f64);

impl FromStr for Rate {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        // Moving the point in the text gives the very number that "0.12" gives.
        let percent = text.strip_suffix('%').map(|number| format!("{}e-2", number.trim()));
        match percent.as_deref().unwrap_or(text).parse::<f64>() {
            Ok(rate) if rate.is_finite() && rate >= 0.0 && (rate <= 1.0 || percent.is_some()) => Ok(Self(rate)),
            _ => Err(ValueError::Rate),
        }
    }
}

impl<'de> Deserialize<'de> for Rate {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        from_text(input)
    }
}

/// A [`Rate`] that cannot pass 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Confidence(pub f64);

impl FromStr for Confidence {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        match text.parse() {
            Ok(Rate(share)) if share <= 1.0 => Ok(Self(share)),
            _ => Err(ValueError::Confidence),
        }
    }
}

impl<'de> Deserialize<'de> for Confidence {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        from_text(input)
    }
}

/// The weight of one kind of error, written `name=3`.
#[derive(Clone, Debug, PartialEq)]
pub struct Weight {
    pub name: String,
    pub value: f64,
}

impl FromStr for Weight {
    type Err = ValueError;

    fn from_str(text: &str) -> Result<Self, ValueError> {
        let (name, value) = text.split_once('=').ok_or(ValueError::WeightForm)?;
        Weights::default().by_name(name).ok_or(ValueError::WeightName)?;
        let value = value.parse().ok().filter(|value| (0.0..=MAX_WEIGHT).contains(value));
        Ok(Self { name: name.to_owned(), value: value.ok_or(ValueError::WeightRange)? })
    }
}

impl<'de> Deserialize<'de> for Weight {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        from_text(input)
    }
}
