//! The rows that a thread reads and scores in one turn.

use std::thread::ThreadId;

use misheard_words::prefetch;

use super::Results;
use crate::{Row, Rows};

/// A batch and its results must stay in one core's cache from reading to adding up.
const MAX_ROWS: usize = 96;
const MAX_BYTES: usize = 96 << 10;

/// It keeps its buffers, so that filling it again need not allocate.
pub(super) struct Batch<E> {
    pub number: usize,
    /// The thread that last filled it, and so may still have it in its cache.
    pub filler: Option<ThreadId>,
    rows: Vec<(Row, Results)>,
    length: usize,
    bytes: usize,
    /// Why its rows could not be read or scored.
    failure: Option<E>,
}

impl<E> Default for Batch<E> {
    fn default() -> Self {
        Self { number: 0, filler: None, rows: Vec::new(), length: 0, bytes: 0, failure: None }
    }
}

impl<E> Batch<E> {
    pub(super) fn is_small(&self) -> bool {
        self.bytes < MAX_BYTES
    }

    pub(super) fn score(&mut self, mut score: impl FnMut(&Row, &mut Results) -> Result<(), E>) {
        let rows = &mut self.rows[..self.length];
        if self.failure.is_none() {
            let scored = (0..rows.len()).try_for_each(|at| {
                prefetch_next(&rows[at..]);
                let (row, results) = &mut rows[at];
                score(row, results)
            });
            self.failure = scored.err();
        }
    }

    pub(super) fn drain(&mut self, mut add: impl FnMut(&Row, &Results) -> Result<(), E>) -> Result<(), E> {
        self.failure.take().map_or(Ok(()), Err)?;
        self.rows[..self.length].iter().try_for_each(|(row, results)| add(row, results))
    }
}

/// The findings of the rows after the first were last used a batch ago, and have left the nearest cache.
#[inline]
fn prefetch_next(rows: &[(Row, Results)]) {
    if let [_, (row, results), after, ..] = rows
        && let (Some(found), Some(scored)) = (results.found.first(), results.scored.first())
    {
        prefetch(after);
        row.hypotheses.first().into_iter().for_each(prefetch);
        prefetch(found);
        prefetch(scored);
    }
}

pub(super) struct Reading<'a, R> {
    rows: &'a mut R,
    batches: usize,
    ended: bool,
}

impl<'a, R: Rows> Reading<'a, R> {
    pub(super) fn new(rows: &'a mut R) -> Self {
        Self { rows, batches: 0, ended: false }
    }

    /// Makes `batch` the next one, or returns false if an earlier one was the last.
    pub(super) fn fill(&mut self, batch: &mut Batch<R::Error>) -> bool {
        if self.ended {
            return false;
        }
        batch.number = self.batches;
        batch.length = 0;
        batch.bytes = 0;
        self.batches += 1;
        while batch.length < MAX_ROWS && batch.is_small() {
            if batch.rows.len() == batch.length {
                batch.rows.push(Default::default());
            }
            if let [_, (next, _), (after, _), ..] = &batch.rows[batch.length..] {
                next.hypotheses.first().into_iter().for_each(prefetch);
                prefetch(after);
            }
            let row = &mut batch.rows[batch.length].0;
            let more = self.rows.next_row(row);
            if !matches!(more, Ok(true)) {
                self.ended = true;
                batch.failure = more.err();
                break;
            }
            batch.bytes += row.reference.text.len();
            batch.length += 1;
        }
        true
    }
}
