//! Lines of text from a file, a gzip file or standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use misheard_core::MAX_TEXT_BYTES;
use simdutf8::basic::from_utf8;

use crate::clips::is_audio;
use crate::format::{is_gzip, is_stdin, label};
use crate::progress::Counted;
use crate::{Error, Progress};

/// About what a thread takes in one turn, so that it finds the bytes in its own cache.
const BLOCK_BYTES: usize = 16 << 10;
/// The lines in so many bytes are checked as one.
const CHECKED_BYTES: usize = 4 << 10;
/// A format is told from the lines in at least so many bytes.
const HEAD_BYTES: usize = 128 << 10;
/// The most text in a file that has to be read whole.
const MAX_FILE_BYTES: usize = 1 << 30;
/// The most lines that a format is told from.
const HEAD_LINES: usize = 1000;

/// Reads lines without allocating for each. They may end in LF, CRLF or CR.
pub struct Lines {
    reader: Box<dyn Read + Send>,
    label: String,
    progress: Progress,
    /// `buffer[start..end]` is read and not yet handed out.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// A copy of the next lines, which are known to be text. Its first `checked_start` bytes are handed out.
    checked: String,
    checked_start: usize,
    ended: bool,
    after_cr: bool,
    number: usize,
    /// Whether [`Self::head`] bears what is not UTF-8, which is left for later reading to refuse.
    is_reply: bool,
}

/// Files joined with `cat` keep their byte-order marks.
#[inline]
fn without_marks(mut line: &str) -> &str {
    while let Some(rest) = line.strip_prefix("\u{feff}") {
        line = rest;
    }
    line
}

