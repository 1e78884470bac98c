//! Readers of timed transcripts, the markup for alternatives, and the cutting of recordings into rows.
//!
//! Internal to misheard. The supported library is the `misheard` crate.
#![doc(hidden)]
#![allow(missing_docs)]

mod arrange;
mod build;
mod error;
mod formats;
mod json;
mod locate;
mod markup;
mod recordings;
mod segment;
mod sniff;

pub use arrange::{Arranged, Entry, arrange};
pub use build::add_reading;
pub use error::{Cause, ParseError};
pub use json::{ReplyError, from_segments, is_known_json};
pub use markup::{Markup, MarkupError, parse_markup, strip_word_tags};
pub use recordings::{Recordings, Sidecars, TimedFormat};
pub use sniff::sniff;
