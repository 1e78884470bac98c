//! Splits an MP3 file into frames. Symphonia's reader stops at the length that the first of several joined files
//! declares, or that it has guessed, and passes over a hole without a word.

use std::io::{self, Read};

use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::{CODEC_ID_MP1, CODEC_ID_MP2, CODEC_ID_MP3};
use symphonia::core::io::{MediaSourceStream, ReadBytes, SeekBuffered};
use symphonia::core::packet::Packet;

use super::{Demuxer, Event, SLACK};
use crate::damage::Loss;
use crate::error::Cause;
use crate::source::number;

const MAX_FRAME_BYTES: u64 = 2881;
/// Samples by which a decoder's output lags.
const DECODER_DELAY: u64 = 529;

/// By ISO 11172-3, section 2.4.2.3.
#[derive(Clone, Copy)]
struct Header {
    kind: Kind,
    bytes: usize,
    samples: u64,
    /// Where the frame's own data starts, or an encoder's summary.
    data_start: usize,
}

/// What stays the same within a stream.
#[derive(Clone, Copy, PartialEq)]
struct Kind {
    layer: u8,
    rate: u32,
    is_mono: bool,
}

impl Header {
    fn parse(bytes: &[u8]) -> Option<Self> {
        let &[0xFF, first @ 0xE0..=0xFF, second, third] = bytes.first_chunk()? else { return None };
        let divisor = [Some(4), None, Some(2), Some(1)][usize::from(first >> 3 & 3)]?;
        let layer = 4 - (first >> 1 & 3);
        let rate = [44_100, 48_000, 32_000].get(usize::from(second >> 2 & 3))? / divisor;
        let (samples, kilobits) = match (layer, divisor) {
            (1, 1) => (384, [32, 64, 96, 128, 160, 192, 224, 256, 288, 320, 352, 384, 416, 448]),
            (1, _) => (384, [32, 48, 56, 64, 80, 96, 112, 128, 144, 160, 176, 192, 224, 256]),
            (2, 1) => (1152, [32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384]),
            (3, 1) => (1152, [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320]),
            (2 | 3, _) => {
                (if layer == 2 { 1152 } else { 576 }, [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160])
            }
            _ => return None,
        };
        let slot = if layer == 1 { 4 } else { 1 };
        let slots = samples / 8 / slot * 1000 * kilobits.get(usize::from(second >> 4).checked_sub(1)?)? / rate;
        let is_mono = third >> 6 == 3;
        Some(Self {
            kind: Kind { layer, rate, is_mono },
            bytes: ((slots + u32::from(second >> 1 & 1)) * slot) as usize,
            samples: samples.into(),
            data_start: 4 + [[17, 9], [32, 17]][usize::from(divisor == 1)][usize::from(is_mono)],
        })
    }

    fn seconds(self) -> f64 {
        self.samples as f64 / f64::from(self.kind.rate)
    }
}

/// One encoder's output. Lengths are in samples.
#[derive(Default)]
struct Part {
    kind: Option<Kind>,
    /// With the delay and the padding.
    declared: Option<u64>,
    delay: u64,
    padding: u64,
    passed: u64,
}

impl Part {
    /// The part that a Xing, Info or VBRI frame opens. Such a frame holds no audio.
    fn opened_by(header: Header, frame: &[u8]) -> Option<Self> {
        let declared = |frames: Option<u64>| frames.filter(|&frames| frames > 0).map(|frames| frames * header.samples);
        if frame.get(36..40) == Some(b"VBRI") {
            return Some(Self { declared: declared(number(frame, 50, 4)), ..Self::default() });
        }
        let tag = frame.get(header.data_start..).filter(|tag| tag.starts_with(b"Xing") || tag.starts_with(b"Info"))?;
        let flags = number(tag, 4, 4)?;
        let fields = [4, 4, 100, 4].into_iter().enumerate().filter(|(bit, _)| flags >> bit & 1 == 1);
        let encoder = tag.get(8 + fields.map(|(_, size)| size).sum::<usize>()..).unwrap_or_default();
        let is_lame = [b"LAME", b"Lavf", b"Lavc"].iter().any(|name| encoder.starts_with(*name));
        let trims = number(encoder, 21, 3).filter(|_| is_lame);
        Some(Self {
            declared: declared(number(tag, 8, 4).filter(|_| flags & 1 == 1)),
            delay: trims.map_or(0, |trims| (trims >> 12) + DECODER_DELAY),
            padding: trims.map_or(0, |trims| (trims & 0xFFF).saturating_sub(DECODER_DELAY)),
            ..Self::default()
        })
    }

