//! Why a bench cannot be run or scored.

use std::fmt::Display;
use std::path::Path;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// In the plan, a set, or the bench's own folder.
    #[error(transparent)]
    File(#[from] misheard_formats::Error),
    #[error(transparent)]
    Options(#[from] misheard_options::Error),
    #[error(transparent)]
    Scoring(#[from] misheard_core::Error),
    #[error(transparent)]
    Audio(#[from] misheard_audio::Error),
    #[error("the sound to mix in is silent")]
    SilentSound,
    #[error("no other speaker's recording can be read")]
    NoOtherSpeaker,
    #[error("{system} transcribed {id:?} with another {setting} than the rows before it; run the bench again")]
    MixedSetups { system: String, id: String, setting: String },
    #[error("the systems were given different audio for {0:?}; run the bench again")]
    MixedAudio(String),
    #[error("the bench was stopped; run the same command again to resume")]
    Stopped,
    #[error(
        "--system takes the keys of a plan's [[system]] as TOML on one line, \
         such as --system 'worker = [\"python3\", \"mine.py\"], name = \"mine\"'"
    )]
    InlineSystem,
}

impl Error {
    pub(crate) fn file(path: &Path, cause: impl Display) -> Self {
        misheard_formats::Error::file(&path.display().to_string(), cause).into()
    }
}
