//! Drawing a sample by the ordered pivotal method (Deville and Tillé), which keeps every clip's probability exactly
//! and spreads the sample evenly along the order of the clips.

use foldhash::HashSet;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::Design;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Selected {
    /// Its place in the pool.
    pub clip: usize,
    pub probability: f64,
}

impl Design {
    /// The clips of the `earlier` rounds with their new probabilities, then those of the last round. These are
    /// shuffled, so that whoever stops labelling early leaves a random part undone.
    pub fn draw(&self, earlier: &[Selected], seed: u64) -> Vec<Selected> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        // Rounds must be independent even when they are given one seed.
        (1..self.rounds).for_each(|_| random.jump());
        let taken = HashSet::from_iter(earlier.iter().map(|selected| selected.clip));
        let mut drawn = Vec::new();
        let mut undecided = Vec::new();
        for clips in &self.strata {
            let open = clips.iter().filter(|clip| !taken.contains(clip)).map(|&clip| (clip, self.chance(clip)));
            undecided.extend(pivot(open, &mut random, &mut drawn));
        }
        let last = pivot(undecided.into_iter(), &mut random, &mut drawn);
        drawn.extend(last.filter(|&(_, chance)| random.random::<f64>() < chance).map(|(clip, _)| clip));
        drawn.shuffle(&mut random);
        let added = drawn.into_iter().map(|clip| Selected { clip, probability: self.probabilities[clip] });
        earlier.iter().map(|selected| self.carried_over(*selected)).chain(added).collect()
    }

    /// Of being drawn in the last round, for a clip that was not drawn before it.
    fn chance(&self, clip: usize) -> f64 {
        let before = self.before[clip];
        if before < 1.0 { (self.probabilities[clip] - before) / (1.0 - before) } else { 0.0 }
    }

    /// Where the earlier rounds were drawn with the probabilities that this design gives them, the result is the
    /// clip's probability in this design. Where they were not, as when a system has been added since, it is the
    /// inverse of the weight that keeps every total unbiased: a mix of the earlier weight and of 1, which is right for
    /// a clip that the last round took as given.
    fn carried_over(&self, Selected { clip, probability }: Selected) -> Selected {
        let share_of_last = self.chance(clip) / self.probabilities[clip];
        Selected { clip, probability: (1.0 / ((1.0 - share_of_last) / probability + share_of_last)).min(1.0) }
    }
}

/// Lets each clip in turn compete with the one that is still undecided, which is returned with what chance it has left.
fn pivot(
    clips: impl Iterator<Item = (usize, f64)>,
    random: &mut Xoshiro256PlusPlus,
    drawn: &mut Vec<usize>,
) -> Option<(usize, f64)> {
    clips.filter(|&(_, chance)| chance > 0.0).reduce(|(held, held_chance), (next, next_chance)| {
        let sum = held_chance + next_chance;
        if sum < 1.0 {
            return (if random.random::<f64>() * sum < held_chance { held } else { next }, sum);
        }
        let held_wins = random.random::<f64>() * (2.0 - sum) < 1.0 - next_chance;
        drawn.push(if held_wins { held } else { next });
        (if held_wins { next } else { held }, sum - 1.0)
    })
}
