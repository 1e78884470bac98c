//! wav2vec 2.0 with a CTC layer, and the models of the same build: XLS-R, MMS and HuBERT.
#![doc(hidden)]
#![allow(missing_docs)]

mod config;
mod encoder;
mod extractor;
mod model;
mod positions;
mod search;
mod vocabulary;

pub use model::Wav2Vec2;

/// What a checkpoint's `config.json` calls this family.
pub const MODEL_TYPES: [&str; 2] = ["wav2vec2", "hubert"];
