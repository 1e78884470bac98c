//! The routes. One table gives both the router and the OpenAPI document.

mod audio;
mod corrections;
mod events;
mod openai;
mod openapi;
mod recordings;
mod source;

use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::extract::DefaultBodyLimit;
use axum::handler::Handler;
use axum::http::{Method, header};
use axum::routing::get;
use misheard_server::{Body, guarded, parse};

use self::openapi::{JSON, Route};
use crate::bodies::{Correction, Corrections, Export, Invitation, Recording, Recordings, Transcript};
use crate::edits::{Edits, NewLine};
use crate::error::ApiError;
use crate::server::App;

const HTML: &str = "text/html; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";
const STYLE: &str = "text/css; charset=utf-8";

macro_rules! script {
    ($name:literal) => {
        (concat!("/", $name), SCRIPT, include_str!(concat!("../../assets/", $name)))
    };
}

const ASSETS: &[(&str, &str, &str)] = &[
    ("/", HTML, include_str!("../../assets/host.html")),
    ("/listen", HTML, include_str!("../../assets/listen.html")),
    ("/live.css", STYLE, include_str!("../../assets/live.css")),
    script!("api.js"),
    script!("captions.js"),
    script!("capture.js"),
    script!("editing.js"),
    script!("follow.js"),
    script!("history.js"),
    script!("host.js"),
    script!("invitation.js"),
    script!("listen.js"),
    script!("narrator.js"),
    script!("page.js"),
    script!("prompter.js"),
    script!("rows.js"),
    script!("sender.js"),
    script!("sources.js"),
    script!("start.js"),
    script!("tap.js"),
];

const SRT: &str = "application/x-subrip";
const VTT: &str = "text/vtt";
const EVENT_STREAM: &str = "text/event-stream";

fn recording_routes() -> Vec<Route> {
    use recordings::{InvitationQuery, ListQuery, NewRecording, TranscriptQuery, Update};
    use recordings::{create, delete, export, invite, list, show, transcript, update};
    vec![
        Route::new(Method::GET, "/v1/recordings", list, "List or search the recordings, newest first")
            .query::<ListQuery>()
            .gives_json::<Recordings>(200, "The list", &[]),
        Route::new(Method::POST, "/v1/recordings", create, "Make a recording")
            .takes::<NewRecording>(JSON, false)
            .gives_json::<Recording>(201, "The recording", &[]),
        Route::new(Method::GET, "/v1/recordings/{id}", show, "Describe a recording").gives_json::<Recording>(
            200,
            "The recording",
            &[],
        ),
        Route::new(Method::PATCH, "/v1/recordings/{id}", update, "Change its settings, or end the talk")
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
        Route::new(
            Method::GET,
            "/v1/recordings/{id}/invitation",
            invite,
            "A short link for listeners, and its QR code",
        )
        .query::<InvitationQuery>()
        .gives_json::<Invitation>(200, "The invitation", &[]),
        Route::new(Method::GET, "/v1/recordings/{id}/export", export, "The settings, the transcript and every event")
            .gives_json::<Export>(200, "The export", &[]),
    ]
}

fn stream_routes() -> Vec<Route> {
    use audio::{AudioQuery, audio};
    use events::{EventsQuery, LastEvent, events};
    vec![
        Route::new(Method::GET, "/v1/recordings/{id}/audio", audio, "Send audio over a WebSocket, or fetch it as WAV")
            .description(source::PROTOCOL)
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
    use corrections::{Page, add_line, edit, list, revert};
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
        Route::new(Method::POST, "/v1/recordings/{id}/lines", add_line, "Add a line that is missing")
            .takes::<NewLine>(JSON, true)
            .gives_json::<Correction>(200, "The correction that filled it", &[]),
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
    let pages = ASSETS.iter().fold(Router::new(), |router, &(path, kind, text)| {
        router.route(path, get(async move || ([(header::CONTENT_TYPE, kind)], text)))
    });
    let groups = [recording_routes(), stream_routes(), correction_routes(), openai_routes()];
    let routes: Vec<_> = groups.into_iter().flatten().collect();
    let document = Bytes::from(openapi::document(&routes).to_string());
    let pages = pages.route("/openapi.json", get(async move || ([(header::CONTENT_TYPE, JSON)], document)));
    let pages = pages.route("/j/{code}", get(recordings::join));
    let token = app.settings.token.clone();
    let router = routes
        .into_iter()
        .fold(pages, |router, route| router.route(route.path, route.handler))
        .fallback(async || ApiError::missing("route; see /openapi.json"))
        .with_state(app);
    guarded(router, &token)
}
