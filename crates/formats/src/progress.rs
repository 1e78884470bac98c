//! How far reading has come, as another thread sees it.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// A view of the reading of the reference.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    read: Arc<AtomicU64>,
    total: u64,
}

impl Progress {
    pub(crate) fn of(total: u64) -> Self {
        Self { read: Arc::default(), total }
    }

    pub(crate) fn advance(&self, bytes: usize) {
        self.read.fetch_add(bytes as u64, Ordering::Relaxed);
    }

    /// The share of the reference's bytes read so far. `None` where their number is not known, as for a pipe.
    pub fn fraction(&self) -> Option<f64> {
        (self.total > 0).then(|| (self.read.load(Ordering::Relaxed) as f64 / self.total as f64).min(1.0))
    }
}

/// A reader that moves a [`Progress`] on.
pub(crate) struct Counted<R>(pub R, pub Progress);

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.advance(count);
        Ok(count)
    }
}
