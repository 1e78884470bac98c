//! Decides what a system must be asked, and journals each answer. Several threads share it.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use misheard_store::write_atomically;
use misheard_systems::{Input, Mode, Reply, System};

use super::Progress;
use super::prepare::Prepared;
use crate::recognition::{Recognition, Task};
use crate::{Error, Folder, Result};

/// One transcript that the plan asks for.
pub(crate) struct Job<'a> {
    pub task: Task<'a>,
    pub mode: Mode,
    pub system: &'a dyn System,
    pub audio: Arc<Prepared>,
}

impl Job<'_> {
    pub fn key(&self) -> String {
        self.task.key(self.mode)
    }

    /// What `folder` holds of it, if that still stands.
    pub fn reusable<'f>(&self, folder: &'f Folder) -> Option<&'f Recognition> {
        folder
            .get(&self.key())
            .filter(|known| known.answers(&self.audio.facts) && known.settings == self.system.setup(self.mode))
    }

    fn recognition(&self, reply: Reply) -> Recognition {
        let Task { plan, item, system, condition, .. } = self.task;
        Recognition {
            key: self.key(),
            id: item.clip.id.clone(),
            system: plan.systems[system].name.clone(),
            condition: plan.conditions[condition].name.clone(),
            mode: self.mode,
            settings: self.system.setup(self.mode),
            clip: item.written.clone(),
            original: self.audio.original.clone(),
            source: self.audio.facts.clone(),
            activity: self.audio.activity.clone(),
            reply,
        }
    }
}

/// Is told how far a run has come, and ends it by breaking off.
pub type Watcher<'a> = &'a (dyn Fn(Progress) -> ControlFlow<()> + Sync);

pub(super) struct Recorder<'a> {
    state: Mutex<State<'a>>,
    keeps_audio: bool,
    watcher: Watcher<'a>,
}

struct State<'a> {
    folder: &'a mut Folder,
    /// The keys of this run's jobs. A twin shares the first one's reply, even if that is a failure.
    begun: HashSet<String>,
    progress: Progress,
    /// The first thing that ended the run.
    error: Option<Error>,
}

impl<'a> Recorder<'a> {
    pub fn new(folder: &'a mut Folder, keeps_audio: bool, watcher: Watcher<'a>) -> Self {
        let state = State { folder, begun: HashSet::new(), progress: Progress::default(), error: None };
        Self { state: Mutex::new(state), keeps_audio, watcher }
    }

    fn state(&self) -> MutexGuard<'_, State<'a>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn keep_error(&self, result: Result<()>) {
        if let Err(error) = result {
            self.state().error.get_or_insert(error);
        }
    }

    /// Tells the watcher, and whether to go on.
    pub fn check(&self) -> ControlFlow<()> {
        let progress = self.state().progress;
        if (self.watcher)(progress).is_break() {
            self.keep_error(Err(Error::Stopped));
        }
        if self.state().error.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    pub fn keep_audio(&self, audio: &Prepared) {
        if let Some(file) = audio.file.as_ref().ok().filter(|_| self.keeps_audio) {
            let path = self.state().folder.audio(&audio.facts.hash);
            self.keep_error(write_atomically(&path, file).map_err(Error::from));
        }
    }

    /// What to ask the system, or `None` where the job is done without it.
    pub fn begin(&self, job: &Job<'_>) -> Option<Input> {
        let mut state = self.state();
        let item = job.task.item;
        let is_twin = !state.begun.insert(job.key());
        let known = job.reusable(state.folder).filter(|_| !is_twin);
        if is_twin || known.is_some() {
            // A file that was moved, or changed where the condition hides it, keeps its reply.
            let moved = known.filter(|known| known.clip != item.written || known.original != job.audio.original);
            let moved = moved.map(|known| job.recognition(known.reply.clone()));
            let added = moved.map_or(Ok(()), |recognition| state.folder.add(&recognition));
            state.progress.reused += 1;
            drop(state);
            self.keep_error(added);
            return None;
        }
        drop(state);
        let file = job.audio.file.as_ref().map_err(|failure| self.add(job, (**failure).clone())).ok()?;
        Some(job.task.input(file))
    }

    pub fn add(&self, job: &Job<'_>, reply: Reply) {
        let recognition = job.recognition(reply);
        let mut state = self.state();
        state.progress.transcribed += 1;
        state.progress.failed += u64::from(recognition.reply.failure.is_some());
        let added = state.folder.add(&recognition);
        drop(state);
        self.keep_error(added);
    }

    pub fn finish(self) -> Result<Progress> {
        let mut state = self.state();
        state.error.take().map_or(Ok(state.progress), Err)
    }
}
