//! Audio in over a WebSocket.
//!
//! A sender that names itself as a `source` is told how much of its audio is on disk, and after a break goes on from
//! there. So nothing is lost and nothing doubled, however a connection ends.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::response::Response;
use misheard_audio::{RATE, Resampler, from_pcm};
use serde_json::{Value, json};
use tokio::sync::{OwnedMutexGuard, OwnedSemaphorePermit, watch};
use tokio::time::{Instant, MissedTickBehavior, interval, timeout};

use crate::error::{ApiError, Result};
use crate::log::{EntryKind, Log, Phase, Status};
use crate::server::{App, MAX_SOURCES, blocking};
use crate::session::Session;
use crate::track::seconds;
use crate::{captioner, new_secret};

pub(super) const PROTOCOL: &str = concat!(
    r#"Over a WebSocket, binary messages are 16-bit little-endian mono samples. The text {"type": "end"} makes the "#,
    r#"last words final, and is answered by {"type": "ended", "seconds"} or {"type": "error", "error"}. "#,
    r#"{"type": "pause"} does the same, and tells listeners that the talk will go on. With `source`, the server "#,
    r#"sends {"type": "ack", "samples"} at once and then each second: so many samples of that source are on disk. "#,
    "On each connection, wait for the first, and send from that sample on."
);
const MAX_MESSAGE_BYTES: usize = 1 << 20;
const MAX_NAME_BYTES: usize = 64;
/// A sender that is silent for this long has gone without a word. One that can resume loses nothing by a short limit.
const MAX_SILENCE: Duration = Duration::from_secs(30);
const MAX_SILENCE_OF_RESUMABLE: Duration = Duration::from_secs(10);
const ACK_EVERY: Duration = Duration::from_secs(1);
/// For a source's earlier connection to write what it has and make way. The page waits 6 s for an answer.
const MAX_HANDOVER: Duration = Duration::from_secs(5);

pub(super) async fn accept(
    upgrade: WebSocketUpgrade,
    app: Arc<App>,
    session: Arc<Session>,
    name: Option<String>,
    rate: usize,
) -> Result<Response> {
    let upgrade = upgrade.max_message_size(MAX_MESSAGE_BYTES).max_frame_size(MAX_MESSAGE_BYTES);
    let Some(name) = name else {
        let source = Source::admit(app, session, new_secret(), rate, false).await?;
        return Ok(upgrade.on_upgrade(|socket| source.record(socket)));
    };
    if !(1..=MAX_NAME_BYTES).contains(&name.len()) {
        return Err(ApiError::bad(format!("source must have 1 to {MAX_NAME_BYTES} bytes")));
    }
    // A browser cannot read why an upgrade was refused, so the refusal comes as a message.
    Ok(upgrade.on_upgrade(move |socket| async move {
        match Source::admit(app, session, name, rate, true).await {
            Ok(source) => source.record(socket).await,
            Err(refusal) => close(socket, Some(Err(refusal))).await,
        }
    }))
}

/// The one connection that may send a recording's audio.
struct Source {
    app: Arc<App>,
    session: Arc<Session>,
    name: String,
    rate: usize,
    is_resumable: bool,
    /// Where its audio starts in the recording.
    first_byte: i64,
    /// A connection that was given up may still arrive, so one that says nothing must change nothing.
    has_begun: bool,
    /// Changes when the source connects again.
    successor: watch::Receiver<String>,
    turn: Option<OwnedMutexGuard<()>>,
    _permit: OwnedSemaphorePermit,
}

/// Why no more audio comes over a connection.
enum Ending {
    /// The sender has sent all that it had.
    Finished(Phase),
    Broken(ApiError),
    Refused(ApiError),
    Replaced,
    ServerStopping,
}

