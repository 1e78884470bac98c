//! Chooses the rows that a page has room for, as they stream past.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use misheard_core::{Row, Scored};

use super::row::{PageRow, values_of};
use super::row_counts::RowCounts;

/// What a pool of rows may hold.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub rows: usize,
    pub bytes: usize,
    /// Of one row, shared between its systems. A longer row is cut.
    pub steps: usize,
}

pub(super) const WORST: Limits = Limits { rows: 3_000, bytes: 12 << 20, steps: 150_000 };
pub(super) const PER_VALUE: Limits = Limits { rows: 3, bytes: 16 << 10, steps: 400 };
/// The values of one column that get rows of their own.
pub(super) const MAX_VALUES: usize = 1_000;

/// A row's weight in thousandths, then its place in the input. The greater is kept.
type Rank = (u64, Reverse<u64>);

/// The worst rows seen, within its limits.
#[derive(Default)]
struct Pool {
    rows: BTreeMap<Rank, PageRow>,
    bytes: usize,
    /// The highest rank turned out. Lower rows are refused before any work is done on them.
    floor: Option<Rank>,
}

impl Pool {
    fn offer(&mut self, limits: Limits, rank: Rank, row: &Row, scored: &[Scored]) {
        if Some(rank) < self.floor {
            return;
        }
        let row = PageRow::new(row, scored, limits.steps);
        self.bytes += row.bytes();
        self.rows.insert(rank, row);
        while self.rows.len() > limits.rows || (self.bytes > limits.bytes && self.rows.len() > 1) {
            if let Some((rank, row)) = self.rows.pop_first() {
                self.bytes -= row.bytes();
                self.floor = Some(rank);
            }
        }
    }
}

pub(super) struct Kept {
    worst: Pool,
    /// By column, then value.
    by_value: Vec<HashMap<String, Pool>>,
    pub seen: u64,
    pub counts: RowCounts,
    /// Whether some column had more than [`MAX_VALUES`] values.
    pub values_left_out: bool,
}

impl Kept {
    pub fn new(columns: usize) -> Self {
        let by_value = (0..columns).map(|_| HashMap::new()).collect();
        Self { worst: Pool::default(), by_value, seen: 0, counts: RowCounts::new(columns), values_left_out: false }
    }

    pub fn add(&mut self, row: &Row, scored: &[Scored]) {
        let weight = scored.iter().map(Scored::badness).fold(0.0, f64::max);
        let rank = ((weight * 1000.0).round() as u64, Reverse(self.seen));
        self.seen += 1;
        self.worst.offer(WORST, rank, row, scored);
        let values = values_of(row);
        self.counts.add(&values, scored);
        for (pools, value) in self.by_value.iter_mut().zip(&values) {
            if let Some(pool) = pools.get_mut(value) {
                pool.offer(PER_VALUE, rank, row, scored);
            } else if pools.len() < MAX_VALUES {
                pools.entry(value.clone()).or_default().offer(PER_VALUE, rank, row, scored);
            } else {
                self.values_left_out = true;
            }
        }
    }

    /// How many rows are kept for their weight alone.
    pub fn worst_count(&self) -> usize {
        self.worst.rows.len()
    }

    /// Each kept row once with its place in the input, worst first.
    pub fn rows(&self) -> Vec<(u64, &PageRow)> {
        // The pool of the worst comes last, so its fuller copy of a row is the one that stays.
        let pools = self.by_value.iter().flat_map(HashMap::values).chain([&self.worst]);
        let mut rows = BTreeMap::new();
        rows.extend(pools.flat_map(|pool| &pool.rows));
        rows.into_iter().rev().map(|(&(_, Reverse(place)), row)| (place, row)).collect()
    }
}
