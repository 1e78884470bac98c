//! The history of a recording, the host's edits, and undoing.

use std::sync::Arc;

use axum::Json;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Path, Query, State};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Body, parse};
use crate::access::{Host, Hosted, Visit};
use crate::edits::Edits;
use crate::fault::{Fault, Result};
use crate::log::What;
use crate::server::{App, blocking};
use crate::view::Role;

const USUAL_PAGE: usize = 100;
const LARGEST_PAGE: usize = 1000;

#[derive(Deserialize)]
pub(super) struct Page {
    cursor: Option<usize>,
    limit: Option<usize>,
}

pub(super) async fn list(
    Visit { room, role }: Visit,
    query: Result<Query<Page>, QueryRejection>,
) -> Result<Json<Value>> {
    let Query(Page { cursor, limit }) = query?;
    let limit = Some(limit.unwrap_or(USUAL_PAGE)).filter(|limit| (1..=LARGEST_PAGE).contains(limit));
    let limit = limit.ok_or_else(|| Fault::bad(format!("limit must be from 1 to {LARGEST_PAGE}")))?;
    let page: Vec<_> = room.see(role, |view| view.corrections(cursor.unwrap_or(0)).take(limit + 1).collect());
    let next = (page.len() > limit).then(|| page[limit - 1].0.to_string());
    Ok(Json(
        json!({ "corrections": Value::from_iter(page.into_iter().take(limit).map(|entry| entry.1)), "nextCursor": next }),
    ))
}

pub(super) async fn edit(Hosted(room): Hosted, body: Body) -> Result<Json<Value>> {
    let edits: Edits = parse(body)?;
    blocking(move || {
        let mut count = 0;
        let before = room.append(|folded| {
            let corrections = edits.corrections(folded)?;
            count = corrections.len();
            Ok(corrections.into_iter().map(What::Correction).collect())
        })?;
        let made: Value =
            room.see(Role::Host, |view| view.corrections(before).take(count).map(|entry| entry.1).collect());
        Ok(Json(json!({ "corrections": made })))
    })
    .await
}

pub(super) async fn revert(_: Host, State(app): State<Arc<App>>, Path(id): Path<String>) -> Result<Json<Value>> {
    blocking(move || {
        let recording = app.rooms.store.recording_of_correction(&id)?.ok_or(Fault::missing("correction"))?;
        let room = app.rooms.get(&recording)?.ok_or(Fault::missing("correction"))?;
        let before = room.append(|folded| Ok(vec![What::Correction(crate::edits::revert(folded, &id)?)]))?;
        Ok(Json(room.see(Role::Host, |view| json!(view.corrections(before).next().map(|entry| entry.1)))))
    })
    .await
}
