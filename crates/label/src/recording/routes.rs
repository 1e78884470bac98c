//! The routes of the recording page.

use std::collections::HashSet;
use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::rejection::QueryRejection;
use axum::extract::{DefaultBodyLimit, Query, State};
use axum::http::StatusCode;
use axum::response::Response;
use axum::routing::get;
use axum::{Json, Router};
use misheard_audio::Audio;
use misheard_server::{ApiError, Body, Result, blocking};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Reader, Recording, Take};
use crate::fields;
use crate::server::wav;

/// Two minutes at 96 kHz.
const MAX_TAKE_BYTES: usize = 24 << 20;

type App = State<Arc<Recording>>;
type Given<T> = Result<Query<T>, QueryRejection>;

pub(crate) fn routes(recording: Recording) -> Router {
    Router::new()
        .route("/api/fields", get(known_fields))
        .route("/api/prompts", get(prompts))
        .route("/api/takes", get(take).post(save).layer(DefaultBodyLimit::max(MAX_TAKE_BYTES)))
        .with_state(Arc::new(recording))
}

/// What other speakers wrote, so that the same thing gets the same name.
async fn known_fields(State(app): App) -> Result<Json<Value>> {
    blocking(move || Ok(Json(json!({ "accent": app.values("accent")?, "condition": app.values("condition")? })))).await
}

fn own_takes(app: &Recording, reader: &Reader) -> Result<Vec<Take>> {
    let reader = app.as_first_spelt(reader)?;
    let mut takes = app.standing_takes()?;
    takes.retain(|take| take.reader.speaker == reader.speaker && take.reader.condition == reader.condition);
    Ok(takes)
}

/// Each speaker has an order of their own, so that those who stop early still cover the list between them.
async fn prompts(State(app): App, reader: Given<Reader>) -> Result<Json<Vec<Value>>> {
    let Query(reader) = reader?;
    blocking(move || {
        let recorded: HashSet<String> = own_takes(&app, &reader)?.into_iter().map(|take| take.prompt).collect();
        let speaker = fields::one_line(&reader.speaker).to_lowercase();
        let mut prompts = Vec::from_iter(&app.prompts);
        prompts.sort_by_cached_key(|(key, _)| fields::key(&[&speaker, key]));
        let shown = prompts.into_iter().map(|(key, prompt)| {
            let language = app.language.as_deref().or(prompt.language.as_deref()).and_then(fields::language);
            json!({ "key": key, "text": prompt.text, "language": language, "recorded": recorded.contains(key) })
        });
        Ok(Json(shown.collect()))
    })
    .await
}

#[derive(Deserialize)]
struct OfPrompt {
    prompt: String,
    #[serde(flatten)]
    reader: Reader,
}

async fn take(State(app): App, query: Given<OfPrompt>) -> Result<Response> {
    let Query(OfPrompt { prompt, reader }) = query?;
    blocking(move || {
        let take = own_takes(&app, &reader)?.into_iter().find(|take| take.prompt == prompt);
        let bytes = take.map(|take| app.wav(&take)).transpose()?.flatten();
        bytes.map(wav).ok_or_else(|| ApiError::missing("take"))
    })
    .await
}

#[derive(Deserialize)]
struct NewTake {
    project: String,
    request: String,
    #[serde(flatten)]
    of: OfPrompt,
}

/// The body is a WAV file. None withdraws the speaker's earlier takes of the prompt.
async fn save(State(app): App, query: Given<NewTake>, body: Body) -> Result<StatusCode> {
    let Query(NewTake { project, request, of }) = query?;
    let bytes = body.map_err(|rejection| match rejection.status() {
        status @ StatusCode::PAYLOAD_TOO_LARGE => {
            ApiError::new(status, format!("a take may have {} MiB", MAX_TAKE_BYTES >> 20))
        }
        _ => rejection.into(),
    })?;
    blocking(move || {
        app.store.check_project(&project)?;
        let prompt = app.prompts.iter().find(|(key, _)| *key == of.prompt);
        let prompt = prompt.ok_or_else(|| ApiError::missing("prompt in the list"))?;
        let audio = if bytes.is_empty() { None } else { Some((seconds_of(bytes.clone())?, &bytes[..])) };
        Ok(app.add(&fields::required("request", &request)?, prompt, &app.as_first_spelt(&of.reader)?, audio)?)
    })
    .await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Refuses what `bench` could not read, and silence, on which every system would be wrong.
fn seconds_of(wav: Bytes) -> Result<f64> {
    if !wav.starts_with(b"RIFF") {
        return Err(ApiError::bad("a take must be a WAV file"));
    }
    let mut audio = Audio::from_bytes("the take", wav).map_err(ApiError::bad)?;
    let mut piece = Vec::new();
    let mut has_sound = false;
    while audio.read(&mut piece).map_err(ApiError::bad)? {
        has_sound |= piece.iter().any(|&sample| sample != 0.0);
    }
    let facts = audio.facts();
    match facts.damage {
        Some(damage) => Err(ApiError::bad(format!("the take: {damage}"))),
        None if has_sound => Ok(facts.seconds),
        None => Err(ApiError::bad("the take is silent; the microphone may be muted")),
    }
}
