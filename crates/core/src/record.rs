//! The one record that every format becomes.

use std::ops::Range;

use crate::Kind;

/// The most bytes in one transcript: about ten million words.
pub const MAX_TEXT_BYTES: usize = 64 << 20;

/// One side of a row. All spans are byte ranges of `text`, in order and without overlap.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Transcript {
    /// The text as typed, with every alternative in it.
    pub text: String,
    /// What the format knows of single words. May be empty, or leave words out.
    pub words: Vec<Word>,
    /// The segments, cues or speaker turns. Empty means the text is one line.
    pub lines: Vec<Line>,
    /// The right readings. Empty means `text` is the only one; else only these spans are read.
    pub pieces: Vec<Piece>,
}

impl Transcript {
    /// Makes this the plain `text`, keeping the buffers.
    pub fn set(&mut self, text: &str) {
        text.clone_into(&mut self.text);
        self.words.clear();
        self.lines.clear();
        self.pieces.clear();
    }
}

/// A word of a transcript, with times in seconds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Word {
    pub span: Range<usize>,
    pub start: Option<f64>,
    pub end: Option<f64>,
    /// From 0 to 1.
    pub confidence: Option<f64>,
    /// From an entity tag.
    pub kind: Option<Kind>,
}

/// A stretch of a transcript that would be shown or hidden as one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line {
    pub span: Range<usize>,
    pub start: Option<f64>,
    pub end: Option<f64>,
    /// Empty if unknown.
    pub speaker: String,
    /// From 0 to 1. Without it a line has the mean confidence of its words.
    pub confidence: Option<f64>,
}

/// A part of a transcript with more than one right reading.
#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    Text(Range<usize>),
    /// Words that may be left out, without their brackets.
    Optional(Range<usize>),
    /// One of these readings; an empty one is silence. The first wins a tie.
    Choice(Vec<Vec<Piece>>),
}

/// What is known of a row besides its text. An empty string is unknown.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Facts {
    pub speaker: String,
    pub recording: String,
    pub language: String,
    /// The audio file: an absolute path or a URL.
    pub audio: String,
    /// Where in that file the row lies, in seconds.
    pub audio_span: Option<(f64, f64)>,
    pub terms: Vec<String>,
    /// The row's value in each of [`crate::Settings::columns`].
    pub columns: Vec<String>,
}

/// What one system made of a row.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hypothesis {
    /// True where the system gave nothing for the row; `transcript` is then not read.
    pub missing: bool,
    pub transcript: Transcript,
}

/// A reference with its hypotheses, one per system.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    pub id: String,
    pub reference: Transcript,
    pub hypotheses: Vec<Hypothesis>,
    pub facts: Facts,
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
