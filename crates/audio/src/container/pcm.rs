//! Bare samples behind a header that Symphonia does not read. Each is given the header of a WAV file instead.

use std::io::{self, Cursor, Read};

use crate::error::Cause;
use crate::source::{Bytes, Source};

const SPHERE_LENGTH_LINE: std::ops::Range<usize> = 8..16;
const MAX_HEADER_BYTES: u64 = 1 << 20;

pub(super) struct Wav {
    pub source: Source,
    pub declared_seconds: Option<f64>,
}

/// With lengths that are unknown, so that the samples run to the end.
fn wav(format: &[u8], samples: Bytes, data_bytes: Option<u64>) -> Wav {
    let unknown = u32::MAX.to_le_bytes();
    let size = (format.len() as u32).to_le_bytes();
    let header = [b"RIFF", &unknown[..], b"WAVEfmt ", &size, format, b"data", &unknown].concat();
    let bytes_a_second = format.get(8..).and_then(<[u8]>::first_chunk).map(|&rate| u32::from_le_bytes(rate));
    Wav {
        source: Source::pipe(Cursor::new(header).chain(samples.take(data_bytes.unwrap_or(u64::MAX)))),
        declared_seconds: data_bytes.zip(bytes_a_second).map(|(bytes, rate)| bytes as f64 / f64::from(rate.max(1))),
    }
}

/// EBU Tech 3306: a WAV file whose lengths stand in a `ds64` chunk.
pub(super) fn rf64(mut source: Source) -> Result<Wav, Cause> {
    let mut format = Vec::new();
    let mut data_bytes = None;
    let mut start = 12;
    while start < MAX_HEADER_BYTES {
        let header = source.peek(start, 8)?;
        let Some((name, &size)) = header.first_chunk::<4>().zip(header.get(4..).and_then(<[u8]>::first_chunk)) else {
            break;
        };
        let size = u64::from(u32::from_le_bytes(size));
        match name {
            b"ds64" => data_bytes = source.peek(start + 16, 8)?.first_chunk().map(|&size| u64::from_le_bytes(size)),
            b"fmt " => format = source.peek(start + 8, size.min(MAX_HEADER_BYTES))?,
            // A recorder that was stopped has left the length at zero.
            b"data" => return Ok(wav(&format, source.rest(start + 8)?, data_bytes.filter(|&bytes| bytes > 0))),
            _ => {}
        }
        start += 8 + size.next_multiple_of(2);
    }
    Err(Cause::Header("RF64"))
}

/// A recorder that is stopped before it can close its WAV file leaves the length at zero, with all the audio after it.
pub(super) fn with_length_repaired(mut source: Source) -> io::Result<Source> {
    let mut head = source.peek(0, 256)?;
    let tag = head.windows(8).position(|bytes| bytes == b"data\0\0\0\0");
    let Some(tag) = tag.filter(|&tag| tag >= 36 && head.len() == 256) else { return Ok(source) };
    head[4..8].fill(0xFF);
    head[tag + 4..tag + 8].fill(0xFF);
    Ok(Source::pipe(Cursor::new(head).chain(source.rest(256)?)))
}

/// NIST SPHERE, as TIMIT and Switchboard come: lines of a name, a type and a value.
pub(super) fn sphere(mut source: Source) -> Result<Wav, Cause> {
    let damaged = || Cause::Header("NIST SPHERE");
    let opening = source.peek(0, SPHERE_LENGTH_LINE.end as u64)?;
    let length = opening.get(SPHERE_LENGTH_LINE).and_then(|line| str::from_utf8(line).ok()?.trim().parse().ok());
    let length = length.filter(|&length| length <= MAX_HEADER_BYTES).ok_or_else(damaged)?;
    let header = source.peek(0, length)?;
    let header = String::from_utf8_lossy(&header);
    let field = |name: &str| {
        let lines = header.lines().take_while(|line| line.trim() != "end_head");
        lines.map(str::split_whitespace).find_map(|mut parts| (parts.next()? == name).then(|| parts.nth(1))?)
    };
    let number = |name| field(name).and_then(|value| value.parse::<f64>().ok()).filter(|&value| value >= 1.0);
    let (tag, usual_width): (u16, f64) = match field("sample_coding").unwrap_or("pcm") {
        "pcm" => (1, 2.0),
        "alaw" => (6, 1.0),
        "ulaw" | "mu-law" => (7, 1.0),
        coding => return Err(Cause::Foreign(format!("NIST SPHERE coded as {}", coding.escape_debug()))),
    };
    let rate = number("sample_rate").ok_or_else(damaged)? as u32;
    let channels = number("channel_count").unwrap_or(1.0) as u16;
    let width = number("sample_n_bytes").unwrap_or(usual_width) as u16;
    let frame_bytes = channels.checked_mul(width).filter(|_| width <= 4).ok_or_else(damaged)?;
    let mut format = [tag, channels].map(u16::to_le_bytes).concat();
    format.extend([rate, rate.saturating_mul(frame_bytes.into())].map(u32::to_le_bytes).concat());
    format.extend([frame_bytes, 8 * width, 0].map(u16::to_le_bytes).concat());
    let data_bytes = number("sample_count").map(|frames| (frames * f64::from(frame_bytes)) as u64);
    let is_big_endian = field("sample_byte_format").is_some_and(|order| !order.starts_with('0'));
    let samples = source.rest(length)?;
    let converted = |samples, convert: fn(&mut [u8])| {
        Box::new(Converted { samples, width: width.into(), convert, ready: Cursor::default() })
    };
    let samples: Bytes = match width {
        // 8-bit samples are signed here, and not in WAV.
        1 if tag == 1 => converted(samples, |sample| sample[0] ^= 0x80),
        2.. if is_big_endian => converted(samples, <[u8]>::reverse),
        _ => samples,
    };
    Ok(wav(&format, samples, data_bytes))
}

/// Changes each sample on its way.
struct Converted {
    samples: Bytes,
    width: usize,
    convert: fn(&mut [u8]),
    ready: Cursor<Vec<u8>>,
}

impl Read for Converted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.ready.position() == self.ready.get_ref().len() as u64 {
            let mut block = Vec::new();
            self.samples.by_ref().take(4096 * self.width as u64).read_to_end(&mut block)?;
            block.chunks_exact_mut(self.width).for_each(self.convert);
            self.ready = Cursor::new(block);
        }
        self.ready.read(buffer)
    }
}
