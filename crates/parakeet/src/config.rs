//! The sizes of a checkpoint.

use misheard_models::{Checkpoint, Error};
use serde::Deserialize;

/// Of every normalisation.
pub(crate) const EPSILON: f32 = 1e-5;

#[derive(Deserialize)]
pub(crate) struct Config {
    pub encoder_config: EncoderConfig,
    /// With the blank.
    pub vocab_size: usize,
    pub blank_token_id: u32,
    pub decoder_hidden_size: usize,
    pub num_decoder_layers: usize,
    /// In frames of the encoder.
    pub durations: Vec<usize>,
    pub max_symbols_per_step: usize,
    hidden_act: String,
}

#[derive(Deserialize)]
pub(crate) struct EncoderConfig {
    pub hidden_size: usize,
    pub intermediate_size: usize,
    pub num_hidden_layers: usize,
    pub num_attention_heads: usize,
    pub num_mel_bins: usize,
    pub conv_kernel_size: usize,
    pub scale_input: bool,
    pub subsampling_factor: usize,
    pub subsampling_conv_channels: usize,
    subsampling_conv_kernel_size: usize,
    subsampling_conv_stride: usize,
    hidden_act: String,
    subsampler_hidden_act: Option<String>,
}

impl Config {
    pub fn read(checkpoint: &Checkpoint) -> Result<Self, Error> {
        let config: Self = checkpoint.json("config.json")?;
        let encoder = &config.encoder_config;
        let activations =
            [&*config.hidden_act, &*encoder.hidden_act, encoder.subsampler_hidden_act.as_deref().unwrap_or("relu")];
        let fault = if encoder.num_attention_heads == 0
            || !encoder.hidden_size.is_multiple_of(2 * encoder.num_attention_heads)
        {
            "hidden_size is not a multiple of twice the number of heads"
        } else if ![encoder.num_hidden_layers, config.num_decoder_layers].iter().all(|count| (1..=256).contains(count))
        {
            "the encoder and the decoder must have 1 to 256 layers"
        } else if ![2, 4, 8, 16].contains(&encoder.subsampling_factor)
            || [encoder.subsampling_conv_kernel_size, encoder.subsampling_conv_stride] != [3, 2]
        {
            "only subsampling by 2, 4, 8 or 16 is supported, with a kernel of 3 and a stride of 2"
        } else if !(1..=256).contains(&encoder.num_mel_bins)
            || !encoder.num_mel_bins.is_multiple_of(encoder.subsampling_factor)
        {
            "num_mel_bins must be a multiple of subsampling_factor, up to 256"
        } else if encoder.conv_kernel_size.is_multiple_of(2) {
            "conv_kernel_size must be odd"
        } else if config.blank_token_id as usize >= config.vocab_size {
            "blank_token_id is not under vocab_size"
        } else if config.durations.is_empty() || config.durations.iter().any(|&frames| frames > 100) {
            "there must be durations, of at most 100 frames"
        } else if !(1..=100).contains(&config.max_symbols_per_step) {
            "max_symbols_per_step must be from 1 to 100"
        } else if activations != ["relu", "silu", "relu"] {
            "only Parakeet's own activations are supported: silu in the encoder's layers, and relu elsewhere"
        } else {
            return Ok(config);
        };
        Err(checkpoint.error_in("config.json", fault))
    }
}
