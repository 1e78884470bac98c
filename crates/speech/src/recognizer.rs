//! What a model must do. Nothing else in the pipeline knows which model it is, or where it runs.

use std::ops::Range;

use crate::{Abilities, Chunk, Cut, CutReason, Error, Word, join_words};

pub trait Recognizer: Send + Sync {
    fn abilities(&self) -> &Abilities;

    /// Refuses what `recognize` would, before any audio is read.
    fn check(&self, request: &Request) -> Result<(), Error> {
        self.abilities().check(request)
    }

    /// One result for each of `batch`, in order. Its requests and lengths are within the abilities.
    fn recognize(&self, batch: &[Utterance<'_>]) -> Vec<Result<Hypothesis, Error>>;
}

#[derive(Clone, Debug, Default)]
pub struct Request {
    /// A BCP 47 tag. Without it the language is detected.
    pub language: Option<String>,
    /// Names to bias the search toward.
    pub terms: Vec<String>,
    /// Text that the model takes to have come before the audio.
    pub prompt: String,
}

/// One input of a recogniser.
#[derive(Clone, Copy)]
pub struct Utterance<'a> {
    pub audio: Chunk<'a>,
    pub request: &'a Request,
    pub prefix: Prefix<'a>,
}

/// In a stream, the start of the audio, which is there as context: only the words after it are wanted.
#[derive(Clone, Copy, Default)]
pub struct Prefix<'a> {
    pub frames: usize,
    /// What was said in them, which is already final.
    pub words: &'a [Word],
}

/// What a recogniser made of an utterance. Times are those of the recording.
#[derive(Debug, Default)]
pub struct Hypothesis {
    pub words: Vec<Word>,
    pub cuts: Vec<Cut>,
    /// Each with its number of words.
    pub languages: Vec<(String, usize)>,
    /// Of a model that has one: its probability that nobody speaks, for each span of a window that gave words.
    pub no_speech: Vec<(Range<f64>, f32)>,
}

impl Hypothesis {
    /// From all the words of an utterance, timed from its first sample.
    pub fn new(utterance: &Utterance<'_>, mut words: Vec<Word>, language: Option<String>) -> Self {
        let prefix_end = utterance.audio.part(0..utterance.prefix.frames).seconds();
        words.retain(|word| word.start + word.end >= 2.0 * prefix_end);
        words.iter_mut().for_each(|word| utterance.audio.to_recording_time(word));
        let languages = Vec::from_iter(language.map(|language| (language, words.len())));
        Self { words, languages, ..Self::default() }
    }

    /// Lists `audio` as giving no text, with the `words` that were rejected there.
    pub fn cut(&mut self, audio: Chunk<'_>, why: CutReason, words: &[Word]) {
        let mut text = join_words(words);
        self.cuts.extend(audio.spans().map(|(start, end)| Cut { start, end, why, text: std::mem::take(&mut text) }));
    }

    pub(crate) fn extend(&mut self, later: Self) {
        self.words.extend(later.words);
        self.cuts.extend(later.cuts);
        self.languages.extend(later.languages);
        self.no_speech.extend(later.no_speech);
    }
}
