//! Why the server cannot start, and why it refuses a request.

pub use misheard_server::StartError;
pub(crate) use misheard_server::{ApiError, Result};
