//! What can go wrong without any file being at fault.

use misheard_align::graph::{MAX_ARCS, MAX_CELLS};
use misheard_align::timed;

use crate::MAX_TEXT_BYTES;

/// Why text could not be scored.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A language is neither a BCP 47 tag nor a known name.
    #[error("{0:?} is not a language tag or name; use one such as en, pt-BR or German")]
    Language(String),
    /// One row is past a limit, or lacks what the settings ask of it.
    #[error("row {id}: {cause}")]
    Row {
        /// The row's id.
        id: String,
        /// What is wrong with it.
        cause: String,
    },
    /// The settings or arguments do not fit together.
    #[error("{0}")]
    Usage(String),
}

/// Why one row could not be scored. The caller knows which row it is.
#[derive(Debug, thiserror::Error)]
pub enum RowError {
    #[error("a transcript is over the limit of {} MB; cut it into recordings", MAX_TEXT_BYTES >> 20)]
    TooLong,
    #[error(
        "cpWER and tcpWER need speakers, and the reference names none; use a format that has them, such as STM or SegLST"
    )]
    NoSpeakers,
    #[error("tcpWER needs times, and words of the {0} have none; use a format that has them, or --speakers cp")]
    NoTimes(&'static str),
    #[error(
        "over {} pairs of words lie within the collar; give a shorter --collar, or --speakers cp",
        timed::MAX_CELLS
    )]
    TooLargeForCollar,
    #[error("{speakers} speakers are over cpWER's limit of {limit}")]
    TooManySpeakers { speakers: usize, limit: usize },
    #[error(
        "with alternatives, fragments or sclite's costs a row may have {MAX_ARCS} units on both sides together, \
         and {MAX_CELLS} pairs of them if the hypothesis has alternatives; cut it into segments"
    )]
    TooLargeToAlign,
    #[error("with a lexicon a row may have {MAX_ARCS} units on both sides together")]
    TooLargeForLexicon,
}
