//! A file in, pieces of 16 kHz mono out. Memory does not grow with its length.

use std::fs::File;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::codec::Shape;
use crate::decode::Decoder;
use crate::error::{Cause, contained};
use crate::quality::{Band, Clipping};
use crate::source::Source;
use crate::{ChosenTrack, Error, RATE, Resampler, to_pcm};

const CLIPPED_FROM: f64 = 0.001;
/// Seconds by which a manifest may overstate a file.
const SLACK: f64 = 0.1;

/// The part of a file that is wanted. The default is all of it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Selection {
    /// Seconds.
    pub offset: f64,
    pub duration: Option<f64>,
    /// From 1. Without it the channels are mixed.
    pub channel: Option<usize>,
    /// From 1, among the audio tracks. Without it the default track is read.
    pub track: Option<usize>,
}

impl Selection {
    /// From one second to another, or all of the file.
    pub fn of_span(span: Option<(f64, f64)>) -> Self {
        span.map_or_else(Self::default, |(start, end)| Self {
            offset: start,
            duration: Some(end - start),
            ..Self::default()
        })
    }
}

/// What reading found.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct AudioFacts {
    pub seconds: f64,
    pub sample_rate: u32,
    pub channels: usize,
    pub narrow_band: bool,
    /// The share of samples.
    pub clipped: f64,
    /// Of the decoded samples, so the same for a WAV file and its FLAC.
    pub hash: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub damage: Option<String>,
    /// Only of a file with several audio tracks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub track: Option<ChosenTrack>,
}

impl AudioFacts {
    pub fn is_clipped(&self) -> bool {
        self.clipped >= CLIPPED_FROM
    }
}

pub struct Audio {
    name: String,
    decoder: Decoder,
    selection: Selection,
    resampler: Option<(u32, Resampler)>,
    interleaved: Vec<f32>,
    mono: Vec<f32>,
    /// Samples at [`RATE`] so far, wanted or not.
    passed: u64,
    has_ended: bool,
    facts: AudioFacts,
    band: Band,
    clipping: Clipping,
    hasher: blake3::Hasher,
}

