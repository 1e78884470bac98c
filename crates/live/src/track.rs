//! A recording's audio. A connection adds to it and the captioner reads at its own pace, so a backlog waits on disk.

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use misheard_audio::{RATE, from_pcm, to_pcm};
use tokio::sync::watch;

use crate::error::{ApiError, Result};
use crate::store::Store;

pub(crate) const BYTES_A_SECOND: i64 = 2 * RATE as i64;
const MAX_HOURS: i64 = 12;
/// How long the open line waits for a source whose connection broke, since the break may be inside a word.
const MAX_BREAK: Duration = Duration::from_secs(15);
/// How often a waiting captioner looks whether the server is stopping.
const MAX_WAIT: Duration = Duration::from_millis(100);

pub(crate) fn seconds(bytes: i64) -> f64 {
    bytes as f64 / BYTES_A_SECOND as f64
}

pub(crate) fn bytes_in(seconds: f64) -> i64 {
    ((seconds * RATE as f64) as i64).saturating_mul(2)
}

pub(crate) struct Track {
    id: String,
    store: Arc<Store>,
    state: Mutex<State>,
    changed: Condvar,
    /// It changes only under the lock of `state`.
    captioner: watch::Sender<Captioner>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Captioner {
    Running,
    Done,
    Failed(String),
}

struct State {
    stored: i64,
    waiting: Vec<u8>,
    /// Where one source gives way to the next, so that no line spans the two.
    ends: VecDeque<i64>,
    feed: Feed,
}

#[derive(Clone, Copy, PartialEq)]
enum Feed {
    Open,
    BrokenSince(Instant),
    Closed,
}

pub(crate) enum Next {
    Samples(Vec<f32>),
    NothingYet,
    End,
}

impl State {
    fn length(&self) -> i64 {
        self.stored + self.waiting.len() as i64
    }
}

impl Track {
    pub fn open(store: Arc<Store>, id: &str) -> Result<Self> {
        let stored = store.audio_bytes(id)?;
        let state = Mutex::new(State { stored, waiting: Vec::new(), ends: VecDeque::new(), feed: Feed::Closed });
        let captioner = watch::Sender::new(Captioner::Done);
        Ok(Self { id: id.to_owned(), store, state, changed: Condvar::new(), captioner })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// In bytes, with those that are not yet on disk.
    pub fn length(&self) -> i64 {
        self.state().length()
    }

    pub fn open_feed(&self, is_new_source: bool) {
        let mut state = self.state();
        if is_new_source && *self.captioner.borrow() == Captioner::Running {
            let end = state.length();
            state.ends.push_back(end);
        }
        state.feed = Feed::Open;
    }

    /// The source may come back.
    pub fn break_feed(&self) {
        let mut state = self.state();
        if state.feed == Feed::Open {
            state.feed = Feed::BrokenSince(Instant::now());
        }
    }

    pub fn close_feed(&self) {
        self.state().feed = Feed::Closed;
        self.changed.notify_all();
    }

    pub fn add(&self, samples: &[f32]) -> Result<()> {
        let mut state = self.state();
        for piece in samples.chunks(RATE) {
            if state.stored > MAX_HOURS * 3600 * BYTES_A_SECOND {
                return Err(ApiError::bad(format!("a recording holds up to {MAX_HOURS} hours; start another")));
            }
            state.waiting.extend(to_pcm(piece));
            if state.waiting.len() as i64 >= BYTES_A_SECOND {
                self.write(&mut state)?;
            }
        }
        self.changed.notify_all();
        Ok(())
    }

    /// Gives the bytes that are then on disk.
    pub fn flush(&self) -> Result<i64> {
        let mut state = self.state();
        self.write(&mut state).map(|()| state.stored)
    }

    fn write(&self, state: &mut State) -> Result<()> {
        if !state.waiting.is_empty() {
            self.store.add_audio(&self.id, state.stored, &state.waiting)?;
            state.stored += std::mem::take(&mut state.waiting).len() as i64;
        }
        Ok(())
    }

    /// Some of the audio from the byte `first` on. With `may_wait`, it waits a moment for more.
    pub fn read(&self, first: i64, may_wait: bool, is_stopping: bool) -> Result<Next> {
        let mut state = self.state();
        let end = state.ends.front().copied().unwrap_or(state.length());
        if first < end {
            let mut pcm = match usize::try_from(first - state.stored) {
                Ok(unstored) => state.waiting[unstored..].to_vec(),
                Err(_) => self.store.audio(&self.id, first)?,
            };
            pcm.truncate((end - first) as usize);
            return Ok(Next::Samples(from_pcm(&pcm)));
        }
        if matches!(state.feed, Feed::BrokenSince(since) if is_stopping || since.elapsed() > MAX_BREAK) {
            state.feed = Feed::Closed;
        }
        if state.ends.pop_front().is_some() || state.feed == Feed::Closed {
            return Ok(Next::End);
        }
        if may_wait {
            drop(self.changed.wait_timeout(state, MAX_WAIT));
        }
        Ok(Next::NothingYet)
    }

    /// True if none is running, and the caller must start one.
    pub fn claim_captioner(&self) -> bool {
        let _state = self.state();
        self.captioner.send_replace(Captioner::Running) != Captioner::Running
    }

    /// True if the captioner may go, since nothing follows the byte `captioned` and no more is expected.
    pub fn release_captioner(&self, captioned: i64) -> bool {
        let mut state = self.state();
        let is_done = state.feed == Feed::Closed && captioned >= state.length();
        if is_done {
            state.ends.clear();
            self.captioner.send_replace(Captioner::Done);
        }
        is_done
    }

    pub fn fail_captioner(&self, message: String) {
        let mut state = self.state();
        state.ends.clear();
        self.captioner.send_replace(Captioner::Failed(message));
    }

    /// Returns once no captioner is running.
    pub async fn captioned(&self) -> Result<()> {
        let mut captioner = self.captioner.subscribe();
        match captioner.wait_for(|state| *state != Captioner::Running).await.as_deref() {
            Ok(Captioner::Failed(message)) => Err(ApiError::internal(message)),
            _ => Ok(()),
        }
    }
}
