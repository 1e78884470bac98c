//! Stores one connection's audio as it arrives, however far behind the recogniser is.

use std::sync::{Arc, Mutex, PoisonError};

use misheard_audio::{RATE, to_pcm};

use crate::fault::{Fault, Result};
use crate::room::Room;

const BYTES_A_SECOND: i64 = 2 * RATE as i64;
const MAX_HOURS: i64 = 12;

/// Audio is written once a second, and before any line that was heard in it.
pub(crate) struct Tape {
    room: Arc<Room>,
    /// The seconds that earlier connections sent.
    pub start: f64,
    head: Mutex<Head>,
}

struct Head {
    stored: i64,
    waiting: Vec<u8>,
}

impl Tape {
    pub fn open(room: Arc<Room>) -> Result<Self> {
        let stored = room.store.audio_bytes(&room.recording.id)?;
        Ok(Self { room, start: seconds(stored), head: Mutex::new(Head { stored, waiting: Vec::new() }) })
    }

    pub fn add(&self, samples: &[f32]) -> Result<()> {
        let mut head = self.head.lock().unwrap_or_else(PoisonError::into_inner);
        if head.stored > MAX_HOURS * 3600 * BYTES_A_SECOND {
            return Err(Fault::bad(format!("a recording holds up to {MAX_HOURS} hours; start another")));
        }
        head.waiting.extend(to_pcm(samples));
        if head.waiting.len() as i64 >= BYTES_A_SECOND { self.write(&mut head) } else { Ok(()) }
    }

    /// Gives the seconds that the recording now holds.
    pub fn flush(&self) -> Result<f64> {
        let mut head = self.head.lock().unwrap_or_else(PoisonError::into_inner);
        self.write(&mut head).map(|()| seconds(head.stored))
    }

    fn write(&self, head: &mut Head) -> Result<()> {
        if !head.waiting.is_empty() {
            self.room.store.add_audio(&self.room.recording.id, head.stored, &head.waiting)?;
            head.stored += std::mem::take(&mut head.waiting).len() as i64;
        }
        Ok(())
    }
}

pub(crate) fn seconds(bytes: i64) -> f64 {
    bytes as f64 / BYTES_A_SECOND as f64
}