impl Source {
    async fn admit(
        app: Arc<App>,
        session: Arc<Session>,
        name: String,
        rate: usize,
        is_resumable: bool,
    ) -> Result<Self> {
        let first_byte_of = async |name: &str| {
            let session = Arc::clone(&session);
            let name = name.to_owned();
            blocking(move || session.first_byte_of(&name)).await
        };
        // A source that has been succeeded should hear so, and not that it must wait.
        first_byte_of(&name).await?;
        let turn = match Arc::clone(&session.source_turn).try_lock_owned() {
            Ok(turn) => Some(turn),
            Err(_) if session.source_name.send_if_modified(|holder| *holder == name) => {
                timeout(MAX_HANDOVER, Arc::clone(&session.source_turn).lock_owned()).await.ok()
            }
            Err(_) => None,
        };
        if turn.is_none() {
            return Err(ApiError::conflict("another connection is sending this recording's audio"));
        }
        session.source_name.send_replace(name.clone());
        let successor = session.source_name.subscribe();
        let first_byte = first_byte_of(&name).await?;
        let _permit = Arc::clone(&app.sources).try_acquire_owned().map_err(|_| {
            ApiError::new(StatusCode::TOO_MANY_REQUESTS, format!("{MAX_SOURCES} recordings are live already"))
        })?;
        Ok(Self { app, session, name, rate, is_resumable, first_byte, has_begun: false, successor, turn, _permit })
    }

