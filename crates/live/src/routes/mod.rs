//! The routes. One table gives both the router and the OpenAPI document.

mod audio;
mod corrections;
mod events;
mod openai;
mod openapi;
mod recordings;

use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::extract::DefaultBodyLimit;
use axum::handler::Handler;
use axum::http::{Method, header};
use axum::routing::get;
use misheard_server::{Body, guarded, parse};

use self::openapi::{JSON, Route};
use crate::bodies::{Correction, Corrections, Export, Recording, Recordings, Transcript};
use crate::edits::Edits;
use crate::error::ApiError;
use crate::server::App;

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

const SRT: &str = "application/x-subrip";
const VTT: &str = "text/vtt";
const EVENT_STREAM: &str = "text/event-stream";

fn recording_routes() -> Vec<Route> {
    use recordings::{NewRecording, TranscriptQuery, Update, create, delete, export, list, show, transcript, update};
    vec![
        Route::new(Method::GET, "/v1/recordings", list, "List the recordings, newest first").gives_json::<Recordings>(
            200,
            "The list",
            &[],
        ),
        Route::new(Method::POST, "/v1/recordings", create, "Make a recording")
            .takes::<NewRecording>(JSON, false)
            .gives_json::<Recording>(201, "The recording", &[]),
        Route::new(Method::GET, "/v1/recordings/{id}", show, "Describe a recording").gives_json::<Recording>(
            200,
            "The recording",
            &[],
        ),
        Route::new(Method::PATCH, "/v1/recordings/{id}", update, "Change what is hidden from listeners")
            .takes::<Update>(JSON, true)
            .gives_json::<Recording>(200, "The recording", &[]),
        Route::new(Method::DELETE, "/v1/recordings/{id}", delete, "Delete its audio and its log").gives(
            204,
            "Deleted",
            &[],
        ),
        Route::new(Method::GET, "/v1/recordings/{id}/transcript", transcript, "The transcript as it stands")
            .query::<TranscriptQuery>()
            .gives_json::<Transcript>(200, "The transcript", &["application/jsonl", "text/plain", SRT, VTT]),
        Route::new(Method::GET, "/v1/recordings/{id}/transcript.srt", transcript, "The transcript as SRT").gives(
            200,
            "SRT",
            &[SRT],
        ),
        Route::new(Method::GET, "/v1/recordings/{id}/transcript.vtt", transcript, "The transcript as WebVTT").gives(
            200,
            "WebVTT",
            &[VTT],
        ),
        Route::new(Method::GET, "/v1/recordings/{id}/export", export, "The settings, the transcript and every event")
            .gives_json::<Export>(200, "The export", &[]),
    ]
}

fn stream_routes() -> Vec<Route> {
    use audio::{AudioQuery, audio};
    use events::{EventsQuery, LastEvent, events};
    vec![
        Route::new(Method::GET, "/v1/recordings/{id}/audio", audio, "Send audio over a WebSocket, or fetch it as WAV")
            .description(audio::PROTOCOL)
            .query::<AudioQuery>()
            .gives(101, "A WebSocket", &[])
            .gives(200, "16 kHz mono", &["audio/wav"]),
        Route::new(Method::GET, "/v1/recordings/{id}/events", events, "Follow the events")
            .description("Each message, over a WebSocket or as a server-sent event, is an Event.")
            .query::<EventsQuery>()
            .headers::<LastEvent>()
            .gives(101, "A WebSocket", &[])
            .gives(200, "Events", &[EVENT_STREAM]),
    ]
}

fn correction_routes() -> Vec<Route> {
    use corrections::{Page, edit, list, revert};
    vec![
        Route::new(
            Method::GET,
            "/v1/recordings/{id}/corrections",
            list,
            "The corrections of every layer, oldest first",
        )
        .query::<Page>()
        .gives_json::<Corrections>(200, "Corrections", &[]),
        Route::new(Method::POST, "/v1/recordings/{id}/corrections", edit, "Rewrite words and lines, all or none")
            .takes::<Edits>(JSON, true)
            .gives_json::<Corrections>(200, "Corrections", &[]),
        Route::new(Method::POST, "/v1/corrections/{id}/revert", revert, "Undo a correction of any layer")
            .description("The answer is a new correction. If a later edit overlaps, it is 409 with error.conflicts.")
            .gives_json::<Correction>(200, "The revert", &[]),
    ]
}

fn openai_routes() -> Vec<Route> {
    use openai::{Form, MAX_FORM_BYTES, Models, Transcription, models, transcribe};
    let transcribe = transcribe.layer(DefaultBodyLimit::max(MAX_FORM_BYTES));
    vec![
        Route::new(Method::POST, "/v1/audio/transcriptions", transcribe, "Transcribe a file, as OpenAI's route does")
            .takes::<Form>("multipart/form-data", true)
            .gives_json::<Transcription>(200, "The text", &["text/plain", EVENT_STREAM]),
        Route::new(Method::GET, "/v1/models", models, "Name the one model, as OpenAI's route does")
            .gives_json::<Models>(200, "The list", &[]),
    ]
}

pub(crate) fn router(app: Arc<App>) -> Router {
    let pages = ASSETS.into_iter().fold(Router::new(), |router, (path, kind, text)| {
        router.route(path, get(async move || ([(header::CONTENT_TYPE, kind)], text)))
    });
    let groups = [recording_routes(), stream_routes(), correction_routes(), openai_routes()];
    let routes: Vec<_> = groups.into_iter().flatten().collect();
    let document = Bytes::from(openapi::document(&routes).to_string());
    let pages = pages.route("/openapi.json", get(async move || ([(header::CONTENT_TYPE, JSON)], document)));
    let token = app.settings.token.clone();
    let router = routes
        .into_iter()
        .fold(pages, |router, route| router.route(route.path, route.handler))
        .fallback(async || ApiError::missing("route; see /openapi.json"))
        .with_state(app);
    guarded(router, &token)
}
