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
use crate::edits::{Edits, NewLine};
use crate::error::{ApiError, Result};
use crate::log::{EntryKind, Log};
use crate::server::{App, blocking};
use crate::session::Session;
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

/// Gives the corrections among the entries that it made.
fn make(session: &Session, decide: impl FnOnce(&Log) -> Result<Vec<EntryKind>>) -> Result<Vec<Correction>> {
    let mut count = 0;
    let before = session.append(|log| decide(log).inspect(|entries| count = entries.len()))?;
    let is_own = |correction: &Correction| correction.event <= before + count;
    Ok(session.with_view(Role::Host, |view| view.corrections(before).take_while(is_own).collect()))
}

pub(super) async fn edit(HostAccess(session): HostAccess, body: Body) -> Result<Json<Corrections>> {
    let edits: Edits = parse(body)?;
    let entries = move |log: &Log| Ok(edits.corrections(log)?.into_iter().map(EntryKind::Correction).collect());
    Ok(Json(Corrections { corrections: blocking(move || make(&session, entries)).await?, next_cursor: None }))
}

pub(super) async fn add_line(HostAccess(session): HostAccess, body: Body) -> Result<Json<Correction>> {
    let line: NewLine = parse(body)?;
    let made = blocking(move || make(&session, |log| line.entries(log))).await?;
    made.into_iter().next().map(Json).ok_or(ApiError::missing("correction"))
}

pub(super) async fn revert(_: Host, State(app): State<Arc<App>>, Path(id): Path<String>) -> Result<Json<Correction>> {
    blocking(move || {
        let recording = app.sessions.store.recording_of_correction(&id)?.ok_or(ApiError::missing("correction"))?;
        let session = app.sessions.get(&recording)?.ok_or(ApiError::missing("correction"))?;
        let entries =
            |log: &Log| Ok(crate::reverts::revert(log, &id)?.into_iter().map(EntryKind::Correction).collect());
        let own = make(&session, entries)?.into_iter().find(|revert| revert.reverts.as_ref() == Some(&id));
        own.map(Json).ok_or(ApiError::missing("correction"))
    })
    .await
}
