//! The probability with which each clip is drawn.
//!
//! For a given cost, the variance is least where a probability follows the root of the clip's variance over its cost.
//! Disagreement stands in for that variance.

use misheard_core::student::Z;
use serde::{Deserialize, Serialize};

use crate::pool::{Clip, Pool, median};

/// What is added to a clip's disagreement, whose mean is 1, since systems can agree and be wrong. Less would sharpen
/// differences and blur each system's own rate.
const SHARED_ERRORS: f64 = 0.36;
/// Errors come in runs, so their variance grows a little faster than their number.
const CLUSTERING: f64 = 1.2;
/// A slice is given this many clips if the budget allows.
const WANTED_FLOOR: f64 = 30.0;
/// The share of the clips that floors may claim, unless that leaves slices with under [`LEAST_FLOOR`].
const FLOORS_SHARE: f64 = 0.5;
const LEAST_FLOOR: f64 = 2.0;
/// Even a shorter clip takes a moment to load and hear.
const LEAST_MINUTES: f64 = 0.5 / 60.0;

/// The variance of a residual for each unit and for each unit of disagreement, between those of LibriSpeech and
/// Common Voice Thai. They serve only the forecast of [`Design::margins`].
const RATE_VARIANCE_PER_UNIT: f64 = 0.09;
const RATE_VARIANCE_PER_DISTANCE: f64 = 0.3;
const LONE_VARIANCE_PER_UNIT: f64 = 0.2;
const DIFFERENCE_VARIANCE_PER_DISTANCE: f64 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Budget {
    Words(f64),
    Minutes(f64),
}

impl Budget {
    pub fn amount(self) -> f64 {
        let (Self::Words(amount) | Self::Minutes(amount)) = self;
        amount
    }

    pub fn cost(self, pool: &Pool, clip: &Clip) -> f64 {
        match self {
            Self::Words(_) => pool.charged_words(clip),
            Self::Minutes(_) => pool.minutes(clip).max(LEAST_MINUTES),
        }
    }
}

/// The slices of one column.
#[derive(Clone, Debug, Default)]
pub struct Strata {
    /// The clips of each slice.
    pub members: Vec<Vec<usize>>,
}

/// One draw. Its budget is spent on top of those before it.
pub struct Round<'a> {
    pub budget: Budget,
    pub strata: Vec<&'a Strata>,
}

pub struct Design {
    /// Of being in the sample after all rounds.
    pub probabilities: Vec<f64>,
    /// The clips that each slice of the last round can count on, for each of its columns.
    pub floors: Vec<f64>,
    /// Of being in it before the last round.
    pub(crate) before: Vec<f64>,
    /// The clips of each slice of the first column, in order of cost.
    pub(crate) strata: Vec<Vec<usize>>,
    pub(crate) rounds: usize,
}

/// Half the width that 95% intervals are expected to have.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Margins {
    pub rate: f64,
    /// The median over the pairs that differ at all.
    pub difference: Option<f64>,
}

impl Design {
    pub fn new(pool: &Pool, rounds: &[Round<'_>]) -> Self {
        let variances = relative_variances(pool);
        let mut probabilities = vec![0.0; pool.clips.len()];
        let mut before = Vec::new();
        let mut floors = Vec::new();
        let mut costs = Vec::new();
        for round in rounds {
            costs = Vec::from_iter(pool.clips.iter().map(|clip| round.budget.cost(pool, clip)));
            let sizes = Vec::from_iter(variances.iter().zip(&costs).map(|(variance, cost)| (variance / cost).sqrt()));
            before = probabilities;
            let allocation = Allocation { sizes: &sizes, costs: &costs, before: &before };
            (probabilities, floors) = allocation.spend(round);
        }
        let first_column = rounds.last().and_then(|round| round.strata.first());
        let mut strata = first_column.map_or_else(|| vec![Vec::from_iter(0..costs.len())], |it| it.members.clone());
        // Drawing evenly along this order keeps the cost of every sample near the budget.
        strata.iter_mut().for_each(|clips| clips.sort_by(|&a, &b| costs[a].total_cmp(&costs[b])));
        Self { probabilities, floors, before, strata, rounds: rounds.len() }
    }

    /// A forecast from disagreement alone. `None` where no system wrote anything.
    pub fn margins(&self, pool: &Pool) -> Option<Margins> {
        let units = Some(pool.clips.iter().map(|clip| clip.units).sum::<f64>()).filter(|&units| units > 0.0)?;
        let undrawn = |value: &dyn Fn(&Clip) -> f64| -> f64 {
            pool.clips.iter().zip(&self.probabilities).map(|(clip, p)| (1.0 / p - 1.0) * value(clip)).sum()
        };
        let margin = |variance: f64| Z * variance.sqrt() / units;
        let pairs = 0..pool.pairs().count();
        let differing = pairs.filter(|&pair| pool.clips.iter().any(|clip| clip.distances[pair] > 0));
        let mut distances = Vec::from_iter(differing.map(|pair| undrawn(&|clip| clip.distances[pair].into())));
        let closest = distances.iter().copied().reduce(f64::min);
        let lengths = undrawn(&|clip| clip.units);
        let of_rate = closest.map_or(LONE_VARIANCE_PER_UNIT * lengths, |closest| {
            RATE_VARIANCE_PER_UNIT * lengths + RATE_VARIANCE_PER_DISTANCE * closest
        });
        let difference = closest.map(|_| margin(DIFFERENCE_VARIANCE_PER_DISTANCE * median(&mut distances)));
        Some(Margins { rate: margin(of_rate), difference })
    }
}

/// Each pair counts alike, so the few clips on which near copies differ are sought out, and a useless system does not
/// drown the others. Confidences stand in where no two systems differ.
fn relative_variances(pool: &Pool) -> Vec<f64> {
    let relative = |value: &dyn Fn(&Clip) -> f64| {
        let mut values = Vec::from_iter(pool.clips.iter().map(value));
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        values.iter_mut().for_each(|value| *value /= mean);
        (mean > 0.0).then_some(values)
    };
    let mut disagreement = vec![0.0; pool.clips.len()];
    let mut pairs = 0.0;
    for pair in 0..pool.pairs().count() {
        let Some(values) = relative(&|clip| f64::from(clip.distances[pair]).powf(CLUSTERING)) else { continue };
        disagreement.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
        pairs += 1.0;
    }
    let lengths = relative(&|clip| pool.charged_words(clip)).unwrap_or_default();
    if pairs == 0.0 {
        disagreement = relative(&|clip| clip.doubt.unwrap_or(0.0)).unwrap_or_else(|| lengths.clone());
    }
    let nearby = relative(&|clip| clip.nearby).unwrap_or_else(|| lengths.clone());
    let shared = |clip: usize| (1.0 + lengths[clip] + nearby[clip]) / 3.0;
    (0..lengths.len()).map(|clip| disagreement[clip] / f64::max(pairs, 1.0) + SHARED_ERRORS * shared(clip)).collect()
}

struct Allocation<'a> {
    /// What probabilities follow, between their floors and 1.
    sizes: &'a [f64],
    costs: &'a [f64],
    before: &'a [f64],
}

