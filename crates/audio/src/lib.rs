//! Any audio file as pieces of 16 kHz mono, what is wrong with it, and where the voice is.
#![doc(hidden)]
#![allow(missing_docs)]

mod codec;
mod decode;
mod ogg;
mod quality;
mod reader;
mod resample;
mod voice;
mod wav;

use std::cell::Cell;
use std::panic;
use std::sync::Once;

pub use reader::{Audio, AudioFacts, Selection, hash};
pub use resample::Resampler;
pub use voice::{Detector, FRAME, VoiceModel};
pub use wav::{from_pcm, to_pcm, to_wav, wav_header};

/// Samples a second, after reading.
pub const RATE: usize = 16_000;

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

/// Turns a panic in another crate's parser into an error: one bad file must not end a run.
fn contained<T>(parse: impl FnOnce() -> Result<T, String>) -> Result<T, String> {
    thread_local!(static IS_CONTAINED: Cell<bool> = const { Cell::new(false) });
    static QUIET: Once = Once::new();
    QUIET.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |about| {
            if !IS_CONTAINED.get() {
                report(about)
            }
        }));
    });
    IS_CONTAINED.set(true);
    let outcome = panic::catch_unwind(panic::AssertUnwindSafe(parse));
    IS_CONTAINED.set(false);
    outcome.unwrap_or_else(|_| Err("the file is damaged".into()))
}
