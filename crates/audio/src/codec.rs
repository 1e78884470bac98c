//! Packets to samples. Symphonia decodes every codec but Opus.

use ropus::OpusMSDecoder;
use symphonia::core::codecs::audio::well_known::CODEC_ID_OPUS;
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder, AudioDecoderOptions};
use symphonia::core::packet::Packet;

use crate::container::foreign;
use crate::error::Cause;

/// Opus counts in these, whatever was recorded.
const OPUS_RATE: u32 = 48_000;
const MAX_OPUS_FRAMES: usize = 5760;

/// The rate and the number of channels.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Shape {
    pub rate: u32,
    pub channels: usize,
}

pub(crate) enum Codec {
    Symphonia(Box<dyn AudioDecoder>),
    Opus { decoder: Box<OpusMSDecoder>, channels: usize, to_skip: usize, gain: f32 },
}

impl Codec {
    pub fn new(parameters: &AudioCodecParameters, skips_delay: bool) -> Result<Self, Cause> {
        if parameters.codec == CODEC_ID_OPUS {
            return Self::opus(parameters.extra_data.as_deref().unwrap_or_default(), skips_delay)
                .ok_or(Cause::OpusHeader);
        }
        let decoder = symphonia::default::get_codecs().make_audio_decoder(parameters, &AudioDecoderOptions::default());
        decoder.map(Self::Symphonia).map_err(|_| Cause::Foreign(foreign::codec(parameters.codec).into()))
    }

    /// The header is that of RFC 7845, section 5.1. MP4 has the same fields big-endian, as version 0.
    fn opus(header: &[u8], skips_delay: bool) -> Option<Self> {
        let header = header.strip_prefix(b"OpusHead").unwrap_or(header);
        let (&[version, channels, skip_0, skip_1, .., gain_0, gain_1, family], table) =
            header.split_first_chunk::<11>()?;
        let number = if version == 0 { u16::from_be_bytes } else { u16::from_le_bytes };
        let channels = usize::from(channels);
        let (streams, coupled, mapping) = match family {
            0 => (1, channels.checked_sub(1)?, [0, 1].get(..channels)?),
            _ => (usize::from(*table.first()?), usize::from(*table.get(1)?), table.get(2..2 + channels)?),
        };
        Some(Self::Opus {
            decoder: Box::new(
                OpusMSDecoder::new(OPUS_RATE as i32, channels as i32, streams as i32, coupled as i32, mapping).ok()?,
            ),
            channels,
            to_skip: if skips_delay { number([skip_0, skip_1]).into() } else { 0 },
            gain: 10_f32.powf(f32::from(number([gain_0, gain_1]) as i16) / (20.0 * 256.0)) / 32768.0,
        })
    }

    /// Replaces `samples` with the packet's, interleaved.
    pub fn decode(&mut self, packet: &Packet, samples: &mut Vec<f32>) -> Result<Shape, Cause> {
        match self {
            Self::Symphonia(decoder) => {
                let decoded = decoder.decode(packet).map_err(Cause::Packet)?;
                decoded.copy_to_vec_interleaved(samples);
                Ok(Shape { rate: decoded.spec().rate(), channels: decoded.spec().channels().count() })
            }
            Self::Opus { decoder, channels, to_skip, gain } => {
                let mut pcm = vec![0; MAX_OPUS_FRAMES * *channels];
                let length = packet.data.len() as i32;
                let decoded = decoder.decode(Some(&packet.data), length, &mut pcm, MAX_OPUS_FRAMES as i32, false);
                let frames = decoded.map_err(|_| Cause::OpusPacket)? as usize;
                let kept = frames.saturating_sub(packet.trim_end.get() as usize);
                let skipped = kept.min(*to_skip);
                *to_skip -= skipped;
                samples.clear();
                samples.extend(pcm[skipped * *channels..kept * *channels].iter().map(|&it| f32::from(it) * *gain));
                Ok(Shape { rate: OPUS_RATE, channels: *channels })
            }
        }
    }
}
