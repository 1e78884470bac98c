//! A loaded model with its voice detector.

use std::sync::Arc;

use misheard_models::Checkpoint;
use misheard_speech::{Recognizer, VoiceSettings};
use serde_json::{Value, json};

use crate::{Downloads, EngineOptions, Error, FAMILIES, Family, Loaded, kernels, thread_pool};

pub struct Engine {
    pub recognizer: Arc<dyn Recognizer>,
    pub voice: VoiceSettings,
    /// Everything that decides the words.
    pub settings: Value,
}

/// What loading takes from the job, beside the user's options.
#[derive(Clone, Copy)]
pub struct Loading<'a> {
    /// For options that name none.
    pub default_model: &'a str,
    /// Terms widen the default search, and so does a stream.
    pub has_terms: bool,
    pub streams: bool,
    pub threads: usize,
    pub downloads: Downloads<'a>,
}

impl Engine {
    pub fn load(options: &EngineOptions, loading: Loading<'_>) -> Result<Self, Error> {
        Self::load_among(FAMILIES, options, loading)
    }

    pub fn load_among(families: &[Family], options: &EngineOptions, loading: Loading<'_>) -> Result<Self, Error> {
        let voice = options.voice()?;
        let kernels = kernels(options.kernels)?;
        let name = options.model.as_deref().unwrap_or(loading.default_model);
        let model_types = Vec::from_iter(families.iter().map(|family| family.model_type));
        let checkpoint = Checkpoint::find(name, &model_types, Some(loading.downloads)).map_err(|mut error| {
            if error.is_other_kind {
                error.cause +=
                    &format!("; to run it with Transformers, give a plan a [[system]] with transformers = {name:?}");
            }
            error
        })?;
        let kind = checkpoint.kind()?;
        let family = families.iter().find(|family| kind.as_deref() == Some(family.model_type));
        let family = family.expect("a checkpoint of another type is not found");

        let foreign = options.search_options().into_iter().filter(|(option, _)| !family.options.contains(option));
        if let Some((option, _)) = foreign.clone().find(|&(_, is_given)| is_given) {
            return Err(misheard_speech::Error::Unsupported { model: name.to_owned(), option }.into());
        }
        let search = options.search(loading.has_terms || loading.streams);
        let Loaded { recognizer, revision } =
            thread_pool(loading.threads)?.install(|| (family.load)(&checkpoint, kernels, &search))?;
        let mut settings = json!({
            "misheard": env!("CARGO_PKG_VERSION"),
            "model": name,
            "revision": revision,
            "kernels": kernels.path().to_string(),
            "padding": search.padding.to_string(),
            "lang": options.lang,
            "beams": search.beams,
            "no_repeat_ngram": search.no_repeat_ngram,
            "max_new_tokens": search.max_new_tokens,
            "prompt": options.prompt,
            "vad": voice.is_on,
            "vad_model": voice.model.name(),
            "vad_threshold": (f64::from(voice.threshold) * 1e6).round() / 1e6,
            "vad_lead": voice.lead,
            "vad_tail": voice.tail,
        });
        foreign.for_each(|(option, _)| settings[option] = Value::Null);
        Ok(Self { recognizer, voice, settings })
    }
}
