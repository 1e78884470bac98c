//! Audio in over a WebSocket, and back out as a WAV file.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::{SyncSender, TrySendError, sync_channel};
use std::time::Duration;

use axum::body::Body;
use axum::extract::rejection::QueryRejection;
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use misheard_audio::{RATE, Resampler, from_pcm, wav_header};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::{sleep, timeout};

use crate::access::HostAccess;
use crate::audio_writer::AudioWriter;
use crate::captioner::caption;
use crate::error::{ApiError, Result};
use crate::server::{App, MAX_SOURCES, blocking};
use crate::session::Session;

pub(super) const PROTOCOL: &str = concat!(
    r#"Over a WebSocket, binary messages are 16-bit little-endian mono samples. The text {"type": "end"} makes the "#,
    r#"last words final, and is answered by {"type": "ended", "seconds"} or {"type": "error", "error"}."#
);
const RATES: std::ops::RangeInclusive<usize> = 8000..=192_000;
const MAX_MESSAGE_BYTES: usize = 1 << 20;
/// A source that sends nothing for this long has gone without a word, and must make way for its successor.
const MAX_SILENCE: Duration = Duration::from_secs(30);
/// Pieces of at most a second that wait for the recogniser. Past them, the sender is made to wait.
const MAX_WAITING_PIECES: usize = 1000;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct AudioQuery {
    /// Of the samples sent over a WebSocket.
    #[schemars(range(min = *RATES.start(), max = *RATES.end()), extend("default" = RATE))]
    sample_rate: Option<usize>,
    /// Seconds, of a download.
    start: Option<f64>,
    end: Option<f64>,
}

/// The right to send one recording's audio.
struct Source {
    session: Arc<Session>,
    _permit: OwnedSemaphorePermit,
}

impl Drop for Source {
    fn drop(&mut self) {
        self.session.has_source.store(false, SeqCst);
    }
}

