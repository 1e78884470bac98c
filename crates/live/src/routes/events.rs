//! A recording's events, from any number on, over a WebSocket or as server-sent events.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::rejection::QueryRejection;
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{Query, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::{Stream, StreamExt};
use misheard_server::ShutdownWatch;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use tokio::sync::{OwnedSemaphorePermit, watch};
use tokio::time::{sleep, timeout};

use crate::access::Access;
use crate::bodies;
use crate::error::{ApiError, Result};
use crate::server::{App, MAX_LISTENERS};
use crate::view::{Role, View};

/// A listener that takes nothing for this long is dropped; it can come back where it left off.
const MAX_STALL: Duration = Duration::from_secs(60);
const PING: Duration = Duration::from_secs(20);
const HEARTBEAT: Duration = Duration::from_secs(2);
const MAX_REPLAYED_PAUSE_MS: u64 = 5000;

#[derive(Deserialize, JsonSchema)]
pub(super) struct EventsQuery {
    /// The id of the last event seen.
    #[serde(default)]
    after: usize,
    /// Send past events at the pace at which they happened.
    #[serde(default)]
    replay: bool,
    /// Over a WebSocket, send {"type": "heartbeat"} after 2 s without an event. A page cannot see pings.
    #[serde(default)]
    heartbeat: bool,
    /// Tell of deleted and restored words in each line.
    #[serde(default)]
    marks: bool,
}

#[derive(JsonSchema)]
pub(super) struct LastEvent {
    /// It goes before `after`.
    #[schemars(rename = "Last-Event-ID")]
    id: Option<usize>,
}

pub(super) async fn events(
    access: Access,
    State(app): State<Arc<App>>,
    headers: HeaderMap,
    query: Result<Query<EventsQuery>, QueryRejection>,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Result<Response> {
    let Query(EventsQuery { after, replay, heartbeat, marks }) = query?;
    let last = LastEvent { id: headers.get("last-event-id").and_then(|id| id.to_str().ok()?.parse().ok()) };
    let after = last.id.unwrap_or(after);
    let count = access.session.with_view(access.role, |view| view.log.entries.len());
    if after > count {
        return Err(ApiError::bad(format!("after is {after}, and the last event is {count}")));
    }
    // The host is never turned away.
    let permit = (access.role == Role::Listener).then(|| Arc::clone(&app.listeners).try_acquire_owned()).transpose();
    let permit = permit.map_err(|_| {
        ApiError::new(StatusCode::TOO_MANY_REQUESTS, format!("the server takes {MAX_LISTENERS} listeners"))
    })?;
    let follower = Follower {
        changes: access.session.is_deleted.subscribe(),
        access,
        number: after + 1,
        paced_until: if replay { count } else { 0 },
        has_marks: marks,
        stopping: app.shutdown.watch(),
        _permit: permit,
    };
    let events = futures_util::stream::unfold(follower, async |mut follower| Some((follower.next().await?, follower)));
    Ok(match upgrade {
        // A listener only receives, so its buffers are small.
        Ok(upgrade) => upgrade
            .max_message_size(1024)
            .max_frame_size(1024)
            .read_buffer_size(1024)
            .on_upgrade(move |socket| send(socket, events, heartbeat)),
        Err(_) => {
            let framed = events.map(|event| {
                let frame = Event::default().id(event.id.to_string()).event(event.r#type);
                Ok::<_, Infallible>(frame.data(json!(event).to_string()))
            });
            Sse::new(framed).keep_alive(KeepAlive::new().interval(PING)).into_response()
        }
    })
}

/// Nothing is queued: an event is rendered when its reader is ready for it.
struct Follower {
    access: Access,
    changes: watch::Receiver<bool>,
    /// Of the next event.
    number: usize,
    paced_until: usize,
    has_marks: bool,
    stopping: ShutdownWatch,
    _permit: Option<OwnedSemaphorePermit>,
}

impl Follower {
    /// `None` once the recording is deleted, or the server is stopping and its last line has gone out.
    async fn next(&mut self) -> Option<bodies::Event> {
        let Access { session, role } = &self.access;
        let number = self.number;
        if (2..=self.paced_until).contains(&number) {
            let at = |number: usize| session.with_log(|log| log.entries[number - 1].0.at);
            sleep(Duration::from_millis(at(number).saturating_sub(at(number - 1)).min(MAX_REPLAYED_PAUSE_MS))).await;
        }
        let has_marks = self.has_marks;
        while !*self.changes.borrow_and_update() {
            if let Some(event) = session.with_view(*role, |view| View { has_marks, ..view }.event(number)) {
                self.number += 1;
                return Some(event);
            }
            let stopped = async {
                self.stopping.begun().await;
                let _ = session.track.captioned().await;
            };
            tokio::select! {
                biased;
                changed = self.changes.changed() => changed.ok()?,
                () = stopped => return None,
            }
        }
        None
    }
}

async fn send(mut socket: WebSocket, events: impl Stream<Item = bodies::Event>, has_heartbeat: bool) {
    let mut events = std::pin::pin!(events);
    loop {
        let message = tokio::select! {
            event = events.next() => event.map_or(Message::Close(None), |event| json!(event).to_string().into()),
            () = sleep(HEARTBEAT), if has_heartbeat => r#"{"type":"heartbeat"}"#.into(),
            () = sleep(PING) => Message::Ping(Default::default()),
            received = socket.recv() => if let Some(Ok(_)) = received { continue } else { return },
        };
        let is_last = matches!(message, Message::Close(_));
        if !matches!(timeout(MAX_STALL, socket.send(message)).await, Ok(Ok(()))) || is_last {
            return;
        }
    }
}
