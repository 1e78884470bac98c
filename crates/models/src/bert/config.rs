//! A model's config.json, and the names that BERT and DistilBERT give to the same tensors.

use serde::Deserialize;

use crate::{Checkpoint, Error};

const CONFIG: &str = "config.json";

#[derive(Deserialize)]
pub struct Config {
    model_type: String,
    pub vocab_size: usize,
    #[serde(alias = "dim")]
    pub hidden_size: usize,
    #[serde(alias = "hidden_dim")]
    pub intermediate_size: usize,
    #[serde(alias = "n_layers")]
    pub num_hidden_layers: usize,
    #[serde(alias = "n_heads")]
    pub num_attention_heads: usize,
    pub max_position_embeddings: usize,
    pub type_vocab_size: Option<usize>,
    pub layer_norm_eps: Option<f32>,
    #[serde(alias = "activation")]
    hidden_act: Option<String>,
    position_embedding_type: Option<String>,
    pub tie_word_embeddings: Option<bool>,
    is_decoder: Option<bool>,
}

impl Config {
    /// `positions` is the longest input that the model will be given.
    pub fn read(checkpoint: &Checkpoint, positions: usize) -> Result<Self, Error> {
        let config: Self = checkpoint.json(CONFIG)?;
        let differs = |value: &Option<String>, usual: &str| value.as_deref().is_some_and(|value| value != usual);
        let cause = if config.num_attention_heads == 0 || !config.hidden_size.is_multiple_of(config.num_attention_heads)
        {
            "the number of attention heads does not divide the model's width".to_owned()
        } else if config.num_hidden_layers == 0 {
            "the model has no layers".to_owned()
        } else if config.max_position_embeddings < positions {
            format!("the model reads {} tokens at once, and {positions} are needed", config.max_position_embeddings)
        } else if differs(&config.hidden_act, "gelu") {
            "only the activation gelu is supported".to_owned()
        } else if differs(&config.position_embedding_type, "absolute") {
            "only absolute positions are supported".to_owned()
        } else if config.is_decoder == Some(true) {
            "it is a decoder, and an encoder is needed".to_owned()
        } else {
            return Ok(config);
        };
        Err(checkpoint.error_in(CONFIG, cause))
    }

    pub fn names(&self) -> &'static Names {
        if self.model_type == "bert" { &BERT } else { &DISTILBERT }
    }
}

pub struct Names {
    pub prefix: &'static str,
    /// Followed by a layer's number, and then by the names down to `final_norm`.
    pub layer: &'static str,
    pub query_key_value: [&'static str; 3],
    pub attention_out: &'static str,
    pub attention_norm: &'static str,
    pub feed_forward: [&'static str; 2],
    pub final_norm: &'static str,
    pub head: &'static str,
    pub head_norm: &'static str,
    pub word_biases: &'static str,
}

const BERT: Names = Names {
    prefix: "bert.",
    layer: "encoder.layer",
    query_key_value: ["attention.self.query", "attention.self.key", "attention.self.value"],
    attention_out: "attention.output.dense",
    attention_norm: "attention.output.LayerNorm",
    feed_forward: ["intermediate.dense", "output.dense"],
    final_norm: "output.LayerNorm",
    head: "cls.predictions.transform.dense",
    head_norm: "cls.predictions.transform.LayerNorm",
    word_biases: "cls.predictions.bias",
};

const DISTILBERT: Names = Names {
    prefix: "distilbert.",
    layer: "transformer.layer",
    query_key_value: ["attention.q_lin", "attention.k_lin", "attention.v_lin"],
    attention_out: "attention.out_lin",
    attention_norm: "sa_layer_norm",
    feed_forward: ["ffn.lin1", "ffn.lin2"],
    final_norm: "output_layer_norm",
    head: "vocab_transform",
    head_norm: "vocab_layer_norm",
    word_biases: "vocab_projector.bias",
};
