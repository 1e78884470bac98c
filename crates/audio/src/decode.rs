//! A container to samples at their own rate. What is missing becomes silence, so that later times stay true.

use symphonia::core::codecs::audio::well_known::CODEC_ID_MP3;
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::well_known::{FORMAT_ID_ISOMP4, FORMAT_ID_MKV, FORMAT_ID_WAVE};
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream};

use crate::codec::{Codec, Shape};
use crate::error::Cause;

pub(crate) const RATES: std::ops::RangeInclusive<u32> = 2_000..=768_000;
/// Seconds by which a container's times may differ from its samples through rounding and codec delay.
const SLACK: f64 = 0.2;
const MAX_GAP: f64 = 3600.0;

pub(crate) struct Decoder {
    container: Box<dyn FormatReader>,
    track: Track,
    shape: Option<Shape>,
    /// Decoded, and waiting behind `silence_owed` frames.
    waiting: Vec<f32>,
    silence_owed: usize,
    /// Seconds of this track so far.
    position: f64,
    /// What was lost, first fault only.
    pub damage: Option<String>,
}

struct Track {
    id: u32,
    codec: Codec,
    seconds_per_tick: f64,
    first_tick: Option<i64>,
    declared_seconds: Option<f64>,
}

impl Track {
    fn of(container: &dyn FormatReader) -> Result<Self, Cause> {
        let track = container.default_track(TrackType::Audio).ok_or(Cause::NoAudio)?;
        let parameters = track.codec_params.as_ref().and_then(|all| all.audio()).ok_or(Cause::UnknownCodec)?;
        // A program that writes WAV to a pipe declares about 2 or 4 GiB, and an MP3 without a header is estimated.
        let frame_bytes = parameters.bits_per_sample.unwrap_or(8) as usize / 8
            * parameters.channels.as_ref().map_or(1, |channels| channels.count());
        let is_placeholder = |frames: &u64| {
            container.format_info().format == FORMAT_ID_WAVE && frames.saturating_mul(frame_bytes as u64) >= 0x7FFF_0000
        };
        let is_estimate = parameters.codec == CODEC_ID_MP3 && track.delay.is_none();
        let frames = track.num_frames.filter(|frames| !is_estimate && !is_placeholder(frames));
        Ok(Self {
            id: track.id,
            codec: Codec::new(parameters)?,
            seconds_per_tick: track
                .time_base
                .map_or(0.0, |base| f64::from(base.numer.get()) / f64::from(base.denom.get())),
            first_tick: None,
            declared_seconds: frames.zip(parameters.sample_rate).map(|(frames, rate)| frames as f64 / f64::from(rate)),
        })
    }
}

impl Decoder {
    pub fn open(source: Box<dyn MediaSource>) -> Result<Self, Cause> {
        let stream = MediaSourceStream::new(source, Default::default());
        let container = symphonia::default::get_probe()
            .probe(&Hint::new(), stream, Default::default(), Default::default())
            .map_err(Cause::Container)?;
        let track = Track::of(&*container)?;
        Ok(Self { container, track, shape: None, waiting: Vec::new(), silence_owed: 0, position: 0.0, damage: None })
    }

    pub fn declared_seconds(&self) -> Option<f64> {
        self.track.declared_seconds
    }

    /// Replaces `samples` with the next few, interleaved. `None` at the end.
    pub fn next(&mut self, samples: &mut Vec<f32>) -> Result<Option<Shape>, Cause> {
        while self.waiting.is_empty() {
            if !self.decode_packet()? {
                if let Some(declared) = self.track.declared_seconds.filter(|&declared| declared > self.position + SLACK)
                {
                    self.lose(format!("it ends after {:.1} s of the {declared:.1} s that it declares", self.position));
                }
                return Ok(None);
            }
        }
        let Some(shape) = self.shape else { return Ok(None) };
        let silence = self.silence_owed.min(shape.rate as usize);
        self.silence_owed -= silence;
        samples.clear();
        match silence {
            0 => std::mem::swap(samples, &mut self.waiting),
            _ => samples.resize(silence * shape.channels, 0.0),
        }
        Ok(Some(shape))
    }

    fn lose(&mut self, what: String) {
        self.damage.get_or_insert(what);
    }

    /// False at the end.
    fn decode_packet(&mut self) -> Result<bool, Cause> {
        let packet = match self.container.next_packet() {
            Ok(Some(packet)) if packet.track_id == self.track.id => packet,
            Ok(other) => return Ok(other.is_some()),
            // Ogg files that were joined end to end.
            Err(Error::ResetRequired) => {
                self.track = Track::of(&*self.container)?;
                self.position = 0.0;
                return Ok(true);
            }
            Err(Error::IoError(error)) if error.kind() == std::io::ErrorKind::UnexpectedEof => return Ok(false),
            Err(error) => {
                self.lose(format!("it cannot be read past {:.1} s ({error})", self.position));
                return Ok(false);
            }
        };
        let first_tick = *self.track.first_tick.get_or_insert(packet.pts.get());
        let shape = match self.track.codec.decode(&packet, &mut self.waiting) {
            Ok(shape) => shape,
            Err(cause) => {
                self.waiting.clear();
                // A stream that was cut from a longer one opens with packets that depend on earlier ones.
                if self.position > 0.0 {
                    self.lose(format!("it cannot be decoded at {:.1} s ({cause})", self.position));
                }
                return Ok(true);
            }
        };
        if !RATES.contains(&shape.rate) || shape.channels == 0 {
            return Err(Cause::Rate(shape.rate));
        }
        let gap = (packet.pts.get() as f64 - first_tick as f64) * self.track.seconds_per_tick - self.position;
        if gap > MAX_GAP {
            return Err(Cause::ClockJump(self.position));
        }
        if gap > SLACK {
            // A recorder may leave pauses out of these two; in the others a gap is a loss.
            if ![FORMAT_ID_MKV, FORMAT_ID_ISOMP4].contains(&self.container.format_info().format) {
                self.lose(format!("{gap:.1} s are missing at {:.1} s", self.position));
            }
            self.silence_owed += (gap * f64::from(shape.rate)) as usize;
            self.position += gap;
        }
        self.position += (self.waiting.len() / shape.channels) as f64 / f64::from(shape.rate);
        self.shape = Some(shape);
        Ok(true)
    }
}
