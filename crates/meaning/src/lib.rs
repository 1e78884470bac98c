//! Sentence embeddings from a BERT or DistilBERT checkpoint, as sentence-transformers computes them.
#![doc(hidden)]
#![allow(missing_docs)]

mod recipe;

use std::fmt;
use std::panic::RefUnwindSafe;

use misheard_core::SentenceModel;
use misheard_kernels::{Kernels, Path};
pub use misheard_models::Error;
use misheard_models::bert::{self, Config, Encoder};
use misheard_models::{Checkpoint, Downloads, Scratch, Weights};
use rayon::{ThreadPool, ThreadPoolBuilder};
use tokenizers::{Tokenizer, TruncationParams};

use crate::recipe::{Pooling, Recipe};

/// It knows fifty languages, and the points of meaning were fitted with it.
pub const DEFAULT_MODEL: &str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";
const TOKENIZER: &str = "tokenizer.json";
/// A passage of a row has about this many tokens.
const MIN_POSITIONS: usize = 64;

pub struct Sentences {
    name: String,
    tokenizer: Tokenizer,
    encoder: Encoder,
    recipe: Recipe,
    /// Shared by all threads that score, so that a set of few rows uses every core and no more.
    pool: ThreadPool,
}

impl Sentences {
    /// `name` is a folder, or a Hugging Face id with an optional `@revision`. No `threads` is all cores.
    pub fn load(name: &str, threads: Option<usize>, downloads: Option<Downloads>) -> Result<Self, Error> {
        let checkpoint = Checkpoint::find(name, &bert::KINDS, downloads)?;
        let config = Config::read(&checkpoint, MIN_POSITIONS)?;
        let recipe = Recipe::read(&checkpoint, &config)?;
        let pool = ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build();
        let pool = pool.map_err(|error| Error::new(name, error))?;
        let kernels = Kernels::new(Path::Auto).expect("every processor has a path");
        let weights = Weights::open(&checkpoint, config.names().prefix, kernels)?;
        let (tokenizer, encoder) =
            pool.join(|| tokenizer(&checkpoint, &config, &recipe), || Encoder::load(&weights, &config));
        let encoder = encoder?;
        // A folder may lie elsewhere on each machine of a cluster, so its weights alone name it.
        let name = match (&checkpoint.commit, weights.finish()?) {
            (Some(_), commit) => format!("{}@{commit:.8}", name.split_once('@').map_or(name, |parts| parts.0)),
            (None, hash) => hash.replace(':', "-"),
        };
        Ok(Self { name, tokenizer: tokenizer?, encoder, recipe, pool })
    }
}

fn tokenizer(checkpoint: &Checkpoint, config: &Config, recipe: &Recipe) -> Result<Tokenizer, Error> {
    let fault = |cause: tokenizers::Error| checkpoint.error_in(TOKENIZER, cause);
    let mut tokenizer = checkpoint.tokenizer()?;
    let truncation = TruncationParams { max_length: recipe.max_tokens, ..TruncationParams::default() };
    tokenizer.with_padding(None).with_truncation(Some(truncation)).map_err(fault)?;
    // A transcript that says [SEP] means those letters.
    tokenizer.set_encode_special_tokens(true);
    if tokenizer.get_vocab_size(false) > config.vocab_size {
        let cause = format!("it has more than the model's {} tokens, so it is another model's", config.vocab_size);
        return Err(checkpoint.error_in(TOKENIZER, cause));
    }
    Ok(tokenizer)
}

impl SentenceModel for Sentences {
    fn name(&self) -> &str {
        &self.name
    }

    /// A text that gives no token has no direction, and is as far as can be from every other.
    fn embed(&self, text: &str) -> Vec<f32> {
        let width = self.encoder.words.inputs();
        let encoding = self.tokenizer.encode_fast(text, true).unwrap_or_default();
        let is_known = |&token: &u32| (token as usize) < self.encoder.words.outputs();
        let tokens = Vec::from_iter(encoding.get_ids().iter().copied().filter(is_known));
        let mut sum = vec![0.0; width];
        if !tokens.is_empty() {
            let pooled = Vec::from_iter(0..if self.recipe.pooling == Pooling::Mean { tokens.len() } else { 1 });
            let rows = self.pool.install(|| self.encoder.encode(&tokens, &pooled, &mut Scratch::default()));
            rows.chunks_exact(width).for_each(|row| sum.iter_mut().zip(row).for_each(|(sum, value)| *sum += value));
        }
        let length = sum.iter().map(|value| value * value).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
        sum.iter().map(|value| value / length).collect()
    }
}

/// Nothing in it changes once it is loaded.
impl RefUnwindSafe for Sentences {}

impl fmt::Debug for Sentences {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.name)
    }
}
