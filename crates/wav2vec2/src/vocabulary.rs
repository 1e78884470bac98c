//! The labels of a CTC layer, as Transformers' `Wav2Vec2CTCTokenizer` stores them.

use std::collections::HashMap;

use misheard_core::language_tag;
use misheard_models::{Checkpoint, Error};
use serde::Deserialize;
use serde_json::Value;

const VOCABULARY: &str = "vocab.json";
const SETTINGS: &str = "tokenizer_config.json";
/// An output layer may be padded, and often has outputs for special tokens that no file lists.
const MAX_UNLISTED: usize = 8;

pub(crate) struct Vocabulary {
    /// Of each label: a space for the one between words, and nothing for the blank and the like.
    texts: Vec<String>,
    labels: HashMap<String, u32>,
    /// The codes of its language, if the checkpoint lists several and is set to one.
    pub languages: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Settings {
    do_lower_case: bool,
    target_lang: Option<String>,
    tokenizer_class: Option<String>,
    /// These are each a text, or an object with one as its `content`.
    word_delimiter_token: Value,
    pad_token: Value,
    unk_token: Value,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "labels with their numbers, or such a table for each language")]
enum Stored {
    Labels(HashMap<String, u32>),
    ByLanguage(HashMap<String, HashMap<String, u32>>),
}

impl Vocabulary {
    /// `size` is the number of the model's outputs.
    pub fn read(checkpoint: &Checkpoint, size: usize) -> Result<Self, Error> {
        if !checkpoint.has(VOCABULARY) {
            return Err(Error::new(&checkpoint.name, "it has no vocab.json; copy the one that it was trained with"));
        }
        let settings: Settings = checkpoint.optional_json(SETTINGS)?;
        if let Some(class) = settings.tokenizer_class.as_ref().filter(|class| class.contains("Phoneme")) {
            return Err(
                checkpoint.error_in(SETTINGS, format!("{class} writes phonemes, and only letters are supported"))
            );
        }
        let mut languages = Vec::new();
        let mut ids = match checkpoint.json(VOCABULARY)? {
            Stored::Labels(ids) => ids,
            Stored::ByLanguage(mut tables) => {
                let target = settings.target_lang.clone().unwrap_or_default();
                if tables.len() > 1 {
                    languages = vec![language_tag(&target), target.clone()];
                    languages.dedup();
                }
                let cause = "its target_lang must name one of the languages of vocab.json";
                tables.remove(&target).ok_or_else(|| checkpoint.error_in(SETTINGS, cause))?
            }
        };
        let mut texts = vec![None; size];
        // Some that were saved beside a table for each language belong to another of them.
        for (label, id) in checkpoint.optional_json::<HashMap<String, u32>>("added_tokens.json")? {
            if (id as usize) < size && !ids.values().any(|&taken| taken == id) {
                ids.entry(label).or_insert(id);
            }
        }
        let mut fits = true;
        for (label, id) in ids {
            let text = settings.text_of(&label);
            match texts.get_mut(id as usize) {
                Some(slot) => *slot = Some(text),
                None => fits &= text.is_empty(),
            }
        }
        if !fits || texts.iter().filter(|text| text.is_none()).count() > MAX_UNLISTED {
            return Err(checkpoint.error_in(
                VOCABULARY,
                format!("it does not have the model's {size} labels, so it belongs to another"),
            ));
        }
        let texts = Vec::from_iter(texts.into_iter().map(Option::unwrap_or_default));
        Ok(Self { labels: texts.iter().cloned().zip(0..).collect(), texts, languages })
    }

    pub fn text(&self, label: u32) -> &str {
        &self.texts[label as usize]
    }

    /// The label between words.
    pub fn space(&self) -> Option<u32> {
        self.labels.get(" ").copied()
    }

    /// In whichever case the model writes. Punctuation that it lacks parts words, or at their ends is left out.
    /// Nothing for a text that has a letter which it lacks.
    pub fn encode(&self, text: &str) -> Vec<u32> {
        let label = |letter: char| {
            let forms = [letter.to_string(), letter.to_lowercase().to_string(), letter.to_uppercase().to_string()];
            forms.iter().find_map(|form| self.labels.get(form).copied())
        };
        let space = self.space();
        let labels = text.chars().map(|letter| label(letter).or(space.filter(|_| !letter.is_alphanumeric())));
        let mut labels: Vec<u32> = labels.collect::<Option<_>>().unwrap_or_default();
        labels.dedup_by(|a, b| a == b && Some(*a) == space);
        labels.pop_if(|last| Some(*last) == space);
        labels
    }
}

impl Settings {
    fn text_of(&self, label: &str) -> String {
        let content = |token: &Value| token.get("content").unwrap_or(token).as_str().map(str::to_owned);
        let is_in_brackets =
            [['<', '>'], ['[', ']']].iter().any(|&[open, close]| label.starts_with(open) && label.ends_with(close));
        if label == content(&self.word_delimiter_token).as_deref().unwrap_or("|") {
            " ".to_owned()
        } else if is_in_brackets
            || [&self.pad_token, &self.unk_token].into_iter().any(|token| content(token).as_deref() == Some(label))
        {
            String::new()
        } else if self.do_lower_case {
            label.to_lowercase()
        } else {
            label.to_owned()
        }
    }
}
