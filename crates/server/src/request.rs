//! What handlers have in common.

use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use serde::de::DeserializeOwned;

use crate::error::{ApiError, Result};

pub const MAX_BODY_BYTES: usize = 2 << 20;

pub type Body = Result<Bytes, BytesRejection>;

/// No body is an empty object.
pub fn parse<T: DeserializeOwned>(body: Body) -> Result<T> {
    let body = body?;
    serde_json::from_slice(if body.is_empty() { b"{}" } else { &body })
        .map_err(|error| ApiError::bad(format!("the body: {error}")))
}

/// For work that waits on the disk or takes long.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(ApiError::internal)?
}
