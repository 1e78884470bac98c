//! What a model must do. Nothing else in the pipeline knows which model it is, or where it runs.

use crate::Word;

pub trait Recognizer: Send + Sync {
    /// The words in at most 30 s of 16 kHz audio.
    fn recognize(&self, samples: &[f32], request: &Request) -> Result<Heard, String>;

    /// Refuses what `recognize` would, before any audio is read.
    fn check(&self, request: &Request) -> Result<(), String>;
}

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// A BCP 47 tag. Without it the language is detected.
    pub language: Option<String>,
    /// Names to lean toward.
    pub terms: Vec<String>,
    /// Text that the model takes to have come before the audio.
    pub prompt: String,
    /// The words with which the audio opens. They are taken as given, and only those after them are heard.
    pub said: String,
    /// A last resort against a loop, which real repetition suffers from too.
    pub forbid_repeats: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Heard {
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
