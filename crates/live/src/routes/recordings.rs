//! Making, reading, exporting and deleting a recording.

use std::sync::Arc;

use axum::Json;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use misheard_speech::{Line, Request, to_transcript};
use misheard_transcript::{to_srt, to_txt, to_vtt};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{Body, parse};
use crate::access::{Access, Host, HostAccess};
use crate::bodies::{self, Export, Listed, Recordings};
use crate::error::{ApiError, Result};
use crate::log::{EntryKind, Hiding, Recording};
use crate::new_secret;
use crate::server::{App, blocking};
use crate::session::now;
use crate::store::VERSION;
use crate::view::Role;

const MAX_TERMS: usize = 10_000;
/// Of a title or a term.
const MAX_LETTERS: usize = 200;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct NewRecording {
    title: String,
    #[serde(alias = "lang")]
    language: Option<String>,
    terms: Vec<String>,
    script: String,
    context: bool,
    confidence: HidingChange,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct HidingChange {
    /// A line of lower confidence is hidden from listeners.
    #[schemars(range(min = 0, max = 1), extend("default" = Hiding::default().hide_below))]
    hide_below: Option<f64>,
    /// Listeners see sure drafts, though one may end as an unclear line.
    #[schemars(extend("default" = Hiding::default().show_drafts))]
    show_drafts: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub(super) struct Update {
    confidence: HidingChange,
}

impl HidingChange {
    fn made_to(&self, hiding: Hiding) -> Result<EntryKind> {
        let hide_below = self.hide_below.unwrap_or(hiding.hide_below);
        if !(0.0..=1.0).contains(&hide_below) {
            return Err(ApiError::bad("confidence.hideBelow must be from 0 to 1"));
        }
        Ok(EntryKind::Hiding(Hiding { hide_below, show_drafts: self.show_drafts.unwrap_or(hiding.show_drafts) }))
    }
}

pub(super) async fn create(
    _: Host,
    State(app): State<Arc<App>>,
    body: Body,
) -> Result<(StatusCode, Json<bodies::Recording>)> {
    let NewRecording { title, language, mut terms, script, context, confidence } = parse(body)?;
    if terms.len() > MAX_TERMS || terms.iter().chain([&title]).any(|text| text.chars().count() > MAX_LETTERS) {
        return Err(ApiError::bad(format!(
            "there may be {MAX_TERMS} terms; a term or a title has up to {MAX_LETTERS} characters"
        )));
    }
    let settings = &app.settings;
    let hiding = confidence.made_to(Hiding::default())?;
    let language = language.or(settings.request.language.clone()).filter(|tag| !tag.is_empty() && tag != "auto");
    if context && settings.context.is_none() {
        return Err(ApiError::bad("the context layer is not loaded; start the server with --context"));
    } else if context && !language.as_deref().is_some_and(settings.context_suits) {
        return Err(ApiError::bad("the context layer needs the language en; it would overcorrect a dialect"));
    }
    terms.extend_from_slice(&settings.request.terms);
    terms.retain(|term| !term.trim().is_empty());
    let id = new_secret();
    let listener_key = new_secret();
    let engine = settings.engine.clone();
    let recording =
        Recording { id, listener_key, title, language, terms, script, context, engine, created: now() / 1000 };
    let created = blocking(move || {
        let request =
            Request { language: recording.language.clone(), terms: recording.terms.clone(), ..Request::default() };
        app.settings.recognizer.check(&request).map_err(ApiError::bad)?;
        app.sessions.store.create(&recording)?;
        let session = app.sessions.get(&recording.id)?.ok_or(ApiError::missing("recording"))?;
        session.append(|_| Ok(vec![hiding]))?;
        Ok(session.with_view(Role::Host, |view| view.recording(&recording)))
    });
    Ok((StatusCode::CREATED, Json(created.await?)))
}

pub(super) async fn list(_: Host, State(app): State<Arc<App>>) -> Result<Json<Recordings>> {
    let listed = |Recording { id, title, created, .. }| Listed { id, title, created };
    let recordings = blocking(move || app.sessions.store.recordings()).await?;
    Ok(Json(Recordings { recordings: recordings.into_iter().map(listed).collect() }))
}

pub(super) async fn show(Access { session, role }: Access) -> Json<bodies::Recording> {
    Json(session.with_view(role, |view| view.recording(&session.recording)))
}

pub(super) async fn update(HostAccess(session): HostAccess, body: Body) -> Result<Json<bodies::Recording>> {
    let Update { confidence } = parse(body)?;
    blocking(move || {
        session.append(|log| Ok(vec![confidence.made_to(log.hiding)?]))?;
        Ok(Json(session.with_view(Role::Host, |view| view.recording(&session.recording))))
    })
    .await
}

pub(super) async fn delete(HostAccess(session): HostAccess, State(app): State<Arc<App>>) -> Result<StatusCode> {
    blocking(move || app.sessions.delete(&session)).await.map(|()| StatusCode::NO_CONTENT)
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct TranscriptQuery {
    /// jsonl is what misheard score reads.
    #[schemars(extend("enum" = ["json", "jsonl", "txt", "srt", "vtt"]))]
    format: Option<String>,
    /// Without any correction; for the host, and not as json.
    #[serde(default, rename = "heard")]
    uncorrected: bool,
}

pub(super) async fn transcript(
    Access { session, role }: Access,
    uri: Uri,
    query: Result<Query<TranscriptQuery>, QueryRejection>,
) -> Result<Response> {
    let Query(TranscriptQuery { format, uncorrected }) = query?;
    let format = uri.path().split_once('.').map(|(_, ending)| ending).or(format.as_deref()).unwrap_or("json");
    if uncorrected && role != Role::Host {
        return Err(ApiError::new(
            StatusCode::FORBIDDEN,
            "only the host may see the transcript without its corrections",
        ));
    } else if format == "json" && !uncorrected {
        return Ok(Json(session.with_view(role, |view| view.transcript(&session.recording))).into_response());
    }
    let lines: Vec<Line> = session.with_view(role, |view| {
        if uncorrected {
            view.log.captions.iter().map(|caption| caption.hypothesis.clone()).collect()
        } else {
            view.lines()
        }
    });
    let (kind, text) = match format {
        "srt" => ("application/x-subrip; charset=utf-8", to_srt(&to_transcript(&lines))),
        "vtt" => ("text/vtt; charset=utf-8", to_vtt(&to_transcript(&lines))),
        "txt" => ("text/plain; charset=utf-8", to_txt(&to_transcript(&lines))),
        "jsonl" => {
            let texts: Vec<_> = lines.iter().map(|line| &*line.text).filter(|text| !text.is_empty()).collect();
            (
                "application/jsonl",
                format!("{}\n", json!({ "id": session.recording.id, "text": texts.join(" "), "segments": lines })),
            )
        }
        _ => return Err(ApiError::bad("format must be json, jsonl, txt, srt or vtt, and with heard not json")),
    };
    Ok(([(header::CONTENT_TYPE, kind)], text).into_response())
}

pub(super) async fn export(HostAccess(session): HostAccess) -> Result<Json<Export>> {
    blocking(move || {
        Ok(Json(session.with_view(Role::Host, |view| Export {
            schema: VERSION,
            // An export is passed around, and must not let its readers in.
            recording: bodies::Recording {
                listener_key: None,
                listener_url: None,
                ..view.recording(&session.recording)
            },
            transcript: view.transcript(&session.recording),
            events: (1..=view.log.entries.len()).filter_map(|number| view.event(number)).collect(),
        })))
    })
    .await
}
