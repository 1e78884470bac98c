//! Why a turn came out as it did.

use serde::Serialize;

use super::outcome::{Judged, Outcome, Success};
use super::slots::{Fault, Verdict};
use super::turn::Prediction;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Reason {
    /// Correct, by a system that does not say how.
    AsLabelled,
    ExactMatch,
    Repaired,

    NotACommand,
    OtherIntent,
    /// A slot's value was given under another slot.
    MisplacedValue,
    WrongValue,
    MissingValue,
    ExtraSlot,

    NoResponse,
    NoIntent,
    RejectedBySystem,
    BelowThreshold,
    EmptyTranscript,
    NoMatch,
    OutOfRange,
    Ambiguous,
    Blocked,
}

impl Prediction {
    /// Why the system acts or does not, whatever the label, with that in words.
    pub fn reason_at(&self, threshold: f64) -> (Reason, String) {
        let (reason, own) = match self.confidence {
            _ if self.intent.is_none() && self.reason.is_none() => {
                (Reason::NoIntent, "The system gave no intent.".into())
            }
            _ if self.rejected => (Reason::RejectedBySystem, "The system itself rejected it.".into()),
            Some(confidence) if confidence < threshold => {
                (Reason::BelowThreshold, format!("Its confidence is under the threshold of {threshold}."))
            }
            _ => (self.reason.unwrap_or(Reason::AsLabelled), String::new()),
        };
        (reason, joined([own, self.explanation.clone().unwrap_or_default()]))
    }
}

pub(super) fn reason(turn: &Judged<'_>, success: Success, threshold: f64) -> (Reason, String) {
    let Some(prediction) = turn.prediction else { return (Reason::NoResponse, "The system gave no response.".into()) };
    let (reason, detail) = prediction.reason_at(threshold);
    let (reason, fault) = match turn.outcome {
        Outcome::FalseAccept => (Reason::NotACommand, "The label has no command.".into()),
        Outcome::WrongCommand => {
            let [meant, done] = [turn.label.intent.as_deref(), turn.acted_on].map(Option::unwrap_or_default);
            (Reason::OtherIntent, format!("The intent is {done}, not {meant}."))
        }
        Outcome::WrongSlot | Outcome::MissingSlot => of_slots(turn, success),
        Outcome::Rejected if reason == Reason::BelowThreshold => {
            let otherwise = if turn.outcome_at(0.0).is_right() { "correct" } else { "a wrong action" };
            return (reason, joined([detail, format!("Accepted, it would have been {otherwise}.")]));
        }
        _ => (reason, String::new()),
    };
    (reason, joined([fault, detail]))
}

/// Every fault that counts under the rule, named by the worst.
fn of_slots(turn: &Judged<'_>, success: Success) -> (Reason, String) {
    let in_words = |Fault { slot, verdict, given, misplaced_under }: &Fault| {
        let name = &slot.name;
        let value = &slot.value;
        match (misplaced_under, given) {
            (Some(other), _) => {
                (Reason::MisplacedValue, format!("The {name} \"{value}\" was given as {}.", other.name))
            }
            (None, Some(given)) => (Reason::WrongValue, format!("The {name} is \"{}\", not \"{value}\".", given.value)),
            _ if *verdict == Verdict::Extra => (Reason::ExtraSlot, format!("The label has no {name} \"{value}\".")),
            _ => (Reason::MissingValue, format!("The {name} \"{value}\" is missing.")),
        }
    };
    let faults = turn.slots.faults.iter().filter(|fault| fault.counts_under(success));
    let (reasons, sentences): (Vec<Reason>, Vec<String>) = faults.map(in_words).unzip();
    let worst =
        [Reason::MisplacedValue, Reason::WrongValue, Reason::ExtraSlot].into_iter().find(|it| reasons.contains(it));
    (worst.unwrap_or(Reason::MissingValue), joined(sentences))
}

fn joined(sentences: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(sentences.into_iter().filter(|sentence| !sentence.is_empty())).join(" ")
}
