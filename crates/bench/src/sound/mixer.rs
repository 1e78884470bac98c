//! The sounds that conditions mix in, each read or made once.

use std::path::Path;

use misheard_audio::{Audio, AudioFacts, RATE};
use misheard_formats::{Clip, read_clips};
use rand::RngExt;

use super::{Activity, Additions, Effects, Sound, generated, power, random};
use crate::{Error, Plan, Result, Set};

/// A recording is held in memory whole, at 230 MB an hour.
const MAX_HOURS: usize = 4;
/// What is read of a file or folder of noise, in all.
const MAX_NOISE: usize = 1800 * RATE;
/// Unreadable ones are passed over, up to this many.
const MAX_PARTNERS: usize = 20;

pub struct Mixer<'a> {
    set: &'a Set,
    seed: u64,
    sounds: Vec<(Sound, Vec<f32>)>,
    /// Empty unless a condition asks for another speaker.
    order: Vec<(u64, usize)>,
}

fn read_up_to(clip: &Clip, max_samples: usize) -> Result<(Vec<f32>, AudioFacts)> {
    let mut audio = Audio::open(&clip.path, clip.selection())?;
    let mut samples = Vec::new();
    let mut piece = Vec::new();
    while samples.len() <= max_samples && audio.read(&mut piece)? {
        samples.extend_from_slice(&piece);
    }
    let facts = audio.facts();
    facts.damage.iter().try_for_each(|damage| Err(Error::file(&clip.path, damage)))?;
    Ok((samples, facts))
}

pub fn read_recording(clip: &Clip) -> Result<(Vec<f32>, AudioFacts)> {
    let max_samples = MAX_HOURS * 3600 * RATE;
    let (samples, facts) = read_up_to(clip, max_samples)?;
    match samples.len() {
        0 => Err(Error::file(&clip.path, "its row selects no samples")),
        count if count > max_samples => Err(Error::file(&clip.path, format!("it is over {MAX_HOURS} hours long"))),
        _ => Ok((samples, facts)),
    }
}

/// The files one after another, each at the same power and with an equal share of the room.
fn read_sound(path: &Path) -> Result<Vec<f32>> {
    let clips = read_clips(&[path.to_owned()], None)?.0;
    let mut all = Vec::new();
    for clip in &clips {
        let mut samples = read_up_to(clip, MAX_NOISE / clips.len())?.0;
        let found = power(&samples);
        if found <= 0.0 {
            return Err(Error::file(&clip.path, "it is silent"));
        }
        super::scale(&mut samples, found.sqrt().recip());
        all.extend(samples);
    }
    Ok(all)
}

/// Every item's number, in a seeded order that a new row changes only beside itself.
fn shuffled(set: &Set, seed: u64) -> Vec<(u64, usize)> {
    let mut order = Vec::from_iter(set.items.iter().map(|item| rank(seed, &item.clip)).zip(0..));
    order.sort_unstable();
    order
}

fn rank(seed: u64, clip: &Clip) -> u64 {
    random(seed, "partner", &clip.id).random()
}

impl<'a> Mixer<'a> {
    pub fn new(plan: &Plan, set: &'a Set) -> Result<Self> {
        let mut mixer = Self { set, seed: plan.seed, sounds: Vec::new(), order: Vec::new() };
        for condition in &plan.conditions {
            let location = &condition.location;
            for sound in
                [&condition.effects.noise, &condition.effects.voice].into_iter().flatten().map(|mix| &mix.sound)
            {
                let samples = match sound {
                    _ if mixer.sounds.iter().any(|known| known.0 == *sound) => continue,
                    Sound::Generated(colour) => generated(*colour, plan.seed),
                    Sound::File(path) => {
                        let found = location.path(path)?;
                        std::fs::metadata(&found).map_err(|error| {
                            let remedy = "only white, pink and brown noise need no file";
                            location.error(format!("{}: {error}; {remedy}", found.display()))
                        })?;
                        read_sound(&found).map_err(|error| location.error(error))?
                    }
                    Sound::OtherSpeaker => {
                        let lonely =
                            || location.error("the set has one speaker; give `voice` a file of someone else's speech");
                        mixer.order = shuffled(set, plan.seed);
                        mixer.partners(0).next().ok_or_else(lonely)?;
                        Vec::new()
                    }
                };
                mixer.sounds.push((sound.clone(), samples));
            }
        }
        Ok(mixer)
    }

    /// The recordings by other speakers that may talk over an item, first choice first.
    fn partners(&self, item: usize) -> impl Iterator<Item = &Clip> {
        let own = &self.set.items[item];
        let position = self.order.partition_point(|&entry| entry < (rank(self.seed, &own.clip), item));
        let others =
            self.order[position + 1..].iter().chain(&self.order[..position]).map(|entry| &self.set.items[entry.1]);
        let speaker = &own.row.facts.speaker;
        others.filter(move |other| speaker.is_empty() || other.row.facts.speaker != *speaker).map(|other| &other.clip)
    }

    /// Item number `item`, whose samples are `clean`, under `effects`.
    pub fn apply(&self, item: usize, clean: &[f32], effects: &Effects) -> Result<(Vec<f32>, Activity)> {
        let [noise, voice] = [&effects.noise, &effects.voice].map(|mix| {
            let found = self.sounds.iter().find(|known| mix.as_ref().is_some_and(|mix| mix.sound == known.0));
            found.map_or(&[][..], |known| &known.1)
        });
        let has_partner = effects.voice.as_ref().is_some_and(|mix| mix.sound == Sound::OtherSpeaker);
        let readable = || self.partners(item).take(MAX_PARTNERS).find_map(|clip| read_recording(clip).ok());
        let partner = has_partner.then(|| readable().ok_or(Error::NoOtherSpeaker)).transpose()?;
        let with = Additions { noise, voice: partner.as_ref().map_or(voice, |partner| &partner.0) };
        effects.apply(clean, with, self.seed, &self.set.items[item].clip.id)
    }
}
