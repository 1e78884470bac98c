//! A model and the settings of its search, as a [`Recognizer`].

use std::sync::Arc;

use misheard_core::is_unspaced;
use misheard_speech::{
    Abilities, Bias, BiasCache, Error, Hypothesis, Recognizer, Request, Token, Utterance, join_words, to_words,
};

use crate::chinese::Script;
use crate::decoder::{Session, Steps};
use crate::search::{Beam, Search};
use crate::timing::{FRAME_SECONDS, starts};
use crate::window::MAX_SECONDS;
use crate::{Decode, Decoded, Ending, Model, Padding, Pass, recovery};

/// No speech needs more, even in a script that takes three tokens a letter.
const TOKENS_A_SECOND: usize = 40;
/// For each token of a term, in natural logarithms: it may be 4.5 times less likely than its rival at each step.
const BONUS: f32 = 1.5;
const LAST_RESORT_NGRAM: usize = 3;

#[derive(Clone, Debug)]
pub struct Decoding {
    pub beams: usize,
    /// 0 allows any repetition.
    pub no_repeat_ngram: usize,
    pub max_new_tokens: Option<usize>,
    pub padding: Padding,
    /// Even where the checkpoint names a language of its own.
    pub detect_language: bool,
}

impl Default for Decoding {
    fn default() -> Self {
        Self { beams: 1, no_repeat_ngram: 0, max_new_tokens: None, padding: Padding::default(), detect_language: false }
    }
}

pub struct Whisper {
    model: Arc<Model>,
    decoding: Decoding,
    abilities: Abilities,
    bias: BiasCache,
}

impl Whisper {
    pub fn new(model: Arc<Model>, decoding: Decoding) -> Self {
        let codes = Vec::from_iter(model.vocabulary.languages.iter().map(|(code, _)| code.clone()));
        let abilities = Abilities {
            name: model.name.clone(),
            languages: if codes.is_empty() { vec!["en".to_owned()] } else { codes },
            word_times: true,
            streaming: true,
            biasing: true,
            prompt: true,
            max_seconds: Some(MAX_SECONDS),
            // Windows gain nothing from each other, so each thread takes its own.
            batch_size: 1,
        };
        Self { model, decoding, abilities, bias: BiasCache::default() }
    }

    fn prompt(&self, request: &Request) -> Result<Vec<u32>, Error> {
        let tokens = self.tokens(&request.prompt)?;
        let max_tokens = self.model.max_tokens / 2 - 1;
        if tokens.len() > max_tokens {
            return Err(Error::PromptTooLong { tokens: tokens.len(), max_tokens });
        }
        let script = self.tokens(script_of(request).map_or("", Script::prompt))?;
        Ok(if script.len() + tokens.len() <= max_tokens { [script, tokens].concat() } else { tokens })
    }

    fn tokens(&self, text: &str) -> Result<Vec<u32>, Error> {
        let space = if text.starts_with(is_unspaced) { "" } else { " " };
        if text.trim().is_empty() {
            Ok(Vec::new())
        } else {
            self.model.vocabulary.encode(&format!("{space}{}", text.trim()))
        }
    }

    fn bias(&self, terms: &[String]) -> Result<Arc<Bias>, Error> {
        self.bias.get(terms, BONUS, &|spelling| self.model.vocabulary.encode(spelling))
    }

    /// What the model says before any text: the language, and whether anyone speaks. Gives the language's token.
    fn detect_language(&self, session: &mut Session, steps: &mut Steps, decoded: &mut Decoded) -> Option<u32> {
        let Model { vocabulary, kernels, .. } = &*self.model;
        let logits = session.advance(&mut [steps], &[vocabulary.start]);
        decoded.no_speech = (logits[vocabulary.no_speech as usize] - kernels.log_sum_exp(logits)).exp();
        decoded.language = "en".to_owned();
        decoded.language_confidence = 1.0;
        let of_languages: Vec<f32> = vocabulary.languages.iter().map(|&(_, token)| logits[token as usize]).collect();
        let ((code, token), logit) =
            vocabulary.languages.iter().zip(&of_languages).max_by(|a, b| a.1.total_cmp(b.1))?;
        decoded.language = code.clone();
        decoded.language_confidence = (logit - kernels.log_sum_exp(&of_languages)).exp();
        Some(*token)
    }

