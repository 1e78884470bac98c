//! The routes. `assets/openapi.yaml` describes them, and `checks/live` holds the two together.

mod audio;
mod corrections;
mod events;
mod openai;
mod recordings;

use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::extract::DefaultBodyLimit;
use axum::extract::rejection::BytesRejection;
use axum::http::{StatusCode, header};
use axum::routing::{get, post};
use serde::de::DeserializeOwned;

use crate::error::{ApiError, Result};
use crate::server::{App, MAX_BODY_BYTES};

const HTML: &str = "text/html; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";
const ASSETS: [(&str, &str, &str); 9] = [
    ("/", HTML, include_str!("../../assets/host.html")),
    ("/listen", HTML, include_str!("../../assets/listen.html")),
    ("/live.css", "text/css; charset=utf-8", include_str!("../../assets/live.css")),
    ("/captions.js", SCRIPT, include_str!("../../assets/captions.js")),
    ("/host.js", SCRIPT, include_str!("../../assets/host.js")),
    ("/editing.js", SCRIPT, include_str!("../../assets/editing.js")),
    ("/sources.js", SCRIPT, include_str!("../../assets/sources.js")),
    ("/tap.js", SCRIPT, include_str!("../../assets/tap.js")),
    ("/listen.js", SCRIPT, include_str!("../../assets/listen.js")),
];

pub(crate) fn router(app: Arc<App>) -> Router {
    let pages = ASSETS.into_iter().fold(Router::new(), |router, (path, kind, text)| {
        router.route(path, get(async move || ([(header::CONTENT_TYPE, kind)], text)))
    });
    pages
        .route("/openapi.json", get(openapi))
        .route("/v1/recordings", get(recordings::list).post(recordings::create))
        .route("/v1/recordings/{id}", get(recordings::show).patch(recordings::update).delete(recordings::delete))
        .route("/v1/recordings/{id}/transcript", get(recordings::transcript))
        .route("/v1/recordings/{id}/transcript.srt", get(recordings::transcript))
        .route("/v1/recordings/{id}/transcript.vtt", get(recordings::transcript))
        .route("/v1/recordings/{id}/export", get(recordings::export))
        .route("/v1/recordings/{id}/audio", get(audio::audio))
        .route("/v1/recordings/{id}/events", get(events::events))
        .route("/v1/recordings/{id}/corrections", get(corrections::list).post(corrections::edit))
        .route("/v1/corrections/{id}/revert", post(corrections::revert))
        .route(
            "/v1/audio/transcriptions",
            post(openai::transcribe).layer(DefaultBodyLimit::max(openai::MAX_FORM_BYTES)),
        )
        .fallback(async || ApiError::missing("route; see /openapi.json"))
        .method_not_allowed_fallback(async || {
            ApiError::new(StatusCode::METHOD_NOT_ALLOWED, "the route does not take this method")
        })
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(axum::middleware::from_fn_with_state(Arc::clone(&app), crate::access::guard))
        .with_state(app)
}

async fn openapi() -> Result<axum::Json<serde_json::Value>> {
    let mut options = serde_saphyr::Options::default();
    // The budget is for strangers' files, and counts this one's many aliases against it.
    options.budget = None;
    let document = serde_saphyr::from_str_with_options(include_str!("../../assets/openapi.yaml"), options);
    document.map(axum::Json).map_err(ApiError::internal)
}

type Body = Result<Bytes, BytesRejection>;

/// No body is an empty object.
fn parse<T: DeserializeOwned>(body: Body) -> Result<T> {
    let body = body?;
    serde_json::from_slice(if body.is_empty() { b"{}" } else { &body })
        .map_err(|error| ApiError::bad(format!("the body: {error}")))
}
