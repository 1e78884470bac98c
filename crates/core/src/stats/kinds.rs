//! Each row's errors and N by kind, in two bytes for most.

use foldhash::HashMap;

use crate::ErrorKind;

/// By row. Rows past the end have neither errors nor units.
#[derive(Clone, Default)]
pub(super) struct SmallCounts {
    small: Vec<[u8; 2]>,
    large: HashMap<usize, [u32; 2]>,
}

/// Rows are added so many at a time, which is quicker than each by itself.
const GROWTH: usize = 256;
const IN_LARGE: [u8; 2] = [u8::MAX; 2];

impl SmallCounts {
    #[inline]
    fn set(&mut self, row: usize, counts: [u64; 2]) {
        if self.small.len() <= row {
            self.small.resize(row + GROWTH, [0; 2]);
        }
        if counts.iter().all(|&count| count < u8::MAX.into()) {
            self.small[row] = counts.map(|count| count as u8);
        } else {
            self.small[row] = IN_LARGE;
            self.large.insert(row, counts.map(|count| count as u32));
        }
    }

    /// The rows that have errors or units, each with those.
    pub(super) fn counted(&self) -> impl Iterator<Item = (usize, [u32; 2])> + Clone {
        self.small.iter().enumerate().filter(|row| *row.1 != [0; 2]).map(|(row, _)| (row, self.get(row)))
    }

    #[inline]
    pub(super) fn get(&self, row: usize) -> [u32; 2] {
        match self.small.get(row) {
            Some(&IN_LARGE) => self.large[&row],
            Some(small) => small.map(u32::from),
            None => [0; 2],
        }
    }
}

/// The kinds met, in order, each with its counts by system.
#[derive(Default)]
pub(super) struct KindLedger(pub Vec<(ErrorKind, Vec<SmallCounts>)>);

impl KindLedger {
    /// Rows come in order.
    #[inline]
    pub(super) fn set(&mut self, kind: ErrorKind, [system, systems]: [usize; 2], row: usize, counts: [u64; 2]) {
        let at = self.0.iter().position(|known| known.0 == kind).unwrap_or_else(|| {
            let at = self.0.partition_point(|known| known.0 < kind);
            self.0.insert(at, (kind, vec![SmallCounts::default(); systems]));
            at
        });
        self.0[at].1[system].set(row, counts);
    }
}
