//! Feeds a system batches of the size that it asks for, several at once if need be.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, sync_channel};

use crate::{Error, HEARTBEAT, Input, Mode, Progress, Reply, System};

pub enum Event<T> {
    /// So many more seconds of audio are done. It also comes, as 0, while nothing happens.
    Seconds(f64),
    /// With the tag of its input.
    Reply(T, Box<Reply>),
}

/// Loads `system` if there is anything to do, and reports each reply on this thread as soon as it is there.
///
/// Once `report` breaks off no further request is made. The replies to those in flight are still reported, since they
/// may have been paid for.
pub fn dispatch<T: Send>(
    system: &dyn System,
    concurrency: usize,
    jobs: impl Iterator<Item = (T, Input)> + Send,
    mut report: impl FnMut(Event<T>) -> ControlFlow<()>,
) -> Result<ControlFlow<()>, Error> {
    let mut jobs = jobs.peekable();
    if jobs.peek().is_none() {
        return Ok(Continue(()));
    }
    let Continue(batch_size) = system.load(&mut |_| report(Event::Seconds(0.0)))? else { return Ok(Break(())) };
    let queue = Queue { system, jobs: Mutex::new(jobs), batch_size, is_stopped: AtomicBool::new(false) };
    let mut pass_on = |event| {
        if report(event).is_break() {
            queue.is_stopped.store(true, Relaxed);
        }
    };
    if concurrency <= 1 {
        // A function of the user's may need to be called on the thread that gave it.
        queue.work(&mut pass_on);
    } else {
        // With no room in the channel, a thread makes its next request only when its last reply has been taken.
        let (sender, events) = sync_channel(0);
        std::thread::scope(|scope| {
            for sender in std::iter::repeat_n(sender, concurrency) {
                let queue = &queue;
                scope.spawn(move || queue.work(&mut |event| drop(sender.send(event))));
            }
            // Owned here, so that a panic lets the other threads go.
            let events = events;
            loop {
                match events.recv_timeout(HEARTBEAT) {
                    Ok(event) => pass_on(event),
                    Err(RecvTimeoutError::Timeout) => pass_on(Event::Seconds(0.0)),
                    Err(RecvTimeoutError::Disconnected) => break,
                }
            }
        });
    }
    Ok(if queue.is_stopped.load(Relaxed) { Break(()) } else { Continue(()) })
}

struct Queue<'a, I> {
    system: &'a dyn System,
    jobs: Mutex<I>,
    batch_size: usize,
    is_stopped: AtomicBool,
}

impl<T, I: Iterator<Item = (T, Input)>> Queue<'_, I> {
    fn work(&self, report: &mut dyn FnMut(Event<T>)) {
        while let Some((tags, inputs)) = self.next_batch() {
            let mut tags = tags.into_iter();
            let _ = self.system.transcribe(&mut inputs.into_iter(), Mode::Batch, &mut |progress| {
                report(match progress {
                    Progress::Seconds(seconds) => Event::Seconds(seconds),
                    Progress::Reply(reply) => Event::Reply(tags.next().expect("one reply for each input"), reply),
                });
                if self.is_stopped.load(Relaxed) { Break(()) } else { Continue(()) }
            });
        }
    }

    fn next_batch(&self) -> Option<(Vec<T>, Vec<Input>)> {
        let mut jobs = self.jobs.lock().ok().filter(|_| !self.is_stopped.load(Relaxed))?;
        let (tags, inputs): (Vec<_>, Vec<_>) = jobs.by_ref().take(self.batch_size).unzip();
        (!inputs.is_empty() && !self.is_stopped.load(Relaxed)).then_some((tags, inputs))
    }
}
