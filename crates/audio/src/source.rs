//! The bytes of a file or a pipe, which can be looked into before they are read.

use std::io::{self, Cursor, Read, SeekFrom};

use symphonia::core::io::{MediaSource, ReadOnlySource};

/// What is looked at in a pipe must be kept, so only its opening can be.
const MAX_PIPE_LOOKAHEAD: u64 = 64 << 20;

pub(crate) type Bytes = Box<dyn Read + Send + Sync>;

pub(crate) struct Source {
    inner: Box<dyn MediaSource>,
    /// What a pipe has given so far.
    opening: Vec<u8>,
}

impl Source {
    pub fn new(inner: impl MediaSource + 'static) -> Self {
        Self { inner: Box::new(inner), opening: Vec::new() }
    }

    pub fn pipe(inner: impl Read + Send + Sync + 'static) -> Self {
        Self::new(ReadOnlySource::new(inner))
    }

    /// `None` for a pipe.
    pub fn length(&self) -> Option<u64> {
        self.inner.byte_len().filter(|_| self.inner.is_seekable())
    }

    /// Fewer bytes where the source ends.
    pub fn peek(&mut self, start: u64, count: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        if let Some(length) = self.length() {
            self.inner.seek(SeekFrom::Start(start.min(length)))?;
            self.inner.by_ref().take(count).read_to_end(&mut bytes)?;
        } else if let end @ ..=MAX_PIPE_LOOKAHEAD = start.saturating_add(count) {
            let missing = end.saturating_sub(self.opening.len() as u64);
            self.inner.by_ref().take(missing).read_to_end(&mut self.opening)?;
            bytes.extend(self.opening.iter().take(end as usize).skip(start as usize));
        }
        Ok(bytes)
    }

    pub fn whole(mut self) -> io::Result<Box<dyn MediaSource>> {
        if self.length().is_none() {
            return Ok(Box::new(ReadOnlySource::new(self.rest(0)?)));
        }
        self.inner.rewind()?;
        Ok(self.inner)
    }

    /// From `start` on, which must have been peeked at.
    pub fn rest(mut self, start: u64) -> io::Result<Bytes> {
        if self.length().is_some() {
            self.inner.seek(SeekFrom::Start(start))?;
        }
        let mut opening = Cursor::new(self.opening);
        opening.set_position(start);
        Ok(Box::new(opening.chain(self.inner)))
    }
}

/// The big-endian number in `size` bytes from `start`.
pub(crate) fn number(bytes: &[u8], start: usize, size: usize) -> Option<u64> {
    Some(bytes.get(start..start + size)?.iter().fold(0, |number, &byte| number << 8 | u64::from(byte)))
}
