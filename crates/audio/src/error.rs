//! Why audio cannot be used.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::decode::RATES;

/// Why a file of audio, or a voice model, cannot be used.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{path}: {cause}")]
pub struct Error {
    pub path: String,
    pub cause: String,
}

impl Error {
    pub(crate) fn new(path: &str, cause: impl ToString) -> Self {
        Self { path: path.to_owned(), cause: cause.to_string() }
    }
}

/// What is wrong with a file of audio. Times are in seconds.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Cause {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("it is a folder")]
    Folder,
    #[error("the file is empty")]
    Empty,
    #[error("not audio in WAV, FLAC, MP3, Ogg, WebM, MP4, AIFF, CAF or SPHERE ({0})")]
    Container(symphonia::core::errors::Error),
    #[error("it has no audio track")]
    NoAudio,
    #[error("it has no audio track {wanted}; it has {tracks}")]
    NoTrack { wanted: usize, tracks: usize },
    #[error("its {0} header is damaged")]
    Header(&'static str),
    #[error("it is {0}, which misheard does not decode")]
    Foreign(String),
    #[error("{0}; install ffmpeg, which is then used for other formats, or convert the file to FLAC")]
    NeedsFfmpeg(Box<Cause>),
    #[error("{0}; other formats are read only from a local file, with ffmpeg, so convert this one to FLAC")]
    NeedsFile(Box<Cause>),
    #[error("{0}, and ffmpeg fails on it: {1}")]
    Ffmpeg(Box<Cause>, String),
    #[error("the Opus header is damaged")]
    OpusHeader,
    #[error("an Opus packet is damaged")]
    OpusPacket,
    #[error(transparent)]
    Packet(symphonia::core::errors::Error),
    #[error("its rate is {0} Hz; the limits are {min} and {max}", min = RATES.start(), max = RATES.end())]
    Rate(u32),
    #[error("its clock jumps by more than an hour at {0:.1} s")]
    ClockJump(f64),
    #[error("a sample near {0:.1} s is not a number, or is huge")]
    NotANumber(f64),
    #[error("{}", .damage.as_deref().unwrap_or("it holds no samples that can be decoded"))]
    NoSamples { damage: Option<String> },
    #[error("it is {length:.2} s long, and its row asks for audio up to {wanted:.2} s")]
    TooShort { length: f64, wanted: f64 },
    #[error("it has no channel {wanted}; it has {channels}")]
    NoChannel { wanted: usize, channels: usize },
    #[error(transparent)]
    Panic(#[from] Panic),
}

impl Cause {
    /// Whether another decoder might read the file.
    pub fn is_format(&self) -> bool {
        matches!(self, Self::Container(_) | Self::Foreign(_) | Self::NoAudio | Self::NoSamples { .. } | Self::Panic(_))
    }
}

/// Another crate's parser has panicked on the file.
#[derive(Debug, thiserror::Error)]
#[error("the file is damaged")]
pub(crate) struct Panic;

thread_local!(static IS_CONTAINED: Cell<bool> = const { Cell::new(false) });

/// Whether a panic on this thread would become an error about a file. A program's panic hook may then keep quiet.
pub fn is_panic_contained() -> bool {
    IS_CONTAINED.get()
}

/// Turns a panic in another crate's parser into an error: one bad file must not end a run.
pub(crate) fn contained<T, E: From<Panic>>(parse: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
    let was_contained = IS_CONTAINED.replace(true);
    let outcome = catch_unwind(AssertUnwindSafe(parse));
    IS_CONTAINED.set(was_contained);
    outcome.unwrap_or_else(|_| Err(Panic.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parser_that_panics_gives_an_error() {
        let outcome = contained::<(), Cause>(|| {
            assert!(is_panic_contained());
            panic!("an index is out of range")
        });
        assert!(matches!(outcome, Err(Cause::Panic(_))) && !is_panic_contained());
    }
}
