//! Scoring a set: threads take turns to read a batch, score it apart, and hand it on in order.
//!
//! Every sum is taken in the order of the rows, whatever the number of threads. Memory is one batch for each thread, and
//! a few small ones that wait for their turn.

mod batch;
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
use batch::{Batch, Reading};
use method::Asked;
pub use method::Method;
pub use shards::Merge;
use totals::Totals;
pub use worker::Results;
use worker::{Languages, Worker};

/// So many small batches may wait while an earlier one is scored, so that its delay holds up no other thread.
const MAX_WAITING: usize = 16;
pub const MAX_THREADS: usize = 256;
/// Every pair is resampled, so the work grows with the square of this.
pub const MAX_SYSTEMS: usize = 100;

/// All cores unless `given`, and at most [`MAX_THREADS`].
pub fn thread_count(given: Option<usize>) -> usize {
    given.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from)).min(MAX_THREADS)
}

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

struct Folding<Sink, E> {
    totals: Totals,
    sink: Sink,
    /// The number of the batch whose turn it is.
    turn: usize,
    waiting: Vec<Batch<E>>,
    spare: Vec<Batch<E>>,
    failure: Option<E>,
    abandoned: bool,
}

impl<Sink: FnMut(&Row, &Results) -> Result<(), E>, E> Folding<Sink, E> {
    fn takes(&self, batch: &Batch<E>) -> bool {
        self.abandoned || batch.number == self.turn || (batch.is_small() && self.waiting.len() < MAX_WAITING)
    }

    /// Adds up every batch whose turn has come, and returns one to fill next.
    fn hand_in(&mut self, batch: Batch<E>) -> Batch<E> {
        let filler = batch.filler;
        self.waiting.push(batch);
        while let Some(at) = self.waiting.iter().position(|batch| batch.number == self.turn && !self.abandoned) {
            let mut batch = self.waiting.swap_remove(at);
            let folded = batch.drain(|row, results| {
                self.totals.add(row, results);
                (self.sink)(row, results)
            });
            self.turn += 1;
            self.abandoned = folded.is_err();
            self.failure = folded.err();
            self.spare.push(batch);
        }
        let own = self.spare.iter().rposition(|batch| batch.filler == filler);
        let spare = own.or_else(|| self.spare.len().checked_sub(MAX_WAITING));
        spare.map(|at| self.spare.remove(at)).unwrap_or_default()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Waking a thread takes about as long as scoring a batch, so this one first waits awake.
fn lock_soon<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    const TRIES: usize = 200;
    const SPINS: usize = 16;
    let spin = || (0..SPINS).for_each(|_| std::hint::spin_loop());
    (0..TRIES).find_map(|_| mutex.try_lock().inspect_err(|_| spin()).ok()).unwrap_or_else(|| lock(mutex))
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
        let threads = thread_count(self.threads);
        let mut totals = Totals::new(Asked::of(self.settings), systems);
        totals.may_spawn = threads > 1;
        let reading = Mutex::new(Reading::new(rows));
        let folding =
            Folding { totals, sink, turn: 0, waiting: vec![], spare: vec![], failure: None, abandoned: false };
        let folding = Mutex::new(folding);
        let turn_ended = Condvar::new();

        let work = || {
            let _guard = OnPanic(|| {
                lock(&folding).abandoned = true;
                turn_ended.notify_all();
            });
            let mut worker = Worker::new(self, languages);
            let thread = std::thread::current().id();
            let mut batch = Batch::default();
            while lock_soon(&reading).fill(&mut batch) {
                batch.filler = Some(thread);
                batch.score(|row, results| Ok(worker.score(row, results)?));
                let mut folding = turn_ended
                    .wait_while(lock_soon(&folding), |folding| !folding.takes(&batch))
                    .unwrap_or_else(PoisonError::into_inner);
                batch = folding.hand_in(batch);
                turn_ended.notify_all();
                if folding.abandoned {
                    return;
                }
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
        Ok((totals.finish(&method, &mut lock(&languages.confusions)), method))
    }
}
