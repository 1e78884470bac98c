//! The pieces of a SentencePiece model.

use misheard_models::{Checkpoint, Error};
use tokenizers::{Model, Tokenizer};

use crate::config::Config;

/// Stands for the space before a word.
const SPACE: &str = "▁";

pub(crate) struct Vocabulary {
    /// Of each token. Those that are not text, such as `<unk>` and `<|nospeech|>`, have none.
    bytes: Vec<Vec<u8>>,
    tokenizer: Tokenizer,
}

impl Vocabulary {
    pub fn read(checkpoint: &Checkpoint, config: &Config) -> Result<Self, Error> {
        if !checkpoint.has("tokenizer.json") {
            return Err(Error::new(
                &checkpoint.name,
                "it has no tokenizer.json; copy that of the model it was tuned from",
            ));
        }
        let tokenizer = checkpoint.tokenizer()?;
        let bytes = |id: u32| match tokenizer.id_to_token(id) {
            _ if id == config.blank_token_id => Some(Vec::new()),
            piece => piece.map(|piece| bytes_of(&piece)),
        };
        let bytes: Option<Vec<_>> = (0..config.vocab_size as u32).map(bytes).collect();
        let bytes = bytes.filter(|bytes| tokenizer.get_model().get_vocab_size() <= bytes.len()).ok_or_else(|| {
            let cause = format!("it does not have the model's {} tokens, so it belongs to another", config.vocab_size);
            checkpoint.error_in("tokenizer.json", cause)
        })?;
        Ok(Self { bytes, tokenizer })
    }

    pub fn bytes(&self, token: u32) -> &[u8] {
        self.bytes.get(token as usize).map_or(&[], Vec::as_slice)
    }

    pub fn continues_word(&self, token: u32) -> bool {
        String::from_utf8_lossy(self.bytes(token)).starts_with(char::is_alphanumeric)
    }

    /// Nothing for a text that has a letter which the model cannot write.
    pub fn encode(&self, text: &str) -> Vec<u32> {
        let pieces = self.tokenizer.get_model().tokenize(&text.replace(' ', SPACE)).unwrap_or_default();
        let tokens = Vec::from_iter(pieces.iter().map(|piece| piece.id));
        if tokens.iter().any(|&token| self.bytes(token).is_empty()) { Vec::new() } else { tokens }
    }
}

fn bytes_of(piece: &str) -> Vec<u8> {
    match piece.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')) {
        Some(name) => Vec::from_iter(name.strip_prefix("0x").and_then(|digits| u8::from_str_radix(digits, 16).ok())),
        None => piece.replace(SPACE, " ").into_bytes(),
    }
}
