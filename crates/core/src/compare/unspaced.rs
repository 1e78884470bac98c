//! Text without spaces, which counting words gets wrong.

use super::Comparer;
use crate::Unit;
use crate::text::{Marks, is_unspaced};

/// A "word" with this many letters of an unspaced script is a phrase.
const PHRASE_LETTERS: usize = 5;
/// Thai and its neighbours spell with far more letters than Chinese does.
const PHRASE_LETTERS_SOUTH_EAST_ASIA: usize = 16;

impl Comparer<'_> {
    /// Of the reference last compared.
    pub(crate) fn counts_phrases_as_words(&self) -> bool {
        let reference = &self.aligned.reference;
        let tokenizer = &self.tokenizer;
        let is_phrase = |&id: &u32| {
            let letters = tokenizer.vocabulary().text(id).chars().filter(|&c| is_unspaced(c));
            letters.clone().filter(|&c| c >= '\u{3400}').count() >= PHRASE_LETTERS
                || letters.count() >= PHRASE_LETTERS_SOUTH_EAST_ASIA
        };
        reference.marks.contains(Marks::UNSPACED)
            && tokenizer.rules().unit == Unit::Word
            && (reference.len() == 1 || reference.ids.iter().any(is_phrase))
    }
}
