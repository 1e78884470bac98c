//! The pages on which people make references: by typing what they hear, or by reading prompts aloud.
//!
//! Everything that a person saves is a new row in a log, and the references are a fold over that log.
#![doc(hidden)]
#![allow(missing_docs)]

mod fields;
mod recording;
mod server;
mod store;
mod typing;

pub use recording::{Recording, RecordingCounts, Take};
pub use server::{Settings, Work, serve};
pub use store::Store;
pub use typing::{Clips, Pair, Reference, Typed, Typing, TypingCounts};

/// Why the pages cannot be served, or their work read.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Start(#[from] misheard_server::StartError),
    #[error(transparent)]
    File(#[from] misheard_formats::Error),
    #[error("the database of labels: {0}")]
    Database(#[from] rusqlite::Error),
    #[error(transparent)]
    Network(std::io::Error),
}
