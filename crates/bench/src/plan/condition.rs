//! A `[[condition]]` of a plan.

use anyhow::Result;
use serde_json::Value;

use super::table::{Entry, Place, Table};
use crate::sound::{Colour, Effects, Mix, Sound};

#[derive(Clone)]
pub struct Condition {
    pub name: String,
    pub place: Place,
    pub effects: Effects,
}

impl Condition {
    pub fn clean(place: Place) -> Self {
        Self { name: "clean".into(), place, effects: Effects::default() }
    }

    /// One for each of its signal-to-noise ratios.
    pub fn read(mut table: Table) -> Result<Vec<Self>> {
        let name = table.text("name")?;
        let noise = table.take("noise");
        let snr = table.take("snr");
        let voice = table.take("voice");
        let voice_snr = table.take("voice_snr");
        let effects = Effects {
            telephone: table.switch("telephone")?,
            echo: table.number("echo", 0.05, 5.0, "seconds")?,
            gain: table.number("gain", -90.0, 60.0, "decibels")?,
            clip: table.number("clip", 0.1, 60.0, "decibels")?,
            silence: table.number("silence", 0.01, 600.0, "seconds")?,
            no_speech: table.switch("no_speech")?,
            ..Effects::default()
        };
        table.finish("a condition")?;
        let noises = mixes(noise, snr, ["noise", "snr"], effects.no_speech)?;
        let voices = mixes(voice, voice_snr, ["voice", "voice_snr"], false)?;
        if let (true, Some(Some(_))) = (effects.no_speech, voices.first()) {
            return Err(table.place.fault("a second voice is speech, so it cannot go with no_speech"));
        }

        let mut conditions = Vec::new();
        for (noise, voice) in noises.iter().flat_map(|noise| voices.iter().map(move |voice| (noise, voice))) {
            let effects = Effects { noise: noise.clone(), voice: voice.clone(), ..effects.clone() };
            let varied = [(noise, noises.len()), (voice, voices.len())].into_iter().filter(|mix| mix.1 > 1);
            let levels = String::from_iter(varied.flat_map(|mix| mix.0).map(|mix| format!("-{}", level(mix.snr))));
            let name = name.as_ref().map_or_else(|| usual_name(&effects), |name| format!("{name}{levels}"));
            conditions.push(Self { name, place: table.place.clone(), effects });
        }
        Ok(conditions)
    }
}

/// `[None]` where nothing is mixed in.
fn mixes(sound: Option<Entry>, snr: Option<Entry>, keys: [&str; 2], has_no_speech: bool) -> Result<Vec<Option<Mix>>> {
    let [key, snr_key] = keys;
    let (sound, snrs) = match (sound.filter(|sound| sound.value != false), snr) {
        (None, None) => return Ok(vec![None]),
        (None, Some(snr)) => return Err(snr.fault(format!("`{snr_key}` needs `{key}`"))),
        (Some(sound), None) if has_no_speech => (sound, vec![0.0]),
        (Some(sound), None) => return Err(sound.fault(format!("`{key}` needs `{snr_key}`, in decibels"))),
        (Some(sound), Some(snr)) => (sound, snr.numbers(-30.0, 90.0, "decibels")?),
    };
    if snrs.len() > super::MAX_CONDITIONS {
        return Err(sound.fault(format!("a plan may have {} conditions", super::MAX_CONDITIONS)));
    }
    let sound = match (&sound.value, key) {
        (Value::Bool(true), "voice") => Sound::OtherSpeaker,
        (Value::String(text), _) => match text.parse::<Colour>() {
            Ok(colour) if key == "noise" => Sound::Generated(colour),
            _ => Sound::File(text.clone()),
        },
        (_, "voice") => return Err(sound.must_be("true, or the path of a file or folder of speech")),
        _ => return Err(sound.must_be("\"white\", \"pink\", \"brown\", or the path of a file or folder")),
    };
    Ok(snrs.into_iter().map(|snr| Some(Mix { sound: sound.clone(), snr })).collect())
}

fn level(decibels: f64) -> String {
    format!("{decibels}dB").replace('-', "minus")
}

fn usual_name(effects: &Effects) -> String {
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
