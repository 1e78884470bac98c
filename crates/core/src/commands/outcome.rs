//! The one outcome of each turn.

use serde::{Deserialize, Serialize};

use super::slots::{SlotMatch, Verdict};
use super::turn::{Label, Prediction, same_name};
use super::values::Values;
use crate::Error;

/// What a system must get right for a command to count as correct.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Success {
    Intent,
    #[default]
    RequiredSlots,
    /// The optional slots too, and no other.
    Exact,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::VariantArray)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Correct,
    WrongCommand,
    MissingSlot,
    WrongSlot,
    Rejected,
    NoResponse,
    FalseAccept,
    CorrectlyIgnored,
}

impl Outcome {
    /// Whether the turn's label is a command.
    pub fn is_of_command(self) -> bool {
        !matches!(self, Self::FalseAccept | Self::CorrectlyIgnored)
    }

    /// Whether the system acted, and not as it was asked.
    pub fn is_wrong_action(self) -> bool {
        matches!(self, Self::WrongCommand | Self::MissingSlot | Self::WrongSlot | Self::FalseAccept)
    }

    pub fn is_right(self) -> bool {
        matches!(self, Self::Correct | Self::CorrectlyIgnored)
    }

    fn of_slots(slots: &SlotMatch<'_>, success: Success) -> Self {
        let mut faults = slots.faults.iter().filter(|fault| fault.counts_under(success));
        // A wrong or misplaced value does more harm than an absent one, so it names a turn that has both.
        if faults.clone().any(|fault| fault.verdict != Verdict::Missing || fault.misplaced_under.is_some()) {
            Self::WrongSlot
        } else if faults.next().is_some() {
            Self::MissingSlot
        } else {
            Self::Correct
        }
    }
}

/// A prediction held against its label.
pub(super) struct Judged<'a> {
    pub label: &'a Label,
    pub prediction: Option<&'a Prediction>,
    /// The intent that the system acted on, at the chosen threshold.
    pub acted_on: Option<&'a str>,
    /// At the chosen threshold, under which a prediction gives no slots.
    pub slots: SlotMatch<'a>,
    pub outcome: Outcome,
    /// The outcome with no threshold.
    unfiltered: Outcome,
}

fn is_doubtful(prediction: Option<&Prediction>, threshold: f64) -> bool {
    prediction.and_then(|prediction| prediction.confidence).is_some_and(|confidence| confidence < threshold)
}

impl<'a> Judged<'a> {
    pub fn new(
        label: &'a Label,
        prediction: Option<&'a Prediction>,
        (success, threshold): (Success, f64),
        values: &mut Values<'_>,
    ) -> Result<Self, Error> {
        let accepted = prediction.filter(|prediction| !prediction.rejected && prediction.intent.is_some());
        let intent = accepted.and_then(|prediction| prediction.intent.as_deref());
        let slots = SlotMatch::new(label, accepted.map_or(&[], |prediction| &prediction.slots), values)?;
        let unfiltered = match (&label.intent, intent) {
            (None, None) => Outcome::CorrectlyIgnored,
            (None, Some(_)) => Outcome::FalseAccept,
            (Some(_), None) if prediction.is_none() => Outcome::NoResponse,
            (Some(_), None) => Outcome::Rejected,
            (Some(meant), Some(done)) if !same_name(meant, done) => Outcome::WrongCommand,
            (Some(_), Some(_)) => Outcome::of_slots(&slots, success),
        };
        let mut judged = Self { label, prediction, acted_on: intent, slots, outcome: unfiltered, unfiltered };
        if is_doubtful(prediction, threshold) {
            judged.outcome = judged.outcome_at(threshold);
            judged.acted_on = None;
            judged.slots = SlotMatch::new(label, &[], values)?;
        }
        Ok(judged)
    }

    /// The outcome if predictions under `threshold` are rejected.
    pub fn outcome_at(&self, threshold: f64) -> Outcome {
        match self.unfiltered {
            outcome if !is_doubtful(self.prediction, threshold) => outcome,
            outcome if outcome.is_of_command() => Outcome::Rejected,
            _ => Outcome::CorrectlyIgnored,
        }
    }

    pub fn has_right_intent(&self) -> bool {
        matches!(self.outcome, Outcome::Correct | Outcome::MissingSlot | Outcome::WrongSlot)
    }
}
