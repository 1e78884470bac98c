//! Whether one system is really better than another.

use std::cmp::Reverse;

use super::Ledger;
use super::bootstrap::Bootstrap;
use crate::ratio;
use crate::summary::{Comparison, DifferingRow};

const DIFFERING_ROWS: usize = 5;

impl Ledger {
    /// Every pair of `systems`, in order.
    pub fn comparisons(&self, systems: &[String]) -> Vec<Comparison> {
        let named =
            |[a, b]: [usize; 2]| Comparison { a: systems[a].clone(), b: systems[b].clone(), ..self.compare(a, b) };
        let mut comparisons: Vec<Comparison> = self.pairs().map(named).collect();
        correct_by_holm(comparisons.iter_mut().map(|pair| (pair.uncorrected_p_value, &mut pair.p_value)));
        comparisons
    }

    pub(super) fn pairs(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        let systems = self.counts.len();
        (0..systems).flat_map(move |a| (a + 1..systems).map(move |b| [a, b]))
    }

    fn compare(&self, a: usize, b: usize) -> Comparison {
        let mut rows: Vec<_> =
            self.rows().filter_map(|row| Some((row, self.counts[a][row]?, self.counts[b][row]?))).collect();
        let rate = |side: usize| {
            let sum = |part: usize| rows.iter().map(|&(_, a, b)| u64::from([a, b][side][part])).sum();
            ratio(sum(0), sum(1))
        };
        let difference = rate(1).zip(rate(0)).map(|(b, a)| b - a);

        // With one N for both, only the difference in errors matters, and far more rows are alike.
        let same_length = rows.iter().all(|(_, a, b)| a[1] == b[1]);
        let units = rows.iter().map(|&(row, a, b)| {
            let [a_errors, a_length] = a.map(i64::from);
            let [b_errors, b_length] = b.map(i64::from);
            (
                row,
                if same_length {
                    [b_errors - a_errors, b_length, 0, 0]
                } else {
                    [b_errors, b_length, a_errors, a_length]
                },
            )
        });
        let bootstrap = Bootstrap::of(self.units(units).1);

        let utterances = rows.len() as u64;
        rows.retain(|(_, a, b)| a[0] != b[0]);
        rows.sort_by_key(|(_, a, b)| Reverse(a[0].abs_diff(b[0])));
        let differing = |&(row, [a_errors, _], [b_errors, _]): &(usize, [u32; 2], [u32; 2])| {
            let systems = if a_errors > b_errors { [a, b] } else { [b, a] };
            let [worse, better] = systems.map(|system| self.stretches.get(&[system, row]));
            let place = worse.and_then(|worse| worse.worst_against(better, self.id(row)));
            DifferingRow { id: self.id(row).into(), a_errors: a_errors.into(), b_errors: b_errors.into(), place }
        };
        Comparison {
            utterances,
            difference,
            interval: bootstrap.as_ref().map(Bootstrap::interval),
            uncorrected_p_value: bootstrap.as_ref().map(Bootstrap::p_value),
            rows: rows.iter().take(DIFFERING_ROWS).map(differing).collect(),
            ..Comparison::default()
        }
    }
}

/// Takes each test's own p-value, if it has one, and where to put the corrected one.
pub fn correct_by_holm<'a>(tests: impl Iterator<Item = (Option<f64>, &'a mut Option<f64>)>) {
    let mut tested = Vec::from_iter(tests.filter_map(|(uncorrected, corrected)| Some((uncorrected?, corrected))));
    tested.sort_by(|a, b| a.0.total_cmp(&b.0));
    let count = tested.len();
    let mut highest = 0.0f64;
    for (rank, (uncorrected, corrected)) in tested.into_iter().enumerate() {
        highest = highest.max(uncorrected * (count - rank) as f64);
        *corrected = Some(highest.min(1.0));
    }
}
