//! Checkpoints as Hugging Face stores them, with no conversion, and the layers that transformers share.
#![doc(hidden)]
#![allow(missing_docs)]

pub mod bert;
mod checkpoint;
mod hub;
mod layers;
mod mel;
mod network;
mod weights;

pub use checkpoint::Checkpoint;
pub use hub::Downloads;
pub use layers::{
    BLOCK, FeedForward, Norm, Scratch, block_rows, head_slices, relative_self_attention, self_attention, transposed,
};
pub use mel::MelBands;
pub use network::{proxy_for, tls};
pub use weights::Weights;

/// Why a model cannot be used.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{source_name}: {cause}")]
pub struct Error {
    /// A file, or a model's id.
    pub source_name: String,
    pub cause: String,
    /// It is a model, of an architecture that was not asked for.
    pub is_other_kind: bool,
}

impl Error {
    pub fn new(source_name: impl std::fmt::Display, cause: impl ToString) -> Self {
        Self { source_name: source_name.to_string(), cause: cause.to_string(), is_other_kind: false }
    }
}
