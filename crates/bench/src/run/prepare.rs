//! A recording under a condition, as every system is given it.

use std::sync::Arc;

use misheard_audio::{Audio, AudioFacts, to_wav};
use misheard_core::bench::FailureKind;
use misheard_systems::Reply;

use crate::Result;
use crate::sound::mixer::Mixer;
use crate::sound::{Activity, Effects};

/// What messages call the audio that a system is given.
pub(crate) const AUDIO_NAME: &str = "audio";

pub(crate) struct Prepared {
    /// A WAV file, or the reply of every system where there is no audio.
    pub file: Result<Arc<[u8]>, Box<Reply>>,
    /// The hash of the recording before the condition.
    pub original: String,
    pub facts: AudioFacts,
    pub activity: Activity,
}

/// `clean` is item number `item` as it was read.
pub(crate) fn prepare(
    mixer: &Mixer<'_>,
    item: usize,
    clean: &Result<(Vec<f32>, AudioFacts), misheard_formats::Error>,
    effects: &Effects,
) -> Prepared {
    let original = clean.as_ref().map(|(_, facts)| facts.hash.clone()).unwrap_or_default();
    let failed = |cause: &dyn std::error::Error| Prepared {
        file: Err(Box::new(Reply::failed(FailureKind::BadAudio, cause))),
        original: original.clone(),
        facts: AudioFacts::default(),
        activity: Activity::default(),
    };
    match clean {
        Ok((samples, facts)) => apply(mixer, item, samples, facts, effects).unwrap_or_else(|error| failed(&error)),
        Err(error) => failed(error),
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
