//! Why a text got its match, or none.

use std::fmt;

use misheard_core::commands::Reason;

use crate::blocking::Effect;
use crate::repairs::Cost;

const WORDS_SHOWN: usize = 5;

/// Sentences are the grammar's, in normalised words.
#[derive(Debug)]
pub(crate) enum Explanation {
    /// With the other intent that the text matches exactly, if any.
    Exact(Option<String>),
    /// With the sentence of another meaning that lowered the confidence, and by how many letters it is further.
    Repaired {
        sentence: String,
        rival: Option<(String, Cost)>,
    },
    Empty,
    /// `rival` is `None` where the grammar is too large to rule one out.
    Ambiguous {
        sentence: String,
        rival: Option<String>,
    },
    Blocked {
        sentence: String,
        words: String,
        effect: Effect,
    },
    OutOfRange {
        number: f64,
        slot: String,
    },
    NoMatch {
        nearest: Option<String>,
        unknown: Vec<String>,
    },
}

impl Explanation {
    pub(crate) fn reason(&self) -> Reason {
        match self {
            Self::Exact(_) => Reason::ExactMatch,
            Self::Repaired { .. } => Reason::Repaired,
            Self::Empty => Reason::EmptyTranscript,
            Self::Ambiguous { .. } => Reason::Ambiguous,
            Self::Blocked { .. } => Reason::Blocked,
            Self::OutOfRange { .. } => Reason::OutOfRange,
            Self::NoMatch { .. } => Reason::NoMatch,
        }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exact(None) => write!(out, "It matches the grammar exactly."),
            Self::Exact(Some(other)) => write!(out, "It matches the grammar exactly, and the intent {other} too."),
            Self::Repaired { sentence, rival: None } => write!(out, "It was read as \"{sentence}\"."),
            Self::Repaired { sentence, rival: Some((rival, margin)) } => {
                let letters = if *margin == 1 { "letter" } else { "letters" };
                write!(out, "It was read as \"{sentence}\", and \"{rival}\" is only {margin} {letters} further.")
            }
            Self::Empty => write!(out, "The transcript has no words."),
            Self::Ambiguous { sentence, rival: Some(rival) } => {
                write!(out, "It could be \"{sentence}\" or \"{rival}\", which differ in meaning.")
            }
            Self::Ambiguous { sentence, rival: None } => {
                write!(out, "It could be \"{sentence}\", but the grammar is too large to rule out other meanings.")
            }
            Self::Blocked { sentence, words, effect } => {
                let effect = match effect {
                    Effect::Negate => "negates it",
                    Effect::Cancel => "cancels it",
                    Effect::Ask => "makes it a question",
                    Effect::Report => "makes it a statement or a condition",
                    Effect::Listed => "is among the grammar's block_words",
                };
                write!(out, "It is near \"{sentence}\", but \"{words}\" {effect}.")
            }
            Self::OutOfRange { number, slot } => write!(out, "The range of {slot} does not allow {number}."),
            Self::NoMatch { nearest, unknown } => {
                match nearest {
                    Some(nearest) => write!(out, "It is too far from \"{nearest}\".")?,
                    None => write!(out, "No sentence of the grammar is near.")?,
                }
                if unknown.is_empty() {
                    return Ok(());
                }
                let shown = Vec::from_iter(unknown.iter().take(WORDS_SHOWN).map(|word| format!("\"{word}\"")));
                let more = if unknown.len() > WORDS_SHOWN { " and more" } else { "" };
                write!(out, " The grammar lacks {}{more}.", shown.join(", "))
            }
        }
    }
}
