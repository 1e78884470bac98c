//! What one system made of one recording, as the journal stores it.

use std::sync::Arc;

use misheard_audio::{AudioFacts, Selection};
use misheard_core::bench::Setup;
use misheard_speech::Request;
use misheard_store::Record;
use misheard_systems::{Input, Mode, Reply, Source};
use serde::{Deserialize, Serialize};

use crate::run::AUDIO_NAME;
use crate::set::Item;
use crate::sound::Activity;
use crate::{Plan, Scoring};

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Recognition {
    /// A digest of all that the plan asked for. The three names after it are only for readers.
    pub key: String,
    pub id: String,
    pub system: String,
    pub condition: String,
    #[serde(rename = "manner")]
    pub mode: Mode,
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

impl Recognition {
    /// Whether it is an answer to this audio. A failure is tried again.
    pub fn answers(&self, audio: &AudioFacts) -> bool {
        self.reply.failure.is_none() && self.source.hash == audio.hash
    }
}

impl Record for Recognition {
    fn key(&self) -> &str {
        &self.key
    }
}

/// One recording that one system must transcribe in one condition.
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
        let system = &self.plan.systems[self.system];
        let terms =
            system.biases_terms().then(|| [&self.scoring.rules.settings.terms[..], &self.item.clip.terms].concat());
        let terms = terms.unwrap_or_default();
        match system.local() {
            Some(local) => local.options.request(self.language(), terms),
            None => Request { language: self.language().cloned(), terms, ..Request::default() },
        }
    }

    /// `file` is the recording under the condition, as WAV.
    pub fn input(&self, file: &Arc<[u8]>) -> Input {
        let source = Source::Bytes { name: AUDIO_NAME.into(), bytes: Arc::clone(file) };
        Input { id: self.item.clip.id.clone(), source, selection: Selection::default(), request: self.request() }
    }

    /// Names play no part, so systems that differ only in their correction layers share their recognitions.
    pub fn key(&self, mode: Mode) -> String {
        let system = &self.plan.systems[self.system];
        let effects = &self.plan.conditions[self.condition].effects;
        let threshold = match mode {
            Mode::Swept(threshold) => Some(threshold),
            _ => system.local().and_then(|local| local.options.voice_threshold()),
        };
        let Request { language, terms, .. } = self.request();
        let seed = effects.is_random().then_some(self.plan.seed);
        let is_streaming = mode == Mode::Streaming;
        crate::digest(&(&system.identity, threshold, is_streaming, effects, seed, &self.item.clip.id, language, terms))
    }
}
