//! How long a system took, from each start that its rows give to each end.

use super::summary::Latency;
use super::turn::{Moment, Prediction};

pub(super) fn latencies<'a>(predictions: impl Iterator<Item = &'a Prediction> + Clone) -> Vec<Latency> {
    let latency = |(start, end)| {
        let mut seconds = Vec::from_iter(predictions.clone().filter_map(|given| given.times.between(start, end)));
        seconds.sort_unstable_by(f64::total_cmp);
        let last = seconds.len().checked_sub(1)?;
        // By nearest rank, so each is a time that some turn took. Clocks since 1970 are exact to a microsecond.
        let percentile = |percent: usize| (seconds[((last + 1) * percent).div_ceil(100) - 1] * 1e6).round() / 1e6;
        let [p50, p90, p95, p99, max] = [50, 90, 95, 99, 100].map(percentile);
        Some(Latency { start, end, turns: seconds.len() as u64, p50, p90, p95, p99, max })
    };
    Moment::spans().filter_map(latency).collect()
}
