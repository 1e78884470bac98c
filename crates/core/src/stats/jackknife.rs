//! Intervals and paired tests for kinds and slices, from leaving out one speaker, recording or row at a time.
//!
//! These come by the hundred. A bootstrap for each would be slow, and its smallest p-value would not outlast the
//! correction for their number.

use super::bootstrap::{Unit, add, statistic};
use super::shares::wilson;
use super::student::{Z, critical_t, two_tails};
use crate::summary::{Difference, Interval};

struct Spread {
    variance: f64,
    freedom: usize,
}

pub(super) fn total(units: impl IntoIterator<Item = Unit>) -> Unit {
    let mut total = Unit::default();
    units.into_iter().for_each(|unit| add(&mut total, &unit, 1));
    total
}

/// `None` where all the reference units lie in one of `units`.
fn spread(units: impl Iterator<Item = Unit>, total: Unit) -> Option<Spread> {
    let observed = statistic(total)?;
    let mut count = 0;
    let mut sum = 0.0;
    let mut squares = 0.0;
    units.filter(|&unit| unit != Unit::default()).try_for_each(|unit| {
        let mut rest = total;
        add(&mut rest, &unit, -1);
        let shift = statistic(rest)? - observed;
        count += 1;
        sum += shift;
        squares += shift * shift;
        Some(())
    })?;
    let n = count as f64;
    (count >= 2).then(|| Spread { variance: (squares - sum * sum / n).max(0.0) * (n - 1.0) / n, freedom: count - 1 })
}

/// Wilson's interval for as many independent words as would give the same variance (Korn and Graubard's method), so
/// that a kind with few errors or none still has an upper end.
pub(super) fn rate_interval(units: impl Iterator<Item = Unit> + Clone) -> Option<Interval> {
    let total = total(units.clone());
    let Spread { variance, freedom } = spread(units, total)?;
    let length = total[1] as f64;
    let rate = total[0] as f64 / length;
    let t = critical_t(freedom);
    // Insertions can take a rate to 1 and beyond, where it is no share.
    if rate >= 1.0 {
        let half = t * variance.max(rate / length).sqrt();
        return Some([(rate - half).max(0.0), rate + half]);
    }
    let independent = if variance > 0.0 { (rate * (1.0 - rate) / variance).min(length) } else { length };
    let trials = independent * (Z / t).powi(2);
    Some(wilson(rate * trials, trials))
}

/// A paired t-test. Each of `units` holds b's errors and N, then a's; `discordant` is the sum over the rows of the
/// gap between their errors.
pub(super) fn difference(units: &[Unit], discordant: u64) -> Difference {
    let total = total(units.iter().copied());
    let difference = statistic(total).filter(|_| total[3] > 0);
    let Some((observed, Spread { variance, freedom })) = difference.zip(spread(units.iter().copied(), total)) else {
        return Difference { difference, ..Difference::default() };
    };
    // A few speakers may agree by luck. So the spread is never taken to be less than if each error that only one
    // system made had fallen by the toss of a coin, and one error is allowed for, as in McNemar's test.
    let one_error = 1.0 / total[1].min(total[3]) as f64;
    t_test(observed, variance.sqrt().max((discordant as f64).sqrt() * one_error), one_error, freedom)
}

/// The same for two sets of rows, such as two weeks'. A unit may have rows in either or in both.
pub(super) fn change(units: &[Unit]) -> Difference {
    let total = total(units.iter().copied());
    let difference = statistic(total).filter(|_| total[3] > 0);
    let fewest = [1, 3].map(|length| units.iter().filter(|unit| unit[length] > 0).count()).into_iter().min();
    let found = difference.zip(spread(units.iter().copied(), total)).zip(fewest.filter(|&count| count >= 2));
    let Some(((observed, Spread { variance, .. }), fewest)) = found else {
        return Difference { difference, ..Difference::default() };
    };
    // The spread is never taken to be less than if words went wrong one by one, at one rate on both sides.
    let [errors, length, other_errors, other_length] = total.map(|sum| sum as f64);
    let by_chance = (errors + other_errors) / (length * other_length);
    t_test(observed, variance.max(by_chance).sqrt(), 1.0 / length.min(other_length), fewest - 1)
}

