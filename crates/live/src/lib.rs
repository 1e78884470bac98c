//! Live captions in which every correction is visible and can be undone.
//!
//! A recording is an append-only log, and its transcript is a fold over that log. A revert is a new entry, and
//! hiding an unclear line is only a view, so nothing that was transcribed or typed is ever lost.
#![doc(hidden)]
#![allow(missing_docs)]

mod access;
mod bodies;
mod captioner;
mod edits;
mod error;
mod invitation;
mod layers;
mod log;
mod replacement;
mod reverts;
mod routes;
mod search;
mod server;
mod session;
mod store;
#[cfg(test)]
mod testing;
mod track;
mod view;

pub use error::StartError;
use misheard_server::new_secret;
pub use server::{Server, Settings};
