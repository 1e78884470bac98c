//! A model and the settings of its search, as a [`Recognizer`].

use std::sync::{Arc, Mutex};

use misheard_speech::{Ending, Heard, Recognizer, Request};

use crate::bias::Bias;
use crate::decoder::{Session, Steps};
use crate::search::{Beam, Search};
use crate::timing::{PLACE_SECONDS, starts};
use crate::words::{Token, is_unspaced, words};
use crate::{Model, Padding};

/// No speech needs more, even in a script that takes three tokens a letter.
const TOKENS_A_SECOND: usize = 40;
const LAST_RESORT_NGRAM: usize = 3;

#[derive(Clone, Debug)]
pub struct Decoding {
    pub beams: usize,
    /// 0 allows any repetition.
    pub no_repeat_ngram: usize,
    pub max_new_tokens: Option<usize>,
    pub padding: Padding,
}

impl Default for Decoding {
    fn default() -> Self {
        Self { beams: 1, no_repeat_ngram: 0, max_new_tokens: None, padding: Padding::default() }
    }
}

pub struct Whisper {
    model: Arc<Model>,
    decoding: Decoding,
    /// For the last list of terms, which most windows share.
    bias: Mutex<(Vec<String>, Arc<Bias>)>,
}

impl Whisper {
    pub fn new(model: Arc<Model>, decoding: Decoding) -> Self {
        Self { model, decoding, bias: Mutex::default() }
    }

    fn prompt(&self, text: &str) -> Result<Vec<u32>, String> {
        let tokens = self.tokens(text)?;
        let most = self.model.most_tokens / 2 - 1;
        if tokens.len() > most {
            return Err(format!("the prompt has {} tokens, and the model takes {most}", tokens.len()));
        }
        Ok(tokens)
    }

    fn tokens(&self, text: &str) -> Result<Vec<u32>, String> {
        let space = if text.starts_with(is_unspaced) { "" } else { " " };
        if text.trim().is_empty() {
            Ok(Vec::new())
        } else {
            self.model.vocabulary.encode(&format!("{space}{}", text.trim()))
        }
    }

    fn bias(&self, terms: &[String]) -> Result<Arc<Bias>, String> {
        let mut last = self.bias.lock().map_err(|error| error.to_string())?;
        if last.0 != terms {
            *last = (terms.to_vec(), Arc::new(Bias::new(terms, &self.model.vocabulary)?));
        }
        Ok(Arc::clone(&last.1))
    }

    /// What the model says before any text: the language, and whether anyone speaks. Gives the language's token.
    fn first_impression(&self, session: &mut Session, steps: &mut Steps, heard: &mut Heard) -> Option<u32> {
        let Model { vocabulary, kernels, .. } = &*self.model;
        let logits = session.advance(&mut [steps], &[vocabulary.start]);
        heard.no_speech = (logits[vocabulary.no_speech as usize] - kernels.log_sum_exp(logits)).exp();
        heard.language = "en".to_owned();
        heard.language_confidence = 1.0;
        let of_languages: Vec<f32> = vocabulary.languages.iter().map(|&(_, token)| logits[token as usize]).collect();
        let ((code, token), logit) =
            vocabulary.languages.iter().zip(&of_languages).max_by(|a, b| a.1.total_cmp(b.1))?;
        heard.language = code.clone();
        heard.language_confidence = (logit - kernels.log_sum_exp(&of_languages)).exp();
        Some(*token)
    }

    fn limit(&self, samples: usize, used: usize) -> (usize, Ending) {
        let room = self.model.most_tokens - used;
        let plausible = room.min(TOKENS_A_SECOND * (samples / 16_000 + 1));
        self.decoding
            .max_new_tokens
            .filter(|&most| most <= plausible)
            .map_or((plausible, Ending::Loop), |most| (most, Ending::Limit))
    }

    fn timed_tokens(&self, beam: &Beam, said: usize, ending: Ending) -> Vec<Token<'_>> {
        // A token's time is where the step before it looked.
        let starts =
            &starts(&beam.steps[beam.steps.len() - said - beam.tokens.len().max(1)..], ending != Ending::Complete)
                [said..];
        let token = |(index, (&token, &log_probability)): (usize, (&u32, &f32))| {
            let start = starts[index];
            let end = starts.get(index + 1).copied().unwrap_or(starts[index] + 10);
            let bytes = self.model.vocabulary.bytes(token);
            Token { bytes, start: start as f64 * PLACE_SECONDS, end: end as f64 * PLACE_SECONDS, log_probability }
        };
        beam.tokens.iter().zip(&beam.log_probabilities).enumerate().map(token).collect()
    }
}

impl Recognizer for Whisper {
    fn check(&self, request: &Request) -> Result<(), String> {
        self.prompt(&request.prompt)?;
        self.bias(&request.terms)?;
        request.language.iter().try_for_each(|tag| self.model.vocabulary.language(tag).map(drop))
    }

    fn recognize(&self, samples: &[f32], request: &Request) -> Result<Heard, String> {
        let Model { vocabulary, kernels, encoder, decoder, .. } = &*self.model;
        let forced = request.language.as_deref().map(|tag| vocabulary.language(tag)).transpose()?;
        let mut session = decoder.listen(encoder.encode(samples, self.decoding.padding));
        let mut heard = Heard::default();
        let mut steps = Steps::new();
        let mut opening = Vec::new();
        let mut language = self.first_impression(&mut session, &mut steps, &mut heard);
        if let Some((code, token)) = forced {
            heard.language = code.to_owned();
            language = token;
        }
        let prompt = self.prompt(&request.prompt)?;
        let said = self.tokens(&request.said)?;
        if !prompt.is_empty() {
            steps.clear();
            opening.extend([&[vocabulary.previous], &prompt[..], &[vocabulary.start]].concat());
        }
        opening.extend(language.into_iter().flat_map(|language| [language, vocabulary.transcribe]));
        opening.push(vocabulary.no_timestamps);
        opening.extend(&said);
        if steps.len() + opening.len() >= self.model.most_tokens {
            return Ok(Heard { ending: Ending::Loop, ..heard });
        }
        let search = Search {
            kernels: *kernels,
            vocabulary,
            bias: &*self.bias(&request.terms)?,
            beams: self.decoding.beams,
            no_repeat_ngram: if request.forbid_repeats { LAST_RESORT_NGRAM } else { self.decoding.no_repeat_ngram },
            limit: self.limit(samples.len(), steps.len() + opening.len()),
            may_be_empty: !said.is_empty(),
        };
        let (beam, ending) = search.run(&mut session, steps, &opening);
        let mut words = words(&self.timed_tokens(&beam, said.len(), ending));
        // The full stop of words that are already final.
        if !said.is_empty() && words.first().is_some_and(|first| !first.text.contains(char::is_alphanumeric)) {
            words.remove(0);
        }
        Ok(Heard { words, ending, ..heard })
    }
}
