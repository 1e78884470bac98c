//! Each use case of misheard, as a function from a typed request to a typed result. The command, the Python package
//! and the Rust library only build a request and show the result. Nothing here prints: what a user should learn while
//! a job runs goes to a [`Sink`].
//!
//! Internal to misheard. The supported library is the `misheard` crate.
#![doc(hidden)]
#![allow(missing_docs)]

pub mod audit;
#[cfg(feature = "bench")]
pub mod bench;
pub mod commands;
pub mod compare;
#[cfg(feature = "transcribe")]
pub mod correct;
mod error;
pub mod estimate;
pub mod freeze;
#[cfg(feature = "serve")]
pub mod label;
pub mod merge;
pub mod normalize;
mod pool;
pub mod sample;
pub mod score;
#[cfg(feature = "serve")]
pub mod serve;
mod sink;
pub mod split;
mod tables;
#[cfg(feature = "transcribe")]
pub mod train;
#[cfg(feature = "transcribe")]
pub mod transcribe;

pub use error::Error;
pub use sink::{Progress, Quiet, Sink};

/// Each of `rows` on a line.
pub fn json_lines(rows: &[serde_json::Value]) -> String {
    rows.iter().map(|row| format!("{row}\n")).collect()
}
