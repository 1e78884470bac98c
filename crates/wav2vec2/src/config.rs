//! The sizes of a checkpoint, and how its input is scaled.

use misheard_audio::RATE;
use misheard_models::{Checkpoint, Error};
use serde::Deserialize;

/// Of the normalisations whose own is not in the configuration.
pub(crate) const EPSILON: f32 = 1e-5;

#[derive(Deserialize)]
pub(crate) struct Config {
    pub model_type: String,
    pub hidden_size: usize,
    pub intermediate_size: usize,
    pub num_hidden_layers: usize,
    pub num_attention_heads: usize,
    pub layer_norm_eps: f32,
    pub conv_dim: Vec<usize>,
    pub conv_kernel: Vec<usize>,
    pub conv_stride: Vec<usize>,
    pub feat_extract_norm: ExtractorNorm,
    /// Only HuBERT may lack it.
    pub feat_proj_layer_norm: Option<bool>,
    pub num_conv_pos_embeddings: usize,
    pub num_conv_pos_embedding_groups: usize,
    /// Each layer normalises its input, and not its output.
    pub do_stable_layer_norm: bool,
    /// Of the small layers that MMS has for each language.
    pub adapter_attn_dim: Option<usize>,
    hidden_act: String,
    feat_extract_activation: String,
    #[serde(default)]
    add_adapter: bool,
    #[serde(default)]
    conv_pos_batch_norm: bool,
    /// Whether the samples are scaled to a variance of 1.
    #[serde(skip)]
    pub scales_input: bool,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ExtractorNorm {
    /// After the first convolution, of each channel over time.
    Group,
    /// After each convolution, of each moment over the channels.
    Layer,
}

#[derive(Default, Deserialize)]
struct FeatureSettings {
    do_normalize: Option<bool>,
    sampling_rate: Option<usize>,
}

impl Config {
    pub fn read(checkpoint: &Checkpoint) -> Result<Self, Error> {
        let (FeatureSettings { do_normalize, sampling_rate }, file) = checkpoint.feature_settings()?;
        if sampling_rate.is_some_and(|rate| rate != RATE) {
            return Err(checkpoint.error_in(file, "only a sampling_rate of 16000 is supported"));
        }
        let config = Self { scales_input: do_normalize.unwrap_or(true), ..checkpoint.json("config.json")? };
        let divides = |parts: usize| parts > 0 && config.hidden_size.is_multiple_of(parts);
        let hop = config.conv_stride.iter().fold(1_usize, |hop, &stride| hop.saturating_mul(stride));
        let fault = if !divides(config.num_attention_heads) || !divides(config.num_conv_pos_embedding_groups) {
            "hidden_size is not a multiple of the number of heads, and of num_conv_pos_embedding_groups"
        } else if !(1..=256).contains(&config.num_hidden_layers) {
            "it must have 1 to 256 layers"
        } else if [&config.conv_kernel, &config.conv_stride].iter().any(|sizes| sizes.len() != config.conv_dim.len()) {
            "conv_dim, conv_kernel and conv_stride differ in length"
        } else if !(80..=1280).contains(&hop) {
            "the product of conv_stride must be from 80 to 1280"
        } else if config.hidden_act != "gelu" || config.feat_extract_activation != "gelu" {
            "only the activation gelu is supported"
        } else if config.add_adapter || config.conv_pos_batch_norm {
            "add_adapter and conv_pos_batch_norm are not supported"
        } else {
            return Ok(config);
        };
        Err(checkpoint.error_in("config.json", fault))
    }
}
