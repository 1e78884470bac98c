//! Recognisers' JSON replies and SegLST, told apart by shape.

mod assemblyai;
mod aws;
mod azure;
mod deepgram;
mod error;
mod fields;
mod google;
mod ibm;
mod seglst;
mod speechmatics;
mod whisper;
mod whisper_cpp;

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
const SHAPES: [Shape; 10] = [
    aws::SHAPE,
    azure::SHAPE,
    deepgram::SHAPE,
    assemblyai::SHAPE,
    speechmatics::SHAPE,
    ibm::SHAPE,
    google::SHAPE,
    whisper_cpp::SHAPE,
    whisper::WHISPERX,
    whisper::SHAPE,
];

/// Whether this is a recogniser's reply or SegLST, and not the rows of a table.
pub fn is_known_json(value: &Value) -> bool {
    seglst::fits(value) || SHAPES.iter().any(|shape| (shape.fits)(value))
}

/// Reads the `segments` of a transcript row.
pub fn from_segments(segments: &Value) -> Result<Transcript, ReplyError> {
    let mut segments = whisper::segments(segments.as_array().ok_or(ReplyError::NotAList("segments"))?, Vec::new())?;
    drop_odd_confidences(&mut segments.iter_mut().collect::<Vec<_>>());
    Ok(build(segments))
}

pub(crate) fn read(text: &str, markup: Markup) -> Result<Parsed, ParseError> {
    let value: Value =
        serde_json::from_str(text).map_err(|error| ParseError::at(error.line().max(1), JsonError::Syntax(error)))?;
    if seglst::fits(&value) || value.as_array().is_some_and(Vec::is_empty) {
        return seglst::read(&value, markup).map_err(ParseError::new);
    }
    let unknown = || ParseError::new(JsonError::UnknownShape { reports_error: value.field("error").is_some() });
    let shape = SHAPES.iter().find(|shape| (shape.fits)(&value)).ok_or_else(unknown)?;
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
