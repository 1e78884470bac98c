//! A recording in memory. Writers take turns; readers follow the log at their own pace, so none can hold up another.

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::time::{SystemTime, UNIX_EPOCH};

use tokio::sync::watch;

use crate::audio_writer::seconds;
use crate::error::{ApiError, Result};
use crate::log::{Entry, EntryKind, Log, Recording, Status};
use crate::store::Store;
use crate::view::{Role, View};

/// Recordings that stay in memory while nobody uses them.
const MAX_IDLE_SESSIONS: usize = 16;

pub(crate) struct Session {
    pub recording: Recording,
    pub store: Arc<Store>,
    /// Changes with each entry, and is true once the recording is deleted.
    pub is_deleted: watch::Sender<bool>,
    pub has_source: AtomicBool,
    log: RwLock<Log>,
    turn: Mutex<()>,
}

pub(crate) fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64
}

impl Session {
    pub fn with_view<T>(&self, role: Role, look: impl FnOnce(View) -> T) -> T {
        look(View { log: &self.log.read().unwrap_or_else(PoisonError::into_inner), role })
    }

    /// Stores what `decide` makes of the transcript, and only then shows it. Gives the number of entries before.
    pub fn append(&self, decide: impl FnOnce(&Log) -> Result<Vec<EntryKind>>) -> Result<usize> {
        let _turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        if *self.is_deleted.borrow() {
            return Err(ApiError::missing("recording"));
        }
        let (before, decided) = self.with_view(Role::Host, |view| (view.log.entries.len(), decide(view.log)));
        let entries: Vec<_> = decided?.into_iter().map(|kind| Entry { at: now(), kind }).collect();
        self.fold(self.store.append(&self.recording.id, before, &entries)?)?;
        self.is_deleted.send_modify(|_| {});
        Ok(before)
    }

    pub fn set_status(&self, state: Status, message: &str) -> Result<()> {
        self.append(|_| Ok(vec![EntryKind::Status { state, message: message.to_owned() }])).map(drop)
    }

    fn fold(&self, entries: Vec<Entry>) -> Result<()> {
        let mut log = self.log.write().unwrap_or_else(PoisonError::into_inner);
        let fits = entries.into_iter().try_for_each(|entry| log.add(entry));
        fits.ok_or_else(|| {
            ApiError::internal(format!("entry {} of the log does not fit the transcript", log.entries.len() + 1))
        })
    }
}

pub(crate) struct Sessions {
    pub store: Arc<Store>,
    open: Mutex<HashMap<String, Arc<Session>>>,
}

impl Sessions {
    pub fn new(store: Store) -> Self {
        Self { store: Arc::new(store), open: Mutex::default() }
    }

    pub fn get(&self, id: &str) -> Result<Option<Arc<Session>>> {
        let mut open = self.open.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(session) = open.get(id) {
            return Ok(Some(Arc::clone(session)));
        }
        let Some(recording) = self.store.recording(id)? else { return Ok(None) };
        let store = Arc::clone(&self.store);
        let is_deleted = watch::Sender::new(false);
        let session = Session {
            recording,
            store,
            is_deleted,
            has_source: false.into(),
            log: RwLock::default(),
            turn: Mutex::default(),
        };
        session.fold(self.store.entries(id)?)?;
        if session.with_view(Role::Host, |view| view.log.status != Status::Idle) {
            let first = session.with_view(Role::Host, |view| view.lines().last().map_or(0.0, |line| line.end));
            let last = seconds(self.store.audio_bytes(id)?);
            let gap = format!("the audio from {first:.1} s to {last:.1} s is kept, and has no captions");
            session.set_status(Status::Idle, &format!("the server was stopped during the recording; {gap}"))?;
        }
        if open.len() >= MAX_IDLE_SESSIONS {
            open.retain(|_, session| Arc::strong_count(session) > 1);
        }
        Ok(Some(Arc::clone(open.entry(id.to_owned()).or_insert(Arc::new(session)))))
    }

    pub fn delete(&self, session: &Session) -> Result<()> {
        let mut open = self.open.lock().unwrap_or_else(PoisonError::into_inner);
        let _turn = session.turn.lock().unwrap_or_else(PoisonError::into_inner);
        self.store.delete(&session.recording.id)?;
        session.is_deleted.send_replace(true);
        open.remove(&session.recording.id);
        Ok(())
    }
}
