//! A loaded checkpoint, as a [`Recognizer`].

use std::sync::Arc;

use misheard_audio::RATE;
use misheard_kernels::Kernels;
use misheard_models::{Checkpoint, Scratch, Weights};
use misheard_speech::{
    Abilities, Bias, BiasCache, Error, Hypothesis, Recognizer, Token, Utterance, Word, recognize_aligned, to_words,
};

use crate::config::Config;
use crate::encoder::Encoder;
use crate::features::{Features, HOP};
use crate::search::{Emission, Search};
use crate::transducer::Transducer;
use crate::vocabulary::Vocabulary;

/// Of one input. The cost of attention grows with its square, and a longer one leaves threads idle.
const MAX_SECONDS: usize = 30;
/// For each token of a term, in natural logarithms.
const BONUS: f32 = 1.5;

pub struct Parakeet {
    /// The commit on the hub, or a hash of the weights.
    pub revision: String,
    kernels: Kernels,
    config: Config,
    features: Features,
    encoder: Encoder,
    transducer: Transducer,
    vocabulary: Vocabulary,
    beams: usize,
    bias: BiasCache,
    abilities: Abilities,
}

impl Parakeet {
    /// The work is shared among the threads of the current pool.
    pub fn load(checkpoint: &Checkpoint, kernels: Kernels, beams: usize) -> Result<Self, misheard_models::Error> {
        let config = Config::read(checkpoint)?;
        let weights = Weights::open(checkpoint, "model.", kernels)?;
        if weights.has(&format!("decoder.lstm.weight_ih_l{}", config.num_decoder_layers)) {
            return Err(checkpoint.error_in("config.json", "the weights have more layers than num_decoder_layers"));
        }
        // An input is rounded up to the detector's frames.
        let max_features = (MAX_SECONDS + 1) * RATE / HOP;
        let (encoder, (transducer, vocabulary)) = rayon::join(
            || Encoder::load(&weights, &config.encoder_config, max_features),
            || (Transducer::load(&weights, &config), Vocabulary::read(checkpoint, &config)),
        );
        let abilities = Abilities {
            name: checkpoint.name.clone(),
            word_times: true,
            streaming: true,
            biasing: true,
            max_seconds: Some(MAX_SECONDS as f64),
            ..Abilities::default()
        };
        Ok(Self {
            features: Features::read(checkpoint, config.encoder_config.num_mel_bins)?,
            encoder: encoder?,
            transducer: transducer?,
            vocabulary: vocabulary?,
            revision: weights.finish()?,
            kernels,
            config,
            beams,
            bias: BiasCache::default(),
            abilities,
        })
    }

    /// Timed from the first sample. There are at most 30 s of them.
    pub fn words(&self, samples: &[f32], bias: &Bias) -> Vec<Word> {
        let Self { kernels, config, transducer, vocabulary, beams, .. } = self;
        let search = Search { kernels: *kernels, config, transducer, vocabulary, bias, beams: *beams };
        let seconds = |frames: usize| (frames * config.encoder_config.subsampling_factor * HOP) as f64 / RATE as f64;
        let token = |Emission { token, frame, duration, log_probability }| Token {
            bytes: vocabulary.bytes(token),
            start: seconds(frame),
            end: seconds(frame + duration.max(1)),
            log_probability,
        };
        to_words(&Vec::from_iter(search.run(&self.frames(samples)).into_iter().map(token)))
    }

    pub fn bias(&self, terms: &[String]) -> Result<Arc<Bias>, Error> {
        self.bias.get(terms, BONUS, &|spelling| Ok(self.vocabulary.encode(spelling)))
    }

    /// The logits of tokens and durations at each frame, after `tokens`, to check against the original.
    pub fn logits(&self, samples: &[f32], tokens: &[u32]) -> Vec<f32> {
        let scratch = &mut Scratch::default();
        let mut state = self.transducer.start(self.config.blank_token_id, scratch);
        tokens.iter().for_each(|&token| self.transducer.advance(&mut [(&mut state, token)], scratch));
        self.frames(samples).iter().flat_map(|frame| self.transducer.join(frame, &[&state], scratch)).collect()
    }

    fn frames(&self, samples: &[f32]) -> Vec<Vec<f32>> {
        if samples.len() < 2 * HOP {
            return Vec::new();
        }
        self.transducer.project_audio(&self.encoder.encode(&self.features.compute(samples)))
    }
}

impl Recognizer for Parakeet {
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
