//! What one system made of one recording, as the journal stores it.

use misheard_audio::AudioFacts;
use misheard_core::bench::{Failure, FailureKind, Setup};
use misheard_core::commands::{Prediction, Slot};
use misheard_core::{Line, Transcript, Word};
use misheard_formats::Response;
use misheard_speech::{Cut, Request};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::plan::Plan;
use crate::set::{Item, Scoring};
use crate::sound::Activity;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Manner {
    Batch,
    Streaming,
    /// In batch, at this voice threshold.
    Swept(f32),
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Hearing {
    /// A digest of all that the plan asked for. The three names after it are only for readers.
    pub key: String,
    pub id: String,
    pub system: String,
    pub condition: String,
    pub manner: Manner,
    pub settings: Setup,
    /// The recording's file and span, as the manifest gave them.
    pub clip: String,
    /// Its hash before the condition.
    pub original: String,
    /// Of the audio that the system was given.
    pub source: AudioFacts,
    pub activity: Activity,
    #[serde(flatten)]
    pub reply: Reply,
}

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Reply {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<Failure>,
    /// `None` where it failed, or gave a command alone.
    pub text: Option<String>,
    #[serde(rename = "heard_language", skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
    /// As in a transcript row.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub segments: Vec<Value>,
    /// `None` where the system does not tell what it cut.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cut: Option<Vec<Cut>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<Command>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub updates: Vec<Update>,
    /// Seconds of work.
    pub work: f64,
}

/// A draft or a final line of a stream.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Update {
    /// Seconds since the audio began.
    pub at: f64,
    #[serde(rename = "final")]
    pub is_final: bool,
    pub words: Vec<misheard_speech::Word>,
}

/// As in a prediction row.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Command {
    pub intent: Option<String>,
    pub slots: Option<Map<String, Value>>,
    pub confidence: Option<f64>,
    pub decision: Option<Decision>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    Accepted,
    Rejected,
    NoResponse,
}

/// One recording that one system must hear in one condition.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub plan: &'a Plan,
    pub scoring: &'a Scoring,
    pub system: usize,
    pub condition: usize,
    pub item: &'a Item,
}

impl Task<'_> {
    pub fn language(&self) -> Option<&String> {
        self.scoring.rules.settings.language.as_ref().or(self.item.clip.language.as_ref())
    }

    pub fn request(&self) -> Request {
        match self.plan.systems[self.system].local() {
            Some(local) => {
                let terms =
                    local.bias_terms.then(|| [&self.scoring.rules.settings.terms[..], &self.item.clip.terms].concat());
                local.options.request(self.language(), terms.unwrap_or_default())
            }
            None => Request { language: self.language().cloned(), ..Request::default() },
        }
    }

    /// Names play no part, so systems that differ only in their correction layers share their hearings.
    pub fn key(&self, manner: Manner) -> String {
        let system = &self.plan.systems[self.system];
        let effects = &self.plan.conditions[self.condition].effects;
        let threshold = match manner {
            Manner::Swept(threshold) => Some(threshold),
            _ => system.local().and_then(|local| local.options.voice_threshold()),
        };
        let Request { language, terms, .. } = self.request();
        let seed = effects.is_random().then_some(self.plan.seed);
        let is_streaming = manner == Manner::Streaming;
        crate::digest(&(&system.identity, threshold, is_streaming, effects, seed, &self.item.clip.id, language, terms))
    }
}

impl Reply {
    pub fn failed(kind: FailureKind, message: impl ToString) -> Self {
        Self { failure: Some(Failure { kind, message: message.to_string() }), ..Self::default() }
    }

    /// The text, with the times and confidences of the segments and words that are found in it.
    pub fn transcript(&self) -> Option<Transcript> {
        let mut transcript = Transcript { text: self.text.clone()?, ..Transcript::default() };
        let find = |item: &Value, from: usize, until: usize| {
            let wanted = item["text"].as_str().map(str::trim).filter(|wanted| !wanted.is_empty())?;
            let start = from + transcript.text[from..until].find(wanted)?;
            Some(start..start + wanted.len())
        };
        let times = |item: &Value| ["start", "end"].map(|key| item[key].as_f64());
        let confidence = |item: &Value| item["confidence"].as_f64().filter(|value| (0.0..=1.0).contains(value));
        let mut reached = 0;
        for segment in &self.segments {
            let Some(span) = find(segment, reached, transcript.text.len()) else { continue };
            reached = span.start;
            for word in segment["words"].as_array().into_iter().flatten() {
                let (Some(span), [start, end]) = (find(word, reached, span.end), times(word)) else { continue };
                reached = span.end;
                transcript.words.push(Word { span, start, end, confidence: confidence(word), ..Word::default() });
            }
            let [start, end] = times(segment);
            reached = span.end;
            transcript.lines.push(Line { span, start, end, speaker: String::new(), confidence: confidence(segment) });
        }
        Some(transcript)
    }

    pub fn of_transcript(Transcript { text, words, lines, .. }: &Transcript) -> Self {
        let whole = [Line { span: 0..text.len(), ..Line::default() }];
        let segment = |Line { span, start, end, confidence, .. }: &Line| {
            let own = words[words.partition_point(|word| word.span.start < span.start)..].iter();
            let own = own.take_while(|word| word.span.start < span.end).map(|Word { span, start, end, confidence, .. }| {
                json!({ "text": text[span.clone()], "start": start, "end": end, "confidence": confidence })
            });
            let text = &text[span.clone()];
            let own = Vec::from_iter(own);
            json!({ "start": start, "end": end, "text": text, "confidence": confidence, "words": own })
        };
        let lines = if lines.is_empty() && !words.is_empty() { &whole[..] } else { lines };
        Self { text: Some(text.clone()), segments: lines.iter().map(segment).collect(), ..Self::default() }
    }
}

impl Command {
    pub fn of(prediction: &Prediction) -> Self {
        let mut slots = Map::new();
        for Slot { name, value, is_number, .. } in &prediction.slots {
            let value = value.parse().ok().filter(|_| *is_number).map_or_else(|| json!(value), Value::Number);
            match slots.get_mut(name) {
                Some(Value::Array(values)) => values.push(value),
                Some(first) => *first = json!([first.take(), value]),
                None => drop(slots.insert(name.clone(), value)),
            }
        }
        let Prediction { intent, confidence, rejected, .. } = prediction.clone();
        Self { intent, slots: Some(slots), confidence, decision: rejected.then_some(Decision::Rejected) }
    }

    pub fn of_response(Response { said, unanswered }: &Response) -> Self {
        if *unanswered { Self { decision: Some(Decision::NoResponse), ..Self::default() } } else { Self::of(said) }
    }

    /// `None` is no response.
    pub fn prediction(&self) -> Option<Prediction> {
        let values = |(name, value): (&String, &Value)| {
            let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            Vec::from_iter(values.iter().filter(|value| !value.is_null()).map(|value| Slot {
                name: name.clone(),
                value: value.as_str().map_or_else(|| value.to_string(), str::to_owned),
                is_number: value.is_number(),
                optional: false,
            }))
        };
        (self.decision != Some(Decision::NoResponse)).then(|| Prediction {
            intent: self.intent.clone().filter(|intent| !intent.trim().is_empty()),
            slots: self.slots.iter().flatten().flat_map(values).collect(),
            confidence: self.confidence,
            rejected: self.decision == Some(Decision::Rejected),
            ..Prediction::default()
        })
    }
}