    fn missing_seconds(&self) -> Option<f64> {
        Some(self.declared?.saturating_sub(self.passed) as f64 / f64::from(self.kind?.rate))
    }
}

pub(super) struct Mpeg {
    stream: MediaSourceStream<'static>,
    buffer: Vec<u8>,
    /// Where the unread part of the buffer starts.
    start: usize,
    part: Part,
    /// Whether the last thing read was a frame.
    is_in_step: bool,
    time: f64,
    frame_bytes: u64,
    frame_seconds: f64,
}

impl Mpeg {
    /// Takes over from Symphonia's reader, which may have passed the first frame.
    pub fn new(mut stream: MediaSourceStream<'static>) -> Self {
        stream.seek_buffered_rev(stream.pos().min(MAX_FRAME_BYTES) as usize);
        let buffer = Vec::new();
        let part = Part::default();
        Self { stream, buffer, start: 0, part, is_in_step: false, time: 0.0, frame_bytes: 0, frame_seconds: 0.0 }
    }

    /// At least `count` bytes, unless the stream ends.
    fn ahead(&mut self, count: usize) -> io::Result<&[u8]> {
        if self.buffer.len() < self.start + count {
            self.buffer.drain(..std::mem::take(&mut self.start));
            let missing = count - self.buffer.len();
            self.stream.by_ref().take(missing.max(MAX_FRAME_BYTES as usize) as u64).read_to_end(&mut self.buffer)?;
        }
        Ok(&self.buffer[self.start..])
    }

    /// The whole frame that starts here. Out of step, four bytes may look like a header by chance, so more must follow.
    fn frame(&mut self) -> io::Result<Option<Header>> {
        let Some(header) = Header::parse(self.ahead(4)?) else { return Ok(None) };
        let is_expected = self.is_in_step && self.part.kind == Some(header.kind);
        let mut end = header.bytes;
        for _ in 0..if is_expected { 0 } else { 2 } {
            let after = self.ahead(end + 10)?.get(end..).unwrap_or_default();
            match Header::parse(after).filter(|next| next.kind.rate == header.kind.rate) {
                Some(next) => end += next.bytes,
                None if after.is_empty() || tag_bytes(after).is_some() => break,
                None => return Ok(None),
            }
        }
        Ok((self.ahead(header.bytes)?.len() >= header.bytes).then_some(header))
    }

    /// Moves to the next frame. Also gives the number of bytes that were passed and may once have been audio.
    fn seek_frame(&mut self) -> io::Result<Option<(Header, u64)>> {
        let mut junk = 0;
        let mut is_blank = true;
        loop {
            if let Some(header) = self.frame()? {
                // Some writers pad a frame with a few zeros.
                return Ok(Some((header, if is_blank && junk < header.bytes as u64 { 0 } else { junk })));
            }
            self.is_in_step = false;
            let ahead = self.ahead(32)?;
            let Some(&byte) = ahead.first() else { return Ok(None) };
            // Inside a hole, three letters could spell TAG by chance.
            match tag_bytes(ahead).filter(|_| is_blank || !ahead.starts_with(b"TAG")) {
                Some(bytes) => self.skip(bytes)?,
                None => {
                    is_blank &= byte == 0;
                    junk += 1;
                    self.start += 1;
                }
            }
        }
    }

