//! Whether a system's rate changed from one period to the next.

use super::comparisons::correct_by_holm;
use super::slices::is_small;
use super::{Grouping, Ledger, jackknife};
use crate::summary::{Difference, SlicePeriod};

/// A period is set against up to this many of those before it together, which are surer than one alone.
const BASELINE_PERIODS: usize = 4;

impl Ledger {
    /// For each slice of a column of dates, its period and its change. Empty for another column.
    pub(super) fn trend(&self, system: usize, grouping: &Grouping) -> Vec<Option<SlicePeriod>> {
        let Some((length, numbers)) = &grouping.periods else { return Vec::new() };
        let first = numbers.iter().flatten().next().copied().unwrap_or(0);
        let mut earlier = Vec::<Vec<usize>>::new();
        let mut periods = Vec::new();
        for (number, (_, rows)) in numbers.iter().zip(&grouping.groups) {
            let rows = Vec::from_iter(rows.iter().copied().filter(|&row| self.counts[system][row].is_some()));
            let number = number.filter(|_| !rows.is_empty());
            periods.push(number.map(|number| {
                let baseline = earlier[earlier.len().saturating_sub(BASELINE_PERIODS)..].concat();
                SlicePeriod {
                    length: *length,
                    start: length.start(number).to_string(),
                    index: number - first,
                    change: self.change(system, grouping, [&rows, &baseline]),
                }
            }));
            earlier.extend(number.map(|_| rows));
        }
        let tests = periods.iter_mut().flatten().map(|period| &mut period.change);
        correct_by_holm(tests.map(|test| (test.uncorrected_p_value, &mut test.p_value)));
        periods
    }

    /// The rate on the first of `sides` less that on the second. It has no test if either is thin.
    fn change(&self, system: usize, grouping: &Grouping, sides: [&[usize]; 2]) -> Difference {
        let counts = |row: usize| self.counts[system][row].unwrap_or_default().map(i64::from);
        let later = sides[0].iter().map(|&row| (row, [counts(row)[0], counts(row)[1], 0, 0]));
        let earlier = sides[1].iter().map(|&row| (row, [0, 0, counts(row)[0], counts(row)[1]]));
        // A speaker who is on both sides is one unit.
        let test = jackknife::change(&Vec::from_iter(self.units(later.chain(earlier)).1));
        let is_thin = |rows: &&[usize]| {
            let units = rows.iter().map(|&row| counts(row)[1] as u64).sum();
            is_small(rows.len(), units) || self.support(grouping, rows).is_thin
        };
        if sides.iter().any(is_thin) {
            Difference { difference: test.difference, ..Difference::default() }
        } else {
            test
        }
    }
}
