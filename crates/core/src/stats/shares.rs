//! Intervals for figures that the caller counts, on rows that the ledger groups.

use super::Ledger;
use super::bootstrap::Bootstrap;
use super::student::Z;
use crate::summary::{Interval, Resampled};

impl Ledger {
    /// The interval of a ratio of sums, given each row's part and whole.
    pub(crate) fn pooled_interval(&self, rows: &[(usize, [u64; 2])]) -> Option<Interval> {
        self.pooled(rows).map(|bootstrap| bootstrap.interval()).map(|[low, high]| [low.max(0.0), high])
    }

    /// The same for an error rate, given each row's errors and N.
    pub(crate) fn error_rate_interval(&self, rows: &[(usize, [u64; 2])]) -> Option<Interval> {
        self.pooled(rows).map(|bootstrap| bootstrap.rate_interval())
    }

    fn pooled(&self, rows: &[(usize, [u64; 2])]) -> Option<Bootstrap> {
        let units = rows.iter().map(|&(row, [part, whole])| (row, [part as i64, whole as i64, 0, 0]));
        Bootstrap::of(self.units(units).1)
    }

    /// The interval of the share of `rows` that are true.
    ///
    /// A bootstrap of no events in twenty turns says that there can be none, so Wilson's interval is the
    /// least given. Resampling widens it where the events bunch by speaker or recording.
    pub(crate) fn share_interval(&self, rows: &[(usize, bool)]) -> Option<Interval> {
        let events = rows.iter().filter(|row| row.1).count();
        let [low, high] = (!rows.is_empty()).then(|| wilson(events as f64, rows.len() as f64))?;
        let (of, units) = self.units(rows.iter().map(|&(row, is)| (row, [is.into(), 1, 0, 0])));
        let resampled = (of != Resampled::Rows).then(|| Bootstrap::of(units)).flatten();
        let [lower, higher] = resampled.map_or([low, high], |bootstrap| bootstrap.interval());
        Some([low.min(lower).max(0.0), high.max(higher).min(1.0)])
    }
}

/// `trials` is above zero.
pub(super) fn wilson(events: f64, trials: f64) -> Interval {
    let spread = Z * (events * (trials - events) / trials + Z * Z / 4.0).sqrt();
    let [low, high] = [-spread, spread].map(|spread| (events + Z * Z / 2.0 + spread) / (trials + Z * Z));
    [if events == 0.0 { 0.0 } else { low }, if events == trials { 1.0 } else { high }]
}

/// The fewest trials whose interval ends within `share` when none is an event.
pub fn trials_to_show(share: f64) -> u64 {
    (Z * Z * (1.0 - share) / share).ceil() as u64
}
