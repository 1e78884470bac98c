//! A loaded checkpoint, as a [`Recognizer`].

use std::sync::Arc;

use misheard_audio::RATE;
use misheard_kernels::{Kernels, Matrix, Role, View};
use misheard_models::{Checkpoint, Scratch, Weights};
use misheard_speech::{
    Abilities, Bias, BiasCache, Error, Hypothesis, Recognizer, Token, Utterance, Word, recognize_aligned, to_words,
};

use crate::config::Config;
use crate::encoder::Encoder;
use crate::extractor::Extractor;
use crate::search::best_labels;
use crate::vocabulary::Vocabulary;

/// Of one input: about the longest that these models are trained on.
const MAX_SECONDS: f64 = 30.0;
/// For each letter of a term, in natural logarithms.
const BONUS: f32 = 1.0;

pub struct Wav2Vec2 {
    /// The commit on the hub, or a hash of the weights.
    pub revision: String,
    kernels: Kernels,
    scales_input: bool,
    extractor: Extractor,
    encoder: Encoder,
    head: Matrix,
    vocabulary: Vocabulary,
    bias: BiasCache,
    abilities: Abilities,
}

impl Wav2Vec2 {
    /// The work is shared among the threads of the current pool.
    pub fn load(checkpoint: &Checkpoint, kernels: Kernels) -> Result<Self, misheard_models::Error> {
        let config = Config::read(checkpoint)?;
        let weights = Weights::open(checkpoint, &format!("{}.", config.model_type), kernels)?;
        // An adapter may bring an output layer of another size than its base's config.json gives.
        let Some(&[labels, _]) = weights.shape("lm_head.weight") else {
            let cause = "it has no layer that writes letters; give a model that was fine-tuned for speech recognition";
            return Err(misheard_models::Error::new(&checkpoint.name, cause));
        };
        let head = weights.linear(&["lm_head"], [labels, config.hidden_size], Role::Exact)?;
        let vocabulary = Vocabulary::read(checkpoint, labels)?;
        let abilities = Abilities {
            name: checkpoint.name.clone(),
            languages: vocabulary.languages.clone(),
            word_times: true,
            streaming: true,
            biasing: true,
            max_seconds: Some(MAX_SECONDS),
            ..Abilities::default()
        };
        Ok(Self {
            extractor: Extractor::load(&weights, &config)?,
            encoder: Encoder::load(&weights, &config)?,
            revision: weights.finish()?,
            kernels,
            scales_input: config.scales_input,
            head,
            vocabulary,
            bias: BiasCache::default(),
            abilities,
        })
    }

    /// Timed from the first sample. A letter is as sure as the surest of its frames.
    pub fn words(&self, samples: &[f32], bias: &Bias) -> Vec<Word> {
        let mut logits = self.logits(samples);
        for frame in logits.chunks_mut(self.head.outputs()) {
            let normaliser = self.kernels.log_sum_exp(frame);
            frame.iter_mut().for_each(|logit| *logit -= normaliser);
        }
        let frames = View::new(&logits, self.head.outputs());
        let seconds = |frames: usize| (frames * self.extractor.hop()) as f64 / RATE as f64;
        let mut tokens = Vec::new();
        let mut end = 0;
        for run in best_labels(self.kernels, frames, &self.vocabulary, bias).chunk_by(u32::eq) {
            let start = end;
            end += run.len();
            let log_probability = (start..end).map(|frame| frames.row(frame)[run[0] as usize]).fold(f32::MIN, f32::max);
            let bytes = self.vocabulary.text(run[0]).as_bytes();
            if !bytes.is_empty() {
                tokens.push(Token { bytes, start: seconds(start), end: seconds(end), log_probability });
            }
        }
        to_words(&tokens)
    }

    pub fn bias(&self, terms: &[String]) -> Result<Arc<Bias>, Error> {
        self.bias.get(terms, BONUS, &|spelling| Ok(self.vocabulary.encode(spelling)))
    }

    /// A row for each frame.
    pub fn logits(&self, samples: &[f32]) -> Vec<f32> {
        let mut logits = Vec::new();
        if samples.len() >= self.extractor.reach(1) {
            let scaled = self.scales_input.then(|| standardised(samples));
            let frames = self.extractor.apply(scaled.as_deref().unwrap_or(samples));
            Scratch::default().project(&self.head, &self.encoder.encode(frames), &mut logits);
        }
        logits
    }
}

fn standardised(samples: &[f32]) -> Vec<f32> {
    let numbers = || samples.iter().map(|&sample| f64::from(sample));
    let mean = numbers().sum::<f64>() / samples.len() as f64;
    let variance = numbers().map(|sample| (sample - mean).powi(2)).sum::<f64>() / samples.len() as f64;
    let per_spread = (variance + 1e-7).sqrt().recip();
    numbers().map(|sample| ((sample - mean) * per_spread) as f32).collect()
}

impl Recognizer for Wav2Vec2 {
    fn abilities(&self) -> &Abilities {
        &self.abilities
    }

    fn recognize(&self, batch: &[Utterance<'_>]) -> Vec<Result<Hypothesis, Error>> {
        let recognize = |utterance: &Utterance<'_>| {
            let bias = self.bias(&utterance.request.terms)?;
            Ok(recognize_aligned(utterance, &|samples| self.words(samples, &bias)))
        };
        batch.iter().map(recognize).collect()
    }
}
