//! The forward pass of BERT and DistilBERT, as far as the probability of each token at chosen positions.

use misheard_kernels::{Kernels, Matrix, Role, View};
use misheard_models::{Checkpoint, Error, FeedForward, Norm, Scratch, Weights, self_attention};
use rayon::prelude::*;

use crate::config::Config;

/// The longest input.
pub(crate) const MAX_POSITIONS: usize = 128;
/// A few of BERT's activations are far larger than the rest, which eight bits to a row would round away.
const ROLE: Role = Role::Fine;
const USUAL_EPSILON: f32 = 1e-12;

pub(crate) struct Model {
    kernels: Kernels,
    /// Both the embeddings and the output.
    words: Matrix,
    positions: Vec<f32>,
    embedding_norm: Norm,
    layers: Vec<Layer>,
    heads: usize,
    head: Matrix,
    head_norm: Norm,
    pub revision: String,
}

struct Layer {
    query_key_value: Matrix,
    attention_out: Matrix,
    attention_norm: Norm,
    feed_forward: FeedForward,
    final_norm: Norm,
}

impl Model {
    pub fn load(checkpoint: &Checkpoint, kernels: Kernels) -> Result<Self, Error> {
        let config = Config::read(checkpoint, MAX_POSITIONS)?;
        let names = config.names();
        let width = config.hidden_size;
        let weights = Weights::open(checkpoint, names.prefix, kernels)?;
        if !weights.has(names.word_biases) {
            let cause = "it has no layer that predicts words; give a model saved for the task fill-mask";
            return Err(Error::new(&checkpoint.name, cause));
        }
        let norm = |name: &str| Norm::load(&weights, name, width, config.layer_norm_eps.unwrap_or(USUAL_EPSILON));
        let layer = |index| {
            let name = |part: &str| format!("{}.{index}.{part}", names.layer);
            let [query, key, value] = names.query_key_value.map(name);
            let [widen, narrow] = names.feed_forward.map(name);
            Ok(Layer {
                query_key_value: weights.linear(&[&query, &key, &value], [width, width], ROLE)?,
                attention_out: weights.linear(&[&name(names.attention_out)], [width, width], ROLE)?,
                attention_norm: norm(&name(names.attention_norm))?,
                feed_forward: FeedForward::load(&weights, [&widen, &narrow], width, config.intermediate_size, ROLE)?,
                final_norm: norm(&name(names.final_norm))?,
            })
        };
        let mut words = weights.linear(&["embeddings.word_embeddings"], [config.vocab_size, width], ROLE)?;
        words.biases_mut().copy_from_slice(&weights.values(names.word_biases, &[config.vocab_size])?);
        Ok(Self {
            kernels,
            words,
            positions: positions(&weights, &config)?,
            embedding_norm: norm("embeddings.LayerNorm")?,
            layers: (0..config.num_hidden_layers).into_par_iter().map(layer).collect::<Result<_, Error>>()?,
            heads: config.num_attention_heads,
            head: weights.linear(&[names.head], [width, width], ROLE)?,
            head_norm: norm(names.head_norm)?,
            revision: weights.finish()?,
        })
    }

    pub fn vocabulary_size(&self) -> usize {
        self.words.outputs()
    }

    /// For each of `wanted`, which is not empty, the log-probability of every token at that position of `tokens`.
    pub fn predict(&self, tokens: &[u32], wanted: &[usize]) -> Vec<Vec<f32>> {
        let width = self.words.inputs();
        let mut scratch = Scratch::default();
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
            layer.feed_forward.add(&stream.clone(), &mut stream, &mut scratch);
            stream = layer.final_norm.apply(&stream);
        }
        scratch.project(&self.head, &stream, &mut product);
        self.kernels.gelu(&mut product);
        scratch.project(&self.words, &self.head_norm.apply(&product), &mut product);
        let normalised = |logits: &[f32]| {
            let total = self.kernels.log_sum_exp(logits);
            logits.iter().map(|logit| logit - total).collect()
        };
        product.chunks_exact(self.vocabulary_size()).map(normalised).collect()
    }
}

/// With BERT's mark of the first segment, which every token here is in.
fn positions(weights: &Weights, config: &Config) -> Result<Vec<f32>, Error> {
    const SEGMENTS: &str = "embeddings.token_type_embeddings.weight";
    let width = config.hidden_size;
    let stored = weights.values("embeddings.position_embeddings.weight", &[config.max_position_embeddings, width])?;
    let mut positions = stored[..MAX_POSITIONS * width].to_vec();
    if weights.has(SEGMENTS) {
        let segments = weights.values(SEGMENTS, &[config.type_vocab_size.unwrap_or(2), width])?;
        positions.chunks_exact_mut(width).for_each(|row| weights.kernels.add(row, &segments[..width]));
    }
    Ok(positions)
}

#[cfg(test)]
mod tests {
    use misheard_kernels::Path;
    use serde_json::Value;

    use super::*;
    use crate::config::KINDS;

    const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data");

    /// The largest distance from what Transformers computes.
    fn distance(name: &str, key: &str, path: Path) -> f32 {
        let references = std::fs::read(format!("{DATA}/transformers.json")).unwrap();
        let reference = serde_json::from_slice::<Value>(&references).unwrap()[key].take();
        let (tokens, positions, compared, expected): (Vec<u32>, Vec<usize>, Vec<usize>, Vec<Vec<f32>>) =
            serde_json::from_value(["tokens", "places", "compared", "expected"].map(|at| reference[at].clone()).into())
                .unwrap();
        let model = Model::load(&Checkpoint::find(name, &KINDS, None).unwrap(), Kernels::new(path).unwrap()).unwrap();
        let predicted = model.predict(&tokens, &positions);
        assert_eq!(predicted.len(), expected.len());
        let distances = predicted.iter().zip(&expected).flat_map(|(predicted, expected)| {
            compared.iter().zip(expected).map(|(&token, expected)| (predicted[token] - expected).abs())
        });
        let largest = distances.max_by(f32::total_cmp).unwrap();
        println!("{key} on {path}: {largest}");
        largest
    }

    #[test]
    fn both_architectures_give_the_probabilities_of_transformers() {
        for kind in KINDS {
            assert!(distance(&format!("{DATA}/{kind}"), kind, Path::F32) < 0.002, "{kind}");
            assert!(distance(&format!("{DATA}/{kind}"), kind, Path::Auto) < 0.1, "{kind}");
        }
    }

    #[test]
    fn the_usual_model_gives_the_probabilities_of_transformers() {
        assert!(distance(crate::DEFAULT_MODEL, "usual", Path::F32) < 0.005);
        assert!(distance(crate::DEFAULT_MODEL, "usual", Path::Auto) < 0.5);
    }
}
