//! A masked language model: the probability of each token at chosen positions.

use misheard_kernels::{Activation, Kernels, Matrix};
use misheard_models::bert::{Config, Encoder, ROLE};
use misheard_models::{Checkpoint, Error, Norm, Scratch, Weights};

/// The longest input.
pub(crate) const MAX_POSITIONS: usize = 128;

pub(crate) struct Model {
    kernels: Kernels,
    /// Its word embeddings are the output too.
    encoder: Encoder,
    head: Matrix,
    head_norm: Norm,
    pub revision: String,
}

impl Model {
    pub fn load(checkpoint: &Checkpoint, kernels: Kernels) -> Result<Self, Error> {
        let config = Config::read(checkpoint, MAX_POSITIONS)?;
        if config.tie_word_embeddings == Some(false) {
            let cause = "only a model whose output shares its word embeddings is supported";
            return Err(checkpoint.error_in("config.json", cause));
        }
        let names = config.names();
        let width = config.hidden_size;
        let weights = Weights::open(checkpoint, names.prefix, kernels)?;
        if !weights.has(names.word_biases) {
            let cause = "it has no layer that predicts words; give a model saved for the task fill-mask";
            return Err(Error::new(&checkpoint.name, cause));
        }
        let mut encoder = Encoder::load(&weights, &config)?;
        encoder.words.biases_mut().copy_from_slice(&weights.values(names.word_biases, &[config.vocab_size])?);
        Ok(Self {
            kernels,
            encoder,
            head: weights.linear(&[names.head], [width, width], ROLE)?,
            head_norm: config.norm(&weights, names.head_norm)?,
            revision: weights.finish()?,
        })
    }

    pub fn vocabulary_size(&self) -> usize {
        self.encoder.words.outputs()
    }

    /// For each of `wanted`, which is not empty, the log-probability of every token at that position of `tokens`.
    pub fn predict(&self, tokens: &[u32], wanted: &[usize]) -> Vec<Vec<f32>> {
        let mut scratch = Scratch::default();
        let stream = self.encoder.encode(tokens, wanted, &mut scratch);
        let mut product = Vec::new();
        scratch.project(&self.head, &stream, &mut product);
        self.kernels.activate(Activation::Gelu, &mut product);
        scratch.project(&self.encoder.words, &self.head_norm.apply(&product), &mut product);
        let normalised = |logits: &[f32]| {
            let total = self.kernels.log_sum_exp(logits);
            logits.iter().map(|logit| logit - total).collect()
        };
        product.chunks_exact(self.vocabulary_size()).map(normalised).collect()
    }
}

#[cfg(test)]
mod tests {
    use misheard_kernels::Path;
    use misheard_models::bert::KINDS;
    use serde_json::Value;

    use super::*;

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
