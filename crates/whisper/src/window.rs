//! One pass of the model over at most 30 s of audio.

use misheard_speech::{Error, Request, Word};

/// Whisper takes 30 s, and tends to drop the last words of a window that is quite full.
pub(crate) const MAX_SECONDS: f64 = 28.0;

/// What one pass is asked for.
#[derive(Clone, Copy)]
pub struct Pass<'a> {
    pub request: &'a Request,
    /// The words with which the audio opens. They are forced on the decoder, and only those after them come back.
    pub prefix: &'a [Word],
    /// A last resort against a loop, which real repetition suffers from too.
    pub forbid_repeats: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Decoded {
    /// Times count from the first sample given.
    pub words: Vec<Word>,
    pub ending: Ending,
    pub language: String,
    /// The probability of the likeliest language, whichever was asked for; 1 for a model of one language.
    pub language_confidence: f32,
    /// The model's own probability that nobody speaks.
    pub no_speech: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Ending {
    #[default]
    Complete,
    /// It repeated itself, or ran out of room.
    Loop,
    /// It reached the user's limit on tokens.
    Limit,
}

/// Apart from the model, so that tests can plant the faults that recovery is for.
pub trait Decode {
    fn decode(&self, samples: &[f32], pass: Pass<'_>) -> Result<Decoded, Error>;
}
