//! The sizes of a checkpoint, and how its makers meant it to be decoded.

use misheard_models::{Checkpoint, Error};
use serde::Deserialize;

pub(crate) const GENERATION: &str = "generation_config.json";
/// Of every layer normalisation.
pub(crate) const EPSILON: f32 = 1e-5;
/// Frames of 20 ms in the 30 s that the encoder takes.
pub(crate) const POSITIONS: usize = 1500;
/// Each head's attention is kept for every token, so a large model without a list of heads uses some.
const MAX_ALIGNMENT_HEADS: usize = 32;
/// English, which the `config.json` of each of OpenAI's multilingual models forces, and their fine-tunes inherit.
const STOCK_FORCED_LANGUAGE: (usize, Option<u32>) = (1, Some(50_259));

#[derive(Deserialize)]
pub(crate) struct Config {
    pub d_model: usize,
    pub num_mel_bins: usize,
    pub vocab_size: usize,
    pub encoder_layers: usize,
    pub encoder_attention_heads: usize,
    pub encoder_ffn_dim: usize,
    pub decoder_layers: usize,
    pub decoder_attention_heads: usize,
    pub decoder_ffn_dim: usize,
    pub max_target_positions: usize,
    #[serde(default)]
    scale_embedding: bool,
    activation_function: Option<String>,
    #[serde(flatten)]
    pub generation: Generation,
}

#[derive(Default, Deserialize)]
pub(crate) struct Generation {
    pub suppress_tokens: Option<Vec<i64>>,
    pub is_multilingual: Option<bool>,
    pub language: Option<String>,
    pub task: Option<String>,
    /// Each a position and its token.
    pub forced_decoder_ids: Option<Vec<(usize, Option<u32>)>>,
    alignment_heads: Option<Vec<(usize, usize)>>,
}

impl Config {
    pub fn read(checkpoint: &Checkpoint) -> Result<Self, Error> {
        let mut config: Self = checkpoint.json("config.json")?;
        let mut generation: Generation = checkpoint.optional_json(GENERATION)?;
        generation.suppress_tokens = generation.suppress_tokens.or(config.generation.suppress_tokens);
        let forced = config.generation.forced_decoder_ids.filter(|ids| ids.first() != Some(&STOCK_FORCED_LANGUAGE));
        generation.forced_decoder_ids = generation.forced_decoder_ids.or(forced);
        config.generation = generation;
        let divides = |heads: usize| heads > 0 && config.d_model.is_multiple_of(heads);
        let fault = if !divides(config.encoder_attention_heads) || !divides(config.decoder_attention_heads) {
            "d_model is not a multiple of the number of heads"
        } else if ![config.encoder_layers, config.decoder_layers].iter().all(|layers| (1..=256).contains(layers)) {
            "the encoder and the decoder must have 1 to 256 layers"
        } else if config.max_target_positions < 16 {
            "max_target_positions is under 16"
        } else if config.scale_embedding || config.activation_function.as_ref().is_some_and(|name| name != "gelu") {
            "only Whisper's own layers are supported: gelu, and no scale_embedding"
        } else {
            return Ok(config);
        };
        Err(checkpoint.error_in("config.json", fault))
    }

    /// The layer and head of each attention that follows the audio. A distilled model may list its teacher's.
    pub fn alignment_heads(&self) -> Vec<(usize, usize)> {
        let layers = self.decoder_layers;
        let heads = self.decoder_attention_heads;
        let exist =
            |listed: &Vec<(usize, usize)>| !listed.is_empty() && listed.iter().all(|&(l, h)| l < layers && h < heads);
        self.generation.alignment_heads.clone().filter(exist).unwrap_or_else(|| {
            let upper_half = layers / 2 * heads..layers * heads;
            let step = upper_half.len().div_ceil(MAX_ALIGNMENT_HEADS);
            upper_half.step_by(step).map(|index| (index / heads, index % heads)).collect()
        })
    }
}