pub(super) async fn audio(
    HostAccess(session): HostAccess,
    State(app): State<Arc<App>>,
    query: Result<Query<AudioQuery>, QueryRejection>,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Result<Response> {
    let Query(AudioQuery { sample_rate, start, end }) = query?;
    let Ok(upgrade) = upgrade else { return download(session, [start.unwrap_or(0.0), end.unwrap_or(f64::MAX)]).await };
    let rate = Some(sample_rate.unwrap_or(RATE)).filter(|rate| RATES.contains(rate));
    let rate =
        rate.ok_or_else(|| ApiError::bad(format!("sampleRate must be from {} to {}", RATES.start(), RATES.end())))?;
    let permit = Arc::clone(&app.sources).try_acquire_owned();
    let permit = permit.map_err(|_| {
        ApiError::new(StatusCode::TOO_MANY_REQUESTS, format!("{MAX_SOURCES} recordings are live already"))
    })?;
    if session.has_source.swap(true, SeqCst) {
        return Err(ApiError::conflict("another connection is sending this recording's audio"));
    }
    let source = Source { session: Arc::clone(&session), _permit: permit };
    let writer = Arc::new(blocking(move || AudioWriter::open(session)).await?);
    Ok(upgrade
        .max_message_size(MAX_MESSAGE_BYTES)
        .max_frame_size(MAX_MESSAGE_BYTES)
        .on_upgrade(move |socket| record(socket, app, source, writer, rate)))
}

async fn record(mut socket: WebSocket, app: Arc<App>, source: Source, writer: Arc<AudioWriter>, rate: usize) {
    let (sender, pieces) = sync_channel(MAX_WAITING_PIECES);
    let session = Arc::clone(&source.session);
    let captioned_writer = Arc::clone(&writer);
    let work = blocking(move || {
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(app.settings.threads).build().map_err(ApiError::internal)?;
        pool.install(move || caption(&session, &captioned_writer, &app.settings, &pieces))
    });
    let (received, captioned) = tokio::join!(receive(&mut socket, writer, sender, rate), work);
    drop(source);
    let reply = match captioned.and(received) {
        Ok(seconds) => json!({ "type": "ended", "seconds": seconds }),
        Err(error) => json!({ "type": "error", "error": error.body().error }),
    };
    // The sender may be gone, and the log has the outcome too.
    let _ = socket.send(reply.to_string().into()).await;
    let _ = socket.send(Message::Close(None)).await;
}

/// Gives the seconds that the recording then holds.
async fn receive(
    socket: &mut WebSocket,
    writer: Arc<AudioWriter>,
    sender: SyncSender<Vec<f32>>,
    rate: usize,
) -> Result<f64> {
    let mut resampler = Resampler::new(rate, RATE);
    let mut bytes = Vec::new();
    let mut samples = Vec::new();
    let mut is_first = true;
    let outcome = loop {
        match timeout(MAX_SILENCE, socket.recv()).await {
            Ok(Some(Ok(Message::Binary(more)))) => {
                if std::mem::take(&mut is_first)
                    && [b"RIFF", b"OggS", b"fLaC", b"\x1AE\xDF\xA3"].iter().any(|magic| more.starts_with(*magic))
                {
                    break Err(ApiError::bad("send bare 16-bit little-endian mono samples, not a file"));
                }
                bytes.extend_from_slice(&more);
                resampler.push(&from_pcm(bytes.drain(..bytes.len() / 2 * 2).as_slice()), &mut samples);
                match pass_on(&writer, &sender, &mut samples).await {
                    Ok(true) => {}
                    stopped => break stopped.map(drop),
                }
            }
            Ok(Some(Ok(Message::Text(text)))) => {
                let is_end = serde_json::from_str::<Value>(&text).is_ok_and(|message| message["type"] == "end");
                break if is_end { Ok(()) } else { Err(ApiError::bad(r#"the only text message is {"type": "end"}"#)) };
            }
            Ok(Some(Ok(Message::Close(_))) | None) => break Ok(()),
            Ok(Some(Ok(_))) => {}
            Ok(Some(Err(error))) => break Err(ApiError::bad(error)),
            Err(_) => break Err(ApiError::bad(format!("nothing came for {} s", MAX_SILENCE.as_secs()))),
        }
    };
    resampler.finish(&mut samples);
    let rest = pass_on(&writer, &sender, &mut samples).await;
    let stored = blocking(move || writer.flush()).await;
    outcome.and(rest).and(stored)
}

/// False if the recogniser has stopped.
async fn pass_on(writer: &Arc<AudioWriter>, sender: &SyncSender<Vec<f32>>, samples: &mut Vec<f32>) -> Result<bool> {
    for piece in std::mem::take(samples).chunks(RATE) {
        let writer = Arc::clone(writer);
        let stored = piece.to_vec();
        blocking(move || writer.add(&stored)).await?;
        while let Err(refusal) = sender.try_send(piece.to_vec()) {
            if matches!(refusal, TrySendError::Disconnected(_)) {
                return Ok(false);
            }
            sleep(Duration::from_millis(20)).await;
        }
    }
    Ok(true)
}

async fn download(session: Arc<Session>, seconds: [f64; 2]) -> Result<Response> {
    let counted = Arc::clone(&session);
    let length = blocking(move || counted.store.audio_bytes(&counted.recording.id)).await?;
    let [start, end] = seconds.map(|seconds| ((seconds * RATE as f64) as i64).clamp(0, length / 2) * 2);
    let head = wav_header(RATE as u32, u32::try_from(end - start).ok().or(Some(0)));
    let size = head.len() as i64 + (end - start).max(0);
    let pieces = stream::try_unfold(start, move |first| {
        let session = Arc::clone(&session);
        async move {
            if first >= end {
                return Ok::<_, ApiError>(None);
            }
            let mut pcm = blocking(move || session.store.audio(&session.recording.id, first)).await?;
            pcm.truncate((end - first) as usize);
            let next = first + pcm.len() as i64;
            Ok(Some((pcm, next)))
        }
    });
    let headers = [(header::CONTENT_TYPE, "audio/wav".to_owned()), (header::CONTENT_LENGTH, size.to_string())];
    Ok((headers, Body::from_stream(stream::iter([Ok(head)]).chain(pieces))).into_response())
}
