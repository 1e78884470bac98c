//! Making, reading, exporting and deleting a recording.

use std::sync::Arc;

use axum::Json;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{IntoResponse, Redirect, Response};
use misheard_speech::to_transcript;
use misheard_transcript::{to_srt, to_txt, to_vtt};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{Body, parse};
use crate::access::{Access, Host, HostAccess};
use crate::bodies::{self, EXPORT_VERSION, Export, Invitation, Recordings};
use crate::captioner::request;
use crate::error::{ApiError, Result};
use crate::layers::Layers;
use crate::log::{EntryKind, Hiding, Phase, Recording, SettingsChange};
use crate::search::search;
use crate::server::{App, blocking};
use crate::session::{Session, now};
use crate::view::{Role, View};
use crate::{invitation, new_secret};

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
    confidence: Option<HidingChange>,
    title: Option<String>,
    /// New terms and a new script also amend the lines so far. What the old ones did stays.
    terms: Option<Vec<String>>,
    script: Option<String>,
    /// Tells listeners that the talk is over. It is 409 while audio is being sent.
    #[serde(default)]
    ended: bool,
}

fn check_sizes(title: &str, terms: &[String]) -> Result<()> {
    let mut texts = terms.iter().map(String::as_str).chain([title]);
    if terms.len() > MAX_TERMS || texts.any(|text| text.chars().count() > MAX_LETTERS) {
        return Err(ApiError::bad(format!(
            "there may be {MAX_TERMS} terms; a term or a title has up to {MAX_LETTERS} characters"
        )));
    }
    Ok(())
}

impl HidingChange {
    fn made_to(&self, hiding: Hiding) -> Result<Hiding> {
        let hide_below = self.hide_below.unwrap_or(hiding.hide_below);
        if !(0.0..=1.0).contains(&hide_below) {
            return Err(ApiError::bad("confidence.hideBelow must be from 0 to 1"));
        }
        Ok(Hiding { hide_below, show_drafts: self.show_drafts.unwrap_or(hiding.show_drafts) })
    }
}

pub(super) async fn create(
    _: Host,
    State(app): State<Arc<App>>,
    body: Body,
) -> Result<(StatusCode, Json<bodies::Recording>)> {
    let NewRecording { title, language, mut terms, script, context, confidence } = parse(body)?;
    check_sizes(&title, &terms)?;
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
        let request = request(&app.settings, recording.language.clone(), &recording.terms);
        app.settings.recognizer.check(&request).map_err(ApiError::bad)?;
        app.sessions.store.create(&recording)?;
        let session = app.sessions.get(&recording.id)?.ok_or(ApiError::missing("recording"))?;
        session.append(|_| Ok(vec![EntryKind::Hiding(hiding)]))?;
        Ok(session.with_view(Role::Host, |view| view.recording()))
    });
    Ok((StatusCode::CREATED, Json(created.await?)))
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct ListQuery {
    /// Only the recordings with this in their title or transcript. Case, spaces and punctuation do not count.
    #[serde(default)]
    search: String,
}

pub(super) async fn list(
    _: Host,
    State(app): State<Arc<App>>,
    query: Result<Query<ListQuery>, QueryRejection>,
) -> Result<Json<Recordings>> {
    let Query(query) = query?;
    Ok(Json(Recordings { recordings: blocking(move || search(&app.sessions.store, &query.search)).await? }))
}

pub(super) async fn show(Access { session, role }: Access) -> Json<bodies::Recording> {
    Json(session.with_view(role, |view| view.recording()))
}

pub(super) async fn update(
    HostAccess(session): HostAccess,
    State(app): State<Arc<App>>,
    body: Body,
) -> Result<Json<bodies::Recording>> {
    let Update { confidence, title, mut terms, script, ended } = parse(body)?;
    let amends = terms.is_some() || script.is_some();
    let has_texts = amends || title.is_some();
    if !(has_texts || ended || confidence.is_some()) {
        return Err(ApiError::bad("give confidence, title, terms, script or ended"));
    }
    check_sizes(title.as_deref().unwrap_or_default(), terms.as_deref().unwrap_or_default())?;
    terms.iter_mut().for_each(|terms| terms.retain(|term| !term.trim().is_empty()));
    let source_turn = ended.then(|| Arc::clone(&session.source_turn).try_lock_owned()).transpose();
    let source_turn = source_turn.map_err(|_| ApiError::conflict("audio is still being sent; stop that first"))?;
    blocking(move || {
        let request = request(&app.settings, None, terms.as_deref().unwrap_or_default());
        app.settings.recognizer.check(&request).map_err(ApiError::bad)?;
        session.append(|log| {
            let changed = confidence.map(|change| change.made_to(log.hiding)).transpose()?;
            let change = SettingsChange { title, terms, script };
            let settings = has_texts.then_some(EntryKind::Settings { change, hiding: changed.unwrap_or(log.hiding) });
            Ok(changed.map(EntryKind::Hiding).into_iter().chain(settings).collect())
        })?;
        if amends {
            session.append(|log| {
                Ok(Layers::new(log, None).amend(log, &[]).into_iter().map(EntryKind::Correction).collect())
            })?;
        }
        if source_turn.is_some() {
            end(&session)?;
        }
        Ok(Json(session.with_view(Role::Host, |view| view.recording())))
    })
    .await
}

