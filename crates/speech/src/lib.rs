//! From a recording to a transcript, with any recogniser.
//!
//! Audio is cut into frames, the gate drops the long pauses, and the rest is packed into chunks as long as the
//! recogniser takes. Chunks do not depend on each other, so they run side by side and a bad one cannot spoil the next.
#![doc(hidden)]
#![allow(missing_docs)]

mod abilities;
mod agreement;
mod aligned;
mod batch;
mod bias;
mod chunk;
mod error;
mod follow;
mod gate;
mod latency;
mod lines;
mod recognizer;
mod stream;
mod tokens;
mod transcription;
mod word;

pub use abilities::Abilities;
pub use aligned::recognize_aligned;
pub use batch::{Job, Pipeline, Progress};
pub use bias::{Bias, BiasCache, TermProgress};
pub use chunk::Chunk;
pub use error::Error;
pub use follow::follow;
pub use gate::{FRAME_SECONDS, VoiceSettings, frames_in};
pub use latency::{Latencies, Latency};
pub use lines::{Line, MAX_PAUSE_IN_ROW, into_lines, to_transcript};
pub use recognizer::{Hypothesis, Prefix, Recognizer, Request, Utterance};
pub use stream::{Stream, Update};
pub use tokens::{Token, to_words};
pub use transcription::{Cut, CutReason, Transcription};
pub use word::{Word, join_words};
