//! How alike two spellings are.

use misheard_align::Aligner;

use crate::text::Vocabulary;

/// Letters past this many are not looked at: such a "word" is an unspaced sentence.
const MAX_LETTERS: usize = 128;

#[derive(Default)]
pub(super) struct Likeness {
    aligner: Aligner,
    letters: [Vec<u32>; 2],
}

impl Likeness {
    /// From 0 to 1: the share of letters that need no edit, with the spaces between words ignored.
    pub(super) fn of(&mut self, vocabulary: &Vocabulary, one: &[u32], other: &[u32]) -> f32 {
        for (letters, words) in self.letters.iter_mut().zip([one, other]) {
            letters.clear();
            for &word in words.iter().take(MAX_LETTERS) {
                letters.extend(vocabulary.text(word).chars().take(MAX_LETTERS).map(u32::from));
            }
        }
        let [one, other] = &self.letters;
        1.0 - self.aligner.distance(one, other) as f32 / one.len().max(other.len()).max(1) as f32
    }
}
