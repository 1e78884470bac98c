//! Intervals for figures that the caller counts, on rows that the ledger groups.

use super::Ledger;
use super::bootstrap::{Bootstrap, Unit};
use crate::summary::{Interval, Resampled};

impl Ledger {
    /// The interval of a ratio of sums, given each row's part and whole.
    pub(crate) fn pooled_interval(&self, rows: &[(usize, [u64; 2])]) -> Option<Interval> {
        let units = Vec::from_iter(rows.iter().map(|&(row, [part, whole])| (row, [part as i64, whole as i64, 0, 0])));
        Bootstrap::of(&self.units(&units).1)
            .map(|bootstrap| bootstrap.interval())
            .map(|[low, high]| [low.max(0.0), high])
    }

    /// The interval of the share of `rows` that are true.
    ///
    /// A bootstrap of no events in twenty turns says that there can be none, so Wilson's interval is the
    /// least given. Resampling widens it where the events bunch by speaker or recording.
    pub(crate) fn share_interval(&self, rows: &[(usize, bool)]) -> Option<Interval> {
        let [low, high] = wilson(rows.iter().filter(|row| row.1).count(), rows.len())?;
        let (of, units) = self.units(&Vec::from_iter(rows.iter().map(|&(row, is)| (row, [is.into(), 1, 0, 0]))));
        let resampled = (of != Resampled::Rows).then(|| Bootstrap::of(&units)).flatten();
        let [lower, higher] = resampled.map_or([low, high], |bootstrap| bootstrap.interval());
        Some([low.min(lower).max(0.0), high.max(higher).min(1.0)])
    }

    /// How many speakers or recordings `rows` have, if there are several.
    pub(crate) fn groups_among(&self, rows: impl Iterator<Item = usize>) -> Option<u64> {
        let (of, units) = self.units(&Vec::from_iter(rows.map(|row| (row, Unit::default()))));
        (of != Resampled::Rows).then_some(units.len() as u64)
    }
}

fn wilson(count: usize, of: usize) -> Option<Interval> {
    const Z: f64 = 1.959_964;
    let events = count as f64;
    let trials = of as f64;
    let spread = Z * (events * (trials - events) / trials + Z * Z / 4.0).sqrt();
    let [low, high] = [-spread, spread].map(|spread| (events + Z * Z / 2.0 + spread) / (trials + Z * Z));
    (of > 0).then_some([if count == 0 { 0.0 } else { low }, if count == of { 1.0 } else { high }])
}
