//! The history of a recording, the host's edits, and undoing.

use std::sync::Arc;

use axum::Json;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Path, Query, State};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Body, parse};
use crate::access::{Access, Host, HostAccess};
use crate::bodies::{Correction, Corrections};
use crate::edits::Edits;
use crate::error::{ApiError, Result};
use crate::log::EntryKind;
use crate::server::{App, blocking};
use crate::view::Role;

const DEFAULT_PAGE: usize = 100;
const MAX_PAGE: usize = 1000;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Page {
    /// The nextCursor of the page before.
    #[schemars(with = "Option<String>")]
    cursor: Option<usize>,
    #[schemars(range(min = 1, max = MAX_PAGE), extend("default" = DEFAULT_PAGE))]
    limit: Option<usize>,
}

pub(super) async fn list(
    Access { session, role }: Access,
    query: Result<Query<Page>, QueryRejection>,
) -> Result<Json<Corrections>> {
    let Query(Page { cursor, limit }) = query?;
    let limit = Some(limit.unwrap_or(DEFAULT_PAGE)).filter(|limit| (1..=MAX_PAGE).contains(limit));
    let limit = limit.ok_or_else(|| ApiError::bad(format!("limit must be from 1 to {MAX_PAGE}")))?;
    let mut page: Vec<_> =
        session.with_view(role, |view| view.corrections(cursor.unwrap_or(0)).take(limit + 1).collect());
    let next = (page.len() > limit).then(|| page[limit - 1].event.to_string());
    page.truncate(limit);
    Ok(Json(Corrections { corrections: page, next_cursor: Some(next) }))
}

pub(super) async fn edit(HostAccess(session): HostAccess, body: Body) -> Result<Json<Corrections>> {
    let edits: Edits = parse(body)?;
    blocking(move || {
        let mut count = 0;
        let before = session.append(|log| {
            let corrections = edits.corrections(log)?;
            count = corrections.len();
            Ok(corrections.into_iter().map(EntryKind::Correction).collect())
        })?;
        let corrections = session.with_view(Role::Host, |view| view.corrections(before).take(count).collect());
        Ok(Json(Corrections { corrections, next_cursor: None }))
    })
    .await
}

pub(super) async fn revert(_: Host, State(app): State<Arc<App>>, Path(id): Path<String>) -> Result<Json<Correction>> {
    blocking(move || {
        let recording = app.sessions.store.recording_of_correction(&id)?.ok_or(ApiError::missing("correction"))?;
        let session = app.sessions.get(&recording)?.ok_or(ApiError::missing("correction"))?;
        let before = session.append(|log| Ok(vec![EntryKind::Correction(crate::edits::revert(log, &id)?)]))?;
        let made = session.with_view(Role::Host, |view| view.corrections(before).next());
        made.map(Json).ok_or(ApiError::missing("correction"))
    })
    .await
}
