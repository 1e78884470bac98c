//! Tokens: the bytes that each stands for, and those with a special meaning.

use std::collections::HashMap;
use std::sync::OnceLock;

use misheard_models::{Checkpoint, Error};
use serde::Deserialize;
use tokenizers::Tokenizer;
use tokenizers::models::bpe::BPE;
use tokenizers::pre_tokenizers::byte_level::ByteLevel;

use crate::config::Config;

const TOKENIZER: &str = "tokenizer.json";
/// The vocabularies of the English-only models are smaller.
const MIN_MULTILINGUAL_TOKENS: usize = 51_865;

pub(crate) struct Vocabulary {
    /// Of each token before `end`, which are all that are text.
    bytes: Vec<Box<[u8]>>,
    pub end: u32,
    pub start: u32,
    pub previous: u32,
    pub transcribe: u32,
    pub translate: u32,
    /// A lone space.
    pub blank: Option<u32>,
    pub no_timestamps: u32,
    pub no_speech: u32,
    /// Empty for an English-only model.
    pub languages: Vec<(String, u32)>,
    /// Brackets, notes and the like, which Whisper writes for sounds.
    pub suppressed: Vec<u32>,
    checkpoint: Checkpoint,
    /// Slow to build and large, and only prompts and terms need it.
    encoder: OnceLock<Result<Tokenizer, Error>>,
}

#[derive(Deserialize)]
struct TokenizerFile {
    added_tokens: Vec<Added>,
    model: TokenizerModel,
}

#[derive(Deserialize)]
struct Added {
    id: u32,
    content: String,
}

#[derive(Deserialize)]
struct TokenizerModel {
    vocab: HashMap<String, u32>,
}

fn read_ids(checkpoint: &Checkpoint) -> Result<HashMap<String, u32>, Error> {
    if checkpoint.has(TOKENIZER) {
        let TokenizerFile { added_tokens, model: TokenizerModel { mut vocab } } = checkpoint.json(TOKENIZER)?;
        vocab.extend(added_tokens.into_iter().map(|added| (added.content, added.id)));
        Ok(vocab)
    } else if checkpoint.has("vocab.json") {
        let mut ids: HashMap<String, u32> = checkpoint.json("vocab.json")?;
        ids.extend(checkpoint.json::<HashMap<String, u32>>("added_tokens.json")?);
        Ok(ids)
    } else {
        Err(Error::new(&checkpoint.name, "it has no tokenizer.json; copy that of the model it was tuned from"))
    }
}

/// Byte-level BPE writes a printable byte as itself, and the others as U+0100 and on, in order.
fn byte_of(letter: char) -> Option<u8> {
    let unprintable = (0..=0x20).chain(0x7F..=0xA0).chain([0xAD]);
    u8::try_from(letter).ok().or_else(|| unprintable.clone().nth(letter as usize - 0x100))
}

impl Vocabulary {
    pub fn read(checkpoint: &Checkpoint, config: &Config) -> Result<Self, Error> {
        let mut ids = read_ids(checkpoint)?;
        ids.retain(|_, id| (*id as usize) < config.vocab_size);
        let id = |name: &str| {
            let cause = format!("its tokenizer has no token <|{name}|>, so it does not belong to this model");
            ids.get(&format!("<|{name}|>")).copied().ok_or_else(|| Error::new(&checkpoint.name, cause))
        };
        let end = id("endoftext")?;
        let start = id("startoftranscript")?;
        let translate = id("translate")?;
        let is_multilingual = config.generation.is_multilingual.unwrap_or(config.vocab_size >= MIN_MULTILINGUAL_TOKENS);
        let mut bytes = vec![Box::default(); end as usize];
        let mut languages = Vec::new();
        for (text, &id) in &ids {
            if id < end {
                bytes[id as usize] = text.chars().filter_map(byte_of).collect();
            } else if is_multilingual && start < id && id < translate {
                languages.push((text.trim_matches(['<', '|', '>']).to_owned(), id));
            }
        }
        languages.sort();
        let suppressed = config.generation.suppress_tokens.iter().flatten().filter_map(|&id| u32::try_from(id).ok());
        Ok(Self {
            bytes,
            end,
            start,
            previous: id("startofprev")?,
            transcribe: id("transcribe")?,
            translate,
            blank: ids.get("Ġ").copied().filter(|&id| id < end),
            no_timestamps: id("notimestamps")?,
            no_speech: id("nospeech").or_else(|_| id("nocaptions"))?,
            languages,
            suppressed: suppressed.filter(|&id| id < end).collect(),
            checkpoint: checkpoint.clone(),
            encoder: OnceLock::new(),
        })
    }

    pub fn bytes(&self, token: u32) -> &[u8] {
        self.bytes.get(token as usize).map_or(&[], |bytes| bytes)
    }

    /// Text stays text: "<|en|>" in a prompt is spelt out.
    pub fn encode(&self, text: &str) -> Result<Vec<u32>, misheard_speech::Error> {
        let broken = |error| Error::new(&self.checkpoint.name, format!("its tokenizer: {error}"));
        let encoder = self.encoder.get_or_init(|| self.build_encoder().map_err(broken));
        let encoded = encoder.as_ref().map_err(Error::clone).and_then(|it| it.encode_fast(text, false).map_err(broken));
        let encoded = encoded.map_err(|error| misheard_speech::Error::Model(error.into()))?;
        Ok(encoded.get_ids().iter().copied().filter(|&id| id < self.end).collect())
    }

    fn build_encoder(&self) -> tokenizers::Result<Tokenizer> {
        let path = |file: &str| self.checkpoint.path(file).to_string_lossy().into_owned();
        let mut tokenizer = match self.checkpoint.has(TOKENIZER) {
            true => Tokenizer::new(self.checkpoint.tokenizer()?.get_model().clone()),
            false => Tokenizer::new(BPE::from_file(&path("vocab.json"), &path("merges.txt")).build()?),
        };
        tokenizer.with_pre_tokenizer(Some(ByteLevel::new(false, true, true)));
        Ok(tokenizer)
    }

    /// `None` for an English-only model.
    pub fn language_token(&self, code: &str) -> Option<u32> {
        self.languages.iter().find(|(known, _)| known == code).map(|&(_, token)| token)
    }
}
