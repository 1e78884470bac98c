//! `POST /v1/audio/transcriptions`, as OpenAI defines it. Nothing of it is stored.

use std::ops::ControlFlow;
use std::sync::Arc;

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::extract::multipart::{Multipart, MultipartError, MultipartRejection};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use misheard_audio::Audio;
use misheard_speech::{Job, Line, Pipeline, Request, Transcript, Writer};
use serde_json::{Value, json};

use crate::access::Host;
use crate::error::{ApiError, Result};
use crate::server::{App, MAX_UPLOADS, blocking};

/// OpenAI's 25 MiB for the file, and room for the other fields.
pub(super) const MAX_FORM_BYTES: usize = 26 << 20;
const FORMATS: [&str; 5] = ["json", "text", "srt", "vtt", "verbose_json"];

struct Form {
    file: Option<Bytes>,
    request: Request,
    format: String,
    granularities: Vec<String>,
    stream: bool,
}

pub(super) async fn transcribe(
    _: Host,
    State(app): State<Arc<App>>,
    parts: Result<Multipart, MultipartRejection>,
) -> Result<Response> {
    let busy = |_| ApiError::new(StatusCode::TOO_MANY_REQUESTS, format!("{MAX_UPLOADS} files are waiting already"));
    let _permit = app.uploads.try_acquire().map_err(busy)?;
    let mut form =
        read(parts.map_err(|rejection| ApiError::bad(rejection.body_text()))?, app.settings.request.clone()).await?;
    let file = form.file.take().ok_or(ApiError::bad("the form has no file"))?;
    let request = form.request.clone();
    let turn = Arc::clone(&app.upload_turn).acquire_owned().await.map_err(ApiError::internal)?;
    let app = Arc::clone(&app);
    let transcript = blocking(move || {
        let _turn = turn;
        let settings = &app.settings;
        settings.recognizer.check(&request).map_err(ApiError::bad)?;
        let pipeline = Pipeline {
            recognizer: &*settings.recognizer,
            voice: &settings.voice,
            threads: settings.threads,
            progress: &|_| {},
        };
        let job = Job { audio: Audio::from_bytes("file", file), request, offset: 0.0 };
        let transcript = pipeline
            .run([job].into_iter(), ControlFlow::Break)
            .break_value()
            .ok_or(ApiError::internal("no result"))?
            .map_err(ApiError::bad)?;
        transcript.audio.damage.clone().map_or(Ok(transcript), |damage| Err(ApiError::bad(format!("file: {damage}"))))
    });
    Ok(answer(&form, &transcript.await?))
}

async fn read(mut parts: Multipart, request: Request) -> Result<Form> {
    let refused = |error: MultipartError| match error.status() {
        StatusCode::PAYLOAD_TOO_LARGE => ApiError::new(error.status(), "a file may have 25 MiB"),
        status => ApiError::new(status, error.body_text()),
    };
    let mut form = Form { file: None, request, format: "json".into(), granularities: Vec::new(), stream: false };
    while let Some(part) = parts.next_field().await.map_err(refused)? {
        let name = part.name().unwrap_or_default().trim_end_matches("[]").to_owned();
        if name == "file" {
            form.file = Some(part.bytes().await.map_err(refused)?);
            continue;
        }
        let value = part.text().await.map_err(refused)?;
        match name.as_str() {
            "language" if !value.is_empty() => form.request.language = Some(value),
            "prompt" if value.len() > 10_000 => return Err(ApiError::bad("the prompt is over 10,000 bytes")),
            "prompt" => form.request.prompt = value,
            "response_format" if FORMATS.contains(&value.as_str()) => form.format = value,
            "response_format" => {
                return Err(ApiError::bad(format!("response_format must be one of {}", FORMATS.join(", "))));
            }
            "timestamp_granularities" if ["word", "segment"].contains(&value.as_str()) => {
                form.granularities.push(value)
            }
            "timestamp_granularities" => {
                return Err(ApiError::bad("timestamp_granularities may hold word and segment"));
            }
            "stream" => form.stream = value.eq_ignore_ascii_case("true"),
            // The server has one model, and does not sample.
            _ => {}
        }
    }
    if form.granularities.iter().any(|kind| kind == "word") && form.format != "verbose_json" {
        return Err(ApiError::bad("timestamp_granularities needs the response_format verbose_json"));
    }
    Ok(form)
}

fn answer(form: &Form, transcript: &Transcript) -> Response {
    let Transcript { text, segments, audio, language, .. } = transcript;
    let usage = json!({ "type": "duration", "seconds": audio.seconds.ceil() as u64 });
    match form.format.as_str() {
        _ if form.stream => {
            let events = [
                json!({ "type": "transcript.text.delta", "delta": text }),
                json!({ "type": "transcript.text.done", "text": text }),
            ];
            ([(header::CONTENT_TYPE, "text/event-stream")], events.map(|event| format!("data: {event}\n\n")).concat())
                .into_response()
        }
        "text" => format!("{text}\n").into_response(),
        "srt" => Writer(segments).srt().into_response(),
        "vtt" => Writer(segments).vtt().into_response(),
        "verbose_json" => {
            let language = language.as_deref().unwrap_or_default();
            let mut answer = json!({ "task": "transcribe", "language": language, "duration": audio.seconds, "text": text, "usage": usage });
            if form.granularities.iter().any(|kind| kind == "word") {
                let words = segments.iter().flat_map(|line| &line.words).map(|word| json!(word));
                answer["words"] = words.map(|word| json!({ "word": word["text"], "start": word["start"], "end": word["end"], "probability": word["confidence"] })).collect();
            }
            if form.granularities.is_empty() || form.granularities.iter().any(|kind| kind == "segment") {
                answer["segments"] = segments.iter().enumerate().map(segment).collect();
            }
            Json(answer).into_response()
        }
        _ => Json(json!({ "text": text, "usage": usage })).into_response(),
    }
}

/// What misheard does not compute for a line is empty or null, and not made up.
fn segment((id, line): (usize, &Line)) -> Value {
    let mean = line.words.iter().map(|word| word.confidence.max(1e-9).ln()).sum::<f64>() / line.words.len() as f64;
    let rounded = json!(line);
    json!({
        "id": id, "seek": 0, "start": rounded["start"], "end": rounded["end"], "text": line.text, "tokens": [], "temperature": 0.0,
        "avg_logprob": mean, "compression_ratio": null, "no_speech_prob": null,
    })
}
