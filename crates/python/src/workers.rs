//! Sums over rows, by workers that outlive the call. Setting one up costs far more than scoring a short pair.

use std::ops::{AddAssign, Range};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use misheard_core::{Counts, MAX_THREADS, RowError};
use misheard_timed::MarkupError;
use pyo3::prelude::*;

use crate::errors::{bad_value, detached, guarded};

/// Less text than this is done in microseconds, and taking the GIL back can take milliseconds.
pub(crate) const BYTES_WORTH_DETACHING: usize = 2 << 10;
const BYTES_WORTH_A_THREAD: usize = 256 << 10;
const BATCH_BYTES: usize = 64 << 10;
/// Each holds a cache of words, of some tens of megabytes at most.
const MAX_KEPT: usize = 4;

/// What rows come to. Where only the rate is wanted, `counts` stays zero.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sums {
    pub errors: u64,
    pub ref_len: u64,
    pub counts: Counts,
    /// Rows in which phrases were counted as words.
    pub unspaced: u64,
}

impl Sums {
    /// Hits, substitutions, deletions and insertions.
    pub(crate) fn four_counts(&self) -> (u64, u64, u64, u64) {
        (self.counts.hits, self.counts.substitutions, self.counts.deletions, self.counts.insertions)
    }
}

impl From<Counts> for Sums {
    fn from(counts: Counts) -> Self {
        Self { errors: counts.errors(), ref_len: counts.ref_len(), counts, unspaced: 0 }
    }
}

impl From<(u64, u64)> for Sums {
    fn from((errors, ref_len): (u64, u64)) -> Self {
        Self { errors, ref_len, ..Self::default() }
    }
}

impl AddAssign for Sums {
    fn add_assign(&mut self, other: Self) {
        self.errors += other.errors;
        self.ref_len += other.ref_len;
        self.counts += other.counts;
        self.unspaced += other.unspaced;
    }
}

/// A row, and what is wrong with it.
type Fault = (usize, Cause);

#[derive(Debug, thiserror::Error)]
pub(crate) enum Cause {
    #[error(transparent)]
    Markup(#[from] MarkupError),
    #[error(transparent)]
    Row(#[from] RowError),
}

#[derive(Clone, Copy)]
pub(crate) struct Load {
    pub rows: usize,
    pub bytes: usize,
    /// All cores if `None`.
    pub threads: Option<usize>,
}

/// The idle workers. They are boxed so that taking one moves only a pointer.
pub(crate) struct Workers<W>(Mutex<Vec<Box<W>>>);

impl<W: Send> Workers<W> {
    pub(crate) const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    /// Only a thread with the GIL takes the lock, so no fork can happen while another holds it.
    fn idle(&self, _: Python<'_>) -> MutexGuard<'_, Vec<Box<W>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds up `score` over the rows. Of several faults the first row's is raised, whatever the number of threads.
    pub(crate) fn sum(
        &self,
        py: Python<'_>,
        load: Load,
        make: impl Fn() -> PyResult<W>,
        score: impl Fn(&mut W, usize) -> Result<Sums, Cause> + Sync,
    ) -> PyResult<Sums> {
        let take = || {
            let idle = self.idle(py).pop();
            idle.map_or_else(|| guarded(&make).map(Box::new), Ok)
        };
        let keep = |worker| {
            let mut idle = self.idle(py);
            if idle.len() < MAX_KEPT {
                idle.push(worker);
            }
        };
        let batch = |worker: &mut W, mut rows: Range<usize>| {
            rows.try_fold(Sums::default(), |mut sums, row| {
                sums += score(worker, row).map_err(|cause| (row, cause))?;
                Ok(sums)
            })
        };
        let sums = if load.bytes + load.rows < BYTES_WORTH_DETACHING {
            let mut worker = take()?;
            let sums = guarded(|| Ok(batch(&mut worker, 0..load.rows)))?;
            keep(worker);
            sums
        } else {
            let mut workers = (0..load.thread_count()).map(|_| take()).collect::<PyResult<Vec<_>>>()?;
            let sums = detached(py, || Ok(share(&mut workers, load, &batch)))?;
            workers.into_iter().for_each(keep);
            sums
        };
        sums.map_err(|(row, cause)| bad_value(format!("row {row}: {cause}")))
    }
}

impl Load {
    fn thread_count(self) -> usize {
        match (self.bytes / BYTES_WORTH_A_THREAD).min(self.rows).min(MAX_THREADS) {
            0 | 1 => 1,
            useful => useful.min(misheard_engine::thread_count(self.threads)),
        }
    }
}

fn share<W: Send>(
    workers: &mut [Box<W>],
    Load { rows, bytes, .. }: Load,
    batch: &(impl Fn(&mut W, Range<usize>) -> Result<Sums, Fault> + Sync),
) -> Result<Sums, Fault> {
    let next = AtomicUsize::new(0);
    let length = (BATCH_BYTES / (bytes / rows.max(1) + 1)).max(1);
    let work = |worker: &mut W| {
        let mut sums = Sums::default();
        while let Some(start) = Some(next.fetch_add(length, Relaxed)).filter(|&start| start < rows) {
            sums += batch(worker, start..rows.min(start + length)).inspect_err(|_| next.store(rows, Relaxed))?;
        }
        Ok(sums)
    };
    let (own, others) = workers.split_first_mut().expect("there is a worker for this thread");
    let results: Vec<Result<Sums, Fault>> = std::thread::scope(|scope| {
        // A thread that cannot start only leaves more for the others.
        let start = |worker| std::thread::Builder::new().spawn_scoped(scope, || work(worker)).ok();
        let threads = Vec::from_iter(others.iter_mut().map(Box::as_mut).filter_map(start));
        let own = work(own);
        let joined = threads.into_iter().map(|thread| thread.join());
        joined.map(|result| result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).chain([own]).collect()
    });
    let mut total = Sums::default();
    results.iter().flatten().for_each(|&sums| total += sums);
    results.into_iter().filter_map(Result::err).min_by_key(|fault| fault.0).map_or(Ok(total), Err)
}
