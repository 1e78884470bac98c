//! A program that starts once and answers batches.

mod process;
mod protocol;
mod transformers;

use std::fs;
use std::ops::ControlFlow::{self, Break, Continue};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use misheard_audio::{AudioFacts, to_wav};
use misheard_core::bench::{FailureKind, Setup};
use misheard_speech::Abilities;

use self::process::{Fault, Process};
pub use self::protocol::MAX_BATCH;
pub use self::transformers::Transformers;
use crate::json::excerpt;
use crate::program::{find, revision};
use crate::{Batch, Error, Input, Mode, Progress, Reply, Report, System};

/// After so many restarts in a row have failed, the remaining rows fail without another.
const MAX_FAILED_STARTS: usize = 3;
const READY: &str = r#"{"ready": true}"#;
const LINES_IN_A_FAILURE: usize = 5;
const LINES_IN_AN_ERROR: usize = 15;

#[derive(Clone)]
pub struct WorkerSettings {
    pub program: WorkerProgram,
    /// For the answer to one batch.
    pub timeout: Duration,
    /// For it to be ready.
    pub start_timeout: Duration,
}

#[derive(Clone)]
pub enum WorkerProgram {
    /// The program first.
    Own(Vec<String>),
    Transformers(Transformers),
}

pub struct Worker {
    settings: WorkerSettings,
    copies: usize,
    path: PathBuf,
    folder: PathBuf,
    setup: Setup,
    abilities: Abilities,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    idle: Vec<Process>,
    /// 0 until a process has said.
    batch_size: usize,
    /// The messages of those since the last start that succeeded.
    failed_starts: Vec<String>,
}

/// An input, and its audio as a WAV file.
struct Item {
    input: Input,
    audio: Result<(Vec<u8>, AudioFacts), misheard_audio::Error>,
}

impl Item {
    fn read(input: Input) -> Self {
        let audio = input.open().and_then(|mut audio| Ok((to_wav(&audio.read_all()?), audio.facts())));
        Self { input, audio }
    }
}

impl Fault {
    /// With the end of what `process` wrote to its standard error, as so many lines that `separator` parts.
    fn explained(self, process: &Process, lines: usize, separator: &str) -> Self {
        match (self, process.last_words(lines).join(separator)) {
            (Self::Failed(kind, cause), tail) if !tail.is_empty() => {
                Self::Failed(kind, format!("{cause}; its standard error ends:{}{tail}", separator.replace(" |", "")))
            }
            (fault, _) => fault,
        }
    }
}