impl Allocation<'_> {
    /// The probabilities, and the floor of each column.
    fn spend(&self, round: &Round<'_>) -> (Vec<f64>, Vec<f64>) {
        let total = self.cost_of(self.before) + round.budget.amount();
        let free = self.raised(self.before, total);
        let clips: f64 = free.iter().sum();
        let slices: usize = round.strata.iter().map(|strata| strata.members.len()).sum();
        let floor = (FLOORS_SHARE * clips / slices as f64).floor().clamp(LEAST_FLOOR, WANTED_FLOOR);
        let mut floors = vec![floor; round.strata.len()];
        if floors.is_empty() {
            return (free, floors);
        }
        // The column of most slices gives way first, so that `--by speaker` does not starve `--by accent`.
        let claim = |column: usize, floors: &[f64]| floors[column] * round.strata[column].members.len() as f64;
        for (floor, strata) in floors.iter_mut().zip(&round.strata) {
            let share = FLOORS_SHARE * clips / (round.strata.len() * strata.members.len()) as f64;
            *floor = share.floor().clamp(*floor, WANTED_FLOOR);
        }
        loop {
            let least = self.floored(round, &floors);
            if self.cost_of(&least) <= total {
                return (self.raised(&least, total), floors);
            }
            let greediest = (0..floors.len()).max_by(|&a, &b| claim(a, &floors).total_cmp(&claim(b, &floors)));
            let floor = &mut floors[greediest.expect("there is a column")];
            *floor = (*floor / 2.0).floor();
        }
    }

    fn cost_of(&self, probabilities: &[f64]) -> f64 {
        probabilities.iter().zip(self.costs).map(|(probability, cost)| probability * cost).sum()
    }

    /// The least probabilities that give each slice its floor.
    fn floored(&self, round: &Round<'_>, floors: &[f64]) -> Vec<f64> {
        let mut least = self.before.to_vec();
        for (strata, &floor) in round.strata.iter().zip(floors).filter(|(_, floor)| **floor > 0.0) {
            for clips in &strata.members {
                let sizes = Vec::from_iter(clips.iter().map(|&clip| self.sizes[clip]));
                let so_far = Vec::from_iter(clips.iter().map(|&clip| least[clip]));
                let slice = Allocation { sizes: &sizes, costs: &vec![1.0; clips.len()], before: &so_far };
                clips.iter().zip(slice.raised(&so_far, floor)).for_each(|(&clip, raised)| least[clip] = raised);
            }
        }
        least
    }

    /// Probabilities of at least `least` that cost `total`, or as near to it as they can.
    fn raised(&self, least: &[f64], total: f64) -> Vec<f64> {
        if self.costs.iter().sum::<f64>() <= total {
            return vec![1.0; least.len()];
        } else if self.cost_of(least) >= total {
            return least.to_vec();
        }
        let scaled = |scale: f64| self.sizes.iter().zip(least).map(move |(size, &it)| (scale * size).max(it).min(1.0));
        let mut low = 0.0;
        let mut high = 1.0 / self.sizes.iter().copied().fold(f64::INFINITY, f64::min);
        for _ in 0..60 {
            let middle = (low + high) / 2.0;
            let cost: f64 = scaled(middle).zip(self.costs).map(|(probability, cost)| probability * cost).sum();
            *if cost < total { &mut low } else { &mut high } = middle;
        }
        scaled(high).collect()
    }
}
