//! Scoring a set: threads take turns to read a batch, score it apart, and hand it on in order.
//!
//! Nothing waits in a queue, so memory is one batch per thread, and every sum is taken in the
//! order of the rows whatever the number of threads.

mod layout;
mod method;
mod notes;
pub(crate) mod places;
mod scorer;
mod shards;
mod signature;
mod switches;
mod totals;
mod worker;

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::{Error, Row, Rows, Scored, Settings, Summary, UnknownPair};
use method::Asked;
pub use method::Method;
pub use shards::Merge;
use totals::Totals;
pub use worker::Results;
use worker::{Languages, Worker};

/// A batch and its results must stay in one core's cache from reading to adding up.
const BATCH_ROWS: usize = 96;
const BATCH_BYTES: usize = 96 << 10;
pub const MAX_THREADS: usize = 256;
/// Every pair is resampled, so the work grows with the square of this.
pub const MAX_SYSTEMS: usize = 100;

/// What a run gives.
pub struct Outcome {
    pub summary: Summary,
    /// Commonest first. Empty without a lexicon.
    pub unknown_pairs: Vec<UnknownPair>,
}

/// How to run. None of it changes a score.
pub struct Run<'a> {
    pub settings: &'a Settings,
    /// All cores if `None`.
    pub threads: Option<usize>,
    /// Whether the sink gets each row's steps.
    pub keep_alignments: bool,
}

struct Reading<'a, R> {
    rows: &'a mut R,
    batches: usize,
    ended: bool,
}

struct Folding<Sink, E> {
    totals: Totals,
    sink: Sink,
    batches: usize,
    failure: Option<E>,
    abandoned: bool,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs its closure when a thread panics, so that the others do not wait for its turn for ever.
struct OnPanic<F: Fn()>(F);

impl<F: Fn()> Drop for OnPanic<F> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0();
        }
    }
}

impl Run<'_> {
    /// Scores all `rows`, and gives `sink` each one in order with a result per system.
    pub fn score<R: Rows>(
        &self,
        rows: &mut R,
        mut sink: impl FnMut(&Row, &[Scored]) -> Result<(), R::Error> + Send,
    ) -> Result<Outcome, R::Error> {
        let languages = Languages::new(self.settings)?;
        Ok(self.fold(rows, &languages, |row, results| sink(row, &results.scored))?.0)
    }

    fn fold<R: Rows>(
        &self,
        rows: &mut R,
        languages: &Languages<'_>,
        sink: impl FnMut(&Row, &Results) -> Result<(), R::Error> + Send,
    ) -> Result<(Outcome, Method), R::Error> {
        let systems = rows.systems();
        if systems.len() > MAX_SYSTEMS && !self.settings.brief {
            let cause = format!(
                "{} systems are over the limit of {MAX_SYSTEMS} that are compared in pairs; score fewer, or give --brief",
                systems.len()
            );
            return Err(Error::Usage(cause).into());
        }
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let threads = self.threads.unwrap_or_else(cores).min(MAX_THREADS);
        let mut totals = Totals::new(Asked::of(self.settings), systems);
        totals.may_spawn = threads > 1;
        let reading = Mutex::new(Reading { rows, batches: 0, ended: false });
        let folding = Mutex::new(Folding { totals, sink, batches: 0, failure: None, abandoned: false });
        let turn_ended = Condvar::new();

        let work = || {
            let _guard = OnPanic(|| {
                lock(&folding).abandoned = true;
                turn_ended.notify_all();
            });
            let mut worker = Worker::new(self, languages);
            let mut batch = Vec::new();
            let mut results = Vec::<Results>::new();
            while let Some((number, filled)) = read_batch(&reading, &mut batch) {
                results.resize_with(batch.len(), Results::default);
                let scored = filled.and_then(|length| {
                    batch[..length]
                        .iter()
                        .zip(&mut results)
                        .try_for_each(|(row, results)| worker.score(row, results))?;
                    Ok(length)
                });
                let waiting = |folding: &mut Folding<_, _>| folding.batches != number && !folding.abandoned;
                let mut folding =
                    turn_ended.wait_while(lock(&folding), waiting).unwrap_or_else(PoisonError::into_inner);
                if folding.abandoned {
                    return;
                }
                let folded = scored.and_then(|length| {
                    batch[..length].iter().zip(&results).try_for_each(|(row, results)| {
                        folding.totals.add(row, results);
                        (folding.sink)(row, results)
                    })
                });
                folding.batches += 1;
                folding.abandoned = folded.is_err();
                folding.failure = folded.err();
                turn_ended.notify_all();
            }
            worker.finish();
        };
        std::thread::scope(|scope| {
            // A thread that cannot start only leaves more for the others.
            (1..threads).for_each(|_| drop(std::thread::Builder::new().spawn_scoped(scope, work)));
            work();
        });

        let Folding { totals, failure, .. } = folding.into_inner().unwrap_or_else(PoisonError::into_inner);
        failure.map_or(Ok(()), Err)?;
        let method = Method::of(self.settings, &languages.used());
        Ok((totals.finish(&method, &lock(&languages.confusions)), method))
    }
}

/// The next batch's number, and how much of `batch` it fills.
fn read_batch<R: Rows>(
    reading: &Mutex<Reading<'_, R>>,
    batch: &mut Vec<Row>,
) -> Option<(usize, Result<usize, R::Error>)> {
    let mut reading = Some(lock(reading)).filter(|reading| !reading.ended)?;
    let number = reading.batches;
    reading.batches += 1;
    let mut length = 0;
    let mut bytes = 0;
    while length < BATCH_ROWS && bytes < BATCH_BYTES {
        if batch.len() == length {
            batch.push(Row::default());
        }
        let more = reading.rows.next_row(&mut batch[length]);
        if !matches!(more, Ok(true)) {
            reading.ended = true;
            return Some((number, more.map(|_| length)));
        }
        bytes += batch[length].reference.text.len();
        length += 1;
    }
    Some((number, Ok(length)))
}
