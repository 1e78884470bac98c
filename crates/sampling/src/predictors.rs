//! What predicts a clip's errors and length, and its sums over the pool.

use crate::pool::{Clip, Pool, median};

/// The regression's penalty on each predictor that all systems share, as a number of clips.
const SHARED_PENALTIES: [f64; 4] = [1.0, 1.0, 1.0, 8.0];
/// The same, for each system in the pool, on a system's own errors, units and letters. The more a predictor tells, the
/// less it is held back.
const OWN_PENALTIES: [f64; 3] = [0.3, 8.0, 3.0];
const SHARED: usize = SHARED_PENALTIES.len();
const UNITS: usize = 1;

/// The sums over some clips.
#[derive(Clone, Debug)]
pub struct Sums {
    pub(crate) clips: usize,
    pub(crate) predictors: Vec<f64>,
    /// For each pair of systems.
    pub(crate) distances: Vec<f64>,
}

impl Sums {
    pub fn of(pool: &Pool, clips: impl Iterator<Item = usize>) -> Self {
        let mut sums =
            Self { clips: 0, predictors: vec![0.0; count(pool)], distances: vec![0.0; pool.pairs().count()] };
        for clip in clips.map(|clip| &pool.clips[clip]) {
            sums.clips += 1;
            sums.predictors.iter_mut().zip(of_clip(pool, clip)).for_each(|(sum, value)| *sum += value);
            sums.distances.iter_mut().zip(&clip.distances).for_each(|(sum, &distance)| *sum += f64::from(distance));
        }
        sums
    }
}

/// All that an estimate needs of the whole pool. No label plays a part in it.
pub struct Predictors {
    pub whole: Sums,
    /// On the square of each coefficient, in proportion to the mean square of its predictor.
    pub(crate) penalties: Vec<f64>,
    /// For each system's errors and N, the predictor whose coefficient is drawn towards 1 and not towards 0.
    pub(crate) first_guesses: Vec<[usize; 2]>,
}

impl Predictors {
    pub fn of(pool: &Pool) -> Self {
        let mut squares = vec![0.0; count(pool)];
        for clip in &pool.clips {
            squares.iter_mut().zip(of_clip(pool, clip)).for_each(|(sum, value)| *sum += value * value);
        }
        let penalty = |(at, &squares): (usize, &f64)| {
            let own = || OWN_PENALTIES[(at - SHARED) / pool.systems] * pool.systems as f64;
            let clips = SHARED_PENALTIES.get(at).copied().unwrap_or_else(own);
            // A predictor that is always zero needs some penalty for the equations to have one solution.
            if squares > 0.0 { clips * squares / pool.clips.len() as f64 } else { 1.0 }
        };
        let penalties = squares.iter().enumerate().map(penalty).collect();
        // The errors of a system that never writes a word are the reference's length, and must come out as just that.
        let is_silent = |system: usize| pool.clips.iter().all(|clip| clip.lengths[system][0] == 0);
        let guesses =
            (0..pool.systems).map(|system| [if is_silent(system) { UNITS } else { own_errors(system) }, UNITS]);
        Self { whole: Sums::of(pool, 0..pool.clips.len()), penalties, first_guesses: guesses.collect() }
    }
}

fn count(pool: &Pool) -> usize {
    SHARED + OWN_PENALTIES.len() * pool.systems
}

/// The place of the errors that a system is likely to make alone.
fn own_errors(system: usize) -> usize {
    SHARED + system
}

pub(crate) fn of_clip(pool: &Pool, clip: &Clip) -> Vec<f64> {
    let mut values = Vec::with_capacity(count(pool));
    // The number of cut clips depends on where the cuts fell, so it cannot be a known total.
    values.extend([if clip.is_cut { 0.0 } else { 1.0 }, clip.units, clip.doubt.unwrap_or(0.0), clip.nearby]);

    // If no two systems shared an error, each distance would be the sum of two systems' errors. This solves for those.
    values.resize(own_errors(pool.systems), 0.0);
    for ((a, b), &distance) in pool.pairs().zip(&clip.distances) {
        values[own_errors(a)] += f64::from(distance);
        values[own_errors(b)] += f64::from(distance);
    }
    let systems = pool.systems as f64;
    let all = clip.disagreement();
    for own in &mut values[SHARED..] {
        *own = if pool.systems > 2 { (*own - all / (systems - 1.0)) / (systems - 2.0) } else { *own / 2.0 };
    }

    // Of two outputs that differ, the longer or the shorter may be the one that is more often right.
    for measure in 0..2 {
        let lengths = || clip.lengths.iter().map(|length| f64::from(length[measure]));
        let usual = median(&mut Vec::from_iter(lengths()));
        values.extend(lengths().map(|length| length - usual));
    }
    values
}