    fn skip(&mut self, bytes: u64) -> io::Result<()> {
        let buffered = bytes.min((self.buffer.len() - self.start) as u64);
        self.start += buffered as usize;
        io::copy(&mut self.stream.by_ref().take(bytes - buffered), &mut io::sink()).map(drop)
    }

    fn end_part(&mut self, next: Part) -> Option<Event> {
        let missing = std::mem::replace(&mut self.part, next).missing_seconds().filter(|&seconds| seconds > SLACK);
        missing.map(|seconds| Event::Loss(Loss::EndsEarly(Some(seconds))))
    }

    fn packet(&mut self, header: Header) -> Event {
        let data = &self.buffer[self.start..][..header.bytes];
        let mut packet = Packet::new(0, 0.into(), header.samples.into(), data);
        let Part { declared, delay, padding, passed, .. } = self.part;
        let leading = delay.saturating_sub(passed).min(header.samples);
        let last = declared.filter(|&declared| passed < declared).map(|declared| declared.saturating_sub(padding));
        let trailing = last.map_or(0, |last| (passed + header.samples).saturating_sub(last));
        let trailing = trailing.min(header.samples - leading);
        packet.trim_start = leading.into();
        packet.trim_end = trailing.into();
        let time = self.time;
        self.time += (header.samples - leading - trailing) as f64 / f64::from(header.kind.rate);
        self.part.passed += header.samples;
        self.start += header.bytes;
        self.frame_bytes += header.bytes as u64;
        self.frame_seconds += header.seconds();
        Event::Packet { packet, time }
    }
}

/// The length of the ID3 or APE tag that starts here.
fn tag_bytes(bytes: &[u8]) -> Option<u64> {
    match *bytes {
        [b'I', b'D', b'3', 2..=4, 0, flags, a @ 0..0x80, b @ 0..0x80, c @ 0..0x80, d @ 0..0x80, ..] => {
            let size = [a, b, c, d].into_iter().fold(0, |size, byte| size << 7 | u64::from(byte));
            Some(size + if flags & 0x10 == 0 { 10 } else { 20 })
        }
        [b'T', b'A', b'G', ..] => Some(128),
        _ if bytes.starts_with(b"APETAGEX") => {
            let is_header = bytes.get(23).is_some_and(|flags| flags & 0x20 != 0);
            let size = bytes.get(12..).and_then(<[u8]>::first_chunk).filter(|_| is_header);
            Some(32 + size.map_or(0, |&size| u64::from(u32::from_le_bytes(size))))
        }
        _ => None,
    }
}

impl Demuxer for Mpeg {
    fn next(&mut self) -> Result<Option<Event>, Cause> {
        loop {
            let Some((header, junk)) = self.seek_frame()? else { return Ok(self.end_part(Part::default())) };
            if let Some(part) = Part::opened_by(header, &self.buffer[self.start..][..header.bytes]) {
                self.start += header.bytes;
                match self.end_part(part) {
                    Some(loss) => return Ok(Some(loss)),
                    None => continue,
                }
            }
            self.is_in_step = true;
            if junk > 0 && self.part.passed > 0 && self.part.missing_seconds() != Some(0.0) {
                let estimate = (junk as f64 * self.frame_seconds / self.frame_bytes as f64).max(header.seconds());
                let seconds = self.part.missing_seconds().map_or(estimate, |missing| estimate.min(missing));
                self.part.passed += (seconds / header.seconds()).round() as u64 * header.samples;
                self.time += seconds;
                return Ok(Some(Event::Loss(Loss::Junk(seconds))));
            }
            if self.part.kind.replace(header.kind) != Some(header.kind) {
                self.time = 0.0;
                let mut parameters = AudioCodecParameters::new();
                parameters.for_codec([CODEC_ID_MP1, CODEC_ID_MP2, CODEC_ID_MP3][usize::from(header.kind.layer) - 1]);
                let declared_seconds = self.part.missing_seconds();
                return Ok(Some(Event::Stream { parameters: Box::new(parameters), declared_seconds }));
            }
            return Ok(Some(self.packet(header)));
        }
    }
}
