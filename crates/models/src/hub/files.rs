//! Which files a model needs beside its `config.json` and its weights.

use crate::checkpoint::{CONFIG, TOKENIZER};
use crate::{Checkpoint, bert, weights};

pub(super) const TOKENIZER_PARTS: [&str; 3] = ["vocab.json", "merges.txt", "added_tokens.json"];
/// Transformers 5 keeps the settings of the features in the first, and earlier versions in the second.
pub(crate) const FEATURE_SETTINGS: [&str; 2] = ["processor_config.json", "preprocessor_config.json"];

/// Each is fetched if the model has it.
pub(super) fn settings(kind: &str) -> &'static [&'static str] {
    match kind {
        "whisper" => &["generation_config.json"],
        // What sentence-transformers keeps beside an encoder.
        _ if bert::KINDS.contains(&kind) => &["modules.json", "1_Pooling/config.json", "sentence_bert_config.json"],
        _ => &[
            FEATURE_SETTINGS[0],
            FEATURE_SETTINGS[1],
            "tokenizer_config.json",
            "special_tokens_map.json",
            "vocab.json",
            "added_tokens.json",
        ],
    }
}

/// Python fetches only what it is asked for, so a model in the cache may lack its tokenizer.
pub(super) fn is_whole(checkpoint: &Checkpoint) -> bool {
    let holds_tensors = |file: &str| weights::holds_tensors(&checkpoint.folder.join(file));
    if checkpoint.is_adapter() {
        return checkpoint.adapter_file().is_ok_and(holds_tensors);
    }
    let Ok(Some(kind)) = checkpoint.kind() else { return false };
    let has = |file: &&str| checkpoint.has(file);
    let has_settings = match settings(&kind).contains(&FEATURE_SETTINGS[0]) {
        true if is_only_pretrained(checkpoint) => true,
        true => FEATURE_SETTINGS.iter().any(has) && [TOKENIZER, "vocab.json"].iter().any(has),
        false => checkpoint.has(TOKENIZER) || TOKENIZER_PARTS.iter().all(has),
    };
    has_settings && checkpoint.weight_files().is_ok_and(|files| files.iter().all(|file| holds_tensors(file)))
}

/// Such as XLS-R, the base of many adapters. It has no vocabulary to wait for.
fn is_only_pretrained(checkpoint: &Checkpoint) -> bool {
    let config = checkpoint.json::<serde_json::Value>(CONFIG).unwrap_or_default();
    config["architectures"][0].as_str().is_some_and(|class| class.ends_with("PreTraining") || class.ends_with("Model"))
}
