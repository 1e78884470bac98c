//! The few numbers per row that resampling needs.

use foldhash::HashMap;

use super::bootstrap::{Bootstrap, DRAWS, Unit, add};
use super::columns::slice_value;
use super::{Stretches, jackknife};
use crate::Counts;
use crate::summary::{Difference, Interval, Resampled, Resampling};
use crate::text::Vocabulary;

pub(super) const UNKNOWN: u32 = u32::MAX;

/// Each row's id, speaker and recording, and each system's errors and N on it.
#[derive(Default)]
pub struct Ledger {
    ids: String,
    id_ends: Vec<usize>,
    names: Vocabulary,
    /// Speaker, then recording.
    pub(super) groups: Vec<[u32; 2]>,
    /// The speakers of each row that has several.
    pub(super) speakers_within: HashMap<usize, Vec<u32>>,
    /// By system and row. `None` where the system was not scored on the row.
    pub(super) counts: Vec<Vec<Option<[u32; 2]>>>,
    /// By system and long row, where there are systems to compare.
    pub(super) stretches: HashMap<[usize; 2], Stretches>,
}

/// Two systems on some rows.
pub(super) struct Paired {
    pub test: Difference,
    pub of: Resampled,
    /// b's errors and N, then a's.
    pub total: Unit,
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
        let groups = [speaker, recording].map(|name| self.group(name));
        self.groups.push(groups);
        self.counts.resize_with(counts.len(), Vec::new);
        for (system, counts) in self.counts.iter_mut().zip(counts) {
            system.push(counts.map(|counts| [counts.errors() as u32, counts.ref_len() as u32]));
        }
    }

    /// Names the speakers within the row that was added last.
    pub(super) fn add_speakers<Name: AsRef<str>>(&mut self, speakers: impl Iterator<Item = Name>) {
        let mut ids = Vec::from_iter(speakers.map(|name| self.group(name.as_ref())).filter(|&id| id != UNKNOWN));
        ids.sort_unstable();
        ids.dedup();
        if !ids.is_empty() {
            ids.shrink_to_fit();
            self.speakers_within.insert(self.groups.len() - 1, ids);
        }
    }

    #[inline]
    fn group(&mut self, name: &str) -> u32 {
        if name.is_empty() {
            return UNKNOWN;
        }
        let name = slice_value(name);
        if name.is_empty() { UNKNOWN } else { self.names.id(&name) }
    }

    /// Whether there may be several speakers or recordings.
    pub(super) fn has_names(&self) -> bool {
        self.names.len() >= 2
    }

    pub(crate) fn rows(&self) -> std::ops::Range<usize> {
        0..self.groups.len()
    }

    pub(super) fn id(&self, row: usize) -> &str {
        &self.ids[row.checked_sub(1).map_or(0, |before| self.id_ends[before])..self.id_ends[row]]
    }

    /// Sums `rows` by speaker, else by recording, else leaves them as they are: the first of these
    /// that gives at least two named units. A row with no name there is a unit of its own.
    pub(super) fn units<Rows: Iterator<Item = (usize, Unit)> + Clone>(
        &self,
        rows: Rows,
    ) -> (Resampled, impl Iterator<Item = Unit> + Clone + use<Rows>) {
        // Rows that stay as they are would be a large copy.
        let has_names = self.has_names();
        let grouped = has_names.then(|| self.at_least(2, &Vec::from_iter(rows.clone())));
        let (of, grouped) = grouped.unwrap_or((Resampled::Rows, Vec::new()));
        (of, grouped.into_iter().chain((!has_names).then_some(rows).into_iter().flatten().map(|row| row.1)))
    }

    /// The same with at least `least` named units.
    fn at_least(&self, least: usize, rows: &[(usize, Unit)]) -> (Resampled, Vec<Unit>) {
        for (level, resampled) in [Resampled::Speakers, Resampled::Recordings].into_iter().enumerate() {
            if rows.iter().all(|row| self.groups[row.0][level] == UNKNOWN) {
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
            if indices.len() >= least {
                return (resampled, units);
            }
        }
        (Resampled::Rows, rows.iter().map(|row| row.1).collect())
    }

    /// Tests `rows`, each with a's errors and N and then b's, over at least `least` speakers or recordings.
    pub(super) fn paired(&self, least: usize, rows: impl Iterator<Item = (usize, [[u32; 2]; 2])>) -> Paired {
        let rows = Vec::from_iter(rows.map(|(row, [a, b])| (row, [b[0], b[1], a[0], a[1]].map(i64::from))));
        let discordant = rows.iter().map(|(_, unit)| unit[0].abs_diff(unit[2])).sum();
        let (of, units) = self.at_least(least, &rows);
        Paired { test: jackknife::difference(&units, discordant), of, total: jackknife::total(units) }
    }

    /// The counts of two systems on `row`, if both were scored on it.
    pub(super) fn both(&self, systems: [usize; 2], row: usize) -> Option<(usize, [[u32; 2]; 2])> {
        Some((row, [self.counts[systems[0]][row]?, self.counts[systems[1]][row]?]))
    }

    /// How the whole set is resampled, if it can be.
    pub fn resampling(&self) -> Option<Resampling> {
        let (of, units) = self.units(self.rows().map(|row| (row, Unit::default())));
        let count = units.count();
        (count >= 2).then_some(Resampling { of, count: count as u64, draws: DRAWS as u64 })
    }

    /// The interval of one system's rate on `rows`, and what was resampled for it.
    pub(crate) fn interval(
        &self,
        system: usize,
        rows: impl Iterator<Item = usize> + Clone,
    ) -> Option<(Interval, Resampling)> {
        let unit =
            |row: usize| self.counts[system][row].map(|[errors, length]| (row, [errors.into(), length.into(), 0, 0]));
        let (of, units) = self.units(rows.filter_map(unit));
        let bootstrap = Bootstrap::of(units)?;
        Some((bootstrap.rate_interval(), Resampling { of, count: bootstrap.units as u64, draws: DRAWS as u64 }))
    }
}
