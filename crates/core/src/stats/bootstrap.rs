//! The bootstrap of a pooled rate, or of the difference between two.
//!
//! Units with equal counts are interchangeable, so a draw on their histogram is the same bootstrap
//! and costs a step per distinct unit.

use foldhash::HashMap;
use rand::{RngExt, SeedableRng};
use rand_distr::{Binomial, Distribution, Poisson, StandardNormal};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::shares::wilson;
use super::student::{Z, critical_t};
use crate::summary::Interval;

pub(super) const DRAWS: usize = 2000;
const SEED: u64 = 0x6d69_7368_6561_7264;
/// Picking one unit costs about this much less than drawing how often a bin is picked.
const BIN_COST: usize = 30;

/// From so many units on, a draw need not have exactly as many. A rate does not depend on their number.
const MIN_POISSON_UNITS: usize = 20_000;
/// From this mean on, Poisson's distribution is as good as the normal one, which is far quicker to draw from.
const MIN_NORMAL_MEAN: f64 = 40.0;

/// The errors and N of one speaker, recording or row, then the errors and N to subtract.
pub(super) type Unit = [i64; 4];

pub(super) fn statistic([errors, length, other_errors, other_length]: Unit) -> Option<f64> {
    let other = if other_errors == 0 { 0.0 } else { other_errors as f64 / other_length as f64 };
    Some(errors as f64 / length as f64 - other).filter(|rate| rate.is_finite())
}

pub(super) fn add(sum: &mut Unit, unit: &Unit, times: i64) {
    sum.iter_mut().zip(unit).for_each(|(sum, part)| *sum += part * times);
}

pub(super) struct Bootstrap {
    observed: f64,
    /// How far each draw fell from it, in rising order.
    offsets: Vec<f64>,
    /// The units that can tell two systems apart.
    informative: usize,
    pub units: usize,
    total: Unit,
}

impl Bootstrap {
    /// Nothing can be said of fewer than two units.
    pub(super) fn of(units: impl Iterator<Item = Unit> + Clone) -> Option<Self> {
        // A tuple is hashed in fewer steps than an array.
        let mut histogram: HashMap<(i64, i64, i64, i64), u64> = HashMap::default();
        units.clone().for_each(|unit| *histogram.entry(unit.into()).or_default() += 1);
        let mut bins = Vec::from_iter(histogram.into_iter().map(|(unit, count)| (Unit::from(unit), count)));
        bins.sort_unstable();
        let mut total = Unit::default();
        bins.iter().for_each(|(unit, count)| add(&mut total, unit, *count as i64));
        let count = bins.iter().map(|bin| bin.1).sum::<u64>() as usize;
        let observed = statistic(total).filter(|_| count >= 2)?;

        let mut random = Xoshiro256PlusPlus::seed_from_u64(SEED);
        let sums = if bins.len() * BIN_COST >= count {
            let units = Vec::from_iter(units);
            Vec::from_iter((0..DRAWS).map(|_| draw_units(&units, &mut random)))
        } else if count < MIN_POISSON_UNITS {
            Vec::from_iter((0..DRAWS).map(|_| draw_bins(&bins, count as u64, &mut random)))
        } else {
            draw_poisson(&bins, DRAWS, &mut random)
        };
        let widening = widening(count);
        let mut offsets =
            Vec::from_iter(sums.into_iter().filter_map(|sum| Some((statistic(sum)? - observed) * widening)));
        offsets.sort_unstable_by(f64::total_cmp);
        let informative = bins.iter().filter(|(unit, _)| unit[0] != unit[2] || (unit[3] != 0 && unit[1] != unit[3]));
        let informative = informative.map(|bin| bin.1 as usize).sum();
        (!offsets.is_empty()).then_some(Self { observed, offsets, informative, units: count, total })
    }

    pub(super) fn interval(&self) -> Interval {
        let tail = self.offsets.len() / 40;
        [self.offsets[tail], self.offsets[self.offsets.len() - 1 - tail]].map(|offset| self.observed + offset)
    }

    /// The interval of one error rate. A few speakers may agree by luck, so it is never narrower than Wilson's for words
    /// that go wrong one by one.
    pub(super) fn rate_interval(&self) -> Interval {
        let [low, high] = self.interval();
        let [errors, length, ..] = self.total.map(|sum| sum as f64);
        // With no errors nothing shows how they would bunch, and views say so. Beyond 1 a rate is no share.
        let is_share = 0.0 < errors && errors <= length;
        let [least_low, least_high] = if is_share { wilson(errors, length) } else { [low, high] };
        [low.min(least_low).max(0.0), high.max(least_high)]
    }