impl Audio {
    pub fn open(path: &Path, selection: Selection) -> Result<Self, Error> {
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| Error::new(&name, error))?;
        match file.metadata() {
            Ok(about) if about.is_dir() => Err(Error::new(&name, Cause::Folder)),
            Ok(about) if about.is_file() => Self::new(name, Decoder::open_file(file, path, selection.track), selection),
            _ => Self::from_stream(&name, file, selection),
        }
    }

    /// Audio that can only be read forward, such as a pipe.
    pub fn from_stream(
        name: &str,
        stream: impl std::io::Read + Send + Sync + 'static,
        selection: Selection,
    ) -> Result<Self, Error> {
        Self::new(name.to_owned(), Decoder::open(Source::pipe(stream), selection.track), selection)
    }

    pub fn from_bytes(name: &str, bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self, Error> {
        Self::part_of_bytes(name, bytes, Selection::default())
    }

    pub fn part_of_bytes(
        name: &str,
        bytes: impl AsRef<[u8]> + Send + Sync + 'static,
        selection: Selection,
    ) -> Result<Self, Error> {
        Self::new(name.to_owned(), Decoder::open(Source::new(std::io::Cursor::new(bytes)), selection.track), selection)
    }

    fn new(name: String, decoder: Result<Decoder, Cause>, selection: Selection) -> Result<Self, Error> {
        Ok(Self {
            decoder: decoder.map_err(|cause| Error::new(&name, cause))?,
            name,
            selection,
            resampler: None,
            interleaved: Vec::new(),
            mono: Vec::new(),
            passed: 0,
            has_ended: false,
            facts: AudioFacts::default(),
            band: Band::new(),
            clipping: Clipping::default(),
            hasher: blake3::Hasher::new(),
        })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The length that the file claims, for showing progress.
    pub fn declared_seconds(&self) -> Option<f64> {
        self.selection.duration.or(self.decoder.declared_seconds)
    }

    /// Replaces `samples` with the next piece, which may be empty. False at the end.
    pub fn read(&mut self, samples: &mut Vec<f32>) -> Result<bool, Error> {
        samples.clear();
        if self.has_ended {
            return Ok(false);
        }
        contained(|| self.decode(samples)).map_err(|cause| Error::new(&self.name, cause))?;
        self.select(samples).map_err(|cause| Error::new(&self.name, cause))?;
        self.band.add(samples);
        self.hasher.update(&to_pcm(samples));
        Ok(true)
    }

    /// Reads what is left.
    pub fn read_all(&mut self) -> Result<Vec<f32>, Error> {
        let mut all = Vec::new();
        let mut piece = Vec::new();
        while self.read(&mut piece)? {
            all.extend_from_slice(&piece);
        }
        Ok(all)
    }

    /// Of what has been read.
    pub fn facts(&self) -> AudioFacts {
        AudioFacts {
            seconds: (self.hasher.count() / 2) as f64 / RATE as f64,
            narrow_band: self.facts.sample_rate <= 8000 || self.band.is_narrow(),
            clipped: (self.clipping.share() * 1e5).round() / 1e5,
            hash: self.hasher.finalize().to_hex()[..32].to_owned(),
            damage: self.decoder.damage.describe(),
            track: Some(self.decoder.track).filter(|track| track.of > 1),
            ..self.facts.clone()
        }
    }

    fn decode(&mut self, samples: &mut Vec<f32>) -> Result<(), Cause> {
        let shape = self.decoder.next(&mut self.interleaved)?;
        if let Some((_, ended)) = self.resampler.take_if(|(rate, _)| Some(*rate) != shape.map(|shape| shape.rate)) {
            ended.finish(samples);
        }
        let Some(Shape { rate, channels }) = shape else {
            self.has_ended = true;
            return Ok(());
        };
        // Anything larger would overflow the spectrum, and is no sound.
        if !self.interleaved.iter().all(|sample| sample.abs() < 1e6) {
            return Err(Cause::NotANumber(self.passed as f64 / RATE as f64));
        }
        self.facts.sample_rate = rate;
        self.facts.channels = channels;
        self.clipping.add(&self.interleaved, channels);
        mix(&self.interleaved, channels, self.selection.channel, &mut self.mono)?;
        self.resampler.get_or_insert_with(|| (rate, Resampler::new(rate as usize, RATE))).1.push(&self.mono, samples);
        Ok(())
    }

    fn select(&mut self, samples: &mut Vec<f32>) -> Result<(), Cause> {
        let Selection { offset, duration, .. } = self.selection;
        let sample_at = |seconds: f64| (seconds * RATE as f64).round() as u64;
        let start = sample_at(offset);
        let end = duration.map_or(u64::MAX, |duration| sample_at(offset + duration));
        let first = self.passed;
        let count = samples.len() as u64;
        self.passed += count;
        samples.truncate(end.saturating_sub(first).min(count) as usize);
        samples.drain(..start.saturating_sub(first).min(samples.len() as u64) as usize);
        let length = self.passed as f64 / RATE as f64;
        let wanted = offset + duration.unwrap_or(0.0);
        if self.has_ended && self.passed == 0 {
            return Err(Cause::NoSamples { damage: self.decoder.damage.describe() });
        }
        if self.has_ended && length + SLACK < wanted {
            return Err(Cause::TooShort { length, wanted });
        }
        self.has_ended |= self.passed >= end;
        Ok(())
    }
}

fn mix(interleaved: &[f32], channels: usize, only: Option<usize>, mono: &mut Vec<f32>) -> Result<(), Cause> {
    let power = |samples: &[f32]| samples.iter().map(|sample| sample * sample).sum::<f32>();
    let frames = interleaved.chunks_exact(channels);
    mono.clear();
    match only {
        Some(channel) if !(1..=channels).contains(&channel) => {
            return Err(Cause::NoChannel { wanted: channel, channels });
        }
        Some(channel) => mono.extend(frames.map(|frame| frame[channel - 1])),
        None => mono.extend(frames.map(|frame| frame.iter().sum::<f32>() / channels as f32)),
    }
    // A lead wired the wrong way round puts two channels in opposite phase, and their mean is silence.
    if only.is_none() && channels == 2 && power(mono) * 200.0 < power(interleaved) {
        return mix(interleaved, channels, Some(1), mono);
    }
    Ok(())
}
