//! One term, set beside a run of recognised words.

use std::ops::Range;

use super::odds::Evidence;
use crate::distance::{Form, shared_ends};
use crate::language::Language;
use crate::rewrite::{Capitals, Case, rewrite};
use crate::word::{Word, form_of, is_unbroken, same_digits};
use crate::{Change, Layer};

/// How many more words than it has a term may be recognised as.
pub(super) const MORE_WORDS: usize = 2;
/// How many of a term's sounds may be misheard, and what share of them.
pub(super) const MAX_EDITS: f32 = 3.0;
const MAX_MISHEARD: f32 = 0.4;
/// A term with fewer letters sounds like too much else.
const MIN_LETTERS: usize = 3;
/// From this Zipf frequency up, "shell" is more likely a shell than Shell.
const EVERYDAY: f32 = 3.5;

pub(super) struct Term {
    pub text: String,
    pub words: Vec<Word>,
    pub form: Form,
    pub capitals: Capitals,
}

pub(super) struct Run<'a> {
    pub words: &'a [Word],
    pub form: Form,
    /// Its position in its line.
    pub start: usize,
    pub case: Case,
}

pub(super) struct Candidate {
    pub log_odds: f32,
    pub change: Change,
}

impl Term {
    /// The capitals of a term that was recognised right, unless it may be everyday words.
    pub fn recase(&self, hypothesis: &[Word], words: Range<usize>, case: Case) -> Option<Candidate> {
        let is_distinct = self.words.iter().any(|word| word.zipf < EVERYDAY) && self.form.letters.len() >= MIN_LETTERS;
        let applies = is_distinct && self.capitals == Capitals::Meant && hypothesis.len() == self.words.len();
        if !applies || !self.text.contains(char::is_uppercase) || !is_unbroken(hypothesis) {
            return None;
        }
        let to = rewrite(hypothesis, case, &self.words, self.capitals);
        let from = Vec::from_iter(hypothesis.iter().map(|word| word.text.as_str())).join(" ");
        let reason = format!("the term \"{}\" is written so", self.text);
        (to != from && to.to_lowercase() == from.to_lowercase())
            .then_some(Candidate { log_odds: 0.0, change: Change { words, to, layer: Layer::Terms, reason } })
    }

    /// The change that makes the run this term, if the odds are for it.
    pub fn weigh(&self, run: &Run, prior: f32, language: &Language) -> Option<Candidate> {
        let &Run { words: run, ref form, start, case } = run;
        if self.form.letters.len() < MIN_LETTERS || run.len() > self.words.len() + MORE_WORDS {
            return None;
        }
        let sound_distance = form.sound_distance(&self.form);
        if sound_distance > (MAX_MISHEARD * self.form.sounds.len() as f32).min(MAX_EDITS) {
            return None;
        }
        let (before, after) = shared_ends(run, &self.words, |a, b| a.key == b.key);
        let hypothesis = &run[before..run.len() - after];
        let wanted = &self.words[before..self.words.len() - after];
        let is_word = |words: &[Word]| {
            words.first().zip(words.last()).is_some_and(|(a, b)| !a.key.is_empty() && !b.key.is_empty())
        };
        if !is_word(hypothesis) || !is_word(wanted) || !is_unbroken(hypothesis) || !same_digits(form, &self.form) {
            return None;
        }
        // Most languages inflect names, and the list has only one form of each.
        let (stem, _) = form.shared_ends(&self.form);
        let is_inflected =
            stem + 1 >= self.form.letters.len() || stem + 2 >= form.letters.len().max(self.form.letters.len());
        if !language.is_english && is_inflected && sound_distance > 0.0 {
            return None;
        }
        let letter_distance = form.letter_distance(&self.form);
        // A neighbour that brings the words no nearer to the term was said beside it.
        let is_as_near = |shorter: &[Word]| {
            let form = form_of(shorter);
            form.sound_distance(&self.form) + form.letter_distance(&self.form) <= sound_distance + letter_distance
        };
        if run.len() > 1 && (is_as_near(&run[1..]) || is_as_near(&run[..run.len() - 1])) {
            return None;
        }
        let agreeing_rarity = run[..before].iter().chain(&run[run.len() - after..]).map(|word| word.rarity).sum();
        let log_odds =
            Evidence { hypothesis, wanted, agreeing_rarity, sound_distance, letter_distance }.log_odds(prior);
        (log_odds > 0.0).then(|| {
            let how = if sound_distance <= letter_distance { "sounds" } else { "is spelt" };
            let change = Change {
                words: start + before..start + run.len() - after,
                to: rewrite(hypothesis, case, wanted, self.capitals),
                layer: Layer::Terms,
                reason: format!("{how} like the term \"{}\"", self.text),
            };
            Candidate { log_odds, change }
        })
    }
}
