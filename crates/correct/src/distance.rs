//! How far apart two runs of words are, in letters and in sounds.

use crate::sound::{self, group, is_vowel};

/// Forms longer than this are not compared: they are unspaced sentences, not names.
pub(crate) const LONGEST: usize = 95;

/// Words run together, without accents or punctuation.
#[derive(Clone, Debug, Default)]
pub(crate) struct Form {
    pub letters: Vec<char>,
    pub sounds: Vec<char>,
}

impl Form {
    pub fn extend(&mut self, other: &Self) {
        self.letters.extend(&other.letters);
        other.sounds.iter().for_each(|&sound| sound::push(&mut self.sounds, sound));
    }

    /// In edits. One that is hard to tell by ear counts as a part of one.
    pub fn sound_distance(&self, other: &Self) -> f32 {
        let lose = |sounds: &[char], at: usize| if matches!(group(sounds[at]), Some(0 | 9 | 10)) { 6 } else { 10 };
        let swap = |a, b| match (group(a), group(b)) {
            (Some(0), Some(0)) => 4,
            (Some(a), Some(b)) if a == b => 6,
            (Some(0), Some(10)) | (Some(10), Some(0)) => 7,
            _ => 11,
        };
        edit_distance(&self.sounds, &other.sounds, lose, swap)
    }

    pub fn letter_distance(&self, other: &Self) -> f32 {
        let lose = |letters: &[char], at: usize| if at > 0 && letters[at - 1] == letters[at] { 4 } else { 10 };
        let is_vowel = |c| is_vowel(c) || c == 'y';
        edit_distance(&self.letters, &other.letters, lose, |a, b| if is_vowel(a) && is_vowel(b) { 7 } else { 10 })
    }

    /// From about 0 to 1, by sound more than by spelling.
    pub fn likeness(&self, other: &Self) -> f32 {
        let share = |distance: f32, a: &[char], b: &[char]| distance / a.len().max(b.len()).max(1) as f32;
        1.0 - 0.7 * share(self.sound_distance(other), &self.sounds, &other.sounds)
            - 0.3 * share(self.letter_distance(other), &self.letters, &other.letters)
    }

    /// How many letters the two begin with, and then end with, in common.
    pub fn shared_ends(&self, other: &Self) -> (usize, usize) {
        shared_ends(&self.letters, &other.letters, |a, b| a == b)
    }
}

/// How many items two lists begin with in common, and how many of the rest they end with.
pub(crate) fn shared_ends<T>(a: &[T], b: &[T], same: impl Fn(&T, &T) -> bool) -> (usize, usize) {
    let start = a.iter().zip(b).take_while(|(a, b)| same(a, b)).count();
    (start, a[start..].iter().rev().zip(b[start..].iter().rev()).take_while(|(a, b)| same(a, b)).count())
}

/// The costs are in tenths of an edit.
fn edit_distance(
    a: &[char],
    b: &[char],
    lose: impl Fn(&[char], usize) -> u16,
    swap: impl Fn(char, char) -> u16,
) -> f32 {
    if a.len().max(b.len()) > LONGEST {
        return f32::INFINITY;
    }
    let mut row = [0; LONGEST + 1];
    let mut losses = [0; LONGEST];
    for j in 0..b.len() {
        losses[j] = lose(b, j);
        row[j + 1] = row[j] + losses[j];
    }
    for (i, &from) in a.iter().enumerate() {
        let loss = lose(a, i);
        let mut diagonal = row[0];
        row[0] += loss;
        for (j, &to) in b.iter().enumerate() {
            let swapped = diagonal + if from == to { 0 } else { swap(from, to) };
            diagonal = row[j + 1];
            row[j + 1] = swapped.min(diagonal + loss).min(row[j] + losses[j]);
        }
    }
    f32::from(row[b.len()]) / 10.0
}
