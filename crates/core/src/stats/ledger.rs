//! The few numbers per row that resampling needs.

use foldhash::HashMap;

use super::bootstrap::{Bootstrap, DRAWS, Unit, add};
use crate::Counts;
use crate::summary::{Interval, Resampled, Resampling};
use crate::text::Vocabulary;

const UNKNOWN: u32 = u32::MAX;

/// Each row's id, speaker and recording, and each system's errors and N on it.
#[derive(Default)]
pub struct Ledger {
    ids: String,
    id_ends: Vec<usize>,
    names: Vocabulary,
    /// Speaker, then recording.
    groups: Vec<[u32; 2]>,
    /// By system and row. `None` where the system was not scored on the row.
    pub(super) counts: Vec<Vec<Option<[u32; 2]>>>,
}

impl Ledger {
    /// `counts` has an entry for each system, the same number on every call.
    pub fn add(
        &mut self,
        id: &str,
        speaker: &str,
        recording: &str,
        counts: impl ExactSizeIterator<Item = Option<Counts>>,
    ) {
        self.ids.push_str(id);
        self.id_ends.push(self.ids.len());
        self.groups.push([speaker, recording].map(|name| if name.is_empty() { UNKNOWN } else { self.names.id(name) }));
        self.counts.resize_with(counts.len(), Vec::new);
        for (system, counts) in self.counts.iter_mut().zip(counts) {
            system.push(counts.map(|counts| [counts.errors() as u32, counts.ref_len() as u32]));
        }
    }

    pub(crate) fn rows(&self) -> std::ops::Range<usize> {
        0..self.groups.len()
    }

    pub(super) fn id(&self, row: usize) -> &str {
        &self.ids[row.checked_sub(1).map_or(0, |before| self.id_ends[before])..self.id_ends[row]]
    }

    /// Sums `rows` by speaker, else by recording, else leaves them as they are: the first of these
    /// that gives at least two named units. A row with no name there is a unit of its own.
    pub(super) fn units(&self, rows: &[(usize, Unit)]) -> (Resampled, Vec<Unit>) {
        for (level, resampled) in [Resampled::Speakers, Resampled::Recordings].into_iter().enumerate() {
            let mut named = rows.iter().map(|row| self.groups[row.0][level]).filter(|&group| group != UNKNOWN);
            if named.next().is_none_or(|first| named.all(|group| group == first)) {
                continue;
            }
            let mut units = Vec::new();
            let mut indices = HashMap::default();
            for (row, unit) in rows {
                let group = self.groups[*row][level];
                let index = if group == UNKNOWN { units.len() } else { *indices.entry(group).or_insert(units.len()) };
                units.resize(units.len().max(index + 1), Unit::default());
                add(&mut units[index], unit, 1);
            }
            return (resampled, units);
        }
        (Resampled::Rows, rows.iter().map(|row| row.1).collect())
    }

    /// How the whole set is resampled, if it can be.
    pub fn resampling(&self) -> Option<Resampling> {
        let (of, units) = self.units(&Vec::from_iter(self.rows().map(|row| (row, Unit::default()))));
        (units.len() >= 2).then_some(Resampling { of, count: units.len() as u64, draws: DRAWS as u64 })
    }

    /// The interval of one system's rate on `rows`, and what was resampled for it.
    pub(crate) fn interval(&self, system: usize, rows: impl Iterator<Item = usize>) -> Option<(Interval, Resampling)> {
        let unit =
            |row: usize| self.counts[system][row].map(|[errors, length]| (row, [errors.into(), length.into(), 0, 0]));
        let (of, units) = self.units(&Vec::from_iter(rows.filter_map(unit)));
        let [low, high] = Bootstrap::of(&units)?.interval();
        Some(([low.max(0.0), high], Resampling { of, count: units.len() as u64, draws: DRAWS as u64 }))
    }
}
