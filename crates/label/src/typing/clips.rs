//! The clips of a manifest or folder, and their audio.

use std::collections::HashMap;
use std::io::Read;
use std::path::Path;

use misheard_audio::{Audio, RATE, Selection, to_wav};
use misheard_formats::{Error, Tally, label, read_clips, read_further_columns};
use serde_json::{Map, Value};

use crate::fields;

const MAX_MINUTES: usize = 60;
/// Faint speech is easily taken for none, so a quiet clip is played louder, by up to 20 dB.
const MAX_GAIN: f32 = 10.0;
const PEAK: f32 = 0.9;
const FINGERPRINT_BYTES: u64 = 256 << 10;

#[derive(Clone)]
pub(super) struct Clip {
    pub audio: misheard_formats::Clip,
    /// Stands for the id on the page.
    pub key: String,
    pub language: Option<String>,
    pub columns: Map<String, Value>,
}

pub struct Clips {
    pub(super) all: Vec<Clip>,
    by_key: HashMap<String, usize>,
    pub warnings: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum AudioError {
    #[error(transparent)]
    Read(#[from] misheard_audio::Error),
    #[error("{0}: it is over the limit of {MAX_MINUTES} minutes; `misheard sample` cuts recordings into clips")]
    TooLong(String),
}

impl Clips {
    /// `language` holds for every clip, in place of the rows' own.
    pub fn read(path: &Path, language: Option<&str>) -> Result<Self, Error> {
        let (clips, warnings) = read_clips(&[path.to_owned()], None)?;
        let is_manifest = clips.iter().any(|clip| clip.origin.is_some());
        let mut columns = if is_manifest { read_further_columns(path)? } else { Vec::new() }.into_iter();
        let all = Vec::from_iter(clips.into_iter().map(|audio| Clip {
            key: fields::key(&[&audio.id]),
            language: language.or(audio.language.as_deref()).and_then(fields::language),
            columns: columns.next().unwrap_or_default(),
            audio,
        }));
        let by_key = all.iter().enumerate().map(|(index, clip)| (clip.key.clone(), index)).collect();
        Ok(Self { all, by_key, warnings })
    }

    /// Whether `misheard sample` chose them.
    pub fn are_a_sample(&self) -> bool {
        self.all.iter().all(|clip| clip.columns.contains_key("probability"))
    }

    /// Gives a warning if some of the files are missing, and fails if all are.
    pub fn check_files(&self) -> Result<Option<String>, Error> {
        let mut missing = Tally::default();
        self.all
            .iter()
            .filter(|clip| !clip.audio.path.is_file())
            .for_each(|clip| missing.add(&label(&clip.audio.path)));
        match self.all.first() {
            Some(Clip { audio, .. }) if missing.count == self.all.len() as u64 => {
                Err(audio.error(format!("{}: there is no such file, nor any other that is named", label(&audio.path))))
            }
            _ => Ok(missing.counted(["clip has", "clips have"], "no audio file, and can only be skipped")),
        }
    }

    pub(super) fn index_of_key(&self, key: &str) -> Option<usize> {
        self.by_key.get(key).copied()
    }

    pub(super) fn index_of_id(&self, id: &str) -> Option<usize> {
        self.index_of_key(&fields::key(&[id]))
    }

    /// Labels are kept by id, and two sets may well share ids such as 1, 2 and 3.
    pub(super) fn check_audio_is_unchanged(&self, fingerprints: &[(String, String)]) -> Result<(), Error> {
        for (id, kept) in fingerprints {
            let Some(clip) = self.index_of_id(id).map(|index| &self.all[index]) else { continue };
            if clip.fingerprint().is_some_and(|now| now != *kept) {
                return Err(clip.audio.error(format!(
                    "the labels of {id:?} were typed from other audio than it has now; restore the file, its offset \
                    and its duration, or give --data a new folder"
                )));
            }
        }
        Ok(())
    }
}

impl Clip {
    /// Is the same after the file is moved, and quick for a long one. `None` if the file cannot be read.
    pub fn fingerprint(&self) -> Option<String> {
        let file = std::fs::File::open(&self.audio.path).ok()?;
        let size = file.metadata().ok()?.len();
        let opening = blake3::Hasher::new().update_reader(file.take(FINGERPRINT_BYTES)).ok()?.finalize().to_hex();
        let Selection { offset, duration, channel, .. } = self.audio.selection();
        let duration = duration.unwrap_or(0.0);
        let channel = channel.unwrap_or(0);
        Some(format!("{size} {opening:.20} {offset:.2} {duration:.2} {channel}"))
    }

    /// What the systems were given, as 16 kHz mono.
    pub fn wav(&self) -> Result<Vec<u8>, AudioError> {
        let mut audio = Audio::open(&self.audio.path, self.audio.selection())?;
        let mut samples = Vec::new();
        let mut piece = Vec::new();
        while audio.read(&mut piece)? {
            samples.extend_from_slice(&piece);
            if samples.len() > MAX_MINUTES * 60 * RATE {
                return Err(AudioError::TooLong(label(&self.audio.path)));
            }
        }
        let peak = samples.iter().fold(0.0, |peak: f32, sample| peak.max(sample.abs()));
        let gain = (PEAK / peak).min(MAX_GAIN);
        samples.iter_mut().for_each(|sample| *sample *= gain);
        Ok(to_wav(&samples))
    }
}
