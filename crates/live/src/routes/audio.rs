//! The route of a recording's audio, which takes it over a WebSocket and gives it back as a WAV file.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::rejection::QueryRejection;
use axum::extract::ws::WebSocketUpgrade;
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::{Query, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use misheard_audio::{RATE, wav_header};
use schemars::JsonSchema;
use serde::Deserialize;

use super::source;
use crate::access::HostAccess;
use crate::error::{ApiError, Result};
use crate::server::{App, blocking};
use crate::session::Session;
use crate::track::bytes_in;

const RATES: std::ops::RangeInclusive<usize> = 8000..=192_000;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct AudioQuery {
    /// Of the samples sent over a WebSocket.
    #[schemars(range(min = *RATES.start(), max = *RATES.end()), extend("default" = RATE))]
    sample_rate: Option<usize>,
    /// A name that the sender makes up and keeps until it ends. With it, audio is acknowledged and can be resumed.
    source: Option<String>,
    /// Seconds, of a download.
    start: Option<f64>,
    end: Option<f64>,
}

pub(super) async fn audio(
    HostAccess(session): HostAccess,
    State(app): State<Arc<App>>,
    query: Result<Query<AudioQuery>, QueryRejection>,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Result<Response> {
    let Query(AudioQuery { sample_rate, source, start, end }) = query?;
    let Ok(upgrade) = upgrade else { return download(session, [start.unwrap_or(0.0), end.unwrap_or(f64::MAX)]).await };
    let rate = Some(sample_rate.unwrap_or(RATE)).filter(|rate| RATES.contains(rate));
    let rate =
        rate.ok_or_else(|| ApiError::bad(format!("sampleRate must be from {} to {}", RATES.start(), RATES.end())))?;
    source::accept(upgrade, app, session, source, rate).await
}

async fn download(session: Arc<Session>, seconds: [f64; 2]) -> Result<Response> {
    let counted = Arc::clone(&session);
    let length = blocking(move || counted.store.audio_bytes(&counted.id)).await?;
    let [start, end] = seconds.map(|seconds| bytes_in(seconds).clamp(0, length));
    let head = wav_header(RATE as u32, u32::try_from(end - start).ok().or(Some(0)));
    let size = head.len() as i64 + (end - start).max(0);
    let pieces = stream::try_unfold(start, move |first| {
        let session = Arc::clone(&session);
        async move {
            if first >= end {
                return Ok::<_, ApiError>(None);
            }
            let mut pcm = blocking(move || session.store.audio(&session.id, first)).await?;
            pcm.truncate((end - first) as usize);
            let next = first + pcm.len() as i64;
            Ok(Some((pcm, next)))
        }
    });
    let headers = [(header::CONTENT_TYPE, "audio/wav".to_owned()), (header::CONTENT_LENGTH, size.to_string())];
    Ok((headers, Body::from_stream(stream::iter([Ok(head)]).chain(pieces))).into_response())
}
