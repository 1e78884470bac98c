//! Whisper, read from a Hugging Face checkpoint and run on misheard's own kernels.
#![doc(hidden)]
#![allow(missing_docs)]

mod bias;
mod config;
mod decoder;
mod encoder;
mod mel;
mod model;
mod recognize;
mod repeats;
mod search;
mod timing;
mod vocabulary;
mod words;

pub use encoder::Padding;
pub use model::Model;
pub use recognize::{Decoding, Whisper};
