//! A line of `utterances.jsonl`, read back.

use std::borrow::Cow;
use std::collections::BTreeMap;

use misheard_core::saved::SavedResult;
use misheard_core::{Counts, ErrorKind, Hypothesis, LineCounts, Op, Scored, Side, Step, Stretches};
use serde::Deserialize;
use serde_json::value::RawValue;

#[derive(Deserialize)]
pub(super) struct Utterance<'a> {
    pub id: String,
    pub system: String,
    #[serde(default)]
    pub speaker: String,
    #[serde(default)]
    pub recording: String,
    #[serde(default)]
    pub language: String,
    #[serde(default)]
    pub columns: BTreeMap<String, String>,
    #[serde(borrow)]
    pub reference: Cow<'a, str>,
    hypothesis: Option<String>,
    hits: u64,
    substitutions: u64,
    deletions: u64,
    insertions: u64,
    weighted_rate: Option<f64>,
    severity: Option<f64>,
    /// The first release saved none.
    pub kinds: Option<BTreeMap<ErrorKind, [u64; 2]>>,
    #[serde(default)]
    lines: Vec<LineCounts>,
    #[serde(borrow)]
    alignment: &'a RawValue,
}

#[derive(Deserialize)]
#[serde(remote = "Op", rename_all = "lowercase")]
enum SavedOp {
    Hit,
    #[serde(rename = "substitution")]
    Substitute,
    #[serde(rename = "deletion")]
    Delete,
    #[serde(rename = "insertion")]
    Insert,
}

#[derive(Deserialize)]
struct SavedStep {
    #[serde(with = "SavedOp")]
    op: Op,
    #[serde(rename = "ref")]
    reference: Option<String>,
    #[serde(rename = "hyp")]
    hypothesis: Option<String>,
    kind: Option<ErrorKind>,
    time: Option<f32>,
    speaker: Option<String>,
    #[serde(default)]
    ref_space: bool,
    #[serde(default)]
    hyp_space: bool,
}

impl Utterance<'_> {
    fn counts(&self) -> Counts {
        let mut counts = Counts::default();
        counts.hits = self.hits;
        counts.substitutions = self.substitutions;
        counts.deletions = self.deletions;
        counts.insertions = self.insertions;
        counts
    }

    fn steps(&self) -> serde_json::Result<Vec<SavedStep>> {
        serde_json::from_str(self.alignment.get())
    }

    /// Where no kinds were saved, their errors are counted from the steps, and their N is left at zero.
    pub fn result(&self) -> serde_json::Result<SavedResult> {
        let mut kinds = self.kinds.clone().unwrap_or_default();
        if self.kinds.is_none() {
            self.steps()?.iter().filter_map(|step| step.kind).for_each(|kind| kinds.entry(kind).or_default()[0] += 1);
        }
        let kinds = kinds.into_iter().collect();
        let counts = self.counts();
        let steps = if Stretches::are_needed(&counts) { self.steps()? } else { Vec::new() };
        let times = Vec::from_iter((0..).zip(&steps).filter_map(|(at, step)| Some((at, step.time?))));
        let stretches = Stretches::of(steps.iter().map(|step| step.op), &times);
        Ok(SavedResult { counts, missing: self.hypothesis.is_none(), kinds, lines: self.lines.clone(), stretches })
    }

    /// Its words are as they were compared, since a run does not save how each was typed.
    pub fn scored(&self) -> serde_json::Result<(Hypothesis, Scored)> {
        let counts = self.counts();
        // A view only orders its rows by this.
        let weight = self.severity.or(self.weighted_rate.map(|rate| rate * counts.ref_len() as f64));
        let mut scored = Scored { counts, weight, lines: self.lines.clone(), ..Scored::default() };
        for (at, step) in (0..).zip(self.steps()?) {
            let [reference, hypothesis] =
                [&step.reference, &step.hypothesis].map(|side| side.as_deref().map(|unit| Side { unit, raw: unit }));
            scored.alignment.push(Step { op: step.op, reference, hypothesis, kind: step.kind });
            scored.layout.times.extend(step.time.map(|time| (at, time)));
            scored.layout.speakers.extend(step.speaker.map(|speaker| (at, speaker)));
            for (side, _) in [step.ref_space, step.hyp_space].into_iter().enumerate().filter(|side| side.1) {
                scored.layout.spaces.get_or_insert_default()[side].push(at);
            }
        }
        let mut hypothesis = Hypothesis { missing: self.hypothesis.is_none(), ..Hypothesis::default() };
        hypothesis.transcript.set(self.hypothesis.as_deref().unwrap_or_default());
        Ok((hypothesis, scored))
    }
}
