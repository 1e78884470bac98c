//! What the servers of `misheard serve` and `misheard label` share: listening with or without TLS, stopping, the
//! token, the limits and headers of every request, the shape of a refusal, and a durable SQLite file.
#![doc(hidden)]
#![allow(missing_docs)]

mod access;
mod database;
mod error;
mod listener;
mod options;
mod request;
mod shutdown;
mod tls;
mod token;

pub use access::{guarded, presents};
pub use database::Database;
pub use error::{ApiError, Refusal, Result, StartError};
pub use listener::Listener;
pub use options::AccessOptions;
pub use request::{Body, MAX_BODY_BYTES, blocking, parse};
pub use shutdown::{Shutdown, ShutdownWatch};
pub use token::{Token, new_secret};
