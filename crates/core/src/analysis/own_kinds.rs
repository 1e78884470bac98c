//! The words and phrases that the user gave a kind.

use super::phrase_ids;
use crate::text::{Marks, Phrases, Tokenizer, Tokens};
use crate::{ErrorKind, Kind, is_unspaced};

pub(super) struct OwnKinds {
    phrases: Phrases<ErrorKind>,
    /// For each token of the reference and of the hypothesis. Empty where nothing is listed.
    marked: [Vec<Option<ErrorKind>>; 2],
    /// The tokens of each phrase found, on each side.
    pub spans: [Vec<std::ops::Range<usize>>; 2],
}

impl OwnKinds {
    /// The tokenizer gives single words their built-in kinds, and cannot where it does not know where words end.
    pub(super) fn new(word_kinds: &[(String, ErrorKind)], tokenizer: &mut Tokenizer) -> Self {
        let mut phrases = Phrases::default();
        // Of two entries for one phrase the later wins, as it does in the tokenizer.
        for (phrase, kind) in word_kinds.iter().rev().filter(|entry| entry.1 != Kind::Reversal) {
            if kind.built_in().is_none() || phrase.contains(is_unspaced) {
                phrases.add(&phrase_ids(tokenizer, phrase), *kind);
            }
        }
        Self { phrases, marked: Default::default(), spans: Default::default() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.phrases.is_empty()
    }

    pub(super) fn mark(&mut self, sides: [&Tokens; 2]) {
        if self.is_empty() {
            return;
        }
        for ((marked, spans), tokens) in self.marked.iter_mut().zip(&mut self.spans).zip(sides) {
            spans.clear();
            marked.clear();
            marked.resize(tokens.len(), None);
            // Letters are units of their word's place, and a phrase may not start or end inside a spaced word.
            let is_edge = |at: usize| match at.checked_sub(1).map(|last| tokens.places[last]).zip(tokens.places.get(at))
            {
                Some((last, next)) => last.start != next.start || last.marks.contains(Marks::UNSPACED),
                None => true,
            };
            for (found, &kind) in self.phrases.find(&tokens.ids) {
                if is_edge(found.start) && is_edge(found.end) {
                    spans.extend(kind.built_in().is_none().then(|| found.clone()));
                    marked[found].fill(Some(kind));
                }
            }
        }
    }

    #[inline]
    pub(super) fn in_reference(&self, at: usize) -> Option<ErrorKind> {
        *self.marked[0].get(at)?
    }

    pub(super) fn in_hypothesis(&self, at: usize) -> Option<ErrorKind> {
        *self.marked[1].get(at)?
    }
}
