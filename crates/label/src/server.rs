//! The pages, and the routes that typing and recording share. The routes serve these pages alone.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use misheard_server::{ApiError, Listener, Result, guarded, presents};
use serde_json::json;

use crate::{Error, Recording, Store, Typing, recording, typing};

const HTML: &str = "text/html; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";
const ASSETS: [(&str, &str, &str); 9] = [
    ("/label.css", "text/css; charset=utf-8", include_str!("../assets/label.css")),
    ("/page.js", SCRIPT, include_str!("../assets/page.js")),
    ("/outbox.js", SCRIPT, include_str!("../assets/outbox.js")),
    ("/player.js", SCRIPT, include_str!("../assets/player.js")),
    ("/type.js", SCRIPT, include_str!("../assets/type.js")),
    ("/editor.js", SCRIPT, include_str!("../assets/editor.js")),
    ("/record.js", SCRIPT, include_str!("../assets/record.js")),
    ("/microphone.js", SCRIPT, include_str!("../assets/microphone.js")),
    ("/tap.js", SCRIPT, include_str!("../assets/tap.js")),
];

pub enum Work {
    Typing(Typing),
    Recording(Recording),
}

/// Tells whoever runs the server of a fault that a page must not be told in full.
pub(crate) type Warn = Box<dyn Fn(&str) + Send + Sync>;

pub struct Settings {
    pub token: String,
    /// The team's own, in place of the page's.
    pub conventions: Option<String>,
    pub warn: Warn,
}

/// Until Ctrl-C or SIGTERM.
pub fn serve(listener: Listener, store: &Store, work: Work, settings: Settings) -> Result<(), Error> {
    let Settings { token, conventions, warn } = settings;
    let (page, routes) = match work {
        Work::Typing(typing) => (include_str!("../assets/type.html"), typing::routes(typing, warn)),
        Work::Recording(recording) => (include_str!("../assets/record.html"), recording::routes(recording)),
    };
    let project = Json(json!({ "id": store.project, "conventions": conventions }));
    let routes = routes
        .route("/api/project", get(async move || project))
        .route_layer(from_fn_with_state(Arc::from(token.as_str()), require_token));
    let router = ASSETS.into_iter().chain([("/", HTML, page)]).fold(routes, |router: Router, (path, kind, text)| {
        router.route(path, get(async move || ([(header::CONTENT_TYPE, kind)], text)))
    });
    let router = router.fallback(async || ApiError::missing("route"));
    listener.serve(guarded(router, &token)).map_err(Error::Network)?;
    Ok(store.database.checkpoint()?)
}

async fn require_token(State(token): State<Arc<str>>, request: Request, next: Next) -> Result<Response> {
    if !presents(request.headers(), request.uri(), &token) {
        return Err(ApiError::new(StatusCode::UNAUTHORIZED, "this needs the token that `misheard label` printed"));
    }
    Ok(next.run(request).await)
}

pub(crate) fn wav(bytes: Vec<u8>) -> Response {
    ([(header::CONTENT_TYPE, "audio/wav")], bytes).into_response()
}