impl Worker {
    /// So many `copies` of it run in `folder`, from when it is loaded.
    pub fn new(settings: WorkerSettings, copies: usize, mut setup: Setup, folder: &Path) -> Result<Self, Error> {
        let (name, path) = match &settings.program {
            WorkerProgram::Own(arguments) => {
                let path = find(&arguments[0], folder)?;
                setup.insert("revision".into(), revision(&path, &arguments[1..], folder)?);
                (arguments[0].clone(), path)
            }
            WorkerProgram::Transformers(it) => {
                setup.extend(it.revision()?.map(|digest| ("revision".into(), digest)));
                (it.model.clone(), find(&it.python(), folder)?)
            }
        };
        let abilities = Abilities { name, ..Abilities::default() };
        Ok(Self { settings, copies, path, folder: folder.to_owned(), setup, abilities, state: Mutex::default() })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn spawn(&self) -> Result<Process, Fault> {
        let scratch = tempfile::tempdir()?;
        let mut command = Command::new(&self.path);
        match &self.settings.program {
            WorkerProgram::Own(arguments) => drop(command.args(&arguments[1..])),
            WorkerProgram::Transformers(it) => it.install(&mut command, scratch.path())?,
        }
        // Python would else hold an answer back until its buffer is full.
        command.current_dir(&self.folder).env("PYTHONUNBUFFERED", "1");
        Ok(Process::spawn(&mut command, scratch)?)
    }

    fn await_ready(&self, process: &mut Process, report: Report<'_>) -> Result<(), Fault> {
        let started = Instant::now();
        // Libraries print as they load, so lines before the first of the protocol are passed over.
        let mut stray = String::new();
        let batch_size = loop {
            let left = self.settings.start_timeout.saturating_sub(started.elapsed());
            let line = process.receive(left, report).map_err(|fault| match fault {
                Fault::Failed(FailureKind::Timeout, _) => {
                    let cause = format!("the worker did not print {READY} in {:?}", self.settings.start_timeout);
                    Fault::Failed(FailureKind::Timeout, format!("{cause}, its `start_timeout`{stray}"))
                }
                Fault::Failed(kind, cause) => Fault::Failed(kind, format!("{cause} before it printed {READY}{stray}")),
                Fault::Stopped => Fault::Stopped,
            })?;
            match protocol::ready(&line)? {
                Some(batch_size) => break batch_size,
                None => stray = format!("; it last printed: {}", excerpt(&line)),
            }
        };
        let mut state = self.state();
        state.batch_size = batch_size;
        state.failed_starts.clear();
        Ok(())
    }

    /// One that is ready for a request, started now if need be.
    fn process(&self, report: Report<'_>) -> Result<Process, Fault> {
        let idle = self.state().idle.pop();
        if let Some(process) = idle.and_then(|mut process| process.is_idle().then_some(process)) {
            return Ok(process);
        } else if let Some(message) = self.state().failed_starts.get(MAX_FAILED_STARTS - 1) {
            return Err(Fault::Failed(FailureKind::Error, message.clone()));
        }
        let mut process = self.spawn()?;
        match self.await_ready(&mut process, report).map_err(|it| it.explained(&process, LINES_IN_A_FAILURE, " | ")) {
            Ok(()) => Ok(process),
            Err(Fault::Failed(kind, cause)) => {
                let message = format!("the worker could not be started again: {cause}");
                self.state().failed_starts.push(message.clone());
                Err(Fault::Failed(kind, message))
            }
            Err(stopped) => Err(stopped),
        }
    }

    /// A reply for each of `items`. After a fault the process is dropped, as nothing that it says can be trusted.
    fn ask(&self, items: &[Item], report: Report<'_>) -> Result<Vec<Reply>, Fault> {
        let readable = Vec::from_iter(items.iter().filter_map(|item| Some((&item.input, item.audio.as_ref().ok()?))));
        let mut answers = Vec::new();
        let mut wait = 0.0;
        if !readable.is_empty() {
            let mut process = self.process(report)?;
            let files = Vec::from_iter((0..readable.len()).map(|at| process.folder().join(format!("{at}.wav"))));
            files.iter().zip(&readable).try_for_each(|(file, (_, (wav, _)))| fs::write(file, wav))?;
            let inputs = Vec::from_iter(readable.iter().map(|(input, _)| *input));
            let started = Instant::now();
            process.send(protocol::request(&inputs, &files))?;
            let line = process.receive(self.settings.timeout, report);
            wait = started.elapsed().as_secs_f64();
            answers = line
                .and_then(|line| protocol::replies(&line, &inputs))
                .map_err(|fault| fault.explained(&process, LINES_IN_A_FAILURE, " | "))?;
            self.state().idle.push(process);
        }
        let all_seconds: f64 = readable.iter().map(|(_, (_, facts))| facts.seconds).sum();
        let mut answers = answers.into_iter();
        let reply = |item: &Item| match &item.audio {
            Ok((_, facts)) => Reply {
                work: wait * facts.seconds / all_seconds.max(f64::MIN_POSITIVE),
                wait: (readable.len() > 1).then_some(wait),
                audio: Some(facts.clone()),
                ..answers.next().expect("there is an answer for each readable item")
            },
            Err(error) => Reply::failed(FailureKind::BadAudio, error),
        };
        Ok(items.iter().map(reply).collect())
    }

    /// A batch that fails is sent again one item at a time, so that only the row that is to blame fails.
    fn answer(&self, items: &[Item], report: Report<'_>) -> ControlFlow<()> {
        let replies = match self.ask(items, report) {
            Ok(replies) => replies,
            Err(Fault::Stopped) => return Break(()),
            Err(_) if items.len() > 1 => return items.chunks(1).try_for_each(|item| self.answer(item, report)),
            Err(Fault::Failed(kind, message)) => vec![Reply::failed(kind, message)],
        };
        // All are reported, even after a break, as their work is done.
        let flows = Vec::from_iter(replies.into_iter().map(|reply| report(Progress::Reply(Box::new(reply)))));
        flows.into_iter().try_for_each(|flow| flow)
    }
}

impl System for Worker {
    fn abilities(&self) -> &Abilities {
        &self.abilities
    }

    fn setup(&self, _: Mode) -> Setup {
        self.setup.clone()
    }

    fn load(&self, report: Report<'_>) -> Result<ControlFlow<(), usize>, Error> {
        // Once it has been ready, a start that fails is a failure of rows, and must not end the run.
        let has_been_ready = self.state().batch_size > 0;
        while !has_been_ready && self.state().idle.len() < self.copies {
            let started = self.spawn().and_then(|mut process| match self.await_ready(&mut process, report) {
                Ok(()) => Ok(process),
                Err(fault) => Err(fault.explained(&process, LINES_IN_AN_ERROR, "\n  ")),
            });
            match started {
                Ok(process) => self.state().idle.push(process),
                Err(Fault::Stopped) => return Ok(Break(())),
                Err(Fault::Failed(_, cause)) => return Err(Error::NotReady(cause)),
            }
        }
        Ok(Continue(self.state().batch_size))
    }

    fn unload(&self) {
        let State { idle, .. } = std::mem::take(&mut *self.state());
        idle.into_iter().for_each(Process::finish);
    }

    fn transcribe(&self, batch: Batch<'_>, _: Mode, report: Report<'_>) -> ControlFlow<()> {
        loop {
            let size = self.state().batch_size.max(1);
            let items = Vec::from_iter((&mut *batch).take(size).map(Item::read));
            if items.is_empty() {
                return Continue(());
            }
            self.answer(&items, report)?;
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.unload();
    }
}
