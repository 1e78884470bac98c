//! A recording in memory. Writers take turns; readers follow the log at their own pace, so none can hold up another.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::time::{SystemTime, UNIX_EPOCH};

use axum::http::StatusCode;
use tokio::sync::watch;

use crate::error::{ApiError, Result};
use crate::log::{Entry, EntryKind, LineKind, Log, Phase, Status};
use crate::store::Store;
use crate::track::{Track, seconds};
use crate::view::{Role, View};

/// Recordings that stay in memory while nobody uses them.
const MAX_IDLE_SESSIONS: usize = 16;

pub(crate) struct Session {
    pub id: String,
    pub listener_key: String,
    pub store: Arc<Store>,
    pub track: Track,
    /// Changes with each entry, and is true once the recording is deleted.
    pub is_deleted: watch::Sender<bool>,
    /// Held by the one connection that may send audio, whose source is `source_name`.
    pub source_turn: Arc<tokio::sync::Mutex<()>>,
    pub source_name: watch::Sender<String>,
    log: RwLock<Log>,
    turn: Mutex<()>,
}

pub(crate) fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64
}

impl Session {
    pub fn with_log<T>(&self, look: impl FnOnce(&Log) -> T) -> T {
        look(&self.log.read().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn with_view<T>(&self, role: Role, look: impl FnOnce(View) -> T) -> T {
        self.with_log(|log| look(View { log, role, has_marks: false }))
    }

    /// Stores what `decide` makes of the transcript, and only then shows it. Gives the number of entries before.
    pub fn append(&self, decide: impl FnOnce(&Log) -> Result<Vec<EntryKind>>) -> Result<usize> {
        let _turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        if *self.is_deleted.borrow() {
            return Err(ApiError::missing("recording"));
        }
        let (before, decided) = self.with_log(|log| (log.entries.len(), decide(log)));
        let entries: Vec<_> = decided?.into_iter().map(|kind| Entry { at: now(), kind }).collect();
        if !entries.is_empty() {
            let stored = self.store.append(&self.id, before, &entries)?;
            self.log.write().unwrap_or_else(PoisonError::into_inner).extend(stored)?;
            self.is_deleted.send_modify(|_| {});
        }
        Ok(before)
    }

    /// Where the audio of a source starts, or would. Only the latest can go on.
    pub fn first_byte_of(&self, source: &str) -> Result<i64> {
        match self.store.last_source(&self.id)? {
            Some(last) if last.name == source => Ok(last.first_byte),
            _ if self.store.has_source(&self.id, source)? => {
                Err(ApiError::new(StatusCode::GONE, "another source has sent this recording's audio since"))
            }
            _ => Ok(self.track.length()),
        }
    }

    pub fn begin_source(&self, source: &str) -> Result<()> {
        let is_new = self.store.last_source(&self.id)?.is_none_or(|last| last.name != source);
        if is_new {
            self.give_up_last_source()?;
        }
        self.store.begin_source(&self.id, source, self.track.flush()?)?;
        self.track.open_feed(is_new);
        let live = EntryKind::status(Phase::Live, "");
        self.append(|log| Ok(Vec::from_iter((log.status == Status::Idle).then_some(live)))).map(drop)
    }

    /// A source that broke off may have held more speech, and everyone is shown where.
    pub fn give_up_last_source(&self) -> Result<()> {
        let length = self.track.length();
        let last = self.store.last_source(&self.id)?;
        let Some(last) = last.filter(|last| !last.has_finished && last.first_byte < length) else { return Ok(()) };
        self.append(|_| Ok(vec![EntryKind::blank_line(LineKind::Lost, seconds(length)..seconds(length))]))?;
        self.store.finish_source(&self.id, &last.name)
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
        let listener_key = recording.listener_key.clone();
        let mut log = Log::new(recording);
        log.extend(self.store.entries(id)?)?;
        let session = Session {
            id: id.to_owned(),
            listener_key,
            store: Arc::clone(&self.store),
            track: Track::open(Arc::clone(&self.store), id)?,
            is_deleted: watch::Sender::new(false),
            source_turn: Arc::default(),
            source_name: watch::Sender::default(),
            log: RwLock::new(log),
            turn: Mutex::default(),
        };
        let stopped = EntryKind::status(Phase::Interrupted, "the server was stopped during the recording");
        session.append(|log| Ok(Vec::from_iter((log.status != Status::Idle).then_some(stopped))))?;
        if open.len() >= MAX_IDLE_SESSIONS {
            open.retain(|_, session| Arc::strong_count(session) > 1);
        }
        Ok(Some(Arc::clone(open.entry(id.to_owned()).or_insert(Arc::new(session)))))
    }

    pub fn delete(&self, session: &Session) -> Result<()> {
        let mut open = self.open.lock().unwrap_or_else(PoisonError::into_inner);
        let _turn = session.turn.lock().unwrap_or_else(PoisonError::into_inner);
        self.store.delete(&session.id)?;
        session.is_deleted.send_replace(true);
        open.remove(&session.id);
        Ok(())
    }
}