impl Lines {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let label = label(path);
        let mut progress = Progress::default();
        let mut bytes: Box<dyn Read + Send> = Box::new(io::stdin());
        if !is_stdin(path) {
            let file = File::open(path).map_err(|error| Error::file(&label, error))?;
            progress = Progress::of(file.metadata().map_or(0, |metadata| metadata.len()));
            bytes = Box::new(Counted(file, progress.clone()));
        }
        if is_gzip(path) {
            bytes = Box::new(MultiGzDecoder::new(bytes));
        }
        let reader = Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes));
        Ok(Self {
            reader,
            label,
            progress,
            buffer: vec![],
            start: 0,
            end: 0,
            checked: String::new(),
            checked_start: 0,
            ended: false,
            after_cr: false,
            number: 0,
            is_reply: false,
        })
    }

    /// Opens what may be a recogniser's JSON.
    pub(crate) fn open_reply(path: &Path) -> Result<Self, Error> {
        Ok(Self { is_reply: true, ..Self::open(path)? })
    }

    /// The next line without its ending.
    pub fn next_line(&mut self) -> Result<Option<&str>, Error> {
        Ok(self.next_numbered()?.map(|(_, line)| line))
    }

    /// The number of the line last read, from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    #[inline(always)]
    pub(crate) fn next_numbered(&mut self) -> Result<Option<(usize, &str)>, Error> {
        if self.checked_start == self.checked.len() && !self.check_next_lines()? {
            return self.next_unchecked();
        }
        let rest = &self.checked[self.checked_start..];
        let length = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).expect("the last checked line has its ending");
        let taken = length + if rest.as_bytes()[length..].starts_with(b"\r\n") { 2 } else { 1 };
        self.checked_start += taken;
        self.start += taken;
        self.number += 1;
        Ok(Some((self.number, without_marks(&rest[..length]))))
    }

    /// Checking each short line by itself would take longer than finding it.
    #[inline(never)]
    fn check_next_lines(&mut self) -> Result<bool, Error> {
        if std::mem::take(&mut self.after_cr) && (self.start < self.end || self.fill()?) {
            self.start += usize::from(self.buffer[self.start] == b'\n');
        }
        let next = &self.buffer[self.start..self.end.min(self.start + CHECKED_BYTES)];
        let lines = &next[..memchr::memrchr(b'\n', next).map_or(0, |last| last + 1)];
        let text = from_utf8(lines).ok().filter(|_| memchr::memchr(0, lines).is_none());
        text.unwrap_or_default().clone_into(&mut self.checked);
        self.checked_start = 0;
        Ok(!self.checked.is_empty())
    }

    #[inline(never)]
    fn next_unchecked(&mut self) -> Result<Option<(usize, &str)>, Error> {
        let mut length = 0;
        let ending = loop {
            let unread = &self.buffer[self.start + length..self.end];
            let found = memchr::memchr3(b'\n', b'\r', 0, unread);
            length += found.unwrap_or(unread.len());
            if length > MAX_TEXT_BYTES {
                let cause = format!("the line is longer than the limit of {} MiB", MAX_TEXT_BYTES >> 20);
                return Err(Error::at(&self.label, self.number + 1, cause));
            }
            if found.is_some() || !self.fill()? {
                break found.map(|_| self.buffer[self.start + length]);
            }
        };
        if ending.is_none() && length == 0 {
            return Ok(None);
        }
        let bytes = &self.buffer[self.start..self.start + length];
        self.start += length + usize::from(ending.is_some());
        self.after_cr = ending == Some(b'\r');
        self.number += 1;
        match from_utf8(bytes) {
            Ok(line) if ending != Some(0) => Ok(Some((self.number, without_marks(line)))),
            _ if is_audio(self.label.as_ref()) => Err(Error::file(
                &self.label,
                "this is audio, and text is needed; run `misheard transcribe` on it first",
            )),
            _ if ending == Some(0) => Err(self.error("this has a zero byte, so is not text; save the file as UTF-8")),
            _ => Err(self.error("this is not UTF-8 text; save the file as UTF-8")),
        }
    }

    /// The first lines, which stay unread, so that a pipe can be looked at too.
    pub(crate) fn head(&mut self) -> Result<Vec<String>, Error> {
        let mut searched = 0;
        let mut endings = 0;
        while (self.end < HEAD_BYTES || endings < 4) && self.end <= MAX_TEXT_BYTES && self.fill()? {
            endings += memchr::memchr2_iter(b'\n', b'\r', &self.buffer[searched..self.end]).count();
            searched = self.end;
        }
        let mut bytes = &self.buffer[self.start..self.end];
        if !self.ended {
            bytes = &bytes[..memchr::memrchr2(b'\n', b'\r', bytes).unwrap_or(0)];
        }
        let lossy = self.is_reply.then(|| String::from_utf8_lossy(bytes));
        let Some(text) = lossy.as_deref().or(from_utf8(bytes).ok()).filter(|_| memchr::memchr(0, bytes).is_none())
        else {
            // Reading on stops at the line that is not text, and names it.
            while self.next_line()?.is_some() {}
            return Ok(vec![]);
        };
        let has_returns = memchr::memchr(b'\r', bytes).is_some();
        let lines = text.lines().flat_map(|line| line.splitn(if has_returns { usize::MAX } else { 1 }, '\r'));
        Ok(lines.take(HEAD_LINES).map(|line| without_marks(line).to_owned()).collect())
    }

    /// All the text, with LF for every line ending.
    pub fn whole(mut self) -> Result<String, Error> {
        let mut text = String::new();
        while let Some(line) = self.next_line()? {
            text.push_str(line);
            text.push('\n');
            if text.len() > MAX_FILE_BYTES {
                return Err(Error::file(&self.label, "a file of this format may hold at most 1 GiB; split it"));
            }
        }
        Ok(text)
    }

    /// As [`Self::whole`], but whisper.cpp's tokens may be half a character.
    pub(crate) fn whole_reply(mut self) -> Result<String, Error> {
        while self.end <= MAX_FILE_BYTES && self.fill()? {}
        let bytes = &self.buffer[self.start..self.end];
        let replaced = (self.ended && from_utf8(bytes).is_err()).then(|| String::from_utf8_lossy(bytes).into_owned());
        replaced.filter(|text| misheard_timed::is_whole_but_for_tokens(text)).map_or_else(|| self.whole(), Ok)
    }

    pub(crate) fn label(&self) -> &str {
        &self.label
    }

    pub(crate) fn progress(&self) -> Progress {
        self.progress.clone()
    }

    /// An error on the line last read.
    pub(crate) fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::at(&self.label, self.number, cause)
    }

    /// Reads more bytes, or returns false at the end.
    fn fill(&mut self) -> Result<bool, Error> {
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
            // A long line's room is given back.
            if self.buffer.len() > 4 * (self.end + BLOCK_BYTES) {
                self.buffer = self.buffer[..self.end].to_vec();
            }
        }
        if self.buffer.len() < self.end + BLOCK_BYTES {
            self.buffer.resize(self.end + BLOCK_BYTES, 0);
        }
        while !self.ended {
            match self.reader.read(&mut self.buffer[self.end..]) {
                Ok(0) => self.ended = true,
                Ok(count) => {
                    self.end += count;
                    return Ok(true);
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(Error::file(&self.label, error)),
            }
        }
        Ok(false)
    }
}
