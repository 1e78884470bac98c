//! Has every system transcribe every recording in every condition, unless the journal holds that already.
//!
//! As a rule one recording is at work at a time, on all threads, so that its time is a latency. The systems take turns
//! on each recording, so that a machine that slows down slows them alike. A worker, or a system that takes several
//! requests at once, goes through the set alone: it would disturb the others' times, and may need the whole GPU.

mod dry_run;
mod prepare;
mod recorder;
mod start;

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use misheard_systems::{self as systems, Event, Mode, Reply, System, dispatch};

pub use self::dry_run::dry_run;
pub(crate) use self::prepare::{AUDIO_NAME, apply};
use self::prepare::{Prepared, prepare};
use self::recorder::{Job, Recorder, Watcher};
pub use self::start::Host;
use crate::recognition::Task;
use crate::sound::mixer::{Mixer, read_recording};
use crate::{Folder, Plan, PlannedSystem, Result, Scoring, Set};

pub struct Runner<'a> {
    plan: &'a Plan,
    set: &'a Set,
    scoring: &'a Scoring,
    mixer: Mixer<'a>,
    /// `None` for stored outputs, which are read when the bench is scored.
    systems: Vec<Option<Box<dyn System>>>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    pub transcribed: u64,
    /// Found in the journal, or shared with another system.
    pub reused: u64,
    /// Of those transcribed.
    pub failed: u64,
}

impl<'a> Runner<'a> {
    /// Finds all that can be found wrong before any work; the models come last, as they may be fetched.
    pub fn new(plan: &'a Plan, set: &'a Set, scoring: &'a Scoring, host: Host<'_>) -> Result<Self> {
        Self::starting(plan, set, scoring, |planned| planned.start(host))
    }

    fn starting(
        plan: &'a Plan,
        set: &'a Set,
        scoring: &'a Scoring,
        mut start: impl FnMut(&PlannedSystem) -> Result<Option<Box<dyn System>>>,
    ) -> Result<Self> {
        let mut systems = Vec::from_iter(plan.systems.iter().map(|_| None));
        let (local, others): (Vec<_>, Vec<_>) =
            plan.systems.iter().enumerate().partition(|(_, planned)| planned.local().is_some());
        for (at, planned) in others {
            systems[at] = start(planned)?;
        }
        if plan.systems.iter().any(PlannedSystem::takes_audio) {
            for clip in set.items.iter().map(|item| &item.clip) {
                std::fs::metadata(&clip.path)
                    .map_err(|error| clip.error(format!("{}: {error}", clip.path.display())))?;
            }
        }
        let mixer = Mixer::new(plan, set)?;
        for (at, planned) in local {
            systems[at] = start(planned)?;
        }
        let runner = Self { plan, set, scoring, mixer, systems };
        runner.check()?;
        Ok(runner)
    }

    fn systems(&self) -> impl Iterator<Item = (usize, &dyn System)> {
        self.systems.iter().enumerate().filter_map(|(at, system)| Some((at, system.as_deref()?)))
    }

