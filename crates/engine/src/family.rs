//! The families of models. A new one is a crate that implements [`Recognizer`], and an entry in [`FAMILIES`].

use std::sync::Arc;

use misheard_kernels::Kernels;
use misheard_models::{Checkpoint, Error};
use misheard_parakeet::Parakeet;
use misheard_speech::Recognizer;
use misheard_wav2vec2::Wav2Vec2;
use misheard_whisper::{Decoding, Model, Padding, Whisper};

pub const FAMILIES: &[Family] = &[
    Family {
        model_type: misheard_whisper::MODEL_TYPE,
        options: &["beams", "no_repeat_ngram", "max_new_tokens", "padding"],
        load: load_whisper,
    },
    Family { model_type: misheard_parakeet::MODEL_TYPE, options: &["beams"], load: load_parakeet },
    Family { model_type: misheard_wav2vec2::MODEL_TYPES[0], options: &[], load: load_wav2vec2 },
    Family { model_type: misheard_wav2vec2::MODEL_TYPES[1], options: &[], load: load_wav2vec2 },
];

pub struct Family {
    /// As in `config.json`.
    pub model_type: &'static str,
    /// The fields of [`Search`] that it honours. A user who gives another is refused.
    pub options: &'static [&'static str],
    /// It runs in a pool of all threads.
    pub load: fn(&Checkpoint, Kernels, &Search) -> Result<Loaded, Error>,
}

/// The options that not every family has, with their defaults filled in.
pub struct Search {
    pub beams: usize,
    pub no_repeat_ngram: usize,
    pub max_new_tokens: Option<usize>,
    pub padding: Padding,
    /// `auto` was given for the language, which wins over one that the checkpoint names.
    pub detect_language: bool,
}

pub struct Loaded {
    pub recognizer: Arc<dyn Recognizer>,
    /// The commit on the hub, or a hash of the weights.
    pub revision: String,
}

fn load_whisper(checkpoint: &Checkpoint, kernels: Kernels, search: &Search) -> Result<Loaded, Error> {
    let Search { beams, no_repeat_ngram, max_new_tokens, padding, detect_language } = *search;
    let model = Model::load(checkpoint, kernels)?;
    let revision = model.revision.clone();
    let whisper =
        Whisper::new(Arc::new(model), Decoding { beams, no_repeat_ngram, max_new_tokens, padding, detect_language });
    Ok(Loaded { recognizer: Arc::new(whisper), revision })
}

fn load_parakeet(checkpoint: &Checkpoint, kernels: Kernels, search: &Search) -> Result<Loaded, Error> {
    let model = Parakeet::load(checkpoint, kernels, search.beams)?;
    Ok(Loaded { revision: model.revision.clone(), recognizer: Arc::new(model) })
}

fn load_wav2vec2(checkpoint: &Checkpoint, kernels: Kernels, _: &Search) -> Result<Loaded, Error> {
    let model = Wav2Vec2::load(checkpoint, kernels)?;
    Ok(Loaded { revision: model.revision.clone(), recognizer: Arc::new(model) })
}
