//! Stores one connection's audio as it arrives, however far behind the recogniser is.

use std::sync::{Arc, Mutex, PoisonError};

use misheard_audio::{RATE, to_pcm};

use crate::error::{ApiError, Result};
use crate::session::Session;

const BYTES_A_SECOND: i64 = 2 * RATE as i64;
const MAX_HOURS: i64 = 12;

/// Audio is written once a second, and before any line that was transcribed from it.
pub(crate) struct AudioWriter {
    session: Arc<Session>,
    /// The seconds that earlier connections sent.
    pub start: f64,
    buffer: Mutex<Buffer>,
}

struct Buffer {
    stored: i64,
    waiting: Vec<u8>,
}

impl AudioWriter {
    pub fn open(session: Arc<Session>) -> Result<Self> {
        let stored = session.store.audio_bytes(&session.recording.id)?;
        Ok(Self { session, start: seconds(stored), buffer: Mutex::new(Buffer { stored, waiting: Vec::new() }) })
    }

    pub fn add(&self, samples: &[f32]) -> Result<()> {
        let mut buffer = self.buffer.lock().unwrap_or_else(PoisonError::into_inner);
        if buffer.stored > MAX_HOURS * 3600 * BYTES_A_SECOND {
            return Err(ApiError::bad(format!("a recording holds up to {MAX_HOURS} hours; start another")));
        }
        buffer.waiting.extend(to_pcm(samples));
        if buffer.waiting.len() as i64 >= BYTES_A_SECOND { self.write(&mut buffer) } else { Ok(()) }
    }

    /// Gives the seconds that the recording now holds.
    pub fn flush(&self) -> Result<f64> {
        let mut buffer = self.buffer.lock().unwrap_or_else(PoisonError::into_inner);
        self.write(&mut buffer).map(|()| seconds(buffer.stored))
    }

    fn write(&self, buffer: &mut Buffer) -> Result<()> {
        if !buffer.waiting.is_empty() {
            self.session.store.add_audio(&self.session.recording.id, buffer.stored, &buffer.waiting)?;
            buffer.stored += std::mem::take(&mut buffer.waiting).len() as i64;
        }
        Ok(())
    }
}

pub(crate) fn seconds(bytes: i64) -> f64 {
    bytes as f64 / BYTES_A_SECOND as f64
}
