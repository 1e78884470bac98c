//! 16-bit PCM, and the header of a WAV file.

use crate::RATE;

pub fn to_pcm(samples: &[f32]) -> Vec<u8> {
    samples.iter().flat_map(|sample| ((sample * 32768.0).round() as i16).to_le_bytes()).collect()
}

pub fn from_pcm(bytes: &[u8]) -> Vec<f32> {
    bytes.as_chunks().0.iter().map(|&pair| f32::from(i16::from_le_bytes(pair)) / 32768.0).collect()
}

/// For mono PCM of so many bytes, or of a length not yet known.
pub fn wav_header(rate: u32, bytes: Option<u32>) -> Vec<u8> {
    let bytes = bytes.unwrap_or(u32::MAX);
    let [whole, size, rate, byte_rate] =
        [bytes.saturating_add(36), bytes, rate, rate.saturating_mul(2)].map(u32::to_le_bytes);
    [b"RIFF", &whole[..], b"WAVEfmt \x10\0\0\0\x01\0\x01\0", &rate, &byte_rate, b"\x02\0\x10\0data", &size].concat()
}

/// A whole file of samples at [`RATE`].
pub fn to_wav(samples: &[f32]) -> Vec<u8> {
    [wav_header(RATE as u32, u32::try_from(2 * samples.len()).ok()), to_pcm(samples)].concat()
}
