//! How long a system took, from each start that its rows give to each end.

use super::summary::Latency;
use super::turn::{Moment, Prediction};
use crate::Percentiles;

pub(super) fn latencies<'a>(predictions: impl Iterator<Item = &'a Prediction> + Clone) -> Vec<Latency> {
    let latency = |(start, end)| {
        let seconds = predictions.clone().filter_map(|given| given.times.between(start, end));
        let seconds = Percentiles::new(seconds.collect())?;
        // Clocks since 1970 are exact to a microsecond.
        let percentile = |percent| (seconds.at(percent) * 1e6).round() / 1e6;
        let [p50, p90, p95, p99, max] = [50, 90, 95, 99, 100].map(percentile);
        Some(Latency { start, end, turns: seconds.count(), p50, p90, p95, p99, max })
    };
    Moment::spans().filter_map(latency).collect()
}
