//! Joins the shards of a run into what one process would have given. Each kind of part has a module.

#[cfg(feature = "bench")]
pub mod benches;
pub mod scores;
pub mod transcripts;

use std::io;
use std::path::{Path, PathBuf};

use misheard_store::{Parts, is_bench};

/// What a shard wrote.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum PartKind {
    Scores,
    Transcripts,
    #[strum(to_string = "a bench")]
    Bench,
}

/// Why paths are not the parts of one run.
#[derive(Debug, thiserror::Error)]
pub enum PartsError {
    #[error("there are no parts")]
    Empty,
    #[error("{}: {}", .0.display(), .1)]
    Unreadable(PathBuf, io::Error),
    #[error("{}: this folder is not a part; give the folders that --shard I/N --out wrote", .0.display())]
    NotAPart(PathBuf),
    #[error("{} holds {} and {} holds {}; merge one kind at a time", first.0.display(), first.1, other.0.display(), other.1)]
    Mixed { first: (PathBuf, PartKind), other: (PathBuf, PartKind) },
    #[error("{} was made by another plan than {}", part.display(), first.display())]
    OtherPlan { part: PathBuf, first: PathBuf },
}

impl PartKind {
    /// The one kind that all `parts` are of.
    pub fn of_all(parts: &[PathBuf]) -> Result<Self, PartsError> {
        let (first, rest) = parts.split_first().ok_or(PartsError::Empty)?;
        let kind = Self::of(first)?;
        for part in rest {
            let other = Self::of(part)?;
            if other != kind {
                return Err(PartsError::Mixed { first: (first.clone(), kind), other: (part.clone(), other) });
            }
        }
        Ok(kind)
    }

    fn of(part: &Path) -> Result<Self, PartsError> {
        if !part.metadata().map_err(|error| PartsError::Unreadable(part.to_owned(), error))?.is_dir() {
            Ok(Self::Transcripts)
        } else if Parts::is_part(part) {
            Ok(Self::Scores)
        } else if is_bench(part) {
            Ok(Self::Bench)
        } else {
            Err(PartsError::NotAPart(part.to_owned()))
        }
    }
}
