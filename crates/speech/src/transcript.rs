//! What was said, when, and how sure that is. Times are seconds on the timeline of the file.

use misheard_audio::AudioFacts;
use serde::{Deserialize, Serialize, Serializer};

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

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Line {
    #[serde(serialize_with = "thousandths")]
    pub start: f64,
    #[serde(serialize_with = "thousandths")]
    pub end: f64,
    pub text: String,
    #[serde(serialize_with = "thousandths")]
    pub confidence: f64,
    pub words: Vec<Word>,
}

/// A stretch that gave no text.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Cut {
    #[serde(serialize_with = "thousandths")]
    pub start: f64,
    #[serde(serialize_with = "thousandths")]
    pub end: f64,
    pub why: Why,
    /// What the model wrote there, so that a wrong verdict can be seen.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub text: String,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Why {
    /// The voice detector's verdict.
    NoVoice,
    /// The verdict of a guard on what the model wrote.
    NotSpeech,
    Loop,
    TokenLimit,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Transcript {
    pub text: String,
    pub segments: Vec<Line>,
    /// That of most words.
    #[serde(rename = "heard_language")]
    pub language: Option<String>,
    pub cut: Vec<Cut>,
    #[serde(rename = "source")]
    pub audio: AudioFacts,
}

fn thousandths<S: Serializer>(value: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64((value * 1000.0).round() / 1000.0)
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

fn mean_confidence(words: &[Word]) -> f64 {
    words.iter().map(|word| word.confidence).sum::<f64>() / words.len().max(1) as f64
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
    /// What two hearings must share to agree: neither case nor punctuation.
    pub(crate) fn letters(&self) -> String {
        self.text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
    }

    pub(crate) fn shift(&mut self, seconds: f64) {
        self.start += seconds;
        self.end += seconds;
    }
}

impl Line {
    pub fn later_by(mut self, seconds: f64) -> Self {
        self.words.iter_mut().for_each(|word| word.shift(seconds));
        Self::new(self.words)
    }

    /// Its confidence is the mean of its words', which is the share of them expected to be right.
    pub fn new(words: Vec<Word>) -> Self {
        Self {
            start: words.first().map_or(0.0, |word| word.start),
            end: words.last().map_or(0.0, |word| word.end),
            text: join_words(&words),
            confidence: mean_confidence(&words),
            words,
        }
    }
}
