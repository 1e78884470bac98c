//! Each row's errors and N by kind, in two bytes for most.

use foldhash::HashMap;

use crate::ErrorKind;

/// By row. Rows past the end have neither errors nor units.
#[derive(Clone, Default)]
pub(super) struct SmallCounts {
    small: Vec<[u8; 2]>,
    large: HashMap<usize, [u32; 2]>,
}

const IN_LARGE: [u8; 2] = [u8::MAX; 2];

impl SmallCounts {
    fn set(&mut self, row: usize, counts: [u64; 2]) {
        if self.small.len() != row {
            self.small.resize(row, [0; 2]);
        }
        if counts.iter().all(|&count| count < u8::MAX.into()) {
            self.small.push(counts.map(|count| count as u8));
        } else {
            self.small.push(IN_LARGE);
            self.large.insert(row, counts.map(|count| count as u32));
        }
    }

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
