//! Has every system transcribe every recording in every condition, unless the journal holds that already.
//!
//! One recording is at work at a time, on all threads, so that its time is a latency. The systems take turns on each
//! recording, so that a machine that slows down slows them alike.

use std::collections::HashSet;
use std::sync::Arc;

use misheard_audio::{Audio, AudioFacts, Selection, to_wav};
use misheard_core::bench::FailureKind;
use misheard_engine::{DEFAULT_MODEL, Downloads, Loading};
use misheard_store::write_atomically;
use misheard_systems::{Input, LocalModel, Mode, Program, Reply, Server, Source, System, setup_of};

use crate::plan::{Kind, PlannedSystem};
use crate::recognition::{Recognition, Task};
use crate::sound::mixer::{Mixer, read_recording};
use crate::sound::{Activity, Effects};
use crate::{Folder, Plan, Result, Scoring, Set};

/// What messages call the audio that a system is given.
const AUDIO_NAME: &str = "audio";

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

/// A recording under a condition.
pub(crate) struct Prepared {
    /// A WAV file, or the reply of every system where there is no audio.
    pub file: Result<Arc<[u8]>, Box<Reply>>,
    /// The hash of the recording before the condition.
    original: String,
    pub facts: AudioFacts,
    activity: Activity,
}

fn start(planned: &PlannedSystem, threads: usize, downloads: Downloads<'_>) -> Result<Option<Box<dyn System>>> {
    let location = &planned.location;
    let mut setup = setup_of(&planned.identity);
    Ok(Some(match &planned.kind {
        Kind::Local(local) => {
            // The model as the plan writes it, so that the two can move together.
            setup.retain(|name, _| ["model", "version", "bias_terms"].contains(&name.as_str()));
            let loading = Loading { default_model: DEFAULT_MODEL, has_terms: local.bias_terms, threads, downloads };
            let model = LocalModel::load(&local.located()?, loading, setup);
            Box::new(model.map_err(|error| local.model_location().error(error))?)
        }
        Kind::Server(settings) => {
            Box::new(Server::new(settings.clone(), setup).map_err(|error| location.error(error))?)
        }
        Kind::Program(settings) => {
            Box::new(Program::new(settings.clone(), setup, location.folder()).map_err(|error| location.error(error))?)
        }
        Kind::Stored(_) => return Ok(None),
    }))
}

