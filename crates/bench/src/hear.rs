//! Has every system hear every recording in every condition, unless the journal holds that already.
//!
//! One hearing runs at a time, on all threads, so that its time is a latency. The systems take turns on each
//! recording, so that a machine that slows down slows them alike.

use anyhow::{Result, anyhow};
use misheard_audio::{Audio, AudioFacts, to_wav};
use misheard_core::bench::FailureKind;
use misheard_engine::Downloads;
use misheard_store::write_atomically;

use crate::folder::Folder;
use crate::hearing::{Hearing, Manner, Reply, Task};
use crate::plan::Plan;
use crate::set::{Scoring, Set};
use crate::sound::Activity;
use crate::sound::pantry::{Pantry, read_recording};
use crate::systems::{Listener, prepare};

pub struct Hearer<'a> {
    plan: &'a Plan,
    set: &'a Set,
    scoring: &'a Scoring,
    pantry: Pantry<'a>,
    listeners: Vec<Option<Box<dyn Listener + 'a>>>,
}

#[derive(Clone, Copy, Default)]
pub struct Progress {
    pub heard: u64,
    /// Found in the journal, or shared with another system.
    pub reused: u64,
    /// Of those heard.
    pub failed: u64,
}

/// A recording under a condition.
struct Served {
    samples: Vec<f32>,
    facts: AudioFacts,
    activity: Activity,
}

impl<'a> Hearer<'a> {
    /// Finds all that can be found wrong before any audio is heard; the models come last, as they may be fetched.
    pub fn new(
        plan: &'a Plan,
        set: &'a Set,
        scoring: &'a Scoring,
        threads: usize,
        downloads: &Downloads,
    ) -> Result<Self> {
        let mut listeners = Vec::from_iter(plan.systems.iter().map(|_| None));
        let (local, others): (Vec<_>, Vec<_>) =
            plan.systems.iter().enumerate().partition(|each| each.1.local().is_some());
        for (at, system) in others {
            listeners[at] = prepare(system, threads, downloads)?;
        }
        if !local.is_empty() || listeners.iter().any(Option::is_some) {
            for clip in set.items.iter().map(|item| &item.clip) {
                std::fs::metadata(&clip.path)
                    .map_err(|error| anyhow!(clip.fault(format!("{}: {error}", clip.path.display()))))?;
            }
        }
        let pantry = Pantry::new(plan, set)?;
        for (at, system) in local {
            listeners[at] = prepare(system, threads, downloads)?;
        }
        for (system, listener) in listeners.iter().enumerate().filter_map(|(at, each)| Some((at, each.as_ref()?))) {
            let mut checked = std::collections::HashSet::new();
            for item in &set.items {
                let request = Task { plan, scoring, system, condition: 0, item }.request();
                if checked.insert(request.language.clone()) {
                    listener.check(&request).map_err(|cause| plan.systems[system].place.fault(cause))?;
                }
            }
        }
        Ok(Self { plan, set, scoring, pantry, listeners })
    }

    /// The systems that hear a condition, each in every manner that the plan asks for.
    fn turns(&self, condition: usize) -> Vec<(usize, &dyn Listener, Manner)> {
        let mut turns = Vec::new();
        for (system, listener) in
            self.listeners.iter().enumerate().filter_map(|(at, each)| Some((at, each.as_deref()?)))
        {
            let streaming = self.plan.streaming.holds(system, condition).then_some(Manner::Streaming);
            let swept = self.plan.thresholds.iter().filter(|_| self.plan.sweep.holds(system, condition));
            let manners = [Manner::Batch].into_iter().chain(streaming).chain(swept.map(|&at| Manner::Swept(at as f32)));
            turns.extend(manners.map(|manner| (system, listener, manner)));
        }
        turns
    }

    pub fn hearings_a_row(&self) -> u64 {
        (0..self.plan.conditions.len()).map(|condition| self.turns(condition).len() as u64).sum()
    }

    /// Hears the items with these numbers, and tells of each step.
    pub fn run(
        &self,
        items: &[usize],
        folder: &mut Folder,
        keeps_audio: bool,
        tell: &dyn Fn(Progress),
    ) -> Result<Progress> {
        let plan = self.plan;
        let scoring = self.scoring;
        let mut progress = Progress::default();
        for &number in items.iter().filter(|_| keeps_audio || self.hearings_a_row() > 0) {
            let item = &self.set.items[number];
            let mut tried = std::collections::HashSet::new();
            let clean = read_recording(&item.clip).map_err(|error| item.clip.fault(error));
            let original = clean.as_ref().map(|clean| clean.1.hash.clone()).unwrap_or_default();
            for condition in 0..plan.conditions.len() {
                let served =
                    clean.as_ref().map_err(String::clone).and_then(|clean| self.serve(number, clean, condition));
                let (source, activity) =
                    served.as_ref().map(|it| (it.facts.clone(), it.activity.clone())).unwrap_or_default();
                if let Some(served) = served.as_ref().ok().filter(|_| keeps_audio) {
                    write_atomically(&folder.audio(&source.hash), &to_wav(&served.samples))?;
                }
                for (system, listener, manner) in self.turns(condition) {
                    let task = Task { plan, scoring, system, condition, item };
                    let key = task.key(manner);
                    let settings = listener.settings(manner);
                    let is_tried = !tried.insert(key.clone());
                    let known = folder.get(&key).filter(|known| {
                        let is_same = known.settings == settings && known.source.hash == source.hash;
                        is_tried || (is_same && known.reply.failure.is_none())
                    });
                    // A file that was moved, or changed where the condition hides it, keeps its reply.
                    let is_recorded =
                        known.is_some_and(|known| known.clip == item.written && known.original == original);
                    let reply = match (known, &served) {
                        (Some(known), _) => known.reply.clone(),
                        (None, Ok(served)) => listener.hear(&item.clip.id, &served.samples, task.request(), manner),
                        (None, Err(cause)) => Reply::failed(FailureKind::BadAudio, cause),
                    };
                    *if known.is_some() { &mut progress.reused } else { &mut progress.heard } += 1;
                    progress.failed += u64::from(known.is_none() && reply.failure.is_some());
                    if !is_recorded {
                        folder.add(&Hearing {
                            key,
                            id: item.clip.id.clone(),
                            system: plan.systems[system].name.clone(),
                            condition: plan.conditions[condition].name.clone(),
                            manner,
                            settings,
                            clip: item.written.clone(),
                            original: original.clone(),
                            source: source.clone(),
                            activity: activity.clone(),
                            reply,
                        })?;
                    }
                    tell(progress);
                }
            }
        }
        Ok(progress)
    }

    fn serve(&self, item: usize, (clean, facts): &(Vec<f32>, AudioFacts), condition: usize) -> Result<Served, String> {
        let effects = &self.plan.conditions[condition].effects;
        let (samples, activity) = self.pantry.serve(item, clean, effects).map_err(|error| error.to_string())?;
        let mut facts = facts.clone();
        if !effects.is_clean() {
            let mut audio = Audio::from_bytes("audio", to_wav(&samples)).map_err(|error| error.cause)?;
            audio.read_all().map_err(|error| error.cause)?;
            facts = audio.facts();
        }
        Ok(Served { samples, facts, activity })
    }
}
