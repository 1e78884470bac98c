//! Any audio file as pieces of 16 kHz mono, what is wrong with it, and where the voice is.
#![doc(hidden)]
#![allow(missing_docs)]

mod codec;
mod container;
mod damage;
mod decode;
mod error;
pub mod fft;
mod fingerprint;
mod quality;
mod reader;
mod resample;
mod silero;
mod source;
mod timeline;
mod voice;
mod wav;

pub use container::ChosenTrack;
pub use error::{Error, is_panic_contained};
pub use fingerprint::{Fingerprint, FingerprintIndex};
pub use reader::{Audio, AudioFacts, Selection};
pub use resample::Resampler;
pub use voice::{Detector, FRAME, VoiceModel};
pub use wav::{from_pcm, to_pcm, to_wav, wav_header};

/// Samples a second, after reading.
pub const RATE: usize = 16_000;
