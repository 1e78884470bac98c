//! The result of judging commands. Its serialised form is the `--json` document, so keys only ever get added.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::Value;

use super::{Moment, Outcome, Reason, Slot, Success};
use crate::Normalizer;
use crate::summary::{Frozen, Interval, Resampled, Resampling, Totals};

#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    pub schema: u32,
    pub signature: String,
    pub success: Success,
    pub reject_below: Option<f64>,
    pub normalizer: Normalizer,
    pub languages: Vec<String>,
    /// The lock that the labels agree with, or `None` if they were not frozen.
    pub frozen: Option<Frozen>,
    pub systems: Vec<System>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub comparisons: Vec<Comparison>,
    /// Absent where turns are taken as independent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resampling: Option<Resampling>,
    /// Of the grammar, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confusable: Option<Confusables>,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
}

impl Summary {
    /// Keeps them, and warns of them.
    pub fn set_confusable(&mut self, confusable: Option<Confusables>) {
        self.warnings.extend(confusable.iter().flat_map(Confusables::warning));
        self.confusable = confusable;
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct System {
    pub name: String,
    /// Labels with no prediction, judged or not.
    pub missing: u64,
    /// Predictions with no label, which are not judged.
    pub extra: u64,
    #[serde(flatten)]
    pub figures: Figures,
    pub intent_accuracy: Option<f64>,
    pub slot_f1: Option<f64>,
    pub slot_f1_interval: Option<Interval>,
    pub slu_f1: Option<f64>,
    pub slu_f1_interval: Option<Interval>,
    /// Slots that the label lacks, given with the right intent.
    pub extra_slots: u64,
    /// The confusion matrix, a row per labelled intent.
    pub intents: Vec<IntentRow>,
    pub slots: Vec<SlotFigures>,
    /// At each hundredth of threshold, and the chosen one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sweep: Vec<SweepPoint>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub slices: BTreeMap<String, Vec<Slice>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transcripts: Option<Transcripts>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub latency: Vec<Latency>,
    /// Every turn that went wrong, in the order of the labels.
    pub failures: Vec<Failure>,
    /// Where a target was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub threshold: Option<Threshold>,
    /// Every turn that was judged, in the order of the labels.
    pub turns: Vec<TurnRecord>,
}

/// The outcomes of some turns.
#[derive(Clone, Debug, Serialize)]
pub struct Figures {
    pub command_turns: u64,
    pub non_command_turns: u64,
    pub outcomes: BTreeMap<Outcome, u64>,
    pub rates: Rates,
}

#[derive(Clone, Debug, Serialize)]
pub struct Rates {
    #[serde(flatten)]
    pub outcomes: BTreeMap<Outcome, Rate>,
    pub wrong_action: Rate,
    pub intent_accuracy: Rate,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Rate {
    pub count: u64,
    pub of: u64,
    pub denominator: Denominator,
    pub rate: Option<f64>,
    pub interval: Option<Interval>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Denominator {
    CommandTurns,
    NonCommandTurns,
    AllTurns,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct IntentRow {
    /// `None` for "no valid command".
    pub intent: Option<String>,
    pub turns: u64,
    /// The turns that were correct, or correctly ignored.
    pub right: u64,
    /// How often the system acted on each intent.
    pub predicted: BTreeMap<String, u64>,
    pub rejected: u64,
    pub no_response: u64,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct SlotFigures {
    pub name: String,
    pub right: u64,
    pub wrong: u64,
    /// An optional slot that was left out is not counted.
    pub missing: u64,
    pub extra: u64,
    /// Of the wrong and the missing, those whose value was given under another slot.
    pub misplaced: u64,
    pub precision: Option<f64>,
    pub recall: Option<f64>,
    pub f1: Option<f64>,
}

/// The counts if predictions under `threshold` are rejected.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct SweepPoint {
    pub threshold: f64,
    pub correct: u64,
    pub rejected: u64,
    pub wrong_action: u64,
    pub false_accept: u64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Slice {
    pub value: String,
    /// `None` where its turns name no speaker.
    pub speakers: Option<u64>,
    #[serde(flatten)]
    pub figures: Figures,
    /// True where the slice is too small to judge by.
    pub thin: bool,
}

/// The turns that have text on both sides. A command is right if it was correct, or correctly ignored.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Transcripts {
    pub utterances: u64,
    pub unit: String,
    /// What the rate is called.
    #[serde(skip)]
    pub measure: &'static str,
    #[serde(flatten)]
    pub totals: Totals,
    pub interval: Option<Interval>,
    pub transcript_right_command_right: u64,
    pub transcript_right_command_wrong: u64,
    pub transcript_wrong_command_right: u64,
    pub transcript_wrong_command_wrong: u64,
}

/// In seconds.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Latency {
    pub start: Moment,
    pub end: Moment,
    pub turns: u64,
    pub p50: f64,
    pub p90: f64,
    pub p95: f64,
    pub p99: f64,
    pub max: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Failure {
    pub id: String,
    pub outcome: Outcome,
}

#[derive(Clone, Debug, Serialize)]
pub struct TurnRecord {
    pub id: String,
    pub outcome: Outcome,
    pub reference: Option<String>,
    pub transcript: Option<String>,
    pub label: Option<Command>,
    /// Also where it was then rejected.
    #[serde(rename = "match")]
    pub matched: Option<Command>,
    pub confidence: Option<f64>,
    pub reason: Reason,
    /// The reason in sentences, whose wording may change.
    pub detail: String,
    /// Its value in each column that is sliced by.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub columns: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub half: Option<Half>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Command {
    pub intent: String,
    #[serde(serialize_with = "slots_by_name")]
    pub slots: Vec<Slot>,
}

/// As labels give them: an object, with a list where a name repeats.
fn slots_by_name<S: Serializer>(slots: &[Slot], serializer: S) -> Result<S::Ok, S::Error> {
    let mut by_name = BTreeMap::<&str, Vec<Value>>::new();
    for Slot { name, value, is_number, .. } in slots {
        let number = value.parse().ok().filter(|_| *is_number).map(Value::Number);
        by_name.entry(name).or_default().push(number.unwrap_or_else(|| value.as_str().into()));
    }
    let one_or_all = |mut values: Vec<Value>| if values.len() == 1 { values.remove(0) } else { values.into() };
    serializer.collect_map(by_name.into_iter().map(|(name, values)| (name, one_or_all(values))))
}

/// Such as `move(direction=left, distance=5)`, with `?` after an optional slot.
impl fmt::Display for Command {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let slot = |slot: &Slot| format!("{}{}={}", slot.name, if slot.optional { "?" } else { "" }, slot.value);
        let mut slots = Vec::from_iter(self.slots.iter().map(slot));
        slots.sort();
        if slots.is_empty() {
            out.write_str(&self.intent)
        } else {
            write!(out, "{}({})", self.intent, slots.join(", "))
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Half {
    Tuning,
    HeldOut,
}

/// A threshold that was chosen for a target of wrong actions.
#[derive(Clone, Debug, Serialize)]
pub struct Threshold {
    pub target: f64,
    pub verdict: TargetVerdict,
    /// `None` where none reaches the target. The halves' figures are then those at 1.
    pub reject_below: Option<f64>,
    pub chosen_by: Option<ChosenBy>,
    pub split_by: Resampled,
    /// The fewest held-out turns that can show the target, if none is a wrong action.
    pub turns_needed: u64,
    pub tuning: HalfFigures,
    pub held_out: HalfFigures,
}

/// What the held-out half's interval says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum TargetVerdict {
    Met,
    Missed,
    /// The interval holds the target.
    NotShown,
    TooFewTurns,
    Unreachable,
}

/// What was within the target on the tuning half.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ChosenBy {
    Interval,
    Rate,
}

#[derive(Clone, Debug, Serialize)]
pub struct HalfFigures {
    /// How many it has of what the set was split by.
    pub units: u64,
    pub correct: Rate,
    pub rejected: Rate,
    pub wrong_action: Rate,
}

#[derive(Clone, Debug, Serialize)]
pub struct Confusables {
    pub pairs: Vec<ConfusablePair>,
    /// False where the search stopped at a limit.
    pub complete: bool,
}

impl Confusables {
    /// Most grammars have sentences that a lost word would confuse, so those are only listed.
    pub fn warning(&self) -> Option<String> {
        const SHOWN: usize = 5;
        let line =
            |ConfusablePair { slip, sentences: [one, other], commands: [first, second] }: &ConfusablePair| match slip {
                Slip::None => Some(format!("\n  \"{one}\" is both {first} and {second}")),
                Slip::Letter => Some(format!("\n  \"{one}\" is {first}, and \"{other}\" is {second}")),
                Slip::Word => None,
            };
        let lines = Vec::from_iter(self.pairs.iter().filter_map(line));
        if lines.is_empty() {
            return (!self.complete)
                .then(|| "the grammar is too large to check all its sentences for confusable pairs".into());
        }
        let more = if lines.len() > SHOWN { format!("\n  and {} more", lines.len() - SHOWN) } else { String::new() };
        Some(format!(
            "one slip would confuse sentences of the grammar{}{more}",
            lines[..lines.len().min(SHOWN)].concat()
        ))
    }
}

/// Two sentences of a grammar, in normalised words, and what they mean.
#[derive(Clone, Debug, Serialize)]
pub struct ConfusablePair {
    pub slip: Slip,
    pub sentences: [String; 2],
    pub commands: [Command; 2],
}

/// What it takes to confuse two sentences.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Slip {
    /// Two intents have the same sentence.
    None,
    /// One wrong letter makes the other sentence, or a text as near to both.
    Letter,
    /// The first is the second with one more word.
    Word,
}

/// Sentences tried against a grammar. Its serialised form is the `--json` document of `commands --try`.
#[derive(Clone, Debug, Serialize)]
pub struct Trial {
    pub schema: u32,
    pub reject_below: f64,
    pub sentences: Vec<TriedSentence>,
    pub confusable: Confusables,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct TriedSentence {
    pub transcript: String,
    pub accepted: bool,
    #[serde(rename = "match")]
    pub matched: Option<Command>,
    pub confidence: Option<f64>,
    pub reason: Reason,
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    Correct,
    WrongAction,
}

/// Two systems on the turns that both were judged on.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    pub measure: Measure,
    pub a: String,
    pub b: String,
    pub turns: u64,
    /// b's rate less a's.
    pub difference: Option<f64>,
    pub interval: Option<Interval>,
    /// Corrected by Holm's method for the number of pairs.
    pub p_value: Option<f64>,
}
