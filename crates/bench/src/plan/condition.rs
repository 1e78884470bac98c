//! A `[[condition]]` of a plan.

use super::MAX_CONDITIONS;
use super::keys::{ConditionKeys, NOISE, SoundKey};
use super::table::{Location, Table};
use crate::Result;
use crate::sound::{Effects, Mix, Sound};

#[derive(Clone)]
pub struct Condition {
    pub name: String,
    pub location: Location,
    pub effects: Effects,
}

impl Condition {
    pub fn clean(location: Location) -> Self {
        Self { name: "clean".into(), location, effects: Effects::default() }
    }

    /// One for each of its signal-to-noise ratios.
    pub fn read(mut table: Table) -> Result<Vec<Self>> {
        let ConditionKeys { name, noise, snr, voice, voice_snr, telephone, echo, gain, clip, silence, no_speech } =
            table.take()?;
        table.finish("a condition")?;
        let effects = Effects { telephone, echo, gain, clip, silence, no_speech, ..Effects::default() };
        let noise = match noise {
            None | Some(SoundKey::Switch(false)) => None,
            Some(SoundKey::Switch(true)) => return Err(table.must_be("noise", NOISE)),
            Some(SoundKey::Named(name)) => Some(name.parse().map_or(Sound::File(name), Sound::Generated)),
        };
        let voice = match voice {
            None | Some(SoundKey::Switch(false)) => None,
            Some(SoundKey::Switch(true)) => Some(Sound::OtherSpeaker),
            Some(SoundKey::Named(path)) => Some(Sound::File(path)),
        };
        // With the speech gone, noise needs no ratio to it.
        let snr = snr.or_else(|| (no_speech && noise.is_some()).then(|| vec![0.0]));
        let noises = mixes(&table, ["noise", "snr"], noise, snr)?;
        let voices = mixes(&table, ["voice", "voice_snr"], voice, voice_snr)?;
        if let (true, Some(Some(_))) = (effects.no_speech, voices.first()) {
            return Err(table.location.error("`voice` adds speech, so it cannot go with no_speech"));
        }

        let mut conditions = Vec::new();
        for (noise, voice) in noises.iter().flat_map(|noise| voices.iter().map(move |voice| (noise, voice))) {
            let effects = Effects { noise: noise.clone(), voice: voice.clone(), ..effects.clone() };
            let varied = [(noise, noises.len()), (voice, voices.len())].into_iter().filter(|mix| mix.1 > 1);
            let levels = String::from_iter(varied.flat_map(|mix| mix.0).map(|mix| format!("-{}", level(mix.snr))));
            let name = name.as_ref().map_or_else(|| default_name(&effects), |name| format!("{name}{levels}"));
            conditions.push(Self { name, location: table.location.clone(), effects });
        }
        Ok(conditions)
    }
}

/// `[None]` where nothing is mixed in.
fn mixes(table: &Table, keys: [&str; 2], sound: Option<Sound>, snrs: Option<Vec<f64>>) -> Result<Vec<Option<Mix>>> {
    let [key, snr_key] = keys;
    match (sound, snrs) {
        (None, None) => Ok(vec![None]),
        (None, Some(_)) => Err(table.at(snr_key).error(format!("`{snr_key}` needs `{key}`"))),
        (Some(_), None) => Err(table.at(key).error(format!("`{key}` needs `{snr_key}`, in decibels"))),
        (Some(_), Some(snrs)) if snrs.len() > MAX_CONDITIONS => {
            Err(table.at(key).error(format!("a plan may have {MAX_CONDITIONS} conditions at most")))
        }
        (Some(sound), Some(snrs)) => Ok(snrs.into_iter().map(|snr| Some(Mix { sound: sound.clone(), snr })).collect()),
    }
}

fn level(decibels: f64) -> String {
    format!("{decibels}dB").replace('-', "minus")
}

fn default_name(effects: &Effects) -> String {
    let noise = |mix: &Mix| match &mix.sound {
        Sound::Generated(colour) => format!("{colour}-{}", level(mix.snr)),
        _ => format!("noise-{}", level(mix.snr)),
    };
    let parts = [
        effects.no_speech.then(|| "no-speech".into()),
        effects.silence.map(|seconds| format!("silence-{seconds}s")),
        effects.voice.as_ref().map(|mix| format!("voice-{}", level(mix.snr))),
        effects.echo.map(|seconds| format!("echo-{seconds}s")),
        effects.noise.as_ref().map(noise),
        effects.gain.map(|gain| format!("gain-{}", level(gain))),
        effects.clip.map(|over| format!("clip-{}", level(over))),
        effects.telephone.then(|| "telephone".into()),
    ];
    parts.into_iter().flatten().reduce(|name, part| format!("{name}+{part}")).unwrap_or("clean".into())
}
