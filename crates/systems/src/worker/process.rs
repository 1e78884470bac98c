//! One running worker: its pipes, its scratch folder, and the end of its standard error.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, SyncSender, TryRecvError, channel, sync_channel};
use std::time::{Duration, Instant};

use misheard_core::bench::FailureKind;
use tempfile::TempDir;

use crate::process_group::ProcessGroup;
use crate::{HEARTBEAT, MAX_REPLY_BYTES, Progress, Report};

/// How long a worker whose pipe has closed may take to end.
const GRACE: Duration = Duration::from_secs(5);
const TAIL_BYTES: u64 = 4096;
const MAX_LINE_CHARS: usize = 300;

/// Why a worker cannot go on.
pub(super) enum Fault {
    Failed(FailureKind, String),
    /// The caller broke off.
    Stopped,
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        Self::Failed(FailureKind::Error, error.to_string())
    }
}

/// Dropping it kills the worker and all that it started.
pub(super) struct Process {
    child: Child,
    /// Threads work the pipes, since a worker that hangs would block a write as well as a read.
    requests: Option<Sender<String>>,
    lines: Receiver<Vec<u8>>,
    stderr: File,
    _group: ProcessGroup,
    scratch: TempDir,
}

impl Process {
    pub fn spawn(command: &mut Command, scratch: TempDir) -> io::Result<Self> {
        let stderr = File::options().append(true).create(true).open(scratch.path().join("stderr"))?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(stderr);
        let stderr = File::options().read(true).write(true).open(scratch.path().join("stderr"))?;
        let mut group = ProcessGroup::new(scratch.path())?;
        let mut child = group.spawn(command)?;
        let mut stdin = child.stdin.take().expect("it is piped");
        let stdout = child.stdout.take().expect("it is piped");
        let (requests, to_write) = channel::<String>();
        std::thread::spawn(move || to_write.iter().try_for_each(|request| stdin.write_all(request.as_bytes())));
        let (sender, lines) = sync_channel(1);
        std::thread::spawn(move || read_lines(stdout, &sender));
        Ok(Self { child, requests: Some(requests), lines, stderr, _group: group, scratch })
    }

    /// It is removed with the worker, even if misheard is killed.
    pub fn folder(&self) -> &Path {
        self.scratch.path()
    }

    /// False if it has ended or printed something since its last answer, which is no fault of the next row.
    pub fn is_idle(&mut self) -> bool {
        self.lines.try_recv() == Err(TryRecvError::Empty) && matches!(self.child.try_wait(), Ok(None))
    }

    pub fn send(&mut self, request: String) -> io::Result<()> {
        self.stderr.set_len(0)?;
        // If the pipe has closed, waiting for the answer says why.
        let _ = self.requests.as_ref().map(|requests| requests.send(request + "\n"));
        Ok(())
    }

    /// The next line that it prints.
    pub fn receive(&mut self, timeout: Duration, report: Report<'_>) -> Result<String, Fault> {
        let started = Instant::now();
        let mut has_ended = false;
        if timeout.is_zero() {
            return Err(Fault::Failed(FailureKind::Timeout, "the worker timed out".into()));
        }
        let line = loop {
            match self.lines.recv_timeout(HEARTBEAT.min(timeout)) {
                Ok(line) => break line,
                // A child of the worker may hold the pipe open after it.
                Err(RecvTimeoutError::Timeout) if !has_ended => has_ended = self.child.try_wait()?.is_some(),
                Err(_) => return Err(Fault::Failed(FailureKind::Error, self.ending()?)),
            }
            if !has_ended && started.elapsed() > timeout {
                return Err(Fault::Failed(FailureKind::Timeout, format!("the worker was stopped after {timeout:?}")));
            } else if report(Progress::Seconds(0.0)).is_break() {
                return Err(Fault::Stopped);
            } else if self.stderr.metadata()?.len() > MAX_REPLY_BYTES as u64 && !has_ended {
                self.stderr.set_len(0)?;
            }
        };
        let bad = |what| Fault::Failed(FailureKind::BadReply, format!("the worker printed a line that {what}"));
        if line.len() > MAX_REPLY_BYTES {
            return Err(bad("is over 16 MiB"));
        }
        Ok(String::from_utf8(line).map_err(|_| bad("is not UTF-8"))?.trim_start_matches('\u{feff}').to_owned())
    }

    /// The last `count` lines of its standard error, since the last request.
    pub fn last_words(&self, count: usize) -> Vec<String> {
        let read = || -> io::Result<Vec<u8>> {
            let mut file = &self.stderr;
            let mut bytes = Vec::new();
            file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL_BYTES)))?;
            file.take(TAIL_BYTES).read_to_end(&mut bytes)?;
            Ok(bytes)
        };
        let bytes = read().unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        let lines = Vec::from_iter(text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()));
        lines[lines.len().saturating_sub(count)..].iter().map(|line| format!("{line:.MAX_LINE_CHARS$}")).collect()
    }

    /// Closes its input, and gives it time to end by itself.
    pub fn finish(mut self) {
        self.requests = None;
        let _ = self.ending();
    }

    /// Waits for it to end, and says how it did.
    fn ending(&mut self) -> io::Result<String> {
        let started = Instant::now();
        while started.elapsed() < GRACE {
            if let Some(status) = self.child.try_wait()? {
                return Ok(format!("the worker ended with {status}"));
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        Ok("the worker closed its standard output".into())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn read_lines(stdout: ChildStdout, sender: &SyncSender<Vec<u8>>) -> Option<()> {
    let mut stdout = BufReader::new(stdout);
    loop {
        let mut line = Vec::new();
        stdout.by_ref().take(MAX_REPLY_BYTES as u64 + 1).read_until(b'\n', &mut line).ok().filter(|&size| size > 0)?;
        if !line.trim_ascii().is_empty() {
            sender.send(line).ok()?;
        }
    }
}