    fn limit(&self, samples: usize, used: usize) -> (usize, Ending) {
        let room = self.model.max_tokens - used;
        let plausible = room.min(TOKENS_A_SECOND * (samples / 16_000 + 1));
        self.decoding
            .max_new_tokens
            .filter(|&max_tokens| max_tokens <= plausible)
            .map_or((plausible, Ending::Loop), |max_tokens| (max_tokens, Ending::Limit))
    }

    fn timed_tokens(&self, beam: &Beam, prefix: usize, ending: Ending) -> Vec<Token<'_>> {
        // A token's time is where the step before it looked.
        let starts =
            &starts(&beam.steps[beam.steps.len() - prefix - beam.tokens.len().max(1)..], ending != Ending::Complete)
                [prefix..];
        let token = |(index, (&token, &log_probability)): (usize, (&u32, &f32))| {
            let start = starts[index];
            let end = starts.get(index + 1).copied().unwrap_or(starts[index] + 10);
            let bytes = self.model.vocabulary.bytes(token);
            Token { bytes, start: start as f64 * FRAME_SECONDS, end: end as f64 * FRAME_SECONDS, log_probability }
        };
        beam.tokens.iter().zip(&beam.log_probabilities).enumerate().map(token).collect()
    }
}

fn script_of(request: &Request) -> Option<Script> {
    request.language.as_deref().and_then(Script::of)
}

impl Recognizer for Whisper {
    fn abilities(&self) -> &Abilities {
        &self.abilities
    }

    fn check(&self, request: &Request) -> Result<(), Error> {
        self.prompt(request)?;
        self.bias(&request.terms)?;
        self.abilities.check(request)
    }

    fn recognize(&self, batch: &[Utterance<'_>]) -> Vec<Result<Hypothesis, Error>> {
        batch.iter().map(|utterance| recovery::transcribe(self, utterance)).collect()
    }
}

impl Decode for Whisper {
    fn decode(&self, samples: &[f32], pass: Pass<'_>) -> Result<Decoded, Error> {
        let Model { vocabulary, kernels, encoder, decoder, defaults, .. } = &*self.model;
        let request = pass.request;
        let forced = request.language.as_deref().map(|tag| self.abilities.language(tag)).transpose()?;
        let forced = forced.or_else(|| defaults.language.clone().filter(|_| !self.decoding.detect_language));
        let mut session = decoder.session(encoder.encode(samples, self.decoding.padding));
        let mut decoded = Decoded::default();
        let mut steps = Steps::new();
        let mut opening = Vec::new();
        let mut language = self.detect_language(&mut session, &mut steps, &mut decoded);
        if let Some(code) = forced {
            language = vocabulary.language_token(&code);
            decoded.language = code;
        }
        let prompt = self.prompt(request)?;
        let prefix = self.tokens(&join_words(pass.prefix))?;
        if !prompt.is_empty() {
            steps.clear();
            opening.extend([&[vocabulary.previous], &prompt[..], &[vocabulary.start]].concat());
        }
        opening.extend(language.into_iter().flat_map(|language| [language, defaults.task]));
        opening.push(vocabulary.no_timestamps);
        opening.extend(&prefix);
        if steps.len() + opening.len() >= self.model.max_tokens {
            return Ok(Decoded { ending: Ending::Loop, ..decoded });
        }
        let search = Search {
            kernels: *kernels,
            vocabulary,
            bias: &*self.bias(&request.terms)?,
            beams: self.decoding.beams,
            no_repeat_ngram: if pass.forbid_repeats { LAST_RESORT_NGRAM } else { self.decoding.no_repeat_ngram },
            limit: self.limit(samples.len(), steps.len() + opening.len()),
            may_be_empty: !prefix.is_empty(),
        };
        let (beam, ending) = search.run(&mut session, steps, &opening);
        let mut words = to_words(&self.timed_tokens(&beam, prefix.len(), ending));
        // The model may go on with the last word of the prefix.
        if let Some((first, &token)) = words.first_mut().zip(beam.tokens.first()) {
            first.joined = !prefix.is_empty() && !vocabulary.bytes(token).starts_with(b" ");
        }
        // The full stop of words that are already final.
        if !prefix.is_empty() && words.first().is_some_and(|first| !first.text.contains(char::is_alphanumeric)) {
            words.remove(0);
        }
        script_of(request).inspect(|script| script.enforce(&mut words));
        Ok(Decoded { words, ending, ..decoded })
    }
}
