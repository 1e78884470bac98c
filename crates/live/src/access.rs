//! Who may do what, and how often.
//!
//! There are no cookies: a request carries its own secret, so another site's page has nothing to ride on.

use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use axum::extract::{ConnectInfo, FromRequestParts, Path, Query, Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;

use crate::error::{ApiError, Result};
use crate::server::{App, blocking};
use crate::session::Session;
use crate::view::Role;

/// For one address. A hall of listeners may share one, and the host has an allowance apart from them.
const REQUESTS_A_SECOND: f64 = 300.0;
const BURST: f64 = 5000.0;
const POLICY: &str = "default-src 'self'; media-src 'self' blob:; img-src data:; frame-ancestors 'none'; base-uri 'none'; form-action 'none'";

#[derive(Deserialize)]
struct Secret {
    token: Option<String>,
    key: Option<String>,
}

/// A browser cannot put a header on a WebSocket or a download, so the query may carry it too.
fn presents(headers: &HeaderMap, uri: &Uri, wanted: &str) -> bool {
    let bearer = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    let bearer =
        bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, secret)| secret.trim().to_owned());
    let given = bearer
        .or_else(|| Query::<Secret>::try_from_uri(uri).ok().and_then(|Query(secret)| secret.token.or(secret.key)));
    // Hashes are compared in constant time.
    given.is_some_and(|given| blake3::hash(given.as_bytes()) == blake3::hash(wanted.as_bytes()))
}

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
            Some(session) if presents(&parts.headers, &parts.uri, &session.recording.listener_key) => {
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

/// What each address has left, and since when.
#[derive(Default)]
pub(crate) struct RateLimiter(Mutex<HashMap<(IpAddr, bool), (f64, Instant)>>);

impl RateLimiter {
    fn take(&self, who: (IpAddr, bool)) -> bool {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if all.len() > 10_000 {
            all.retain(|_, (_, since)| since.elapsed().as_secs_f64() < BURST / REQUESTS_A_SECOND);
        }
        let (left, since) = all.entry(who).or_insert((BURST, Instant::now()));
        *left = BURST.min(*left + std::mem::replace(since, Instant::now()).elapsed().as_secs_f64() * REQUESTS_A_SECOND);
        let is_allowed = *left >= 1.0;
        *left -= f64::from(is_allowed);
        is_allowed
    }
}

fn is_from_another_site(headers: &HeaderMap) -> bool {
    let text = |name| headers.get(name).map(|value: &HeaderValue| value.to_str().unwrap_or_default());
    text(header::ORIGIN).is_some_and(|origin| origin.split_once("://").map(|(_, host)| host) != text(header::HOST))
}

pub(crate) async fn guard(
    State(app): State<Arc<App>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    request: Request,
    next: Next,
) -> Response {
    let mut response = if is_from_another_site(request.headers()) {
        ApiError::new(StatusCode::FORBIDDEN, "requests from another site's pages are refused").into_response()
    } else if !app.limiter.take((peer.ip(), presents(request.headers(), request.uri(), &app.settings.token))) {
        ApiError::new(
            StatusCode::TOO_MANY_REQUESTS,
            format!("an address may make {REQUESTS_A_SECOND} requests a second"),
        )
        .into_response()
    } else {
        next.run(request).await
    };
    let always = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    response.headers_mut().extend(always.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_of_listeners_is_refused_and_leaves_the_host_alone() {
        let limiter = RateLimiter::default();
        let address = IpAddr::from([127, 0, 0, 1]);
        assert!((0..5000).all(|_| limiter.take((address, false))));
        assert!((0..5000).any(|_| !limiter.take((address, false))) && limiter.take((address, true)));
    }
}
