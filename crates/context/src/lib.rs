//! Corrects English words that fit the sound but not the sentence, by asking a masked language model.
#![doc(hidden)]
#![allow(missing_docs)]

mod homophones;
mod model;
mod passage;
mod rescoring;
mod vocabulary;
mod writing;

use misheard_correct::{Change, HypothesisWord, Suggester};
use misheard_kernels::Kernels;
use misheard_models::{Checkpoint, Downloads, Error};

use crate::model::Model;
use crate::rescoring::Rescorer;
use crate::vocabulary::Vocabulary;

/// It restores nearly as many words as BERT with half the layers, and is uncased, as many transcripts are.
pub const DEFAULT_MODEL: &str = "distilbert/distilbert-base-uncased";

pub struct Context {
    model: Model,
    vocabulary: Vocabulary,
}

impl Context {
    /// `name` is a folder, or a Hugging Face id with an optional `@revision`.
    pub fn load(name: &str, kernels: Kernels, downloads: Option<Downloads>) -> Result<Self, Error> {
        let checkpoint = Checkpoint::find(name, &misheard_models::bert::KINDS, downloads)?;
        let model = Model::load(&checkpoint, kernels)?;
        Ok(Self { vocabulary: Vocabulary::load(&checkpoint, model.vocabulary_size())?, model })
    }

    /// The commit on the hub, or a hash of the weights.
    pub fn revision(&self) -> &str {
        &self.model.revision
    }
}

impl Suggester for Context {
    fn suggest(&self, words: &[HypothesisWord]) -> Vec<Change> {
        Rescorer::new(&self.model, &self.vocabulary, words).changes()
    }
}

/// English, of any country. A tag that goes on to name a dialect, as `en-scotland` does, is like `pcm`: the model
/// would take its grammar for mistakes.
pub fn applies_to(language_tag: &str) -> bool {
    let tag = misheard_core::language_tag(language_tag).to_ascii_lowercase();
    let mut parts = tag.split('-');
    let is_region_or_script = |part: &str| part.len() == 2 || part == "latn" || part.parse::<u16>().is_ok();
    parts.next() == Some("en") && parts.all(is_region_or_script)
}
