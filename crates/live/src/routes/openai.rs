//! `POST /v1/audio/transcriptions` and `GET /v1/models`, as OpenAI defines them. Nothing of them is stored.

use std::io::Read;
use std::sync::Arc;

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::extract::multipart::{Multipart, MultipartError, MultipartRejection};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use misheard_audio::Audio;
use misheard_speech::{Job, Pipeline, Recognizer, Request};
use misheard_transcript::{Line, to_srt, to_vtt, words_of};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use crate::access::Host;
use crate::error::{ApiError, Result};
use crate::log::rounded;
use crate::server::{App, MAX_UPLOADS, blocking};

/// OpenAI's 25 MiB for the file, and room for the other fields.
pub(super) const MAX_FORM_BYTES: usize = 26 << 20;
/// More than any model takes.
const MAX_PROMPT_BYTES: usize = 10_000;
const FORMATS: [&str; 5] = ["json", "text", "srt", "vtt", "verbose_json"];

const GRANULARITIES: [&str; 2] = ["word", "segment"];

/// `model` and `temperature` are taken and ignored: the server has one model, and does not sample.
#[derive(Default, JsonSchema)]
#[schemars(inline)]
pub(super) struct Form {
    #[schemars(with = "String", extend("contentMediaType" = "application/octet-stream"))]
    file: Option<Bytes>,
    language: Option<String>,
    /// Of one that is too long for the model, the end is used.
    prompt: Option<String>,
    #[schemars(default, extend("enum" = FORMATS, "default" = "json"))]
    response_format: String,
    #[schemars(default, rename = "timestamp_granularities[]", extend("items" = { "enum": GRANULARITIES }))]
    granularities: Vec<String>,
    #[schemars(default)]
    stream: bool,
}

/// The keys that are not required come with `verbose_json`.
#[derive(Default, JsonSchema, Serialize)]
pub(super) struct Transcription {
    #[serde(skip_serializing_if = "Option::is_none")]
    task: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    language: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    duration: Option<f64>,
    text: String,
    usage: Usage,
    #[serde(skip_serializing_if = "Option::is_none")]
    words: Option<Vec<TimedWord>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    segments: Option<Vec<Segment>>,
}

#[derive(Default, JsonSchema, Serialize)]
#[schemars(inline)]
struct Usage {
    r#type: &'static str,
    seconds: u64,
}

#[derive(JsonSchema, Serialize)]
#[schemars(inline)]
struct TimedWord {
    word: String,
    start: f64,
    end: f64,
    probability: f64,
}

/// misheard keeps no tokens, so their list is empty.
#[derive(JsonSchema, Serialize)]
#[schemars(inline)]
struct Segment {
    id: usize,
    seek: usize,
    start: f64,
    end: f64,
    text: String,
    tokens: Vec<u32>,
    temperature: f64,
    avg_logprob: f64,
    compression_ratio: f64,
    /// The model's own, for the window that holds the middle of the segment; 0 if the model has none.
    no_speech_prob: f32,
}

#[derive(JsonSchema, Serialize)]
pub(super) struct Models {
    object: &'static str,
    data: [Model; 1],
}

#[derive(JsonSchema, Serialize)]
#[schemars(inline)]
struct Model {
    id: String,
    object: &'static str,
    /// Always 0, since a checkpoint has no date.
    created: u64,
    owned_by: &'static str,
}

pub(super) async fn models(_: Host, State(app): State<Arc<App>>) -> Json<Models> {
    let id = app.settings.recognizer.abilities().name.clone();
    Json(Models { object: "list", data: [Model { id, object: "model", created: 0, owned_by: "misheard" }] })
}

/// Clients send all the text so far, and OpenAI silently takes the end of it.
fn with_prompt_cut_to_fit(request: Request, recognizer: &dyn Recognizer) -> Request {
    let prompt = &request.prompt;
    let from = |start: usize| Request { prompt: prompt[start..].to_owned(), ..request.clone() };
    let is_too_long =
        |start| matches!(recognizer.check(&from(start)), Err(misheard_speech::Error::PromptTooLong { .. }));
    // A word is kept whole; in a script without spaces, a letter is.
    let starts_word = |&(start, letter): &(usize, char)| {
        start == 0 || prompt[..start].ends_with(char::is_whitespace) || misheard_core::is_unspaced(letter)
    };
    let starts = prompt.char_indices().filter(starts_word).map(|(start, _)| start);
    let starts = Vec::from_iter(starts.filter(|start| prompt.len() - start <= MAX_PROMPT_BYTES));
    from(starts.get(starts.partition_point(|&start| is_too_long(start))).copied().unwrap_or(prompt.len()))
}

pub(super) async fn transcribe(
    _: Host,
    State(app): State<Arc<App>>,
    parts: Result<Multipart, MultipartRejection>,
) -> Result<Response> {
    let busy = |_| ApiError::new(StatusCode::TOO_MANY_REQUESTS, format!("{MAX_UPLOADS} files are waiting already"));
    let _permit = app.uploads.try_acquire().map_err(busy)?;
    let mut form = read(parts.map_err(|rejection| ApiError::bad(rejection.body_text()))?).await?;
    let file = form.file.take().ok_or(ApiError::bad("the form has no file"))?;
    let usual = app.settings.request.clone();
    let request = Request {
        language: form.language.take().or(usual.language),
        prompt: form.prompt.take().unwrap_or(usual.prompt),
        ..usual
    };
    let turn = Arc::clone(&app.upload_turn).acquire_owned().await.map_err(ApiError::internal)?;
    let app = Arc::clone(&app);
    let transcript = blocking(move || {
        let _turn = turn;
        let settings = &app.settings;
        let request = with_prompt_cut_to_fit(request, &*settings.recognizer);
        settings.recognizer.check(&request).map_err(ApiError::bad)?;
        let pipeline =
            Pipeline { recognizer: &*settings.recognizer, voice: &settings.voice, threads: settings.threads };
        let job = Job { audio: Audio::from_bytes("file", file), request, offset: 0.0 };
        let transcript = pipeline.transcribe(job).map_err(ApiError::bad)?;
        transcript.audio.damage.clone().map_or(Ok(transcript), |damage| Err(ApiError::bad(format!("file: {damage}"))))
    });
    Ok(answer(&form, &transcript.await?))
}

