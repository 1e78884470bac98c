//! The encoder of BERT and DistilBERT.

mod config;

use misheard_kernels::{Kernels, Matrix, Role, View};
use rayon::prelude::*;

pub use self::config::{Config, Names};
use crate::{Error, FeedForward, Norm, Scratch, Weights, self_attention};

/// As `model_type` in config.json has them.
pub const KINDS: [&str; 2] = ["bert", "distilbert"];
/// A few of BERT's activations are far larger than the rest, which eight bits to a row would round away.
pub const ROLE: Role = Role::Fine;
const USUAL_EPSILON: f32 = 1e-12;

pub struct Encoder {
    kernels: Kernels,
    /// A row for each token.
    pub words: Matrix,
    positions: Vec<f32>,
    embedding_norm: Norm,
    layers: Vec<Layer>,
    heads: usize,
}

struct Layer {
    query_key_value: Matrix,
    attention_out: Matrix,
    attention_norm: Norm,
    feed_forward: FeedForward,
    final_norm: Norm,
}

impl Config {
    pub fn norm(&self, weights: &Weights, name: &str) -> Result<Norm, Error> {
        Norm::load(weights, name, self.hidden_size, self.layer_norm_eps.unwrap_or(USUAL_EPSILON))
    }
}

impl Encoder {
    pub fn load(weights: &Weights, config: &Config) -> Result<Self, Error> {
        let names = config.names();
        let width = config.hidden_size;
        let layer = |index| {
            let name = |part: &str| format!("{}.{index}.{part}", names.layer);
            let [query, key, value] = names.query_key_value.map(name);
            let [widen, narrow] = names.feed_forward.map(name);
            Ok(Layer {
                query_key_value: weights.linear(&[&query, &key, &value], [width, width], ROLE)?,
                attention_out: weights.linear(&[&name(names.attention_out)], [width, width], ROLE)?,
                attention_norm: config.norm(weights, &name(names.attention_norm))?,
                feed_forward: FeedForward::load(weights, [&widen, &narrow], width, config.intermediate_size, ROLE)?,
                final_norm: config.norm(weights, &name(names.final_norm))?,
            })
        };
        Ok(Self {
            kernels: weights.kernels,
            words: weights.linear(&["embeddings.word_embeddings"], [config.vocab_size, width], ROLE)?,
            positions: positions(weights, config)?,
            embedding_norm: config.norm(weights, "embeddings.LayerNorm")?,
            layers: (0..config.num_hidden_layers).into_par_iter().map(layer).collect::<Result<_, Error>>()?,
            heads: config.num_attention_heads,
        })
    }

    /// The last layer's row at each of `wanted`, which is not empty.
    pub fn encode(&self, tokens: &[u32], wanted: &[usize], scratch: &mut Scratch) -> Vec<f32> {
        let width = self.words.inputs();
        let mut stream = self.positions[..tokens.len() * width].to_vec();
        for (&token, row) in tokens.iter().zip(stream.chunks_exact_mut(width)) {
            self.words.add_weights(token as usize, row);
        }
        stream = self.embedding_norm.apply(&stream);
        let mut product = Vec::new();
        let mut attended = vec![0.0; stream.len()];
        for (index, layer) in self.layers.iter().enumerate() {
            scratch.project(&layer.query_key_value, &stream, &mut product);
            self_attention(self.kernels, View::new(&product, 3 * width), self.heads, &[], &mut attended);
            // After the last attention no position depends on another.
            if index + 1 == self.layers.len() {
                let keep =
                    |rows: &[f32]| wanted.iter().flat_map(|&at| View::new(rows, width).row(at)).copied().collect();
                stream = keep(&stream);
                attended = keep(&attended);
            }
            scratch.add_projection(self.kernels, &layer.attention_out, &attended, &mut stream);
            stream = layer.attention_norm.apply(&stream);
            layer.feed_forward.add(&stream.clone(), &mut stream, scratch);
            stream = layer.final_norm.apply(&stream);
        }
        stream
    }
}

/// With BERT's mark of the first segment, which every token here is in.
fn positions(weights: &Weights, config: &Config) -> Result<Vec<f32>, Error> {
    const SEGMENTS: &str = "embeddings.token_type_embeddings.weight";
    let width = config.hidden_size;
    let mut positions =
        weights.values("embeddings.position_embeddings.weight", &[config.max_position_embeddings, width])?;
    if weights.has(SEGMENTS) {
        let segments = weights.values(SEGMENTS, &[config.type_vocab_size.unwrap_or(2), width])?;
        positions.chunks_exact_mut(width).for_each(|row| weights.kernels.add(row, &segments[..width]));
    }
    Ok(positions)
}
