//! The one record that every format becomes. Shards store it, so its fields keep their names.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::{Kind, is_default};

/// The most bytes in one transcript: about ten million words.
pub const MAX_TEXT_BYTES: usize = 64 << 20;

/// What was said, by whom and when: a reference, or any system's output.
/// All spans are byte ranges of `text`, in order and without overlap.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Transcript {
    /// The text as typed, with every alternative in it.
    pub text: String,
    /// What the format knows of single words. May be empty, or leave words out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub words: Vec<Word>,
    /// The segments, cues or speaker turns. Empty means the text is one line.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lines: Vec<Line>,
    /// The right readings. Empty means `text` is the only one; else only these spans are read.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pieces: Vec<Piece>,
}

impl Transcript {
    /// Makes this the plain `text`, keeping the buffers.
    #[inline(always)]
    pub fn set(&mut self, text: &str) {
        self.text.clear();
        self.text.push_str(text);
        if !(self.words.is_empty() && self.lines.is_empty() && self.pieces.is_empty()) {
            self.clear_details();
        }
    }

    fn clear_details(&mut self) {
        self.words.clear();
        self.lines.clear();
        self.pieces.clear();
    }

    /// Whether this hypothesis has no word at all, though `reference` has some.
    pub(crate) fn is_empty_output_for(&self, reference: &Self) -> bool {
        !self.text.contains(char::is_alphanumeric) && reference.text.contains(char::is_alphanumeric)
    }
}

/// A word of a transcript, with times in seconds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Word {
    pub span: Range<usize>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub start: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub end: Option<f64>,
    /// From 0 to 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub confidence: Option<f64>,
    /// From an entity tag.
    #[serde(default, skip_serializing_if = "is_default")]
    pub kind: Option<Kind>,
    /// What follows the word, where the format keeps that out of the text.
    #[serde(default, skip_serializing_if = "is_default")]
    pub punctuation: String,
}

/// A stretch of a transcript that would be shown or hidden as one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub span: Range<usize>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub start: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub end: Option<f64>,
    /// Empty if unknown.
    #[serde(default, skip_serializing_if = "is_default")]
    pub speaker: String,
    /// Of the recording, from 1.
    #[serde(default, skip_serializing_if = "is_default")]
    pub channel: Option<u8>,
    /// From 0 to 1. Without it a line has the mean confidence of its words.
    #[serde(default, skip_serializing_if = "is_default")]
    pub confidence: Option<f64>,
}

/// A part of a transcript with more than one right reading.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Piece {
    Text(Range<usize>),
    /// Words that may be left out, without their brackets.
    Optional(Range<usize>),
    /// One of these readings; an empty one is silence. The first wins a tie.
    Choice(Vec<Vec<Piece>>),
}

impl Piece {
    /// `None` for a choice between silences.
    pub(crate) fn first_span(&self) -> Option<Range<usize>> {
        match self {
            Self::Text(span) | Self::Optional(span) => Some(span.clone()),
            Self::Choice(readings) => readings.iter().flatten().find_map(Self::first_span),
        }
    }
}

/// What is known of a row besides its text. An empty string is unknown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Facts {
    #[serde(default, skip_serializing_if = "is_default")]
    pub speaker: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub recording: String,
    /// True where the speakers of the reference's lines are numbered afresh in each recording.
    #[serde(default, skip_serializing_if = "is_default")]
    pub local_speakers: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub language: String,
    /// The audio file: an absolute path or a URL.
    #[serde(default, skip_serializing_if = "is_default")]
    pub audio: String,
    /// Where in that file the row lies, in seconds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub audio_span: Option<(f64, f64)>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub terms: Vec<String>,
    /// The row's value in each of [`crate::Settings::columns`].
    #[serde(default, skip_serializing_if = "is_default")]
    pub columns: Vec<String>,
}

/// What one system made of a row.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hypothesis {
    /// True where the system gave nothing for the row; `transcript` is then not read.
    #[serde(default, skip_serializing_if = "is_default")]
    pub missing: bool,
    pub transcript: Transcript,
}

/// A reference with its hypotheses, one per system.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub id: String,
    pub reference: Transcript,
    pub hypotheses: Vec<Hypothesis>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub facts: Facts,
}

impl Row {
    /// The speaker of each line of the reference, where the lines name speakers and the row as a whole has none.
    pub(crate) fn speakers_of_lines(&self) -> Vec<String> {
        let lines = &self.reference.lines;
        if !self.facts.speaker.is_empty() || lines.iter().all(|line| line.speaker.is_empty()) {
            return Vec::new();
        }
        let name = |line: &Line| match self.facts.local_speakers && !line.speaker.is_empty() {
            true => format!("{}/{}", self.id, line.speaker),
            false => line.speaker.clone(),
        };
        lines.iter().map(name).collect()
    }
}

/// Where rows come from.
pub trait Rows: Send {
    type Error: From<crate::Error> + Send;

    /// The names of the systems, in the order of [`Row::hypotheses`].
    fn systems(&self) -> Vec<String>;

    /// Overwrites all of `row` with the next one, or returns false at the end.
    /// The row is reused, so that reading need not allocate.
    fn next_row(&mut self, row: &mut Row) -> Result<bool, Self::Error>;
}