async fn read(mut parts: Multipart) -> Result<Form> {
    let refused = |error: MultipartError| match error.status() {
        StatusCode::PAYLOAD_TOO_LARGE => ApiError::new(error.status(), "a file may have 25 MiB"),
        status => ApiError::new(status, error.body_text()),
    };
    let mut form = Form::default();
    while let Some(part) = parts.next_field().await.map_err(refused)? {
        let name = part.name().unwrap_or_default().trim_end_matches("[]").to_owned();
        if name == "file" {
            form.file = Some(part.bytes().await.map_err(refused)?);
            continue;
        }
        let value = part.text().await.map_err(refused)?;
        match name.as_str() {
            "language" if !value.is_empty() => form.language = Some(value),
            "prompt" => form.prompt = Some(value),
            "response_format" if FORMATS.contains(&value.as_str()) => form.response_format = value,
            "response_format" => {
                return Err(ApiError::bad(format!("response_format must be one of {}", FORMATS.join(", "))));
            }
            "timestamp_granularities" if GRANULARITIES.contains(&value.as_str()) => form.granularities.push(value),
            "timestamp_granularities" => {
                return Err(ApiError::bad("timestamp_granularities may hold word and segment"));
            }
            "stream" => form.stream = value.eq_ignore_ascii_case("true"),
            _ => {}
        }
    }
    if form.granularities.iter().any(|kind| kind == "word") && form.response_format != "verbose_json" {
        return Err(ApiError::bad("timestamp_granularities needs the response_format verbose_json"));
    }
    Ok(form)
}

fn answer(form: &Form, result: &misheard_speech::Transcription) -> Response {
    let misheard_speech::Transcription { transcript, audio, language, .. } = result;
    let text = &transcript.text;
    let usage = Usage { r#type: "duration", seconds: audio.seconds.ceil() as u64 };
    let plain = Transcription { text: text.clone(), usage, ..Transcription::default() };
    match form.response_format.as_str() {
        _ if form.stream => {
            let events = [
                json!({ "type": "transcript.text.delta", "delta": text }),
                json!({ "type": "transcript.text.done", "text": text }),
            ];
            ([(header::CONTENT_TYPE, "text/event-stream")], events.map(|event| format!("data: {event}\n\n")).concat())
                .into_response()
        }
        "text" => format!("{text}\n").into_response(),
        "srt" => to_srt(transcript).into_response(),
        "vtt" => to_vtt(transcript).into_response(),
        "verbose_json" => {
            let is_wanted = |kind| form.granularities.iter().any(|wanted| wanted == kind);
            let words = transcript.words.iter().map(|word| TimedWord {
                word: text[word.span.clone()].to_owned(),
                start: rounded(word.start.unwrap_or_default()),
                end: rounded(word.end.unwrap_or_default()),
                probability: rounded(word.confidence.unwrap_or_default()),
            });
            let verbose = Transcription {
                task: Some("transcribe"),
                language: Some(language.clone().unwrap_or_default()),
                duration: Some(audio.seconds),
                words: is_wanted("word").then(|| words.collect()),
                segments: (form.granularities.is_empty() || is_wanted("segment"))
                    .then(|| transcript.lines.iter().enumerate().map(|(id, line)| segment(result, id, line)).collect()),
                ..plain
            };
            Json(verbose).into_response()
        }
        _ => Json(plain).into_response(),
    }
}

fn segment(result: &misheard_speech::Transcription, id: usize, line: &Line) -> Segment {
    let transcript = &result.transcript;
    let start = line.start.unwrap_or_default();
    let end = line.end.unwrap_or_default();
    let middle = start.midpoint(end);
    let distance = |span: &std::ops::Range<f64>| (span.start - middle).max(middle - span.end).max(0.0);
    // Where a part of a window was decoded again, the later pass gave the words.
    let window = result.no_speech.iter().rev().min_by(|a, b| distance(&a.0).total_cmp(&distance(&b.0)));
    // Clients join the segments with nothing between them.
    let text = &transcript.text[line.span.clone()];
    let follows_space = transcript.text[..line.span.start].ends_with(' ');
    let has_space = follows_space || (id == 0 && !text.starts_with(misheard_core::is_unspaced));
    let words = &transcript.words[words_of(transcript, line)];
    let logarithms = words.iter().filter_map(|word| Some(word.confidence?.max(1e-9).ln()));
    Segment {
        id,
        seek: 0,
        start: rounded(start),
        end: rounded(end),
        text: format!("{}{text}", if has_space { " " } else { "" }),
        tokens: Vec::new(),
        temperature: 0.0,
        avg_logprob: logarithms.sum::<f64>() / words.len().max(1) as f64,
        compression_ratio: compression_ratio(text),
        no_speech_prob: window.map_or(0.0, |&(_, probability)| probability),
    }
}

/// Whisper's measure of repetition: the bytes of the text over those of its zlib stream.
fn compression_ratio(text: &str) -> f64 {
    let mut stream = Vec::new();
    let mut encoder = flate2::bufread::ZlibEncoder::new(text.as_bytes(), flate2::Compression::default());
    text.len() as f64 / encoder.read_to_end(&mut stream).expect("it only reads memory") as f64
}