fn t_test(observed: f64, standard_error: f64, one_error: f64, freedom: usize) -> Difference {
    let excess = observed.abs() - one_error;
    let p_value = if excess > 1e-12 { two_tails(excess / standard_error, freedom) } else { 1.0 };
    let half = critical_t(freedom) * standard_error + one_error;
    Difference {
        difference: Some(observed),
        interval: Some([observed - half, observed + half]),
        p_value: None,
        uncorrected_p_value: Some(p_value),
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    /// A speaker's errors, at a rate of their own that is skewed about `mean`.
    fn errors(random: &mut Xoshiro256PlusPlus, length: i64, mean: f64) -> i64 {
        let rate = 3.0 * mean * random.random::<f64>().powi(2);
        (0..length).filter(|_| random.random_bool(rate)).count() as i64
    }

    fn share(holds: impl FnMut(&u32) -> bool) -> f64 {
        (0..2000).filter(holds).count() as f64 / 2000.0
    }

    #[test]
    fn intervals_cover_common_and_rare_rates() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(3);
        for (speakers, mean) in [(5, 0.15), (12, 0.15), (40, 0.15), (12, 0.004)] {
            let covered = share(|_| {
                let units = Vec::from_iter((0..speakers).map(|_| {
                    let length = random.random_range(5..80);
                    [errors(&mut random, length, mean), length, 0, 0]
                }));
                rate_interval(units.into_iter()).is_some_and(|[low, high]| low <= mean && mean <= high)
            });
            assert!((0.91..0.99).contains(&covered), "{speakers} speakers at {mean}: {covered}");
        }
    }

    #[test]
    fn equal_systems_seldom_differ_and_unequal_ones_mostly_do() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(3);
        let mut called_real = |speakers: usize, [a, b]: [f64; 2]| {
            share(|_| {
                let units = Vec::from_iter((0..speakers).map(|_| {
                    let length = random.random_range(5..80);
                    [errors(&mut random, length, b), length, errors(&mut random, length, a), length]
                }));
                let discordant = units.iter().map(|unit| unit[0].abs_diff(unit[2])).sum();
                difference(&units, discordant).uncorrected_p_value.unwrap() < 0.05
            })
        };
        for (speakers, mean) in [(5, 0.15), (12, 0.15), (60, 0.15), (5, 0.01), (60, 0.002)] {
            let false_alarms = called_real(speakers, [mean; 2]);
            assert!(false_alarms <= 0.06, "{speakers} speakers at {mean}: {false_alarms}");
        }
        assert!(called_real(30, [0.1, 0.3]) > 0.85);
    }

    #[test]
    fn a_steady_rate_seldom_changes_and_a_doubled_one_mostly_does() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(3);
        let mut called_real = |speakers: usize, [earlier, later]: [f64; 2]| {
            share(|_| {
                let units = Vec::from_iter((0..5 * speakers).map(|speaker| {
                    let length = random.random_range(5..80);
                    match speaker < speakers {
                        true => [errors(&mut random, length, later), length, 0, 0],
                        false => [0, 0, errors(&mut random, length, earlier), length],
                    }
                }));
                change(&units).uncorrected_p_value.unwrap() < 0.05
            })
        };
        for (speakers, mean) in [(5, 0.15), (12, 0.15), (40, 0.15), (12, 0.004)] {
            let false_alarms = called_real(speakers, [mean; 2]);
            assert!(false_alarms <= 0.06, "{speakers} speakers at {mean}: {false_alarms}");
        }
        assert!(called_real(40, [0.1, 0.2]) > 0.7);
    }

    #[test]
    fn one_more_error_from_each_of_a_few_speakers_could_be_chance() {
        assert!(difference(&[[3, 100, 2, 100]; 5], 5).uncorrected_p_value.unwrap() > 0.05);
        assert_eq!(difference(&[[2, 100, 2, 100]; 5], 0).uncorrected_p_value, Some(1.0));
        assert_eq!(difference(&[[9, 100, 2, 100], [1, 0, 0, 0]], 8).uncorrected_p_value, None);
    }
}
