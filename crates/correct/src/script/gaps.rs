//! Pairs the words between two anchors by how they sound.

use std::ops::Range;

use crate::word::{Word, form_of};

/// The most words on one side of a pairing.
const MAX_WORDS: usize = 3;
/// Below this, two runs of words have no more in common than chance gives.
const CHANCE: f32 = 0.45;

/// Recognised words and the script's words in their place.
pub(super) struct Pairing {
    pub hypothesis: Range<usize>,
    pub script: Range<usize>,
    /// `None` for one word that is the same on both sides.
    pub likeness: Option<f32>,
}

/// The pairings that explain the most sounds, in order. Words that were added or left out are in none.
pub(super) fn pair(hypothesis: &[Word], script: &[Word]) -> Vec<Pairing> {
    #[derive(Clone, Copy, Default)]
    struct Cell {
        gain: f32,
        step: (usize, usize),
        likeness: Option<f32>,
    }
    let mut cells = vec![vec![Cell::default(); script.len() + 1]; hypothesis.len() + 1];
    for (i, j) in (0..=hypothesis.len()).flat_map(|i| (0..=script.len()).map(move |j| (i, j))).skip(1) {
        let mut best = Cell { gain: f32::NEG_INFINITY, ..Cell::default() };
        for step in (0..=i.min(MAX_WORDS)).flat_map(|a| (0..=j.min(MAX_WORDS)).map(move |b| (a, b))) {
            let Some((gain, likeness)) = gain(&hypothesis[i - step.0..i], &script[j - step.1..j]) else { continue };
            let gain = gain + cells[i - step.0][j - step.1].gain;
            if gain > best.gain {
                best = Cell { gain, step, likeness };
            }
        }
        cells[i][j] = best;
    }
    let mut pairings = Vec::new();
    let mut i = hypothesis.len();
    let mut j = script.len();
    while i > 0 && j > 0 {
        let Cell { step, likeness, .. } = cells[i][j];
        if step.0 > 0 && step.1 > 0 {
            pairings.push(Pairing { hypothesis: i - step.0..i, script: j - step.1..j, likeness });
        }
        i -= step.0;
        j -= step.1;
    }
    pairings.reverse();
    pairings
}

fn gain(hypothesis: &[Word], script: &[Word]) -> Option<(f32, Option<f32>)> {
    match (hypothesis, script) {
        ([_], []) | ([], [_]) => return Some((0.0, None)),
        ([], _) | (_, []) => return None,
        ([a], [b]) if a.key == b.key => return Some((1.0 + (1.0 - CHANCE) * a.form.sounds.len() as f32, None)),
        _ if hypothesis.len() + script.len() > MAX_WORDS + 2 => return None,
        _ if hypothesis.iter().any(|a| script.iter().any(|b| a.key == b.key)) => return None,
        _ => {}
    }
    let one = form_of(hypothesis);
    let other = form_of(script);
    let likeness = one.likeness(&other);
    // Each further word has to earn its place, or it would be swallowed along with a misheard neighbour.
    let further = 0.15 * (hypothesis.len() + script.len() - 2) as f32;
    let gain = (likeness - CHANCE) * one.sounds.len().max(other.sounds.len()) as f32 - further;
    (gain > 0.0).then_some((gain, Some(likeness)))
}
