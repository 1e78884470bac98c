//! Readers of timed transcripts, the markup for alternatives, and the cutting of recordings into rows.
//!
//! Internal to misheard. The supported library is the `misheard` crate.
#![doc(hidden)]
#![allow(missing_docs)]

mod arrange;
mod build;
mod channels;
mod error;
mod formats;
mod glm;
mod json;
mod locate;
mod markup;
mod recordings;
mod segment;
mod sniff;

pub use arrange::{Arranged, Entry, arrange};
pub use build::add_reading;
pub use error::{Cause, ParseError};
pub use formats::clock;
pub use glm::{Glm, GlmInput, Rewriter};
pub use json::{ReplyError, from_segments, is_known_json, is_whole_but_for_tokens, parse_reply};
pub use markup::{Markup, MarkupError, parse_markup, strip_word_tags};
pub use recordings::{Recordings, Sidecars, TimedFormat, TimedText};
pub use sniff::{NotProse, not_prose, sniff};
