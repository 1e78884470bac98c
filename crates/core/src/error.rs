//! What can go wrong without any file being at fault.

/// Why text could not be scored.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A language tag is not BCP 47.
    #[error("{0:?} is not a language tag; use one such as en, vi or pt-BR")]
    Language(String),
    /// One row is past a limit, or lacks what the settings ask of it.
    #[error("row {id}: {cause}")]
    Row {
        /// The row's id.
        id: String,
        /// What is wrong with it.
        cause: String,
    },
    /// The settings or arguments do not fit together.
    #[error("{0}")]
    Usage(String),
}
