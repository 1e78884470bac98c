//! Why a text cannot be read. Each reader declares its own causes beside its code.

use std::fmt;

use misheard_core::MAX_TEXT_BYTES;

use crate::MarkupError;
use crate::formats::EndsBeforeStart;
use crate::formats::ctm::CtmError;
use crate::formats::elan::ElanError;
use crate::formats::nlp::NlpError;
use crate::formats::rttm::RttmError;
use crate::formats::stm::StmError;
use crate::formats::subtitles::CueError;
use crate::formats::textgrid::TextGridError;
use crate::glm::GlmError;
use crate::json::JsonError;

/// A cause and its line. The caller adds the file's name.
#[derive(Debug, thiserror::Error)]
#[error("{}{cause}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct ParseError {
    /// Counted from 1.
    pub line: Option<usize>,
    pub cause: Cause,
}

#[derive(Debug, thiserror::Error)]
pub enum Cause {
    #[error(transparent)]
    Stm(#[from] StmError),
    #[error(transparent)]
    Ctm(#[from] CtmError),
    #[error(transparent)]
    Cue(#[from] CueError),
    #[error(transparent)]
    Nlp(#[from] NlpError),
    #[error(transparent)]
    Json(#[from] JsonError),
    #[error(transparent)]
    Rttm(#[from] RttmError),
    #[error(transparent)]
    TextGrid(#[from] TextGridError),
    #[error(transparent)]
    Elan(#[from] ElanError),
    #[error(transparent)]
    Glm(#[from] GlmError),
    #[error(transparent)]
    Markup(#[from] MarkupError),
    #[error(transparent)]
    Order(#[from] EndsBeforeStart),
    #[error("by their names, its tiers hold only phones, glosses or notes; call the tier of speech after its speaker")]
    NoSpeechTier,
    #[error("the recording {0} is given twice on one side; keep one, or rename it")]
    RepeatedRecording(Quoted),
    #[error("{0} holds more than {limit} MiB of text; split it", limit = MAX_TEXT_BYTES >> 20)]
    TooLong(Quoted),
}

impl ParseError {
    pub(crate) fn at(line: usize, cause: impl Into<Cause>) -> Self {
        Self { line: Some(line), cause: cause.into() }
    }

    pub(crate) fn new(cause: impl Into<Cause>) -> Self {
        Self { line: None, cause: cause.into() }
    }
}

/// A user's text in a message, cut short if it is long.
#[derive(Debug)]
pub struct Quoted(String);

pub(crate) fn quote(text: &str) -> Quoted {
    match text.char_indices().nth(40) {
        Some((end, _)) => Quoted(format!("{}…", &text[..end])),
        None => Quoted(text.to_owned()),
    }
}

impl fmt::Display for Quoted {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "`{}`", self.0)
    }
}