impl<'a> Runner<'a> {
    /// Finds all that can be found wrong before any work; the models come last, as they may be fetched.
    pub fn new(
        plan: &'a Plan,
        set: &'a Set,
        scoring: &'a Scoring,
        threads: usize,
        downloads: Downloads<'_>,
    ) -> Result<Self> {
        let mut systems = Vec::from_iter(plan.systems.iter().map(|_| None));
        let (local, others): (Vec<_>, Vec<_>) =
            plan.systems.iter().enumerate().partition(|(_, planned)| planned.local().is_some());
        for (at, planned) in others {
            systems[at] = start(planned, threads, downloads)?;
        }
        if !local.is_empty() || systems.iter().any(Option::is_some) {
            for clip in set.items.iter().map(|item| &item.clip) {
                std::fs::metadata(&clip.path)
                    .map_err(|error| clip.error(format!("{}: {error}", clip.path.display())))?;
            }
        }
        let mixer = Mixer::new(plan, set)?;
        for (at, planned) in local {
            systems[at] = start(planned, threads, downloads)?;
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

    /// The systems that run in a condition, each in every mode that the plan asks for.
    fn turns(&self, condition: usize) -> Vec<(usize, &dyn System, Mode)> {
        let mut turns = Vec::new();
        for (at, system) in self.systems() {
            let streaming = self.plan.streaming.holds(at, condition).then_some(Mode::Streaming);
            let thresholds = self.plan.thresholds.iter().filter(|_| self.plan.sweep.holds(at, condition));
            let swept = thresholds.map(|&threshold| Mode::Swept(threshold as f32));
            turns.extend([Mode::Batch].into_iter().chain(streaming).chain(swept).map(|mode| (at, system, mode)));
        }
        turns
    }

    pub fn transcripts_per_item(&self) -> u64 {
        (0..self.plan.conditions.len()).map(|condition| self.turns(condition).len() as u64).sum()
    }

    /// Runs the items with these numbers, and reports each step.
    pub fn run(
        &self,
        items: &[usize],
        folder: &mut Folder,
        keeps_audio: bool,
        report: &dyn Fn(Progress),
    ) -> Result<Progress> {
        let mut progress = Progress::default();
        for &item in items.iter().filter(|_| keeps_audio || self.transcripts_per_item() > 0) {
            let clip = &self.set.items[item].clip;
            let clean = read_recording(clip).map_err(|error| clip.error(error));
            let mut tried = HashSet::new();
            for condition in 0..self.plan.conditions.len() {
                let audio = self.prepare(item, &clean, condition);
                if let Some(file) = audio.file.as_ref().ok().filter(|_| keeps_audio) {
                    write_atomically(&folder.audio(&audio.facts.hash), file)?;
                }
                for (at, system, mode) in self.turns(condition) {
                    let task = self.task(at, condition, item);
                    let is_first_try = tried.insert(task.key(mode));
                    match take_turn(system, task, mode, &audio, is_first_try, folder)? {
                        Turn::Reused => progress.reused += 1,
                        Turn::Transcribed { has_failed } => {
                            progress.transcribed += 1;
                            progress.failed += u64::from(has_failed);
                        }
                    }
                    report(progress);
                }
            }
        }
        Ok(progress)
    }

    fn prepare(
        &self,
        item: usize,
        clean: &Result<(Vec<f32>, AudioFacts), misheard_formats::Error>,
        condition: usize,
    ) -> Prepared {
        let original = clean.as_ref().map(|(_, facts)| facts.hash.clone()).unwrap_or_default();
        let failed = |cause: &dyn std::error::Error| Prepared {
            file: Err(Box::new(Reply::failed(FailureKind::BadAudio, cause))),
            original: original.clone(),
            facts: AudioFacts::default(),
            activity: Activity::default(),
        };
        match clean {
            Ok((samples, facts)) => apply(&self.mixer, item, samples, facts, &self.plan.conditions[condition].effects)
                .unwrap_or_else(|error| failed(&error)),
            Err(error) => failed(error),
        }
    }
}

pub(crate) fn apply(
    mixer: &Mixer<'_>,
    item: usize,
    clean: &[f32],
    clean_facts: &AudioFacts,
    effects: &Effects,
) -> Result<Prepared> {
    let (samples, activity) = mixer.apply(item, clean, effects)?;
    let file: Arc<[u8]> = to_wav(&samples).into();
    let mut facts = clean_facts.clone();
    if !effects.is_clean() {
        let mut audio = Audio::from_bytes(AUDIO_NAME, Arc::clone(&file))?;
        audio.read_all()?;
        facts = audio.facts();
    }
    Ok(Prepared { file: Ok(file), original: clean_facts.hash.clone(), facts, activity })
}

enum Turn {
    Reused,
    Transcribed { has_failed: bool },
}

/// Sees to it that the journal has `task`. A failure is tried again, but not by a twin in the same run.
fn take_turn(
    system: &dyn System,
    task: Task<'_>,
    mode: Mode,
    audio: &Prepared,
    is_first_try: bool,
    folder: &mut Folder,
) -> Result<Turn> {
    let Task { plan, item, .. } = task;
    let key = task.key(mode);
    let settings = system.setup(mode);
    let known = folder.get(&key).filter(|known| {
        let is_same = known.settings == settings && known.source.hash == audio.facts.hash;
        !is_first_try || (is_same && known.reply.failure.is_none())
    });
    let reply = match (known, &audio.file) {
        (Some(known), _) if known.clip == item.written && known.original == audio.original => return Ok(Turn::Reused),
        // A file that was moved, or changed where the condition hides it, keeps its reply.
        (Some(known), _) => known.reply.clone(),
        (None, Ok(file)) => {
            let source = Source::Bytes { name: AUDIO_NAME.into(), bytes: Arc::clone(file) };
            let input =
                Input { id: item.clip.id.clone(), source, selection: Selection::default(), request: task.request() };
            system.replies(&mut [input].into_iter(), mode).pop().expect("a system replies to each input")
        }
        (None, Err(failure)) => (**failure).clone(),
    };
    let turn = if known.is_some() { Turn::Reused } else { Turn::Transcribed { has_failed: reply.failure.is_some() } };
    folder.add(&Recognition {
        key,
        id: item.clip.id.clone(),
        system: plan.systems[task.system].name.clone(),
        condition: plan.conditions[task.condition].name.clone(),
        mode,
        settings,
        clip: item.written.clone(),
        original: audio.original.clone(),
        source: audio.facts.clone(),
        activity: audio.activity.clone(),
        reply,
    })?;
    Ok(turn)
}
