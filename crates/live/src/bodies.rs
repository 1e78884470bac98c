//! The JSON that the server answers with. The comments here are the descriptions in its OpenAPI document.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::log::{Author, Hiding, LineKind, Phase, Status};

#[derive(JsonSchema, Serialize)]
pub(crate) struct Recordings {
    pub recordings: Vec<Listed>,
}

#[derive(JsonSchema, Serialize)]
#[schemars(inline)]
pub(crate) struct Listed {
    pub id: String,
    pub title: String,
    /// Unix seconds.
    pub created: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub found: Option<Found>,
}

/// The first row of the transcript that a search matches.
#[derive(JsonSchema, Serialize)]
#[schemars(inline)]
pub(crate) struct Found {
    pub start: f64,
    pub text: String,
}

#[derive(JsonSchema, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Invitation {
    /// Short enough to type. It leads to the listeners' page.
    pub url: String,
    /// Of `url`, as SVG.
    pub qr_code: String,
    /// No other device can reach `url`.
    pub local_only: bool,
}

/// Listeners get only the required keys, `phase` and `lastEvent`. An export has neither of those two.
#[derive(Default, JsonSchema, Serialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Recording {
    pub id: String,
    pub title: String,
    pub language: Option<String>,
    /// Unix seconds.
    pub created: u64,
    pub state: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phase: Option<Phase>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_event: Option<usize>,
    pub confidence: Hiding,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub listener_key: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub listener_url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub terms: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub script: Option<String>,
    /// How many of the script's words the speaker has passed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub script_position: Option<Option<usize>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context: Option<bool>,
    /// The model and its settings.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Map<String, Value>")]
    pub engine: Option<Value>,
}

#[derive(JsonSchema, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Line {
    pub seq: usize,
    #[schemars(range(min = 0))]
    pub start: f64,
    #[schemars(range(min = 0))]
    pub end: f64,
    pub text: String,
    #[schemars(range(min = 0))]
    pub confidence: f64,
    pub r#final: bool,
    /// Listeners get "Unclear audio" and no words.
    pub hidden: bool,
    pub changed: bool,
    pub words: Vec<Word>,
    /// The next line goes on in the same row.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub continued: bool,
    #[serde(skip_serializing_if = "LineKind::is_recognized")]
    pub kind: LineKind,
    /// As detected, in a recording that names none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub language: Option<String>,
    /// With `marks=true`: the words that an undo put back.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub restored: Vec<usize>,
    /// With `marks=true`: the words before which others were deleted. The number of words stands for the end.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub deleted: Vec<usize>,
}

#[derive(JsonSchema, Serialize)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub(crate) struct Word {
    pub text: String,
    #[schemars(range(min = 0))]
    pub start: f64,
    #[schemars(range(min = 0))]
    pub end: f64,
    #[schemars(range(min = 0))]
    pub confidence: f64,
    /// No space comes before it, as in Chinese.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub joined: bool,
    /// Who last changed its text.
    pub changed: Option<Author>,
}

#[derive(JsonSchema, Serialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Transcript {
    pub id: String,
    pub text: String,
    pub lines: Vec<Line>,
    pub draft: Option<Line>,
    pub last_event: usize,
}

#[derive(JsonSchema, Serialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Correction {
    pub id: String,
    /// The id of its event.
    pub event: usize,
    /// Unix milliseconds.
    pub at: u64,
    pub seq: usize,
    pub word_idx: usize,
    pub from: String,
    pub to: String,
    pub layer: Author,
    pub reason: String,
    pub reverts: Option<String>,
    pub reverted_by: Option<String>,
    /// In a change that spans lines, the correction of the first. They are undone together.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub part_of: Option<String>,
}

#[derive(JsonSchema, Serialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Corrections {
    pub corrections: Vec<Correction>,
    /// Of a list. It is null on the last page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_cursor: Option<Option<String>>,
}

#[derive(JsonSchema, Serialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Event {
    /// From 1, without gaps.
    pub id: usize,
    #[schemars(extend("enum" = EVENT_TYPES))]
    pub r#type: &'static str,
    /// Unix milliseconds.
    pub at: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seq: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<Line>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub correction: Option<Correction>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub script_position: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confidence: Option<Hiding>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<StatusChange>,
}

pub(crate) const DRAFT: &str = "transcript.draft";
pub(crate) const COMMITTED: &str = "transcript.committed";
pub(crate) const AMENDED: &str = "transcript.amended";
pub(crate) const CORRECTED: &str = "transcript.corrected";
pub(crate) const STATUS: &str = "recording.status";
pub(crate) const UPDATED: &str = "recording.updated";
const EVENT_TYPES: [&str; 6] = [DRAFT, COMMITTED, AMENDED, CORRECTED, STATUS, UPDATED];

#[derive(JsonSchema, Serialize)]
#[schemars(inline)]
pub(crate) struct StatusChange {
    pub state: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phase: Option<Phase>,
    pub message: String,
}

pub(crate) const EXPORT_VERSION: i64 = 1;

#[derive(JsonSchema, Serialize)]
pub(crate) struct Export {
    #[schemars(extend("const" = EXPORT_VERSION))]
    pub schema: i64,
    pub recording: Recording,
    pub transcript: Transcript,
    pub events: Vec<Event>,
}
