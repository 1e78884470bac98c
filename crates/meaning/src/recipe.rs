//! What sentence-transformers' files beside the weights say to do with the encoder.

use std::collections::BTreeMap;

use misheard_models::bert::Config;
use misheard_models::{Checkpoint, Error};
use serde::Deserialize;
use serde_json::Value;

const MODULES: &str = "modules.json";
const POOLING: &str = "1_Pooling/config.json";
const MIN_TOKENS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pooling {
    Mean,
    FirstToken,
}

pub(crate) struct Recipe {
    pub pooling: Pooling,
    pub max_tokens: usize,
}

#[derive(Deserialize)]
struct Module {
    r#type: String,
}

#[derive(Default, Deserialize)]
struct Limits {
    max_seq_length: Option<usize>,
}

impl Recipe {
    /// A plain encoder has none of the files, and its tokens are averaged.
    pub(crate) fn read(checkpoint: &Checkpoint, config: &Config) -> Result<Self, Error> {
        let modules: Vec<Module> = checkpoint.optional_json(MODULES)?;
        let mut kinds = modules.iter().filter_map(|module| module.r#type.rsplit('.').next());
        if let Some(kind) = kinds.find(|kind| !["Transformer", "Pooling", "Normalize"].contains(kind)) {
            return Err(checkpoint.error_in(MODULES, format!("it has a {kind} module, which is not supported")));
        }
        let settings: BTreeMap<String, Value> = checkpoint.optional_json(POOLING)?;
        let modes = settings.iter().filter_map(|(key, value)| match key.strip_prefix("pooling_mode")? {
            "" => Some(value.as_str().unwrap_or("several")),
            mode => (*value == true).then_some(mode),
        });
        let pooling = match Vec::from_iter(modes)[..] {
            [] | ["mean" | "_mean_tokens"] => Pooling::Mean,
            ["cls" | "_cls_token"] => Pooling::FirstToken,
            _ => {
                return Err(checkpoint.error_in(POOLING, "only pooling by the mean or by the first token is supported"));
            }
        };
        let limits: Limits = checkpoint.optional_json("sentence_bert_config.json")?;
        let max_tokens = limits.max_seq_length.unwrap_or(usize::MAX).clamp(MIN_TOKENS, config.max_position_embeddings);
        Ok(Self { pooling, max_tokens })
    }
}
