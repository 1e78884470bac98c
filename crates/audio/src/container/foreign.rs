//! The names of formats that only ffmpeg reads.

use symphonia::core::codecs::audio::{AudioCodecId, well_known as codec};

/// Symphonia would search these for an MP3 frame, and might find one.
pub(super) fn container(opening: &[u8]) -> Option<&'static str> {
    const MAGIC: [(usize, &[u8], &str); 17] = [
        (0, b"\x30\x26\xB2\x75", "Windows Media"),
        (8, b"AVI ", "AVI"),
        (0, b"FLV\x01", "Flash video"),
        (0, b"\0\0\x01\xBA", "an MPEG program stream"),
        (0, b"#!AMR", "AMR"),
        (0, b"\x0B\x77", "AC-3"),
        (0, b"\x7F\xFE\x80\x01", "DTS"),
        (0, b".snd", "Sun AU"),
        (0, b".RMF", "RealMedia"),
        (0, b"wvpk", "WavPack"),
        (0, b"MAC ", "Monkey's Audio"),
        (0, b"TTA1", "True Audio"),
        (0, b"MPCK", "Musepack"),
        (0, b"riff", "Wave64"),
        (0, b"RIFX", "big-endian WAV"),
        (0, b"\x06\x0E\x2B\x34", "MXF"),
        (1, b"dss", "DSS"),
    ];
    let has = |start: usize, magic: &[u8]| opening.get(start..).is_some_and(|bytes| bytes.starts_with(magic));
    // Packets of 188 bytes, or of 192 from a camcorder, each start with a G.
    let is_transport = |(first, step): (usize, usize)| (0..3).all(|packet| has(first + packet * step, b"G"));
    let transport = [(0, 188), (4, 192)].into_iter().any(is_transport).then_some("an MPEG transport stream");
    MAGIC.iter().find(|(start, magic, _)| has(*start, magic)).map(|entry| entry.2).or(transport)
}

/// Of a WAV file that Symphonia has refused, unless its codec is not the reason.
pub(super) fn wav_codec(opening: &[u8]) -> Option<String> {
    let start = opening.windows(4).position(|name| name == b"fmt ").filter(|_| opening.starts_with(b"RIFF"))?;
    let name = match u16::from_le_bytes(*opening.get(start + 8..)?.first_chunk()?) {
        1..=3 | 6 | 7 | 0xFFFE => return None,
        0x11 => "IMA ADPCM",
        0x31 => "GSM",
        0x50 | 0x55 => "MPEG audio",
        0x45 | 0x64 => "G.726",
        0x65 | 0x28F => "G.722",
        tag => return Some(format!("WAV with the codec {tag:#06x}")),
    };
    Some(format!("{name} in WAV"))
}

pub(crate) fn codec(id: AudioCodecId) -> &'static str {
    match id {
        codec::CODEC_ID_AAC => "AAC other than mono or stereo AAC-LC",
        codec::CODEC_ID_AC3 | codec::CODEC_ID_EAC3 => "AC-3",
        codec::CODEC_ID_DCA => "DTS",
        codec::CODEC_ID_SPEEX => "Speex",
        codec::CODEC_ID_TRUEHD => "TrueHD",
        codec::CODEC_ID_WAVPACK => "WavPack",
        codec::CODEC_ID_WMA => "Windows Media",
        _ => "in an unusual codec",
    }
}
