//! Dictated marks that their context alone could not tell from nouns, settled by what the reference has there.

use super::{Aligned, Comparer};
use crate::text::{Dictation, Place, Tokens};
use crate::{Op, Transcript, Unit};

impl Comparer<'_> {
    /// Drops an inserted "period" where the reference has that mark, and brings back a dropped one where it has the word.
    pub(super) fn settle_dictated_marks(&mut self, reference: &Transcript, hypothesis: &Transcript) {
        let rules = self.tokenizer.rules();
        if rules.unit != Unit::Word {
            return;
        }
        let Some(dictation) = Dictation::of(&rules.language) else { return };
        let aligned = &self.aligned;
        if aligned.reference.places.len() + aligned.hypothesis.places.len()
            < aligned.reference.len() + aligned.hypothesis.len()
        {
            return;
        }
        let vocabulary = self.tokenizer.vocabulary();
        let mut settled = Aligned { reference: aligned.reference.clone(), ..Aligned::default() };
        settled.hypothesis.marks = aligned.hypothesis.marks;
        for step in aligned.steps() {
            let mut op = step.op;
            if op == Op::Insert {
                let symbol = dictation.symbol(vocabulary.text(aligned.hypothesis.ids[step.hypothesis]));
                let is_in_reference = |symbol: char| {
                    let mut between = words_before(&reference.text, &aligned.reference, step.reference);
                    between.any(|(_, word)| word.contains(symbol) || dictation.symbol(word) == Some(symbol))
                };
                if symbol.is_some_and(is_in_reference) {
                    continue;
                }
            } else if op == Op::Delete {
                let id = aligned.reference.ids[step.reference];
                let name = vocabulary.text(id);
                let taken = settled.hypothesis.places.last().map_or(0, |place| place.end);
                let is_name =
                    |word: &str| word.trim_end_matches(|c: char| c.is_ascii_punctuation()).eq_ignore_ascii_case(name);
                let dropped = dictation.symbol(name).and_then(|_| {
                    let mut between = words_before(&hypothesis.text, &aligned.hypothesis, step.hypothesis);
                    between.find(|&(start, word)| start >= taken && is_name(word))
                });
                if let Some((start, _)) = dropped {
                    let place =
                        Place { start, end: start + name.len() as u32, ..aligned.reference.places[step.reference] };
                    settled.hypothesis.push(id, place);
                    op = Op::Hit;
                }
            }
            if let Some(at) = step.hypothesis() {
                settled.hypothesis.copy(&aligned.hypothesis, at..at + 1);
            }
            settled.ops.push(op);
        }
        self.aligned = settled;
    }
}

/// What stands in `text` between the token `at` and the one before it, each with its start.
fn words_before<'a>(text: &'a str, tokens: &Tokens, at: usize) -> impl Iterator<Item = (u32, &'a str)> + use<'a> {
    let start = at.checked_sub(1).map_or(0, |before| tokens.places[before].span().end);
    let end = tokens.places.get(at).map_or(text.len(), |place| place.span().start);
    let between = text.get(start..end).unwrap_or_default();
    // A mark or two. More is other speakers' text, or a reading that was not taken.
    between.split_whitespace().take(3).map(|word| ((word.as_ptr().addr() - text.as_ptr().addr()) as u32, word))
}
