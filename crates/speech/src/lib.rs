//! From a recording to timed lines, with any recogniser.
//!
//! Audio is cut into frames, the gate drops the long pauses, and the rest is packed into windows. Windows do not
//! depend on each other, so they are heard side by side and one bad window cannot spoil the next.
#![doc(hidden)]
#![allow(missing_docs)]

mod batch;
mod follow;
mod gate;
mod guards;
mod hear;
mod lines;
mod recognizer;
mod stream;
mod transcript;
mod window;
mod write;

pub use batch::{Job, Pipeline};
pub use follow::{Latencies, Latency, follow};
pub use gate::VoiceSettings;
pub use recognizer::{Ending, Heard, Recognizer, Request};
pub use stream::{Stream, Update};
pub use transcript::{Cut, Line, Transcript, Why, Word, join_words};
pub use write::{Format, Writer};
