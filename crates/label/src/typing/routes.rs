//! The routes of the typing page.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Json, Router};
use misheard_server::{ApiError, Body, Result, blocking, parse};
use serde::Deserialize;
use tokio::sync::Semaphore;

use super::history::{Action, Label, Mark, Pass, Version};
use super::queue::{Assignment, Holder};
use super::{Typing, log};
use crate::fields;
use crate::server::{Warn, wav};

const MAX_TEXT_CHARS: usize = 100_000;
/// The others wait, which bounds memory.
const MAX_DECODING: usize = 4;

struct App {
    typing: Mutex<Typing>,
    decoding: Arc<Semaphore>,
    warn: Warn,
}

impl App {
    fn typing(&self) -> MutexGuard<'_, Typing> {
        self.typing.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) fn routes(typing: Typing, warn: Warn) -> Router {
    let app = App { typing: Mutex::new(typing), decoding: Arc::new(Semaphore::new(MAX_DECODING)), warn };
    Router::new()
        .route("/api/next", post(next))
        .route("/api/leave", post(leave))
        .route("/api/versions", post(save))
        .route("/api/clips/{key}/audio", get(audio))
        .with_state(Arc::new(app))
}

/// Someone who writes their name another way must not become the second person.
fn person(name: &str) -> Result<String> {
    Ok(fields::required("name", name)?.to_lowercase())
}

#[derive(Deserialize)]
struct Asking {
    project: Option<String>,
    person: String,
    #[serde(default)]
    device: String,
    pass: Pass,
}

impl Asking {
    fn holder(&self) -> Result<Holder> {
        Ok(Holder { person: person(&self.person)?, device: fields::optional("device", &self.device)? })
    }
}

async fn next(State(app): State<Arc<App>>, body: Body) -> Result<Json<Assignment>> {
    let asking: Asking = parse(body)?;
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() as i64;
    blocking(move || {
        let mut typing = app.typing();
        asking.project.as_deref().map(|project| typing.store.check_project(project)).transpose()?;
        typing.assign(&asking.holder()?, asking.pass, now).map(Json)
    })
    .await
}

async fn leave(State(app): State<Arc<App>>, body: Body) -> Result<StatusCode> {
    let asking: Asking = parse(body)?;
    blocking(move || Ok(log::claim(&app.typing().store, &asking.holder()?, &[], 0)?)).await?;
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NewVersion {
    project: String,
    request: String,
    clip: String,
    person: String,
    pass: Pass,
    action: Action,
    text: String,
    mark: Option<Mark>,
}

async fn save(State(app): State<Arc<App>>, body: Body) -> Result<StatusCode> {
    let new: NewVersion = parse(body)?;
    let label = Label { text: fields::one_line(&new.text), mark: new.mark };
    if label.text.chars().count() > MAX_TEXT_CHARS {
        return Err(ApiError::bad(format!("a clip's text may have {MAX_TEXT_CHARS} characters")));
    }
    match (new.action, label.mark, label.text.is_empty()) {
        (Action::Saved, None, true) => return Err(ApiError::bad("type what was said, or mark the clip")),
        (Action::Saved, Some(Mark::NoSpeech), false) => return Err(ApiError::bad("a clip with no speech has no text")),
        _ => {}
    }
    let request = fields::required("request", &new.request)?;
    let version = Version { person: person(&new.person)?, pass: new.pass, action: new.action, label };
    blocking(move || {
        let mut typing = app.typing();
        typing.store.check_project(&new.project)?;
        let index = typing.clips.index_of_key(&new.clip).ok_or_else(|| ApiError::missing("clip in the manifest"))?;
        typing.save(index, Some(&request), version)
    })
    .await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn audio(State(app): State<Arc<App>>, Path(key): Path<String>) -> Result<Response> {
    let permit = Arc::clone(&app.decoding).acquire_owned().await.map_err(ApiError::internal)?;
    blocking(move || {
        let _permit = permit;
        let typing = app.typing();
        let index = typing.clips.index_of_key(&key).ok_or_else(|| ApiError::missing("clip"))?;
        let clip = typing.clips.all[index].clone();
        drop(typing);
        clip.wav().map(wav).map_err(|cause| {
            // The cause names the file, and a file's name may say what is in it.
            (app.warn)(&format!("clip {}: {cause}", index + 1));
            ApiError::new(StatusCode::UNPROCESSABLE_ENTITY, "its audio cannot be read; the server's terminal says why")
        })
    })
    .await
}
