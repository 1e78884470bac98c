//! A container to samples at their own rate. What is missing becomes silence, so that later times stay true.

use std::path::Path;

use symphonia::core::packet::Packet;

use crate::codec::{Codec, Shape};
use crate::container::{self, ChosenTrack, Container, Demuxer, Event, SLACK, ffmpeg};
use crate::damage::{Damage, Loss};
use crate::error::{Cause, contained};
use crate::source::Source;
use crate::timeline::{Step, Timeline};

pub(crate) const RATES: std::ops::RangeInclusive<u32> = 2_000..=768_000;
/// In seconds.
pub(crate) const MAX_GAP: f64 = 3600.0;
const MAX_CODEC_DELAY: f64 = 0.05;

pub(crate) struct Decoder {
    demuxer: Box<dyn Demuxer>,
    pub track: ChosenTrack,
    timeline: Timeline,
    has_edits: bool,
    codec: Option<Codec>,
    shape: Option<Shape>,
    /// Decoded, and waiting behind `silence_owed` frames.
    waiting: Vec<f32>,
    silence_owed: usize,
    /// The time in the track of the next frame on offer, and the seconds that have been played.
    position: f64,
    played: f64,
    /// The time in the track at which the current one of several joined streams starts.
    stream_start: f64,
    /// Why the packets since `position` gave no samples, and the time of the last of them.
    undecodable: Option<(Cause, f64)>,
    /// Seconds of the next gap that are in `damage` already.
    reported: f64,
    pub declared_seconds: Option<f64>,
    pub damage: Damage,
}

impl Decoder {
    /// For a pipe or an upload, which ffmpeg is not given.
    pub fn open(source: Source, track: Option<usize>) -> Result<Self, Cause> {
        let decoder = contained(|| Self::new(container::open(source, track)?));
        decoder.map_err(|cause| if cause.is_format() { Cause::NeedsFile(Box::new(cause)) } else { cause })
    }

    pub fn open_file(file: std::fs::File, path: &Path, track: Option<usize>) -> Result<Self, Cause> {
        let own = contained(|| {
            let mut decoder = Self::new(container::open(Source::new(file), track)?)?;
            // Some codecs are refused only packet by packet.
            if decoder.fill()? { Ok(decoder) } else { Err(Cause::NoSamples { damage: decoder.damage.describe() }) }
        });
        match own {
            Err(cause) if cause.is_format() => contained(|| Self::new(ffmpeg::open(path, track, cause)?)),
            own => own,
        }
    }

    fn new(Container { demuxer, track, edits }: Container) -> Result<Self, Cause> {
        let has_edits = !edits.is_empty();
        let timeline = Timeline::new(edits)?;
        let mut decoder = Self {
            demuxer,
            track,
            declared_seconds: timeline.seconds(),
            timeline,
            has_edits,
            codec: None,
            shape: None,
            waiting: Vec::new(),
            silence_owed: 0,
            position: 0.0,
            played: 0.0,
            stream_start: 0.0,
            undecodable: None,
            reported: 0.0,
            damage: Damage::default(),
        };
        decoder.take_event().map(|_| decoder)
    }

    /// Replaces `samples` with the next few, interleaved. `None` at the end.
    pub fn next(&mut self, samples: &mut Vec<f32>) -> Result<Option<Shape>, Cause> {
        samples.clear();
        while samples.is_empty() && self.fill()? {
            let Some(Shape { rate, channels }) = self.shape else { break };
            let silence = self.silence_owed.min(rate as usize);
            let count = if silence > 0 { silence } else { self.waiting.len() / channels };
            match self.timeline.step(self.position, count, rate) {
                Step::End => break,
                Step::Silence(frames) => samples.resize(frames * channels, 0.0),
                Step::Media(frames) => {
                    self.position += frames.end as f64 / f64::from(rate);
                    if silence > 0 {
                        self.silence_owed -= frames.end;
                        samples.resize(frames.len() * channels, 0.0);
                    } else if frames.len() == count {
                        std::mem::swap(samples, &mut self.waiting);
                    } else {
                        samples.extend(self.waiting.drain(..frames.end * channels).skip(frames.start * channels));
                    }
                }
            }
            self.played += (samples.len() / channels) as f64 / f64::from(rate);
        }
        Ok(self.shape.filter(|_| !samples.is_empty()))
    }

    /// Makes sure that some samples are waiting. False at the end.
    fn fill(&mut self) -> Result<bool, Cause> {
        while self.waiting.is_empty() {
            if !self.take_event()? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// False at the end.
    fn take_event(&mut self) -> Result<bool, Cause> {
        match self.demuxer.next()? {
            Some(Event::Stream { parameters, declared_seconds }) => {
                // An edit list leaves out the codec's delay itself.
                self.codec = Some(Codec::new(&parameters, !self.has_edits)?);
                self.declared_seconds = self.declared_seconds.or(declared_seconds);
                self.stream_start = self.position + self.reported;
            }
            Some(Event::Packet { packet, time }) => self.decode(&packet, self.stream_start + time)?,
            Some(Event::Loss(loss)) => {
                self.reported += if let Loss::Junk(seconds) = loss { seconds } else { 0.0 };
                self.damage.add(self.played, loss);
            }
            None => {
                if let Some((cause, last)) = self.undecodable.take() {
                    self.damage.add(self.played, Loss::Undecodable((last - self.position).max(0.01), cause));
                }
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn decode(&mut self, packet: &Packet, time: f64) -> Result<(), Cause> {
        let shape = match self.codec.as_mut().ok_or(Cause::NoAudio)?.decode(packet, &mut self.waiting) {
            Ok(shape) => shape,
            Err(cause) => {
                self.waiting.clear();
                self.undecodable = Some((self.undecodable.take().map_or(cause, |(first, _)| first), time));
                return Ok(());
            }
        };
        if !RATES.contains(&shape.rate) || shape.channels == 0 {
            return Err(Cause::Rate(shape.rate));
        }
        if self.waiting.is_empty() {
            return Ok(());
        }
        let gap = (time - self.position).max(0.0);
        if gap > MAX_GAP {
            return Err(Cause::ClockJump(self.played));
        }
        let reported = std::mem::take(&mut self.reported);
        let is_first = self.shape.replace(shape).is_none();
        let loss = match self.undecodable.take() {
            // A stream that was cut from a longer one opens with packets that depend on earlier ones.
            Some((cause, _)) if gap > SLACK || !is_first => Some(Loss::Undecodable((gap - reported).max(0.01), cause)),
            _ if gap - reported > SLACK && !self.demuxer.may_skip_pauses() => Some(Loss::Missing(gap - reported)),
            _ => None,
        };
        let starts_late = is_first && gap > MAX_CODEC_DELAY && self.demuxer.may_skip_pauses();
        if gap > SLACK || starts_late || reported > 0.0 || loss.is_some() {
            self.silence_owed += (gap * f64::from(shape.rate)) as usize;
        }
        loss.into_iter().for_each(|loss| self.damage.add(self.played, loss));
        Ok(())
    }
}