fn end(session: &Session) -> Result<()> {
    session.give_up_last_source()?;
    session.track.close_feed();
    session.append(|_| Ok(vec![EntryKind::status(Phase::Ended, "")])).map(drop)
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct InvitationQuery {
    /// The server as its audience reaches it, such as https://example.org. By default it is http and the Host header.
    origin: Option<String>,
}

pub(super) async fn invite(
    Access { session, .. }: Access,
    State(app): State<Arc<App>>,
    headers: HeaderMap,
    query: Result<Query<InvitationQuery>, QueryRejection>,
) -> Result<Json<Invitation>> {
    let Query(InvitationQuery { origin }) = query?;
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    let origin = origin.unwrap_or_else(|| format!("http://{host}"));
    blocking(move || invitation::invitation(&session.listener_key, &origin, app.address)).await.map(Json)
}

/// A person reads the refusal, so it is not JSON.
pub(super) async fn join(State(app): State<Arc<App>>, Path(code): Path<String>) -> Result<Response> {
    let find = move || invitation::key_start(&code).map_or(Ok(None), |key| app.sessions.store.recording_with_key(&key));
    Ok(match blocking(find).await? {
        Some(Recording { id, listener_key, .. }) => {
            Redirect::to(&format!("/listen#{id}.{listener_key}")).into_response()
        }
        None => (StatusCode::NOT_FOUND, "No talk has this code. Check the link, and try again.").into_response(),
    })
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
    /// Tell of deleted and restored words in each line.
    #[serde(default)]
    marks: bool,
}

pub(super) async fn transcript(
    Access { session, role }: Access,
    uri: Uri,
    query: Result<Query<TranscriptQuery>, QueryRejection>,
) -> Result<Response> {
    let Query(TranscriptQuery { format, uncorrected, marks }) = query?;
    let format = uri.path().split_once('.').map(|(_, ending)| ending).or(format.as_deref()).unwrap_or("json");
    if uncorrected && role != Role::Host {
        return Err(ApiError::new(
            StatusCode::FORBIDDEN,
            "only the host may see the transcript without its corrections",
        ));
    } else if format == "json" && !uncorrected {
        return Ok(Json(session.with_view(role, |view| View { has_marks: marks, ..view }.transcript())).into_response());
    }
    let rows = session.with_view(role, |view| if uncorrected { view.uncorrected_rows() } else { view.rows() });
    let transcript = to_transcript(&rows);
    let (kind, text) = match format {
        "srt" => ("application/x-subrip; charset=utf-8", to_srt(&transcript)),
        "vtt" => ("text/vtt; charset=utf-8", to_vtt(&transcript)),
        "txt" => ("text/plain; charset=utf-8", to_txt(&transcript)),
        "jsonl" => {
            let row = json!({ "id": session.id, "text": transcript.text, "segments": rows });
            ("application/jsonl", format!("{row}\n"))
        }
        _ => return Err(ApiError::bad("format must be json, jsonl, txt, srt or vtt, and with heard not json")),
    };
    Ok(([(header::CONTENT_TYPE, kind)], text).into_response())
}

pub(super) async fn export(HostAccess(session): HostAccess) -> Result<Json<Export>> {
    blocking(move || {
        Ok(Json(session.with_view(Role::Host, |view| Export {
            schema: EXPORT_VERSION,
            // An export is passed around, and must not let its readers in.
            recording: bodies::Recording {
                listener_key: None,
                listener_url: None,
                phase: None,
                last_event: None,
                ..view.recording()
            },
            transcript: view.transcript(),
            events: (1..=view.log.entries.len()).filter_map(|number| view.event(number)).collect(),
        })))
    })
    .await
}
