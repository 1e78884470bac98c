//! The kinds of word, and so of error.

use serde::{Deserialize, Serialize};

/// What a word does in its sentence. Earlier kinds win where two apply.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
    strum::VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[non_exhaustive]
pub enum Kind {
    /// A person, place, product or listed term.
    Name,
    /// A figure or amount, in digits or words.
    Number,
    /// A word that turns the meaning round.
    Negation,
    /// A weekday, month, day or time of day.
    Date,
    /// A hesitation.
    Filler,
    /// An article, pronoun, preposition, conjunction or auxiliary.
    Function,
    /// Any other word.
    #[default]
    Content,
}

impl Kind {
    pub(crate) const COUNT: usize = <Self as strum::VariantArray>::VARIANTS.len();

    /// Whether one such error is likely to mislead.
    pub fn is_critical(self) -> bool {
        self <= Self::Date
    }
}
