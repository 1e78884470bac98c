//! How much a row's errors cost a reader, in points that add over rows.
//!
//! `scripts/fit_severity.py` fits the points of letters and of meaning to people's choices.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::tally::{scaled, unscaled};
use crate::compare::{Aligned, ErrorRun};
use crate::text::{Tokens, Vocabulary};
use crate::{ErrorKind, Kind, is_default};

/// Chosen, and not fitted: with the usual weights it puts one critical error above any one error that is not.
const CRITICAL_FACTOR: u64 = 4;
const POINTS_PER_LETTER: f64 = 0.6;
const MAX_LETTERS_PER_ERROR: usize = 10;
/// A word that is replaced by another loses all its letters, and at least these, which puts it above any article.
const MIN_LETTERS_OF_A_REPLACED_WORD: usize = 5;
/// Adjacent errors are compared this many at a time, which bounds the work on unrelated text.
const STEPS_AT_ONCE: usize = 8;
const MAX_LETTERS_COMPARED: usize = STEPS_AT_ONCE * MAX_LETTERS_PER_ERROR;

/// Points by their reason, as whole millionths so that sums do not depend on their order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Severity {
    #[serde(skip_serializing_if = "is_default")]
    kinds: [u64; Kind::COUNT],
    #[serde(skip_serializing_if = "is_default")]
    own_kinds: BTreeMap<ErrorKind, u64>,
    #[serde(skip_serializing_if = "is_default")]
    letters: u64,
    #[serde(skip_serializing_if = "is_default")]
    meaning: u64,
}

impl Severity {
    pub fn total(&self) -> f64 {
        let parts = self.kinds.iter().chain(self.own_kinds.values()).chain([&self.letters, &self.meaning]);
        unscaled(parts.fold(0, |sum, &part| sum.saturating_add(part)))
    }

    /// The parts that are not zero: one for each kind of error, `letters` and `meaning`.
    pub fn parts(&self) -> BTreeMap<String, f64> {
        let built_in = Kind::VARIANTS.iter().map(|&kind| (kind.into(), self.kinds[kind as usize]));
        let own = self.own_kinds.iter().map(|(kind, &points)| (kind.as_str(), points));
        let parts = built_in.chain(own).chain([("letters", self.letters), ("meaning", self.meaning)]);
        parts.filter(|part| part.1 > 0).map(|(name, points)| (name.to_owned(), unscaled(points))).collect()
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.kinds.iter_mut().zip(other.kinds).for_each(|(sum, points)| *sum = sum.saturating_add(points));
        other.own_kinds.iter().for_each(|(&kind, &points)| self.add_error(kind, points, false));
        self.letters = self.letters.saturating_add(other.letters);
        self.meaning = self.meaning.saturating_add(other.meaning);
    }

    pub(super) fn add_error(&mut self, kind: ErrorKind, weight: u64, is_critical: bool) {
        let sum = match kind.built_in() {
            Some(kind) => &mut self.kinds[kind as usize],
            None => self.own_kinds.entry(kind).or_default(),
        };
        *sum = sum.saturating_add(weight.saturating_mul(if is_critical { CRITICAL_FACTOR } else { 1 }));
    }

    pub(super) fn set_letters(&mut self, letters: usize) {
        self.letters = letters as u64 * scaled(POINTS_PER_LETTER);
    }

    pub(super) fn set_meaning(&mut self, points: f64) {
        self.meaning = scaled(points);
    }
}

/// Counts the letters that errors lose or add. Spaces and fillers are not letters that a reader misses.
#[derive(Default)]
pub(super) struct Letters {
    said: String,
    written: String,
    places: LetterPlaces,
    /// In order, the positions in the next alignment's reference of the words for which another was written.
    pub replaced: Vec<usize>,
}

impl Letters {
    pub(super) fn changed(&mut self, aligned: &Aligned, runs: &[ErrorRun], vocabulary: &Vocabulary) -> usize {
        let mut changed = 0;
        let mut next_replaced = 0;
        let mut least = 0;
        for run in runs {
            for (step, number) in aligned.steps_of(run).zip(1..) {
                let said = letters(&aligned.reference, step.reference(), vocabulary);
                let written = letters(&aligned.hypothesis, step.hypothesis(), vocabulary);
                if step.reference().is_some_and(|at| self.replaced.get(next_replaced) == Some(&at)) {
                    next_replaced += 1;
                    let count = if said.is_ascii() { said.len() } else { said.chars().count() };
                    least += count.clamp(MIN_LETTERS_OF_A_REPLACED_WORD, MAX_LETTERS_PER_ERROR);
                }
                let errors = (number - 1) % STEPS_AT_ONCE + 1;
                let is_last = errors == STEPS_AT_ONCE || number == run.steps.len();
                let mut sides = [said, written];
                // Most errors stand alone, and need no copy.
                if errors > 1 || !is_last {
                    self.said += said;
                    self.written += written;
                    sides = [&self.said, &self.written];
                }
                if is_last {
                    let letters = lost_and_added(sides, &mut self.places);
                    changed += letters.max(std::mem::take(&mut least)).min(errors * MAX_LETTERS_PER_ERROR);
                    self.said.clear();
                    self.written.clear();
                }
            }
        }
        self.replaced.clear();
        changed
    }
}

