//! Why the server cannot start, and why it refuses a request.

use std::net::SocketAddr;
use std::path::PathBuf;

use axum::Json;
use axum::extract::rejection::{BytesRejection, QueryRejection};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use schemars::JsonSchema;
use serde::Serialize;

use crate::request::MAX_BODY_BYTES;

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error("cannot listen on {0}: {1}")]
    Listen(SocketAddr, std::io::Error),
    #[error("{}: {}", .0.display(), .1)]
    Folder(PathBuf, std::io::Error),
    #[error("{}: another server is using it", .0.display())]
    InUse(PathBuf),
    #[error("{}: {}", .0.display(), .1)]
    Database(PathBuf, rusqlite::Error),
    #[error("{}: it is of version {}, from a later release of misheard", .0.display(), .1)]
    LaterVersion(PathBuf, i64),
    #[error("the token must be ASCII letters, digits or punctuation, as it travels in a header")]
    Token,
    #[error("{}: cannot read {} from it in PEM form: {}", .0.display(), .1, .2)]
    Pem(PathBuf, &'static str, rustls::pki_types::pem::Error),
    #[error("{}: the key cannot be used with the certificate: {}", .0.display(), .1)]
    Key(PathBuf, rustls::Error),
}

/// A refusal, in the shape that OpenAI's clients also understand.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct ApiError {
    pub status: StatusCode,
    pub message: String,
    /// The ids of the corrections that stand in the way.
    pub conflicts: Vec<String>,
}

#[derive(JsonSchema, Serialize)]
#[schemars(inline)]
pub struct Refusal {
    pub error: RefusalDetail,
}

#[derive(JsonSchema, Serialize)]
#[schemars(inline)]
pub struct RefusalDetail {
    pub message: String,
    pub r#type: &'static str,
    /// Always null. OpenAI's clients expect the key.
    pub param: (),
    pub code: String,
    /// The ids of the corrections that stand in the way.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub conflicts: Vec<String>,
}

pub type Result<T, E = ApiError> = std::result::Result<T, E>;

impl ApiError {
    pub fn new(status: StatusCode, message: impl ToString) -> Self {
        Self { status, message: message.to_string(), conflicts: Vec::new() }
    }

    pub fn bad(message: impl ToString) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub fn conflict(message: impl ToString) -> Self {
        Self::new(StatusCode::CONFLICT, message)
    }

    pub fn missing(what: &str) -> Self {
        Self::new(StatusCode::NOT_FOUND, format!("there is no such {what}"))
    }

    pub fn internal(message: impl ToString) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, message)
    }

    pub fn body(&self) -> Refusal {
        let kind = if self.status.is_server_error() { "server_error" } else { "invalid_request_error" };
        let code = self.status.canonical_reason().unwrap_or_default().to_lowercase().replace(' ', "_");
        let message = self.message.clone();
        Refusal { error: RefusalDetail { message, r#type: kind, param: (), code, conflicts: self.conflicts.clone() } }
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        match self.status {
            StatusCode::UNAUTHORIZED => {
                (self.status, [(header::WWW_AUTHENTICATE, "Bearer")], Json(self.body())).into_response()
            }
            StatusCode::TOO_MANY_REQUESTS => {
                (self.status, [(header::RETRY_AFTER, "1")], Json(self.body())).into_response()
            }
            _ => (self.status, Json(self.body())).into_response(),
        }
    }
}

impl From<rusqlite::Error> for ApiError {
    fn from(error: rusqlite::Error) -> Self {
        Self::internal(format!("the database: {error}"))
    }
}

impl From<QueryRejection> for ApiError {
    fn from(rejection: QueryRejection) -> Self {
        Self::bad(rejection.body_text())
    }
}

impl From<BytesRejection> for ApiError {
    fn from(rejection: BytesRejection) -> Self {
        match rejection.status() {
            status @ StatusCode::PAYLOAD_TOO_LARGE => {
                Self::new(status, format!("a request may have {} MiB", MAX_BODY_BYTES >> 20))
            }
            status => Self::new(status, rejection.body_text()),
        }
    }
}
