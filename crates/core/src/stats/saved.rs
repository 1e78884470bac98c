//! The rows of saved runs, set side by side.

use super::{Breakdown, Stretches};
use crate::analysis::Tally;
use crate::summary::{Comparison, Resampling};
use crate::{Counts, Facts, KindCounts, LineCounts};

/// What one system's line in a saved run says.
#[derive(Clone, Debug, Default)]
pub struct SavedResult {
    pub counts: Counts,
    /// True where the system gave nothing, and every word counts as deleted.
    pub missing: bool,
    pub kinds: KindCounts,
    pub lines: Vec<LineCounts>,
    pub stretches: Stretches,
}

#[derive(Clone, Debug, Default)]
pub struct SavedRow {
    pub id: String,
    pub facts: Facts,
    /// By system. `None`, or absent at the end, where the row was skipped.
    pub results: Vec<Option<SavedResult>>,
}

/// The systems of several runs on one set of references.
#[derive(Clone, Debug, Default)]
pub struct SavedRows {
    pub systems: Vec<String>,
    /// The slices, as in [`crate::Settings::slices`].
    pub by: Vec<Vec<String>>,
    pub rows: Vec<SavedRow>,
}

impl SavedRows {
    /// What scoring the systems together would give.
    pub fn comparisons(&self) -> (Vec<Comparison>, Option<Resampling>) {
        let breakdown = self.breakdown(|_| true);
        (breakdown.comparisons(&self.systems), breakdown.ledger().resampling())
    }

    /// Results that are not `wanted` count as skipped.
    pub(super) fn breakdown(&self, wanted: impl Fn(&SavedResult) -> bool) -> Breakdown {
        let mut breakdown = Breakdown::new(&self.by);
        for row in &self.rows {
            let result = |system: usize| row.results.get(system)?.as_ref().filter(|result| wanted(result));
            let results = Vec::from_iter((0..self.systems.len()).map(result));
            let tally = |result: &Option<&SavedResult>| result.map(|it| Tally::of_row(it.counts)).unwrap_or_default();
            let tallies = Vec::from_iter(results.iter().map(tally));
            let lines = Vec::from_iter(results.iter().map(|result| result.map_or(&[][..], |result| &result.lines)));
            let named = lines.iter().find(|lines| !lines.is_empty()).copied().unwrap_or_default();
            let speakers = Vec::from_iter(named.iter().map(|line| line.speaker.clone()));
            let tallies_of =
                |lines: &&[LineCounts]| Vec::from_iter(lines.iter().map(|line| Tally::of_row(line.counts)));
            let lines = Vec::from_iter(lines.iter().map(tallies_of));
            breakdown.add(&row.id, &row.facts, tallies.iter(), &speakers, lines.iter().map(Vec::as_slice));
            for (system, result) in results.iter().enumerate() {
                for &(kind, counts) in result.iter().flat_map(|result| &result.kinds) {
                    breakdown.add_kind(system, kind, counts);
                }
                result.iter().for_each(|result| breakdown.add_stretches(system, &result.stretches));
            }
        }
        breakdown
    }
}
