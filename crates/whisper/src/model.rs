//! A loaded checkpoint.

use misheard_kernels::Kernels;
use misheard_models::{Checkpoint, Error, Weights};

use crate::Padding;
use crate::config::Config;
use crate::decoder::Decoder;
use crate::defaults::Defaults;
use crate::encoder::Encoder;
use crate::vocabulary::Vocabulary;

pub struct Model {
    pub name: String,
    /// The commit on the hub, or a hash of the weights.
    pub revision: String,
    pub kernels: Kernels,
    pub(crate) encoder: Encoder,
    pub(crate) decoder: Decoder,
    pub(crate) vocabulary: Vocabulary,
    pub(crate) defaults: Defaults,
    pub(crate) max_tokens: usize,
}

impl Model {
    /// The work is shared among the threads of the current pool.
    pub fn load(checkpoint: &Checkpoint, kernels: Kernels) -> Result<Self, Error> {
        let config = Config::read(checkpoint)?;
        let weights = Weights::open_tied(checkpoint, "model.", &["decoder.embed_tokens", "proj_out"], kernels)?;
        let (decoder, (encoder, vocabulary)) = rayon::join(
            || Decoder::load(&weights, &config),
            || rayon::join(|| Encoder::load(&weights, &config), || Vocabulary::read(checkpoint, &config)),
        );
        let vocabulary = vocabulary?;
        Ok(Self {
            defaults: Defaults::read(&config.generation, &vocabulary, checkpoint)?,
            name: checkpoint.name.clone(),
            kernels,
            encoder: encoder?,
            decoder: decoder?,
            vocabulary,
            max_tokens: config.max_target_positions,
            revision: weights.finish()?,
        })
    }

    /// A row of bands for each 10 ms of 30 s, to check against the original.
    pub fn features(&self, samples: &[f32]) -> Vec<f32> {
        self.encoder.features(samples)
    }

    /// The logits after each of `tokens`, to check against the original.
    pub fn logits(&self, samples: &[f32], tokens: &[u32], padding: Padding) -> Vec<Vec<f32>> {
        let mut session = self.decoder.session(self.encoder.encode(samples, padding));
        let mut steps = Vec::new();
        tokens.iter().map(|&token| session.advance(&mut [&mut steps], &[token]).to_vec()).collect()
    }
}