    /// The chance of a difference this large if there is none. Ties count, so equal systems give 1.
    pub(super) fn p_value(&self) -> f64 {
        let as_extreme = self.offsets.iter().filter(|offset| offset.abs() >= self.observed.abs() - 1e-12).count();
        // Even if every unit that differs favours one system, coins fall that way this often.
        let by_coin = 0.5f64.powi(self.informative.min(64) as i32 - 1);
        ((as_extreme + 1) as f64 / (self.offsets.len() + 1) as f64).max(by_coin).min(1.0)
    }
}

fn draw_units(units: &[Unit], random: &mut Xoshiro256PlusPlus) -> Unit {
    let mut sum = Unit::default();
    for _ in units {
        add(&mut sum, &units[random.random_range(0..units.len())], 1);
    }
    sum
}

fn draw_bins(bins: &[(Unit, u64)], units: u64, random: &mut Xoshiro256PlusPlus) -> Unit {
    let mut sum = Unit::default();
    let mut picks_left = units;
    let mut units_left = units;
    for (unit, count) in bins {
        let picks =
            Binomial::new(picks_left, *count as f64 / units_left as f64).map_or(0, |picks| picks.sample(random));
        add(&mut sum, unit, picks as i64);
        picks_left -= picks;
        units_left -= count;
    }
    sum
}

/// The Poisson bootstrap (Hanley and MacGibbon 2006): each unit is picked once on average, whatever the others do.
fn draw_poisson(bins: &[(Unit, u64)], draws: usize, random: &mut Xoshiro256PlusPlus) -> Vec<Unit> {
    let mut sums = vec![Unit::default(); draws];
    for (unit, count) in bins {
        let mean = *count as f64;
        let picks = Poisson::new(mean).expect("a bin has a unit");
        for sum in &mut sums {
            let normal =
                |random: &mut Xoshiro256PlusPlus| mean + 0.5 + mean.sqrt() * random.sample::<f64, _>(StandardNormal);
            add(sum, unit, if mean < MIN_NORMAL_MEAN { picks.sample(random) } else { normal(random) } as i64);
        }
    }
    sums
}

/// Percentiles of few units are too narrow: they use n for n - 1, and the normal for Student's t.
fn widening(units: usize) -> f64 {
    critical_t(units - 1) / Z * (units as f64 / (units - 1) as f64).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn speakers_who_agree_give_no_narrower_interval_than_single_words_would() {
        let of = |units: &[[i64; 2]]| {
            let units = units.iter().map(|&[errors, length]| [errors, length, 0, 0]);
            Bootstrap::of(units).unwrap().rate_interval().map(|end| (end * 1000.0).round())
        };
        assert_eq!(of(&[[25, 100]; 4]), [210.0, 295.0]);
        assert_eq!(of(&[[0, 100]; 4]), [0.0, 0.0]);
        let [low, high] = of(&[[5, 100], [45, 100], [10, 100], [40, 100]]);
        assert!(low < 100.0 && high > 400.0, "{low} {high}");
    }

    #[test]
    fn a_draw_on_the_histogram_spreads_as_a_draw_of_units_does() {
        let bins = [([0, 10, 0, 0], 300), ([2, 5, 0, 0], 150), ([9, 20, 0, 0], 50)];
        let units: Vec<Unit> = bins.iter().flat_map(|&(unit, count)| vec![unit; count as usize]).collect();
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut quartiles = |draw: &dyn Fn(&mut Xoshiro256PlusPlus) -> Unit| {
            let mut rates: Vec<f64> = (0..4000).map(|_| statistic(draw(&mut random)).unwrap()).collect();
            rates.sort_by(f64::total_cmp);
            [rates[100], rates[2000], rates[3900]]
        };
        let plain = quartiles(&|random| draw_units(&units, random));
        let of_bins = quartiles(&|random| draw_bins(&bins, 500, random));
        for fast in [of_bins, quartiles(&|random| draw_poisson(&bins, 1, random)[0])] {
            assert!(fast.iter().zip(plain).all(|(fast, plain)| (fast - plain).abs() < 0.002), "{fast:?} {plain:?}");
        }
    }
}
