//! Why a recogniser's reply cannot be read.

use crate::MarkupError;
use crate::error::Quoted;
use crate::formats::EndsBeforeStart;

/// A fault of the document as a whole, or where in it a [`ReplyError`] lies.
#[derive(Debug, thiserror::Error)]
pub enum JsonError {
    #[error("this is not valid JSON: {0}")]
    Syntax(String),
    #[error(
        "this JSON has no known shape{}; the known ones are {} and SegLST",
        if *reports_error { ", and it reports an error" } else { "" },
        super::known_shapes()
    )]
    UnknownShape { reports_error: bool },
    #[error("read as {shape}: {cause}")]
    Reply { shape: &'static str, cause: ReplyError },
    #[error("segment {number}: {cause}")]
    Segment { number: usize, cause: ReplyError },
}

/// A field that is absent or of the wrong type, or a job that gave no transcript.
#[derive(Debug, thiserror::Error)]
pub enum ReplyError {
    #[error("{holder} has no `{field}`")]
    Missing { holder: &'static str, field: &'static str },
    #[error("an entry has no text in `{}`", .0.join("` or `"))]
    NoText(&'static [&'static str]),
    #[error("a word has no text")]
    EmptyWord,
    #[error("the transcript is not text")]
    NotText,
    #[error("`{0}` is not a list")]
    NotAList(&'static str),
    #[error("`{field}` is {value}, which is not a number")]
    NotANumber { field: &'static str, value: Quoted },
    #[error("{0} is not a time")]
    NotATime(Quoted),
    #[error("the job's status is {0}, so it holds no transcript")]
    Unfinished(Quoted),
    #[error("the recognition failed with the status {0}")]
    Failed(Quoted),
    #[error("the transcript of {0} is not in the reply; give the file that the job wrote to storage")]
    Elsewhere(Quoted),
    #[error("two files of the batch are named {0}; recognise them in batches of their own")]
    SameName(Quoted),
    #[error(transparent)]
    Order(#[from] EndsBeforeStart),
    #[error(transparent)]
    Markup(#[from] MarkupError),
}