#[inline(always)]
fn letters<'a>(tokens: &Tokens, at: Option<usize>, vocabulary: &'a Vocabulary) -> &'a str {
    let unit = at.filter(|&at| tokens.places[at].kind != Kind::Filler).map_or("", |at| vocabulary.text(tokens.ids[at]));
    // A space is a unit by itself, or carries a combining mark.
    unit.strip_prefix(' ').unwrap_or(unit)
}

/// [`outside_shared`], with a table for the short ASCII words that most are.
fn lost_and_added([one, other]: [&str; 2], places: &mut LetterPlaces) -> usize {
    const BITS: usize = u64::BITS as usize;
    if !(one.len().max(other.len()) <= BITS && one.is_ascii() && other.is_ascii()) {
        return outside_shared(&Vec::from_iter(one.chars()), &Vec::from_iter(other.chars()));
    }
    if one.is_empty() || other.is_empty() {
        return one.len() + other.len();
    }
    other.bytes().enumerate().for_each(|(at, letter)| places.0[usize::from(letter % 128)] |= 1 << (at % BITS));
    let unmatched = one.bytes().fold(u64::MAX, |unmatched, letter| {
        let matched = unmatched & places.0[usize::from(letter % 128)];
        unmatched.wrapping_add(matched) | (unmatched - matched)
    });
    other.bytes().for_each(|letter| places.0[usize::from(letter % 128)] = 0);
    one.len() + other.len() - 2 * unmatched.count_zeros() as usize
}

/// The letters outside the longest subsequence that both have, by the bit-parallel method of Allison and Dix.
fn outside_shared(one: &[char], other: &[char]) -> usize {
    let start = one.iter().zip(other).take_while(|(a, b)| a == b).count();
    let end = one[start..].iter().rev().zip(other[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    let [one, other] = [one, other].map(|letters| &letters[start..letters.len() - end]);
    if one.is_empty() || other.is_empty() {
        return one.len() + other.len();
    }
    let compared = &other[..other.len().min(MAX_LETTERS_COMPARED)];
    let places_of =
        |letter: char| compared.iter().rev().fold(0, |bits, &other| bits << 1 | u128::from(other == letter));
    let unmatched = one.iter().take(MAX_LETTERS_COMPARED).fold(u128::MAX, |unmatched, &letter| {
        let matched = unmatched & places_of(letter);
        unmatched.wrapping_add(matched) | (unmatched - matched)
    });
    one.len() + other.len() - 2 * unmatched.count_zeros() as usize
}

/// By ASCII letter, a bit for each place that has it. It is all zeros between uses.
struct LetterPlaces([u64; 128]);

impl Default for LetterPlaces {
    fn default() -> Self {
        Self([0; 128])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn the_shared_letters_are_those_of_a_full_matrix(one in "[abé水]{0,80}|[abc]{0,70}", other in "[abcé]{0,80}|[ab]{0,70}") {
            let found = lost_and_added([&one, &other], &mut LetterPlaces::default());
            let [one, other] = [one, other].map(|text| Vec::from_iter(text.chars()));
            let mut longest = vec![vec![0; other.len() + 1]; one.len() + 1];
            for (i, j) in (0..one.len()).flat_map(|i| (0..other.len()).map(move |j| (i, j))) {
                let diagonal = longest[i][j] + usize::from(one[i] == other[j]);
                longest[i + 1][j + 1] = diagonal.max(longest[i][j + 1]).max(longest[i + 1][j]);
            }
            let expected = one.len() + other.len() - 2 * longest[one.len()][other.len()];
            proptest::prop_assert_eq!(found, expected);
        }
    }

    #[test]
    fn letters_outside_the_shared_ones_count() {
        let count = |one: &str, other: &str| lost_and_added([one, other], &mut LetterPlaces::default());
        let cases = [
            ("", "", 0),
            ("the", "", 3),
            ("2", "3", 2),
            ("kitten", "sitting", 5),
            ("aa", "aaa", 1),
            ("abcd", "badc", 4),
        ];
        for (one, other, expected) in cases {
            assert_eq!([count(one, other), count(other, one)], [expected; 2], "{one} {other}");
        }
    }
}