    fn task(&self, system: usize, condition: usize, item: usize) -> Task<'a> {
        Task { plan: self.plan, scoring: self.scoring, system, condition, item: &self.set.items[item] }
    }

    /// Refuses what the plan asks of a system that cannot do it.
    fn check(&self) -> Result<()> {
        for (at, system) in self.systems() {
            let location = &self.plan.systems[at].location;
            if self.plan.streaming.systems.contains(&at) {
                system.abilities().check_streaming().map_err(|error| location.error(error))?;
            }
            let mut checked = HashSet::new();
            for request in (0..self.set.items.len()).map(|item| self.task(at, 0, item).request()) {
                if checked.insert((request.language.clone(), request.terms.is_empty())) {
                    system.check(&request).map_err(|error| location.error(error))?;
                }
            }
        }
        Ok(())
    }

    fn modes(&self, system: usize, condition: usize) -> impl Iterator<Item = Mode> {
        let streaming = self.plan.streaming.holds(system, condition).then_some(Mode::Streaming);
        let thresholds = self.plan.thresholds.iter().filter(move |_| self.plan.sweep.holds(system, condition));
        [Mode::Batch].into_iter().chain(streaming).chain(thresholds.map(|&threshold| Mode::Swept(threshold as f32)))
    }

    /// The systems that run in a condition, each in every mode that the plan asks for.
    fn turns(&self, condition: usize) -> Vec<(usize, &dyn System, Mode)> {
        let mut turns = Vec::new();
        for (at, system) in self.systems() {
            turns.extend(self.modes(at, condition).map(|mode| (at, system, mode)));
        }
        turns
    }

    pub fn transcripts_per_item(&self) -> u64 {
        (0..self.plan.conditions.len()).map(|condition| self.turns(condition).len() as u64).sum()
    }

    /// Runs the items with these numbers.
    pub fn run(
        &self,
        items: &[usize],
        folder: &mut Folder,
        keeps_audio: bool,
        watcher: Watcher<'_>,
    ) -> Result<Progress> {
        let recorder = Recorder::new(folder, keeps_audio, watcher);
        let (alone, in_turn): (Vec<_>, Vec<_>) =
            self.systems().map(|(at, _)| at).partition(|&at| self.plan.systems[at].runs_alone());
        // Workers come first, since only starting one shows that it can be.
        let (workers, others): (Vec<_>, Vec<_>) = alone.iter().partition(|&&at| self.plan.systems[at].is_worker());
        for at in workers.into_iter().chain(others) {
            self.run_alone(at, items, &recorder)?;
        }
        if !in_turn.is_empty() || keeps_audio {
            self.take_turns(&in_turn, items, &recorder);
        }
        let _ = recorder.check();
        recorder.finish()
    }

    /// Each item in each of `conditions`. A recording is read when it is reached, and once.
    fn prepared(
        &self,
        items: &[usize],
        conditions: Range<usize>,
    ) -> impl Iterator<Item = (usize, usize, Arc<Prepared>)> {
        items.iter().flat_map(move |&item| {
            let clip = &self.set.items[item].clip;
            let clean = read_recording(clip).map_err(|error| clip.error(error));
            conditions.clone().map(move |condition| {
                let effects = &self.plan.conditions[condition].effects;
                (item, condition, Arc::new(prepare(&self.mixer, item, &clean, effects)))
            })
        })
    }

    /// What `systems` have to do with an item in a condition.
    fn jobs(&self, (item, condition, audio): (usize, usize, Arc<Prepared>), systems: &[usize]) -> Vec<Job<'_>> {
        let turns = self.turns(condition).into_iter().filter(|(at, ..)| systems.contains(at));
        let job = |(at, system, mode)| Job { task: self.task(at, condition, item), mode, system, audio: audio.clone() };
        turns.map(job).collect()
    }

    /// A worker or a command inherits the keys of vendors and servers, and may print its environment when it fails.
    fn hide_keys(&self, message: String) -> String {
        self.systems().fold(message, |message, (_, system)| system.hide_key(message))
    }

    fn without_keys(&self, mut reply: Reply) -> Reply {
        if let Some(failure) = &mut reply.failure {
            failure.message = self.hide_keys(std::mem::take(&mut failure.message));
        }
        reply
    }

    fn take_turns(&self, systems: &[usize], items: &[usize], recorder: &Recorder<'_>) {
        let prepared = self.prepared(items, 0..self.plan.conditions.len());
        let prepared = prepared.inspect(|(.., audio)| recorder.keep_audio(audio));
        let jobs = prepared.flat_map(|prepared| self.jobs(prepared, systems));
        for job in jobs.take_while(|_| recorder.check().is_continue()) {
            let Some(input) = recorder.begin(&job) else { continue };
            let _ = job.system.transcribe(&mut [input].into_iter(), job.mode, &mut |progress| {
                if let systems::Progress::Reply(reply) = progress {
                    recorder.add(&job, self.without_keys(*reply));
                }
                recorder.check()
            });
        }
    }

    /// One condition at a time, so that no batch has an id twice.
    fn run_alone(&self, at: usize, items: &[usize], recorder: &Recorder<'_>) -> Result<()> {
        let planned = &self.plan.systems[at];
        let Some(system) = self.systems[at].as_deref() else { return Ok(()) };
        for condition in 0..self.plan.conditions.len() {
            let prepared = self.prepared(items, condition..condition + 1);
            let jobs = prepared.flat_map(|prepared| self.jobs(prepared, &[at]));
            let jobs = jobs.take_while(|_| recorder.check().is_continue());
            let due = jobs.filter_map(|job| recorder.begin(&job).map(|input| (job, input)));
            let done = dispatch(system, planned.concurrency, due, |event| {
                if let Event::Reply(job, reply) = event {
                    recorder.add(&job, self.without_keys(*reply));
                }
                recorder.check()
            });
            if done.map_err(|error| planned.location.error(self.hide_keys(error.to_string())))?.is_break() {
                break;
            }
        }
        system.unload();
        Ok(())
    }
}
