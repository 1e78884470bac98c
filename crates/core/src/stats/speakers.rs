//! Whether a slice has enough speakers to stand for its group, and how many it would need.

use foldhash::HashSet;

use super::bootstrap::Unit;
use super::jackknife::total;
use super::ledger::UNKNOWN;
use super::student::{Z, critical_t};
use super::{Grouping, Ledger};
use crate::summary::Resampled;

/// A slice with fewer speakers or recordings is too thin to judge by.
pub(super) const MIN_GROUPS: usize = 5;
/// The half-width that a slice's interval should have, as a share of its rate.
const PRECISION: f64 = 0.2;
/// A slice with this many speakers shows its own spread. Others are taken to spread as the column's slices do.
const MIN_FOR_OWN_SPREAD: usize = 10;

/// The people and recordings behind some rows.
pub(crate) struct Support {
    pub speakers: Option<u64>,
    /// Whether they are too few to stand for a group.
    pub is_thin: bool,
    /// Whether there is just one, so that nothing shows how the group varies and no interval can be given.
    pub is_lone: bool,
}

impl Ledger {
    /// How many speakers (`level` 0) or recordings (1) are named among `rows`, and how many rows name none.
    pub(super) fn named(&self, level: usize, rows: impl Iterator<Item = usize>) -> [usize; 2] {
        let mut named = HashSet::default();
        let mut unnamed = 0;
        for row in rows {
            match self.groups[row][level] {
                UNKNOWN => match self.speakers_within.get(&row).filter(|_| level == 0) {
                    Some(speakers) => named.extend(speakers),
                    None => unnamed += 1,
                },
                group => drop(named.insert(group)),
            }
        }
        [named.len(), unnamed]
    }

    /// A slice of the speaker column speaks of that speaker alone, so it needs no others. So with recordings.
    pub(crate) fn support(&self, grouping: &Grouping, rows: &[usize]) -> Support {
        let [by_speaker, by_recording] = grouping.names_groups;
        let [speakers, without_speaker] = self.named(0, rows.iter().copied());
        let [recordings, without_recording] = self.named(1, rows.iter().copied());
        let groups = if by_speaker || by_recording {
            None
        } else if speakers > 0 {
            Some(speakers + without_speaker)
        } else {
            (recordings > 0 && grouping.has_recordings).then_some(recordings + without_recording)
        };
        Support {
            speakers: (speakers > 0).then_some(speakers as u64),
            is_thin: groups.is_some_and(|groups| groups < MIN_GROUPS),
            is_lone: groups == Some(1),
        }
    }

    /// For each slice, about how many speakers, each saying as much as its present ones, would give [`PRECISION`].
    pub(super) fn speakers_needed(&self, system: usize, grouping: &Grouping) -> Vec<Option<u64>> {
        let spread = |rows: &[usize]| {
            let unit = |row: usize| {
                self.counts[system][row].map(|[errors, length]| (row, [errors.into(), length.into(), 0, 0]))
            };
            let (of, units) = self.units(rows.iter().copied().filter_map(unit));
            Spread::of(&Vec::from_iter(units)).filter(|_| of == Resampled::Speakers)
        };
        if grouping.names_groups.contains(&true) || self.groups.iter().all(|groups| groups[0] == UNKNOWN) {
            return vec![None; grouping.groups.len()];
        }
        let own = Vec::from_iter(grouping.groups.iter().map(|(_, rows)| spread(rows)));
        let pooled = own.iter().flatten().copied().reduce(Spread::and).filter(Spread::is_telling);
        let usual = pooled.or_else(|| spread(&Vec::from_iter(self.rows())).filter(Spread::is_telling));
        let needed = |own: &Option<Spread>| {
            let spread = own.filter(|own| own.freedom + 1 >= MIN_FOR_OWN_SPREAD).or(usual);
            Some(spread.map_or(MIN_GROUPS, Spread::speakers_needed) as u64)
        };
        own.iter().map(needed).collect()
    }
}

/// How far speakers' errors lie from what their slice's rate would give them, against the mean speaker's errors.
/// Both are sums, since a mean of each small slice's own ratio would be too high.
#[derive(Clone, Copy)]
struct Spread {
    squares: f64,
    squared_means: f64,
    freedom: usize,
}

impl Spread {
    fn of(speakers: &[Unit]) -> Option<Self> {
        let [errors, length, ..] = total(speakers.iter().copied()).map(|sum| sum as f64);
        let freedom = speakers.len().checked_sub(1).filter(|_| errors > 0.0 && length > 0.0)?;
        let squares = speakers.iter().map(|unit| (unit[0] as f64 - errors / length * unit[1] as f64).powi(2)).sum();
        Some(Self { squares, squared_means: (errors / speakers.len() as f64).powi(2) * freedom as f64, freedom })
    }

    fn and(self, other: Self) -> Self {
        Self {
            squares: self.squares + other.squares,
            squared_means: self.squared_means + other.squared_means,
            freedom: self.freedom + other.freedom,
        }
    }

    fn is_telling(&self) -> bool {
        self.freedom + 1 >= MIN_GROUPS
    }

    fn speakers_needed(self) -> usize {
        let ratio = self.squares / self.squared_means / PRECISION.powi(2);
        let mut speakers = ((Z * Z * ratio) as usize).max(MIN_GROUPS);
        while critical_t(speakers - 1).powi(2) * ratio > speakers as f64 {
            speakers += 1;
        }
        speakers
    }
}
