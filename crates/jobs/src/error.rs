//! Why a job gave no result.

use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file is at fault, be it the user's or one that misheard stored.
    #[error(transparent)]
    File(#[from] misheard_formats::Error),
    #[error(transparent)]
    Options(#[from] misheard_options::Error),
    #[error(transparent)]
    Scoring(#[from] misheard_core::Error),
    #[error("--row: no reference has the id {0:?}")]
    NoSuchRow(String),
    #[error("{}: it is a folder; give --html a file", .0.display())]
    ReportIsFolder(PathBuf),
    #[error(transparent)]
    Incomparable(#[from] Box<crate::compare::Incomparable>),
    #[error(transparent)]
    Parts(#[from] crate::merge::PartsError),
}
