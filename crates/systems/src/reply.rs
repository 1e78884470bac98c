//! What a system made of one recording. Journals store it, so its keys keep their names.

use misheard_audio::AudioFacts;
use misheard_core::bench::{Failure, FailureKind};
use misheard_core::commands::{Prediction, Slot};
use misheard_formats::Response;
use misheard_speech::{Cut, Transcription};
use misheard_transcript::{Transcript, round, row};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Reply {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure: Option<Failure>,
    /// `None` where it failed, or gave a command alone.
    #[serde(flatten, with = "row::optional")]
    pub transcript: Option<Transcript>,
    /// Kept where some segment or word is not found in the text, so that nothing of a reply is lost.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub given_segments: Option<Vec<Value>>,
    #[serde(rename = "heard_language", skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
    /// `None` where the system does not tell what it cut.
    #[serde(rename = "cut", skip_serializing_if = "Option::is_none")]
    pub cuts: Option<Vec<Cut>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<Command>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub updates: Vec<Update>,
    /// Seconds of work. In a batch, its share by the length of its audio.
    pub work: f64,
    /// `work` is unknown, as for a vendor's job that outlived the run that submitted it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub untimed: bool,
    /// The seconds that its batch took, where it was one of several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wait: Option<f64>,
    /// What reading the audio found, where it was read.
    #[serde(skip)]
    pub audio: Option<AudioFacts>,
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

impl Reply {
    pub fn failed(kind: FailureKind, message: impl ToString) -> Self {
        Self { failure: Some(Failure { kind, message: message.to_string() }), ..Self::default() }
    }

    pub(crate) fn of_text(text: Option<String>) -> Self {
        Self { transcript: text.map(|text| Transcript { text, ..Transcript::default() }), ..Self::default() }
    }

    pub fn text(&self) -> Option<&str> {
        self.transcript.as_ref().map(|transcript| transcript.text.as_str())
    }

    /// Its words, as `transcribe` stores them.
    pub fn into_transcription(self) -> Result<Transcription, Failure> {
        let no_text = || Failure { kind: FailureKind::BadReply, message: "the reply has no `text`".into() };
        Ok(Transcription {
            transcript: self.transcript.ok_or_else(|| self.failure.unwrap_or_else(no_text))?,
            language: self.language,
            cuts: self.cuts.unwrap_or_default(),
            audio: self.audio.unwrap_or_default(),
            no_speech: Vec::new(),
        })
    }
}

impl From<Result<Transcription, misheard_speech::Error>> for Reply {
    fn from(result: Result<Transcription, misheard_speech::Error>) -> Self {
        match result {
            Ok(Transcription { mut transcript, language, cuts, audio, .. }) => {
                round(&mut transcript);
                Self { transcript: Some(transcript), language, cuts: Some(cuts), audio: Some(audio), ..Self::default() }
            }
            Err(misheard_speech::Error::Audio(error)) => Self::failed(FailureKind::BadAudio, error),
            Err(error) => Self::failed(FailureKind::Error, error),
        }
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
