//! An Ogg file does not declare its length, so only its last page tells whether it is whole.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::sync::{Arc, Mutex, PoisonError};

use crate::source::Source;

const MAX_PAGE_BYTES: usize = 65_307;
const ENDS_STREAM: u8 = 4;

/// The last bytes of a file, or those that a pipe has given last.
#[derive(Clone, Default)]
pub(super) struct Tail(Arc<Mutex<VecDeque<u8>>>);

struct Watched<R>(R, Tail);

impl<R: Read> Read for Watched<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.push(&buffer[..count]);
        Ok(count)
    }
}

impl Tail {
    pub fn of(mut source: Source) -> io::Result<(Source, Self)> {
        let tail = Self::default();
        let Some(length) = source.length() else {
            return Ok((Source::pipe(Watched(source.rest(0)?, tail.clone())), tail));
        };
        tail.push(&source.peek(length.saturating_sub(MAX_PAGE_BYTES as u64), MAX_PAGE_BYTES as u64)?);
        Ok((source, tail))
    }

    fn push(&self, bytes: &[u8]) {
        let mut tail = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        tail.extend(bytes);
        let excess = tail.len().saturating_sub(MAX_PAGE_BYTES);
        tail.drain(..excess);
    }

    /// By RFC 3533, section 6. Phones' voice notes end with a whole page that lacks the flag, and have lost nothing.
    pub fn is_cut_short(&self) -> bool {
        let mut tail = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let tail = tail.make_contiguous();
        let is_whole_last_page = |page: &[u8]| {
            let sizes = page.get(27..27 + usize::from(*page.get(26)?))?;
            let length = 27 + sizes.len() + sizes.iter().map(|&size| usize::from(size)).sum::<usize>();
            let after = page.get(length..)?;
            Some(page[5] & ENDS_STREAM != 0 || (!after.starts_with(b"O") && sizes.last() != Some(&u8::MAX)))
        };
        let last = tail.windows(5).rposition(|bytes| bytes == b"OggS\0");
        last.is_some_and(|last| is_whole_last_page(&tail[last..]) != Some(true))
    }
}
