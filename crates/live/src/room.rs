//! A recording in memory. Writers take turns; readers follow the log at their own pace, so none can hold up another.

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::time::{SystemTime, UNIX_EPOCH};

use tokio::sync::watch;

use crate::fault::{Fault, Result};
use crate::log::{Entry, Folded, Recording, Status, What};
use crate::store::Store;
use crate::tape::seconds;
use crate::view::{Role, View};

/// Recordings that stay in memory while nobody uses them.
const KEPT: usize = 16;

pub(crate) struct Room {
    pub recording: Recording,
    pub store: Arc<Store>,
    /// Changes with each entry, and is true once the recording is deleted.
    pub is_deleted: watch::Sender<bool>,
    pub has_source: AtomicBool,
    folded: RwLock<Folded>,
    turn: Mutex<()>,
}

pub(crate) fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64
}

impl Room {
    pub fn see<T>(&self, role: Role, look: impl FnOnce(View) -> T) -> T {
        look(View { folded: &self.folded.read().unwrap_or_else(PoisonError::into_inner), role })
    }

    /// Stores what `decide` makes of the transcript, and only then shows it. Gives the number of entries before.
    pub fn append(&self, decide: impl FnOnce(&Folded) -> Result<Vec<What>>) -> Result<usize> {
        let _turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        if *self.is_deleted.borrow() {
            return Err(Fault::missing("recording"));
        }
        let (before, decided) = self.see(Role::Host, |view| (view.folded.entries.len(), decide(view.folded)));
        let entries: Vec<_> = decided?.into_iter().map(|what| Entry { at: now(), what }).collect();
        self.fold(self.store.append(&self.recording.id, before, &entries)?)?;
        self.is_deleted.send_modify(|_| {});
        Ok(before)
    }

    pub fn set_status(&self, state: Status, message: &str) -> Result<()> {
        self.append(|_| Ok(vec![What::Status { state, message: message.to_owned() }])).map(drop)
    }

    fn fold(&self, entries: Vec<Entry>) -> Result<()> {
        let mut folded = self.folded.write().unwrap_or_else(PoisonError::into_inner);
        let fits = entries.into_iter().try_for_each(|entry| folded.add(entry));
        fits.ok_or_else(|| {
            Fault::internal(format!("entry {} of the log does not fit the transcript", folded.entries.len() + 1))
        })
    }
}

pub(crate) struct Rooms {
    pub store: Arc<Store>,
    open: Mutex<HashMap<String, Arc<Room>>>,
}

impl Rooms {
    pub fn new(store: Store) -> Self {
        Self { store: Arc::new(store), open: Mutex::default() }
    }

    pub fn get(&self, id: &str) -> Result<Option<Arc<Room>>> {
        let mut open = self.open.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(room) = open.get(id) {
            return Ok(Some(Arc::clone(room)));
        }
        let Some(recording) = self.store.recording(id)? else { return Ok(None) };
        let store = Arc::clone(&self.store);
        let is_deleted = watch::Sender::new(false);
        let room = Room {
            recording,
            store,
            is_deleted,
            has_source: false.into(),
            folded: RwLock::default(),
            turn: Mutex::default(),
        };
        room.fold(self.store.entries(id)?)?;
        if room.see(Role::Host, |view| view.folded.status != Status::Idle) {
            let first = room.see(Role::Host, |view| view.lines().last().map_or(0.0, |line| line.end));
            let last = seconds(self.store.audio_bytes(id)?);
            let gap = format!("the audio from {first:.1} s to {last:.1} s is kept, and has no captions");
            room.set_status(Status::Idle, &format!("the server was stopped during the recording; {gap}"))?;
        }
        if open.len() >= KEPT {
            open.retain(|_, room| Arc::strong_count(room) > 1);
        }
        Ok(Some(Arc::clone(open.entry(id.to_owned()).or_insert(Arc::new(room)))))
    }

    pub fn delete(&self, room: &Room) -> Result<()> {
        let mut open = self.open.lock().unwrap_or_else(PoisonError::into_inner);
        let _turn = room.turn.lock().unwrap_or_else(PoisonError::into_inner);
        self.store.delete(&room.recording.id)?;
        room.is_deleted.send_replace(true);
        open.remove(&room.recording.id);
        Ok(())
    }
}
