//! The sounds that conditions mix in, each read or made once.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use misheard_audio::{Audio, AudioFacts, RATE, Selection};
use misheard_io::{Clip, read_clips};
use rand::RngExt;

use super::{Activity, Effects, Ingredients, Sound, generated, power, random};
use crate::plan::Plan;
use crate::set::Set;

/// A recording is held in memory whole, at 230 MB an hour.
const LONGEST_HOURS: usize = 4;
/// What is read of a file or folder of noise, in all.
const MOST_NOISE: usize = 1800 * RATE;

pub struct Pantry<'a> {
    set: &'a Set,
    seed: u64,
    sounds: Vec<(Sound, Vec<f32>)>,
    /// For each item, the one that talks over it. Empty unless a condition asks.
    partners: Vec<usize>,
}

fn read_up_to(clip: &Clip, most: usize) -> Result<(Vec<f32>, AudioFacts)> {
    let mut audio = Audio::open(&clip.path, Selection { offset: clip.offset, duration: clip.duration, channel: None })?;
    let (mut samples, mut piece) = (Vec::new(), Vec::new());
    while samples.len() <= most && audio.read(&mut piece)? {
        samples.extend_from_slice(&piece);
    }
    let facts = audio.facts();
    facts.damage.iter().try_for_each(|damage| Err(anyhow!("{}: {damage}", clip.path.display())))?;
    Ok((samples, facts))
}

pub fn read_recording(clip: &Clip) -> Result<(Vec<f32>, AudioFacts)> {
    let longest = LONGEST_HOURS * 3600 * RATE;
    let (samples, facts) = read_up_to(clip, longest)?;
    ensure!(samples.len() <= longest, "{}: it is over {LONGEST_HOURS} hours long", clip.path.display());
    ensure!(!samples.is_empty(), "{}: its row selects no samples", clip.path.display());
    Ok((samples, facts))
}

/// The files one after another, each at the same power and with an equal share of the room.
fn read_sound(path: &Path) -> Result<Vec<f32>> {
    let (clips, mut all) = (read_clips(&[path.to_owned()])?.0, Vec::new());
    for clip in &clips {
        let mut samples = read_up_to(clip, MOST_NOISE / clips.len())?.0;
        let found = power(&samples);
        ensure!(found > 0.0, "{}: it is silent", clip.path.display());
        super::scale(&mut samples, found.sqrt().recip());
        all.extend(samples);
    }
    Ok(all)
}

/// The next recording by another speaker, in an order that a new row changes only beside itself.
fn partners(set: &Set, seed: u64) -> Option<Vec<usize>> {
    let mut order = Vec::from_iter(0..set.items.len());
    order.sort_by_cached_key(|&at| random(seed, "partner", &set.items[at].clip.id).random::<u64>());
    let speaker = |at: usize| &set.items[at].row.facts.speaker;
    let mut partners = vec![0; order.len()];
    for (place, &item) in order.iter().enumerate() {
        let mut others = order[place + 1..].iter().chain(&order[..place]);
        partners[item] = *others.find(|&&other| speaker(item).is_empty() || speaker(other) != speaker(item))?;
    }
    Some(partners)
}

impl<'a> Pantry<'a> {
    pub fn new(plan: &Plan, set: &'a Set) -> Result<Self> {
        let mut pantry = Self { set, seed: plan.seed, sounds: Vec::new(), partners: Vec::new() };
        for condition in &plan.conditions {
            let place = &condition.place;
            for sound in
                [&condition.effects.noise, &condition.effects.voice].into_iter().flatten().map(|mix| &mix.sound)
            {
                let samples = match sound {
                    _ if pantry.sounds.iter().any(|known| known.0 == *sound) => continue,
                    Sound::Generated(colour) => generated(*colour, plan.seed),
                    Sound::File(path) => read_sound(&place.existing(path)?).map_err(|error| place.fault(error))?,
                    Sound::OtherSpeaker => {
                        let lonely = || place.fault("the set has one speaker; give `voice` a file of another's speech");
                        pantry.partners = partners(set, plan.seed).ok_or_else(lonely)?;
                        Vec::new()
                    }
                };
                pantry.sounds.push((sound.clone(), samples));
            }
        }
        Ok(pantry)
    }

    /// Item number `item`, whose samples are `clean`, under `effects`.
    pub fn serve(&self, item: usize, clean: &[f32], effects: &Effects) -> Result<(Vec<f32>, Activity)> {
        let [noise, voice] = [&effects.noise, &effects.voice].map(|mix| {
            let found = self.sounds.iter().find(|known| mix.as_ref().is_some_and(|mix| mix.sound == known.0));
            found.map_or(&[][..], |known| &known.1)
        });
        let has_partner = effects.voice.as_ref().is_some_and(|mix| mix.sound == Sound::OtherSpeaker);
        let partner = has_partner.then(|| read_recording(&self.set.items[self.partners[item]].clip)).transpose()?;
        let with = Ingredients { noise, voice: partner.as_ref().map_or(voice, |partner| &partner.0) };
        effects.apply(clean, with, self.seed, &self.set.items[item].clip.id).map_err(anyhow::Error::msg)
    }
}
