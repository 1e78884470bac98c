//! What was meant in one turn, and what each system made of it.

use serde::Serialize;

use super::Reason;
use super::summary::Command;
use crate::Facts;

/// Slots of one name are compared each with each, so their number and size are bounded.
pub const MAX_SLOTS: usize = 200;
pub const MAX_SLOT_BYTES: usize = 4096;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Slot {
    pub name: String,
    pub value: String,
    /// True where the file held a number, whose point is a decimal point in every language.
    pub is_number: bool,
    /// Only a label marks this.
    pub optional: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Label {
    pub id: String,
    pub text: Option<String>,
    /// `None` for "no valid command".
    pub intent: Option<String>,
    pub slots: Vec<Slot>,
    pub facts: Facts,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Prediction {
    pub text: Option<String>,
    /// `None` is a rejection.
    pub intent: Option<String>,
    pub slots: Vec<Slot>,
    /// From 0 to 1.
    pub confidence: Option<f64>,
    /// True where the system itself chose not to act.
    pub rejected: bool,
    pub times: Times,
    /// Why a grammar gave this, and that in words.
    pub reason: Option<Reason>,
    pub explanation: Option<String>,
}

impl Label {
    pub fn command(&self) -> Option<Command> {
        self.intent.clone().map(|intent| Command { intent, slots: self.slots.clone() })
    }
}

impl Prediction {
    pub fn command(&self) -> Option<Command> {
        self.intent.clone().map(|intent| Command { intent, slots: self.slots.clone() })
    }
}

/// One system's predictions.
#[derive(Clone, Debug, Default)]
pub struct Answers {
    pub name: String,
    /// In the order of the labels. `None` is no response.
    pub predictions: Vec<Option<Prediction>>,
    /// Predictions with no label.
    pub extra: u64,
}

#[derive(Clone, Debug, Default)]
pub struct TestSet {
    pub labels: Vec<Label>,
    pub systems: Vec<Answers>,
    /// True where each label's `recording` names a sentence that several people read.
    pub recordings_are_sentences: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Moment {
    SpeechStart,
    AudioArrival,
    TranscriptReady,
    IntentReady,
    DecisionReady,
}

impl Moment {
    pub const STARTS: [Self; 2] = [Self::SpeechStart, Self::AudioArrival];
    pub const ENDS: [Self; 3] = [Self::TranscriptReady, Self::IntentReady, Self::DecisionReady];

    /// Each start with each end.
    pub fn spans() -> impl Iterator<Item = (Self, Self)> {
        Self::STARTS.into_iter().flat_map(|start| Self::ENDS.map(|end| (start, end)))
    }
}

/// When each [`Moment`] came, in seconds on one clock.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Times([Option<f64>; 5]);

impl Times {
    pub fn get(&self, moment: Moment) -> Option<f64> {
        self.0[moment as usize]
    }

    pub fn set(&mut self, moment: Moment, seconds: Option<f64>) {
        self.0[moment as usize] = seconds;
    }

    pub fn between(&self, start: Moment, end: Moment) -> Option<f64> {
        Some(self.get(end)? - self.get(start)?)
    }
}

/// The form in which the names of intents and slots compare: `TakeOff` is `take_off`. Locks hold digests of it.
pub fn name_key(name: &str) -> String {
    let composed = icu_normalizer::ComposingNormalizerBorrowed::new_nfkc().normalize(name.trim_end_matches('.'));
    composed.chars().filter(|c| !c.is_whitespace() && !"_-".contains(*c)).flat_map(char::to_lowercase).collect()
}

pub fn same_name(one: &str, other: &str) -> bool {
    one == other || name_key(one) == name_key(other)
}
