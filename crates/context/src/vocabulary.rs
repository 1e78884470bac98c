//! Words to the model's tokens.

use misheard_models::{Checkpoint, Error};
use tokenizers::Tokenizer;

const TOKENIZER: &str = "tokenizer.json";
/// The rest of a longer word says nothing about its neighbours.
pub(crate) const MAX_TOKENS_IN_WORD: usize = 12;

pub(crate) struct Vocabulary {
    tokenizer: Tokenizer,
    pub start: u32,
    pub end: u32,
    pub mask: u32,
    pub unknown: u32,
    pub full_stop: u32,
    pub apostrophe: u32,
}

impl Vocabulary {
    /// `size` is how many tokens the model knows.
    pub fn load(checkpoint: &Checkpoint, size: usize) -> Result<Self, Error> {
        if !checkpoint.has(TOKENIZER) {
            return Err(Error::new(
                &checkpoint.name,
                "it has no tokenizer.json; copy that of the model it was tuned from",
            ));
        }
        let broken = |cause: tokenizers::Error| checkpoint.error_in(TOKENIZER, cause);
        let mut tokenizer = checkpoint.tokenizer()?;
        tokenizer.with_padding(None).with_truncation(None).map_err(broken)?;
        // A transcript that says [MASK] means those letters.
        tokenizer.set_encode_special_tokens(true);
        if tokenizer.get_vocab(true).into_values().any(|token| token as usize >= size) {
            let cause = format!("it has more than the model's {size} tokens, so it does not belong to this model");
            return Err(checkpoint.error_in(TOKENIZER, cause));
        }
        let [start, end, mask, unknown, full_stop, apostrophe] =
            ["[CLS]", "[SEP]", "[MASK]", "[UNK]", ".", "'"].map(|name| {
                tokenizer
                    .token_to_id(name)
                    .ok_or_else(|| checkpoint.error_in(TOKENIZER, format!("it has no token {name}")))
            });
        Ok(Self {
            start: start?,
            end: end?,
            mask: mask?,
            unknown: unknown?,
            full_stop: full_stop?,
            apostrophe: apostrophe?,
            tokenizer,
        })
    }

    pub fn tokens(&self, text: &str) -> Vec<u32> {
        match self.tokenizer.encode_fast(text.replace('’', "'"), false) {
            Ok(encoding) => encoding.get_ids().iter().copied().take(MAX_TOKENS_IN_WORD).collect(),
            Err(_) => vec![self.unknown],
        }
    }
}
