//! The written forms of a [`Transcript`], which is the one type that readers, recognisers, the correction layers and
//! the scorer pass to each other.
#![doc(hidden)]
#![allow(missing_docs)]

mod build;
mod locate;
mod retime;
pub mod row;
mod subtitles;

pub use build::{add_line, add_word, words_of};
pub use misheard_core::{Line, Transcript, Word};
pub use retime::{Timing, retime};
pub use subtitles::{Format, one_field, one_line, to_ctm, to_srt, to_txt, to_vtt};

/// Times and confidences are stored to three decimals.
pub fn to_thousandths(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0
}

/// Rounds all its times and confidences so.
pub fn round(transcript: &mut Transcript) {
    let of_words = transcript.words.iter_mut().flat_map(|word| [&mut word.start, &mut word.end, &mut word.confidence]);
    let of_lines = transcript.lines.iter_mut().flat_map(|line| [&mut line.start, &mut line.end, &mut line.confidence]);
    of_words.chain(of_lines).flatten().for_each(|value| *value = to_thousandths(*value));
}
