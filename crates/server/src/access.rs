//! Who may make a request, and how often.
//!
//! There are no cookies: a request carries its own secret, so another site's page has nothing to ride on.

use std::collections::HashMap;
use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use axum::Router;
use axum::extract::{ConnectInfo, DefaultBodyLimit, Query, Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;

use crate::error::ApiError;
use crate::request::MAX_BODY_BYTES;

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
pub fn presents(headers: &HeaderMap, uri: &Uri, wanted: &str) -> bool {
    let bearer = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    let bearer =
        bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, secret)| secret.trim().to_owned());
    let given = bearer
        .or_else(|| Query::<Secret>::try_from_uri(uri).ok().and_then(|Query(secret)| secret.token.or(secret.key)));
    // Hashes are compared in constant time.
    given.is_some_and(|given| blake3::hash(given.as_bytes()) == blake3::hash(wanted.as_bytes()))
}

/// What each address has left, and since when.
#[derive(Default)]
struct RateLimiter(Mutex<HashMap<(IpAddr, bool), (f64, Instant)>>);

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

struct Rules {
    token: String,
    limiter: RateLimiter,
}

/// Adds what holds for every route: the limits on size and rate, the refusal of other sites, and the headers. Each
/// route still checks the token itself.
pub fn guarded(router: Router, token: &str) -> Router {
    let rules = Rules { token: token.to_owned(), limiter: RateLimiter::default() };
    router
        .method_not_allowed_fallback(async || {
            ApiError::new(StatusCode::METHOD_NOT_ALLOWED, "the route does not take this method")
        })
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(axum::middleware::from_fn_with_state(Arc::new(rules), guard))
}

async fn guard(
    State(rules): State<Arc<Rules>>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    request: Request,
    next: Next,
) -> Response {
    let mut response = if is_from_another_site(request.headers()) {
        ApiError::new(StatusCode::FORBIDDEN, "requests from another site's pages are refused").into_response()
    } else if !rules.limiter.take((peer.ip(), presents(request.headers(), request.uri(), &rules.token))) {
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
