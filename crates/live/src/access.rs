//! Who may do what with a recording.

use std::sync::Arc;

use axum::extract::{FromRequestParts, Path};
use axum::http::StatusCode;
use axum::http::request::Parts;
use misheard_server::presents;

use crate::error::{ApiError, Result};
use crate::server::{App, blocking};
use crate::session::Session;
use crate::view::Role;

fn unauthorized() -> ApiError {
    ApiError::new(StatusCode::UNAUTHORIZED, "this needs the host's token, as Authorization: Bearer TOKEN")
}

/// Proof of the host's token.
pub(crate) struct Host;

impl FromRequestParts<Arc<App>> for Host {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self> {
        presents(&parts.headers, &parts.uri, &app.settings.token).then_some(Self).ok_or_else(unauthorized)
    }
}

/// The recording in the path, and as whom it may be seen.
pub(crate) struct Access {
    pub session: Arc<Session>,
    pub role: Role,
}

impl FromRequestParts<Arc<App>> for Access {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self> {
        let Path(id) = Path::<String>::from_request_parts(parts, app).await.map_err(ApiError::bad)?;
        let is_host = presents(&parts.headers, &parts.uri, &app.settings.token);
        let app = Arc::clone(app);
        match blocking(move || app.sessions.get(&id)).await? {
            Some(session) if is_host => Ok(Self { session, role: Role::Host }),
            Some(session) if presents(&parts.headers, &parts.uri, &session.listener_key) => {
                Ok(Self { session, role: Role::Listener })
            }
            None if is_host => Err(ApiError::missing("recording")),
            _ => Err(ApiError::new(
                StatusCode::UNAUTHORIZED,
                "this needs the host's token, or the key in this recording's link",
            )),
        }
    }
}

/// The recording in the path, for the host alone.
pub(crate) struct HostAccess(pub Arc<Session>);

impl FromRequestParts<Arc<App>> for HostAccess {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self> {
        match Access::from_request_parts(parts, app).await? {
            Access { session, role: Role::Host } => Ok(Self(session)),
            Access { .. } => Err(ApiError::new(StatusCode::FORBIDDEN, "a listener's link only reads the captions")),
        }
    }
}
