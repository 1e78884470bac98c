//! Bytes to the packets of one track, each with its time in seconds.

pub(crate) mod ffmpeg;
pub(crate) mod foreign;
mod general;
mod matroska;
mod mp4;
mod mpeg;
mod ogg;
mod pcm;

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::well_known::{FORMAT_ID_MP1, FORMAT_ID_MP2, FORMAT_ID_MP3};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::packet::Packet;

use self::general::General;
use crate::damage::Loss;
use crate::error::Cause;
use crate::source::Source;
use crate::timeline::Edit;

/// Seconds by which a container's times may differ from its samples through rounding and codec delay.
pub(crate) const SLACK: f64 = 0.2;
/// Enough to tell the formats apart.
const OPENING_BYTES: u64 = 512;

pub(crate) enum Event {
    /// Comes first, and again wherever a new decoder is needed. The times of packets count from it.
    Stream {
        parameters: Box<AudioCodecParameters>,
        declared_seconds: Option<f64>,
    },
    Packet {
        packet: Packet,
        time: f64,
    },
    Loss(Loss),
}

pub(crate) trait Demuxer: Send + Sync {
    /// `None` at the end.
    fn next(&mut self) -> Result<Option<Event>, Cause>;

    /// Whether a gap in the times may be a pause that the recorder left out, and no loss.
    fn may_skip_pauses(&self) -> bool {
        false
    }
}

pub(crate) struct Container {
    pub demuxer: Box<dyn Demuxer>,
    pub track: ChosenTrack,
    /// Empty if the whole track is played.
    pub edits: Vec<Edit>,
}

/// What Symphonia does not tell of a track.
struct TrackHints {
    is_default: bool,
    edits: Vec<Edit>,
}

/// Which of a file's audio tracks is read.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
pub struct ChosenTrack {
    /// From 1.
    pub number: usize,
    pub of: usize,
}

impl ChosenTrack {
    const ONLY: Self = Self { number: 1, of: 1 };

    /// Unless another is wanted, the first that is marked as the default, or the first of all.
    fn among(defaults: &[bool], wanted: Option<usize>) -> Result<Self, Cause> {
        let of = defaults.len();
        match wanted.unwrap_or_else(|| defaults.iter().position(|&is_default| is_default).unwrap_or(0) + 1) {
            _ if of == 0 => Err(Cause::NoAudio),
            number if (1..=of).contains(&number) => Ok(Self { number, of }),
            wanted => Err(Cause::NoTrack { wanted, tracks: of }),
        }
    }
}

pub(crate) fn open(mut source: Source, wanted: Option<usize>) -> Result<Container, Cause> {
    let opening = source.peek(0, OPENING_BYTES)?;
    let mut hints = HashMap::new();
    let mut ogg_tail = None;
    let mut declared_seconds = None;
    match opening.first_chunk::<8>() {
        _ if opening.is_empty() => return Err(Cause::Empty),
        Some(b"NIST_1A\n") => pcm::Wav { source, declared_seconds } = pcm::sphere(source)?,
        Some([b'R', b'F', b'6', b'4', ..] | [b'B', b'W', b'6', b'4', ..]) => {
            pcm::Wav { source, declared_seconds } = pcm::rf64(source)?;
        }
        Some([b'O', b'g', b'g', b'S', ..]) => {
            let (watched, tail) = ogg::Tail::of(source)?;
            source = watched;
            ogg_tail = Some(tail);
        }
        Some([.., b'f', b't', b'y', b'p']) => hints = mp4::hints(&mut source)?,
        Some([0x1A, 0x45, 0xDF, 0xA3, ..]) => hints = matroska::hints(&mut source)?,
        _ => match foreign::container(&opening) {
            Some(name) => return Err(Cause::Foreign(name.into())),
            None if opening.starts_with(b"RIFF") => source = pcm::with_length_repaired(source)?,
            None => {}
        },
    }
    let stream = MediaSourceStream::new(source.whole()?, Default::default());
    let reader = symphonia::default::get_probe().probe(&Hint::new(), stream, Default::default(), Default::default());
    let reader =
        reader.map_err(|error| foreign::wav_codec(&opening).map_or(Cause::Container(error), Cause::Foreign))?;
    if [FORMAT_ID_MP1, FORMAT_ID_MP2, FORMAT_ID_MP3].contains(&reader.format_info().format) {
        let track = ChosenTrack::among(&[true], wanted)?;
        return Ok(Container { demuxer: Box::new(mpeg::Mpeg::new(reader.into_inner())), track, edits: Vec::new() });
    }
    let mut demuxer = General::new(reader, wanted, hints)?;
    demuxer.ogg_tail = ogg_tail;
    demuxer.declared_seconds = declared_seconds;
    let edits = demuxer.hints().map(|hints| hints.edits.clone()).unwrap_or_default();
    Ok(Container { track: demuxer.track, demuxer: Box::new(demuxer), edits })
}