    async fn on_session<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Session) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let session = Arc::clone(&self.session);
        let outcome = blocking(move || work(&session)).await;
        if *self.session.is_deleted.borrow() { Err(ApiError::missing("recording")) } else { outcome }
    }

    async fn record(mut self, mut socket: WebSocket) {
        let _server_waits = self.app.shutdown.watch();
        let mut resampler = Resampler::new(self.rate, RATE);
        let received = self.receive(&mut socket, &mut resampler).await;
        let mut rest = Vec::new();
        resampler.finish(&mut rest);
        let stored = self.on_session(move |session| session.track.add(&rest).and(session.track.flush())).await;
        let ending = received.and_then(|ending| stored.map(|_| ending)).unwrap_or_else(Ending::Refused);
        let reply = self.conclude(&mut socket, ending).await.transpose();
        drop(self);
        close(socket, reply).await;
    }

    async fn begin(&mut self) -> Result<()> {
        if !std::mem::replace(&mut self.has_begun, true) {
            let name = self.name.clone();
            self.on_session(move |session| session.begin_source(&name)).await?;
            captioner::start(&self.app, &self.session);
        }
        Ok(())
    }

    async fn receive(&mut self, socket: &mut WebSocket, resampler: &mut Resampler) -> Result<Ending> {
        let max_silence = if self.is_resumable { MAX_SILENCE_OF_RESUMABLE } else { MAX_SILENCE };
        let mut stopping = self.app.shutdown.watch();
        let mut bytes = Vec::new();
        let mut is_first = self.session.track.length() == self.first_byte;
        let mut last_message = Instant::now();
        let mut ticks = interval(ACK_EVERY);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        ticks.tick().await;
        if !self.is_resumable {
            self.begin().await?;
        }
        self.acknowledge(socket).await?;
        loop {
            let message = tokio::select! {
                message = socket.recv() => message,
                _ = self.successor.changed() => return Ok(Ending::Replaced),
                () = stopping.begun() => return Ok(Ending::ServerStopping),
                Err(error) = self.session.track.captioned(), if self.has_begun => return Err(error),
                _ = ticks.tick() => {
                    if last_message.elapsed() > max_silence {
                        let message = format!("nothing came for {} s", max_silence.as_secs());
                        return Ok(Ending::Broken(ApiError::bad(message)));
                    }
                    self.acknowledge(socket).await?;
                    continue;
                }
            };
            match message {
                Some(Ok(Message::Binary(more))) => {
                    let is_file =
                        [b"RIFF", b"OggS", b"fLaC", b"\x1AE\xDF\xA3"].iter().any(|magic| more.starts_with(*magic));
                    if std::mem::take(&mut is_first) && is_file {
                        return Err(ApiError::bad("send bare 16-bit little-endian mono samples, not a file"));
                    }
                    self.begin().await?;
                    bytes.extend_from_slice(&more);
                    let mut samples = Vec::new();
                    resampler.push(&from_pcm(bytes.drain(..bytes.len() / 2 * 2).as_slice()), &mut samples);
                    self.on_session(move |session| session.track.add(&samples)).await?;
                }
                Some(Ok(Message::Text(text))) => {
                    let phase = match serde_json::from_str::<Value>(&text).unwrap_or_default()["type"].as_str() {
                        Some("end") => Phase::Ended,
                        Some("pause") => Phase::Paused,
                        _ => {
                            return Err(ApiError::bad(
                                r#"the only text messages are {"type": "end"} and {"type": "pause"}"#,
                            ));
                        }
                    };
                    return self.begin().await.map(|()| Ending::Finished(phase));
                }
                Some(Ok(Message::Close(_))) if !self.is_resumable => return Ok(Ending::Finished(Phase::Paused)),
                Some(Ok(Message::Close(_))) | None => {
                    return Ok(Ending::Broken(ApiError::bad("the connection was closed")));
                }
                Some(Ok(_)) => {}
                Some(Err(error)) => return Ok(Ending::Broken(ApiError::bad(error))),
            }
            last_message = Instant::now();
        }
    }

    /// It is also the heartbeat.
    async fn acknowledge(&self, socket: &mut WebSocket) -> Result<()> {
        let stored = self.on_session(|session| session.track.flush()).await?;
        if self.is_resumable {
            let samples = (seconds(stored - self.first_byte) * self.rate as f64).round() as u64;
            // A connection that takes nothing shows itself by its silence.
            let _ =
                timeout(ACK_EVERY, socket.send(json!({ "type": "ack", "samples": samples }).to_string().into())).await;
        }
        Ok(())
    }

    /// Gives the seconds that the recording holds, or `None` where the sender should just connect again.
    async fn conclude(&mut self, socket: &mut WebSocket, ending: Ending) -> Result<Option<f64>> {
        let (phase, reply) = match ending {
            Ending::Replaced => return Ok(None),
            Ending::Broken(error) if self.is_resumable => {
                self.session.track.break_feed();
                return self.set_idle(Phase::Interrupted, error.message).await.map(|()| None);
            }
            Ending::Broken(error) | Ending::Refused(error) => (Phase::Interrupted, Err(error)),
            Ending::ServerStopping => (Phase::Interrupted, Ok(None)),
            Ending::Finished(phase) => {
                let name = self.name.clone();
                self.on_session(move |session| session.store.finish_source(&session.id, &name)).await?;
                (phase, Ok(Some(seconds(self.session.track.length()))))
            }
        };
        self.session.track.close_feed();
        let mut ticks = interval(ACK_EVERY);
        let captioned = loop {
            tokio::select! {
                captioned = self.session.track.captioned() => break captioned,
                _ = self.successor.changed() => return Ok(None),
                _ = ticks.tick() => drop(self.acknowledge(socket).await),
            }
        };
        let reply = if self.app.shutdown.has_begun() && captioned.is_err() { Ok(None) } else { captioned.and(reply) };
        let message = match &reply {
            Ok(Some(_)) => String::new(),
            Ok(None) => "the server was stopped during the recording".to_owned(),
            Err(error) => error.message.clone(),
        };
        self.set_idle(phase, message).await.and(reply)
    }

    /// The turn is given up within the write. So whoever sees the recording idle finds the turn free, and whoever
    /// takes it writes after this.
    async fn set_idle(&mut self, phase: Phase, message: String) -> Result<()> {
        let idle = EntryKind::status(phase, &message);
        let turn = self.turn.take();
        let decide = |log: &Log| {
            drop(turn);
            Ok(Vec::from_iter((log.status != Status::Idle).then_some(idle)))
        };
        self.on_session(|session| session.append(decide)).await.map(drop)
    }
}

async fn close(mut socket: WebSocket, reply: Option<Result<f64>>) {
    let reply = reply.map(|reply| match reply {
        Ok(seconds) => json!({ "type": "ended", "seconds": seconds }),
        Err(error) => json!({ "type": "error", "error": error.body().error }),
    });
    // The sender may be gone, and the log has the outcome too.
    for message in reply.map(|reply| reply.to_string().into()).into_iter().chain([Message::Close(None)]) {
        let _ = timeout(ACK_EVERY, socket.send(message)).await;
    }
}
