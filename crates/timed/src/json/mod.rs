//! Recognisers' JSON replies and SegLST, told apart by shape.

mod assemblyai;
mod aws;
mod azure;
mod deepgram;
mod elevenlabs;
mod error;
mod fields;
mod google;
mod ibm;
mod revai;
mod seglst;
mod speechmatics;
mod split_words;
mod transformers;
mod whisper;
mod whisper_cpp;

use jiter::JsonValue;
use misheard_core::Transcript;
use serde_json::Value;

use crate::build::build;
use crate::recordings::{Content, Cut, Parsed};
use crate::segment::{Segment, drop_odd_confidences};
use crate::{Markup, ParseError};
pub use error::{JsonError, ReplyError};
use fields::Fields;

type Segments = Result<Vec<Segment>, ReplyError>;

struct Shape {
    name: &'static str,
    fits: fn(&Value) -> bool,
    read: fn(&Value) -> Segments,
}

/// The first that fits is taken, so the looser shapes come last.
const SHAPES: [Shape; 13] = [
    aws::SHAPE,
    azure::SHAPE,
    deepgram::SHAPE,
    assemblyai::SHAPE,
    speechmatics::SHAPE,
    ibm::SHAPE,
    google::SHAPE,
    revai::SHAPE,
    elevenlabs::SHAPE,
    transformers::SHAPE,
    whisper_cpp::SHAPE,
    whisper::WHISPERX,
    whisper::SHAPE,
];

/// Whether this is a recogniser's reply or SegLST, and not the rows of a table.
pub fn is_known_json(value: &Value) -> bool {
    seglst::fits(value) || google::batch(value).is_some() || SHAPES.iter().any(|shape| (shape.fits)(value))
}

/// JSON as recognisers write it: Python's `NaN` and `Infinity` are null.
pub fn parse_reply(text: &str) -> Result<Value, ParseError> {
    let allow_inf_nan = true;
    let parsed = JsonValue::parse(text.as_bytes(), allow_inf_nan).map_err(|error| {
        let line = error.get_position(text.as_bytes()).line;
        ParseError::at(line, JsonError::Syntax(error.description(text.as_bytes())))
    })?;
    Ok(to_value(&parsed))
}

fn to_value(parsed: &JsonValue) -> Value {
    match parsed {
        JsonValue::Null => Value::Null,
        JsonValue::Bool(value) => (*value).into(),
        JsonValue::Int(number) => (*number).into(),
        JsonValue::Float(number) => (*number).into(),
        JsonValue::Str(text) => text.as_ref().into(),
        JsonValue::Array(items) => items.iter().map(to_value).collect(),
        JsonValue::Object(fields) => fields.iter().map(|(name, value)| (name.as_ref(), to_value(value))).collect(),
    }
}

/// Whether this is whisper.cpp's reply, and all that was not UTF-8 in it is in its tokens, which may be half a character.
pub fn is_whole_but_for_tokens(text: &str) -> bool {
    let Ok(mut reply) = parse_reply(text) else { return false };
    let Some(segments) = reply.get_mut("transcription").and_then(Value::as_array_mut) else { return false };
    segments.iter_mut().filter_map(Value::as_object_mut).for_each(|segment| drop(segment.remove("tokens")));
    !reply.to_string().contains(char::REPLACEMENT_CHARACTER)
}

/// Reads the `segments` of a transcript row. Its `text` shows whether they were cut inside words.
pub fn from_segments(segments: &Value, text: &str) -> Result<Transcript, ReplyError> {
    let mut segments =
        whisper::segments(segments.as_array().ok_or(ReplyError::NotAList("segments"))?, Vec::new(), text)?;
    drop_odd_confidences(&mut segments.iter_mut().collect::<Vec<_>>());
    Ok(build(segments))
}

pub(crate) fn read(text: &str, markup: Markup) -> Result<Parsed, ParseError> {
    let value = parse_reply(text)?;
    if seglst::fits(&value) || value.as_array().is_some_and(Vec::is_empty) {
        return seglst::read(&value, markup).map_err(ParseError::new);
    }
    if let Some(files) = google::batch(&value) {
        let in_shape = |cause| ParseError::new(JsonError::Reply { shape: google::SHAPE.name, cause });
        let content = google::read_batch(files).map_err(in_shape)?;
        return Ok(Parsed { format: google::SHAPE.name, cut: Cut::Whole, content, notes: Vec::new() });
    }
    let unknown = || ParseError::new(JsonError::UnknownShape { reports_error: value.field("error").is_some() });
    let shape = SHAPES.iter().find(|shape| (shape.fits)(&value));
    let shape = shape.or(whisper::is_bare_text(&value).then_some(&whisper::SHAPE)).ok_or_else(unknown)?;
    let in_shape = |cause| ParseError::new(JsonError::Reply { shape: shape.name, cause });
    let mut segments = (shape.read)(&value).map_err(in_shape)?;
    for item in segments.iter_mut().flat_map(|segment| &mut segment.items) {
        item.read_markup(markup).map_err(|cause| in_shape(cause.into()))?;
    }
    Ok(Parsed { format: shape.name, cut: Cut::Whole, content: Content::Unnamed(segments), notes: Vec::new() })
}

fn known_shapes() -> String {
    SHAPES.map(|shape| shape.name.trim_end_matches(" JSON")).join(", ")
}
