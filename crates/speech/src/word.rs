//! A word as a recogniser gives it. Live captions store these, so the fields keep their names.

use misheard_transcript::to_thousandths;
use serde::{Deserialize, Serialize, Serializer};

/// Times are in seconds.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct Word {
    /// With its punctuation.
    pub text: String,
    #[serde(serialize_with = "thousandths")]
    pub start: f64,
    #[serde(serialize_with = "thousandths")]
    pub end: f64,
    #[serde(serialize_with = "thousandths")]
    pub confidence: f64,
    /// No space comes before it, as in Chinese.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub joined: bool,
}

pub(crate) fn thousandths<S: Serializer>(value: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(to_thousandths(*value))
}

pub fn join_words<'a>(words: impl IntoIterator<Item = &'a Word>) -> String {
    let mut text = String::new();
    for word in words {
        if !word.joined && !text.is_empty() {
            text.push(' ');
        }
        text.push_str(&word.text);
    }
    text
}

/// Keeps the words between the two times, and each after the one before it.
pub(crate) fn put_in_order(words: &mut [Word], mut earliest: f64, latest: f64) {
    for word in words {
        word.start = word.start.clamp(earliest, latest);
        word.end = word.end.clamp(word.start, latest);
        earliest = word.end;
    }
}

impl Word {
    /// What two words must share to agree: neither case nor punctuation.
    pub fn letters(&self) -> String {
        self.text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
    }

    pub(crate) fn shift(&mut self, seconds: f64) {
        self.start += seconds;
        self.end += seconds;
    }
}
