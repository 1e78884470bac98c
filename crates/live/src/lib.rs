//! Live captions in which every correction is visible and can be undone.
//!
//! A recording is an append-only log, and its transcript is a fold over that log. A revert is a new entry, and
//! hiding an unclear line is only a view, so nothing that was heard or typed is ever lost.
#![doc(hidden)]
#![allow(missing_docs)]

mod access;
mod captioner;
mod edits;
mod fault;
mod log;
mod room;
mod routes;
mod server;
mod store;
mod tape;
mod view;

pub use server::{Server, Settings, new_secret};
