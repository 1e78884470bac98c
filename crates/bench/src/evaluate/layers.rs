//! What each correction layer fixes and breaks.

use std::collections::BTreeMap;

use misheard_core::bench;
use misheard_core::{Alignment, ErrorKind, Op, Scored};
use misheard_correct::Layer;

use super::answers::Answer;

/// An error: its position in its alignment's steps, and its kind.
pub type WordError = (usize, ErrorKind);

pub fn name(layer: &Layer) -> &'static str {
    match layer {
        Layer::Terms => "terms",
        Layer::Script => "script",
        Layer::Context => "context",
    }
}

/// The errors of `before` that `after` lacks, and the other way round.
///
/// A wrong word that becomes another wrong word is neither. Insertions have no word, and an aligner may put them
/// anywhere in a run of errors, so they are matched within the stretch between words that both have right.
pub fn fixed_and_introduced(before: &Alignment, after: &Alignment) -> [Vec<WordError>; 2] {
    let rights = [before, after].map(|alignment| {
        Vec::from_iter(alignment.steps().filter(|step| step.reference.is_some()).map(|step| step.op == Op::Hit))
    });
    let mut positions = BTreeMap::<(bool, usize), [Vec<WordError>; 2]>::new();
    for (side, alignment) in [before, after].into_iter().enumerate() {
        let mut word = 0;
        let mut stretch = 0;
        for (at, step) in alignment.steps().enumerate() {
            if step.op != Op::Hit {
                let position = if step.op == Op::Insert { (true, stretch) } else { (false, word) };
                positions.entry(position).or_default()[side].push((at, step.kind.unwrap_or_default()));
            }
            if step.reference.is_some() {
                stretch += usize::from(rights.iter().all(|right| right.get(word) == Some(&true)));
                word += 1;
            }
        }
    }
    [0, 1].map(|side| {
        positions.values().flat_map(|errors| errors[side].iter().skip(errors[1 - side].len())).copied().collect()
    })
}

/// `scored` has, for each of `answers`, its result before any layer and after each.
pub fn worth<'a>(
    layers: &[Layer],
    answers: impl Iterator<Item = &'a Answer<'a>> + Clone,
    scored: &[Vec<Scored>],
) -> Vec<bench::Layer> {
    let worth = |(at, layer): (usize, &Layer)| {
        let made =
            answers.clone().flat_map(|answer| &answer.stages[at].corrections).filter(|made| made.layer == *layer);
        let mut worth =
            bench::Layer { name: name(layer).into(), corrections: made.count() as u64, ..Default::default() };
        for stages in scored {
            let [fixed, introduced] = fixed_and_introduced(&stages[at].alignment, &stages[at + 1].alignment);
            worth.fixed += fixed.len() as u64;
            worth.introduced += introduced.len() as u64;
            fixed.iter().for_each(|error| worth.kinds.entry(error.1).or_default().fixed += 1);
            introduced.iter().for_each(|error| worth.kinds.entry(error.1).or_default().introduced += 1);
        }
        worth
    };
    layers.iter().enumerate().map(worth).collect()
}

/// Over several conditions.
pub fn sum<'a>(mut conditions: impl Iterator<Item = &'a [bench::Layer]>) -> Vec<bench::Layer> {
    let mut sums = conditions.next().unwrap_or_default().to_vec();
    for layers in conditions {
        for (sum, layer) in sums.iter_mut().zip(layers) {
            sum.corrections += layer.corrections;
            sum.fixed += layer.fixed;
            sum.introduced += layer.introduced;
            for (kind, worth) in &layer.kinds {
                let sum = sum.kinds.entry(*kind).or_default();
                sum.fixed += worth.fixed;
                sum.introduced += worth.introduced;
            }
        }
    }
    sums
}
