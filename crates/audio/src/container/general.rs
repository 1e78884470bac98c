//! The packets of one track, from any of Symphonia's readers.

use std::collections::HashMap;

use symphonia::core::errors::Error;
use symphonia::core::formats::well_known::{FORMAT_ID_ADTS, FORMAT_ID_ISOMP4, FORMAT_ID_MKV, FORMAT_ID_WAVE};
use symphonia::core::formats::{FormatReader, Track};
use symphonia::core::packet::Packet;
use symphonia::core::units::TimeBase;

use super::ogg::Tail;
use super::{ChosenTrack, Demuxer, Event, SLACK, TrackHints};
use crate::damage::Loss;
use crate::error::Cause;

pub(super) struct General {
    reader: Box<dyn FormatReader>,
    wanted: Option<usize>,
    hints: HashMap<u32, TrackHints>,
    pub ogg_tail: Option<Tail>,
    /// Of a stream whose own header could not hold it.
    pub declared_seconds: Option<f64>,
    pub track: ChosenTrack,
    track_id: u32,
    is_announced: bool,
    /// The time in the stream that is shown as 0.
    origin: Option<f64>,
    /// Where the track's last packet ends, from the origin.
    end: f64,
    has_ended: bool,
}

fn seconds(ticks: f64, base: Option<TimeBase>) -> f64 {
    base.map_or(0.0, |base| ticks * f64::from(base.numer.get()) / f64::from(base.denom.get()))
}

impl General {
    pub fn new(
        reader: Box<dyn FormatReader>,
        wanted: Option<usize>,
        hints: HashMap<u32, TrackHints>,
    ) -> Result<Self, Cause> {
        let mut demuxer = Self {
            reader,
            wanted,
            hints,
            ogg_tail: None,
            declared_seconds: None,
            track: ChosenTrack::ONLY,
            track_id: 0,
            is_announced: false,
            origin: None,
            end: 0.0,
            has_ended: false,
        };
        demuxer.choose_track().map(|()| demuxer)
    }

    pub fn hints(&self) -> Option<&TrackHints> {
        self.hints.get(&self.track_id)
    }

    fn choose_track(&mut self) -> Result<(), Cause> {
        let is_audio = |track: &&Track| track.codec_params.as_ref().is_some_and(|all| all.audio().is_some());
        let ids: Vec<_> = self.reader.tracks().iter().filter(is_audio).map(|track| track.id).collect();
        let defaults: Vec<_> = ids.iter().map(|id| self.hints.get(id).is_some_and(|hints| hints.is_default)).collect();
        self.track = ChosenTrack::among(&defaults, self.wanted)?;
        self.track_id = ids[self.track.number - 1];
        Ok(())
    }

    fn find(&self, id: u32) -> Option<&Track> {
        self.reader.tracks().iter().find(|track| track.id == id)
    }

    fn declared_seconds(&self) -> Option<f64> {
        let track = self.find(self.track_id)?;
        let parameters = track.codec_params.as_ref()?.audio()?;
        let channels = parameters.channels.as_ref().map_or(1, |channels| channels.count());
        let frame_bytes = u64::from(parameters.bits_per_sample.unwrap_or(8)) / 8 * channels as u64;
        match self.reader.format_info().format {
            _ if self.declared_seconds.is_some() => self.declared_seconds,
            // A program that writes WAV to a pipe declares about 2 or 4 GiB.
            FORMAT_ID_WAVE if track.num_frames?.saturating_mul(frame_bytes) >= 0x7FFF_0000 => None,
            // Its length is a guess from the first frames.
            FORMAT_ID_ADTS => None,
            FORMAT_ID_ISOMP4 => Some(seconds(track.duration?.get() as f64, track.time_base)),
            _ => Some(track.num_frames? as f64 / f64::from(parameters.sample_rate?)),
        }
    }

    /// Time counts from the first packet of any track, so one that starts late keeps its place.
    fn timed(&mut self, packet: Packet) -> Option<Event> {
        let base = self.find(packet.track_id).and_then(|track| track.time_base);
        let start = seconds(packet.pts.get() as f64 + packet.trim_start.get() as f64, base);
        let is_wanted = packet.track_id == self.track_id;
        if is_wanted || self.reader.format_info().format == FORMAT_ID_MKV {
            self.origin.get_or_insert(start);
        }
        let time = start - self.origin.filter(|_| is_wanted)?;
        self.end = time + seconds(packet.dur.get() as f64, base);
        Some(Event::Packet { packet, time })
    }

    /// `is_abrupt` if the reader has met the end where it expected more.
    fn loss_at_end(&self, is_abrupt: bool) -> Option<Loss> {
        let missing = |declared: f64| Some(declared - self.end).filter(|&seconds| seconds > SLACK);
        let info = self.reader.media_info();
        match self.reader.format_info().format {
            // A recorder that writes as it goes declares no length, and may stop anywhere.
            FORMAT_ID_MKV if is_abrupt => missing(seconds(info.duration?.get() as f64, info.time_base) - self.origin?),
            _ => self.declared_seconds().and_then(missing),
        }
        .map(|seconds| Loss::EndsEarly(Some(seconds)))
        .or_else(|| self.ogg_tail.as_ref()?.is_cut_short().then_some(Loss::EndsEarly(None)))
    }
}

impl Demuxer for General {
    fn next(&mut self) -> Result<Option<Event>, Cause> {
        while !self.has_ended {
            if !std::mem::replace(&mut self.is_announced, true) {
                let parameters = self.find(self.track_id).and_then(|track| track.codec_params.as_ref()?.audio());
                let parameters = Box::new(parameters.ok_or(Cause::NoAudio)?.clone());
                return Ok(Some(Event::Stream { parameters, declared_seconds: self.declared_seconds() }));
            }
            let loss = match self.reader.next_packet() {
                Ok(Some(packet)) => match self.timed(packet) {
                    None => continue,
                    event => return Ok(event),
                },
                // Ogg files that were joined end to end.
                Err(Error::ResetRequired) => {
                    self.choose_track()?;
                    self.end = 0.0;
                    self.origin = None;
                    self.is_announced = false;
                    continue;
                }
                Ok(None) => self.loss_at_end(false),
                Err(Error::IoError(error)) if error.kind() == std::io::ErrorKind::UnexpectedEof => {
                    self.loss_at_end(true)
                }
                Err(error) => Some(Loss::Unreadable(error)),
            };
            self.has_ended = true;
            return Ok(loss.map(Event::Loss));
        }
        Ok(None)
    }

    fn may_skip_pauses(&self) -> bool {
        [FORMAT_ID_MKV, FORMAT_ID_ISOMP4].contains(&self.reader.format_info().format)
    }
}
