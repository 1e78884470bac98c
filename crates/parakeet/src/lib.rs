//! NVIDIA's Parakeet TDT: a FastConformer encoder, and a transducer that predicts each token with its duration.
#![doc(hidden)]
#![allow(missing_docs)]

mod attention;
mod config;
mod convolution;
mod encoder;
mod features;
mod model;
mod search;
mod subsampling;
mod transducer;
mod vocabulary;

pub use model::Parakeet;

/// What a checkpoint's `config.json` calls this family.
pub const MODEL_TYPE: &str = "parakeet_tdt";
