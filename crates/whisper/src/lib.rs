//! Whisper, read from a Hugging Face checkpoint and run on misheard's own kernels.
#![doc(hidden)]
#![allow(missing_docs)]

mod chinese;
mod config;
mod copies;
mod decoder;
mod defaults;
mod encoder;
mod guards;
mod mel;
mod model;
mod recognizer;
mod recovery;
mod repeats;
mod search;
mod timing;
mod vocabulary;
mod window;

pub use encoder::Padding;
pub use model::Model;
pub use recognizer::{Decoding, Whisper};
pub use window::{Decode, Decoded, Ending, Pass};

/// What a checkpoint's `config.json` calls this family.
pub const MODEL_TYPE: &str = "whisper";
