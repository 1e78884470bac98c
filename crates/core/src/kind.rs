//! The kinds of word, and so of error.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// The longest name of a kind of the user's own, which is held in place so that kinds can be copied.
const MAX_NAME_BYTES: usize = 30;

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
    /// A word written as its opposite, such as "hypertension" for "hypotension". Only errors are of this kind.
    Reversal,
}

impl Kind {
    pub(crate) const COUNT: usize = <Self as strum::VariantArray>::VARIANTS.len();

    /// Whether one such error is likely to mislead.
    pub fn is_critical(self) -> bool {
        self <= Self::Date || self == Self::Reversal
    }
}

/// The kind of an error: a built-in one, or one that the user named. They sort as tables show them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ErrorKind {
    BuiltIn(Kind),
    Own(KindName),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct KindName {
    bytes: [u8; MAX_NAME_BYTES],
    length: u8,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "{0:?} cannot name a kind; write name, number, negation, reversal, date, filler, function or content, or one word \
     of your own, such as drug, of at most {MAX_NAME_BYTES} bytes"
)]
pub struct BadKindName(String);

impl ErrorKind {
    pub fn as_str(&self) -> &str {
        match self {
            Self::BuiltIn(kind) => kind.into(),
            Self::Own(name) => str::from_utf8(&name.bytes[..name.length.into()]).expect("it was copied from a str"),
        }
    }

    pub fn built_in(self) -> Option<Kind> {
        if let Self::BuiltIn(kind) = self { Some(kind) } else { None }
    }

    /// Whether views name it beside the error: it is always critical, or the user asked for it.
    pub fn is_notable(self) -> bool {
        self.built_in().is_none_or(Kind::is_critical)
    }

    fn rank(&self) -> (Option<(Kind, bool)>, &str) {
        let place = |kind| if kind == Kind::Reversal { (Kind::Negation, true) } else { (kind, false) };
        self.built_in().map_or_else(|| (None, self.as_str()), |kind| (Some(place(kind)), ""))
    }
}

impl FromStr for ErrorKind {
    type Err = BadKindName;

    fn from_str(text: &str) -> Result<Self, BadKindName> {
        if let Ok(kind) = text.trim().parse() {
            return Ok(Self::BuiltIn(kind));
        }
        let name = text.trim().to_lowercase();
        // The other signs of ASCII separate kinds in flags and signatures.
        let is_allowed = |c: char| c.is_alphanumeric() || "-_ ".contains(c) || !(c.is_ascii() || c.is_control());
        let is_word = name.starts_with(char::is_alphabetic) && name.chars().all(is_allowed);
        // These stand beside kinds among weights and the parts of severity.
        let is_taken = ["near-miss", "near_miss", "letters", "meaning"].contains(&name.as_str());
        if !is_word || is_taken || name.len() > MAX_NAME_BYTES {
            return Err(BadKindName(text.to_owned()));
        }
        let mut bytes = [0; MAX_NAME_BYTES];
        bytes[..name.len()].copy_from_slice(name.as_bytes());
        Ok(Self::Own(KindName { bytes, length: name.len() as u8 }))
    }
}

impl From<Kind> for ErrorKind {
    fn from(kind: Kind) -> Self {
        Self::BuiltIn(kind)
    }
}

impl Default for ErrorKind {
    fn default() -> Self {
        Kind::default().into()
    }
}

impl PartialEq<Kind> for ErrorKind {
    fn eq(&self, kind: &Kind) -> bool {
        self.built_in() == Some(*kind)
    }
}

impl Ord for ErrorKind {
    fn cmp(&self, other: &Self) -> Ordering {
        self.rank().cmp(&other.rank())
    }
}

impl PartialOrd for ErrorKind {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}

impl fmt::Debug for ErrorKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}

impl Serialize for ErrorKind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for ErrorKind {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
