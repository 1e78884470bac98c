//! What a condition does to a recording. The same seed and id always give the same samples.

mod activity;
mod filters;
pub(crate) mod mixer;
mod noise;

use std::fmt;

pub use activity::{Activity, speech_power};
use misheard_audio::{RATE, from_pcm, to_pcm};
use misheard_core::bench::Cause;
pub use noise::{Colour, generated};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::Serialize;

use crate::{Error, Result};

/// The power of ordinary recorded speech, −26 dBFS, for a recording that has none.
const USUAL_POWER: f64 = 0.0025;
/// A peak that added sound may reach before the whole is turned down.
const HEADROOM: f32 = 0.95;

/// Stored keys are digests of this, so a new field must be left out while it has its default.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Effects {
    pub no_speech: bool,
    /// Seconds before, and as many after.
    pub silence: Option<f64>,
    pub voice: Option<Mix>,
    /// Seconds in which the echo falls by 60 dB.
    pub echo: Option<f64>,
    pub noise: Option<Mix>,
    /// Decibels.
    pub gain: Option<f64>,
    /// Decibels by which the peak is driven past full scale.
    pub clip: Option<f64>,
    pub telephone: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Mix {
    pub sound: Sound,
    /// Decibels by which the speech is louder.
    pub snr: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Sound {
    Generated(Colour),
    /// As the plan writes it.
    File(String),
    OtherSpeaker,
}

/// What is mixed into one recording. Each is repeated as need be.
#[derive(Clone, Copy, Default)]
pub struct Additions<'a> {
    pub noise: &'a [f32],
    pub voice: &'a [f32],
}

/// A generator for one purpose, so that adding an effect or a row changes no other's draws.
pub fn random(seed: u64, purpose: &str, id: &str) -> Xoshiro256PlusPlus {
    let key =
        blake3::Hasher::new().update(&seed.to_le_bytes()).update(purpose.as_bytes()).update(id.as_bytes()).finalize();
    Xoshiro256PlusPlus::from_seed(key.into())
}

fn power(samples: &[f32]) -> f64 {
    samples.iter().map(|&sample| f64::from(sample).powi(2)).sum::<f64>() / samples.len().max(1) as f64
}

fn peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak))
}

fn scale(samples: &mut [f32], factor: f64) {
    samples.iter_mut().for_each(|sample| *sample *= factor as f32);
}

fn amplitude(decibels: f64) -> f64 {
    10_f64.powf(decibels / 20.0)
}

/// Adds `sound`, from a random position on, so that its power by `measure` is `wanted`.
fn add(
    samples: &mut [f32],
    sound: &[f32],
    wanted: f64,
    measure: fn(&[f32]) -> f64,
    mut random: Xoshiro256PlusPlus,
) -> Result<()> {
    // A stretch of pause cannot be brought to any level, so another is tried.
    for _ in 0..100 {
        let (before, after) = sound.split_at(random.random_range(0..sound.len().max(1) as u64) as usize);
        let stretch = Vec::from_iter(after.iter().chain(before).cycle().take(samples.len()).copied());
        let found = measure(&stretch);
        if found > measure(sound) / 100.0 {
            let factor = (wanted / found).sqrt() as f32;
            samples.iter_mut().zip(stretch).for_each(|(sample, added)| *sample += factor * added);
            return Ok(());
        }
    }
    Err(Error::SilentSound)
}

impl Effects {
    pub fn mixes_a_file(&self) -> bool {
        [&self.noise, &self.voice].into_iter().flatten().any(|mix| matches!(mix.sound, Sound::File(_)))
    }

    pub fn is_clean(&self) -> bool {
        *self == Self::default()
    }

    pub fn is_random(&self) -> bool {
        self.noise.is_some() || self.voice.is_some() || self.echo.is_some()
    }

    /// The samples that a system is given, rounded to 16 bits, and where the speech in them is.
    pub fn apply(&self, clean: &[f32], with: Additions, seed: u64, id: &str) -> Result<(Vec<f32>, Activity)> {
        let speech = Some(speech_power(clean)).filter(|&power| power > 0.0).unwrap_or(USUAL_POWER);
        let under_speech = |mix: &Mix| speech / amplitude(mix.snr).powi(2);
        let padding = vec![0.0; (self.silence.unwrap_or(0.0) * RATE as f64).round() as usize];
        let mut samples = [&padding, clean, &padding].concat();
        if self.no_speech {
            samples.fill(0.0);
        }
        let mut activity = Activity::of(&samples);
        if let Some(mix) = &self.voice {
            add(&mut samples, with.voice, under_speech(mix), speech_power, random(seed, "voice", id))?;
            activity.silence.clear();
        }
        if let Some(seconds) = self.echo {
            samples = filters::echo(&samples, seconds, random(seed, "echo", id));
        }
        if let Some(mix) = &self.noise {
            add(&mut samples, with.noise, under_speech(mix), power, random(seed, "noise", id))?;
        }
        if self.is_random() {
            let room = HEADROOM / peak(&samples);
            scale(&mut samples, room.min(1.0).into());
        }
        scale(&mut samples, amplitude(self.gain.unwrap_or(0.0)));
        if let (Some(over), peak @ 1e-6..) = (self.clip, f64::from(peak(&samples))) {
            scale(&mut samples, amplitude(over) / peak);
        }
        samples.iter_mut().for_each(|sample| *sample = sample.clamp(-1.0, 1.0));
        if self.telephone {
            samples = filters::telephone(&samples);
        }
        Ok((from_pcm(&to_pcm(&samples)), activity))
    }

    /// What is to blame for errors that these effects bring and `baseline` does not.
    pub fn cause(&self, baseline: &Self) -> Cause {
        let differences = [
            (self.telephone != baseline.telephone, Cause::NarrowBand),
            (self.noise != baseline.noise, Cause::Noise),
            (self.voice != baseline.voice, Cause::SecondVoice),
            (self.echo != baseline.echo, Cause::Echo),
            ((self.gain, self.clip) != (baseline.gain, baseline.clip), Cause::Level),
            (self.silence != baseline.silence, Cause::AddedSilence),
        ];
        match Vec::from_iter(differences.into_iter().filter(|each| each.0))[..] {
            [] => Cause::Unexplained,
            [(_, cause)] => cause,
            _ => Cause::MixedCondition,
        }
    }
}

impl fmt::Display for Effects {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mixed = |what: &str, Mix { sound, snr }: &Mix| match sound {
            Sound::Generated(colour) => format!("{colour} noise at {snr} dB SNR"),
            Sound::File(path) => format!("{what} from {path} at {snr} dB SNR"),
            Sound::OtherSpeaker => format!("another speaker at {snr} dB SNR"),
        };
        let parts = [
            self.no_speech.then(|| "the speech removed".into()),
            self.silence.map(|seconds| format!("{seconds} s of silence before and after")),
            self.voice.as_ref().map(|mix| mixed("a voice", mix)),
            self.echo.map(|seconds| format!("an echo of {seconds} s")),
            self.noise.as_ref().map(|mix| mixed("noise", mix)),
            self.gain.map(|gain| format!("a gain of {gain} dB")),
            self.clip.map(|over| format!("peaks clipped by {over} dB")),
            self.telephone.then(|| "the telephone band".into()),
        ];
        let parts = parts.into_iter().flatten().reduce(|all, part| format!("{all}, {part}"));
        out.write_str(parts.as_deref().unwrap_or("the audio as it is"))
    }
}
