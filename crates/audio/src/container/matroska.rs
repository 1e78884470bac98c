//! Which tracks of a Matroska file are the default. One without the flag is, and Symphonia takes it not to be.

use std::collections::HashMap;
use std::io;

use super::TrackHints;
use crate::source::{Source, number};

const SEGMENT: u64 = 0x1853_8067;
const TRACKS: u64 = 0x1654_AE6B;
const CLUSTER: u64 = 0x1F43_B675;
const TRACK_ENTRY: u64 = 0xAE;
const TRACK_NUMBER: u64 = 0xD7;
const FLAG_DEFAULT: u64 = 0x88;
/// The tracks are described among the first elements.
const MAX_ELEMENTS: usize = 10_000;

/// By the number of the track.
pub(super) fn hints(source: &mut Source) -> io::Result<HashMap<u32, TrackHints>> {
    let mut entries: Vec<(u32, bool)> = Vec::new();
    let mut start = 0_u64;
    for _ in 0..MAX_ELEMENTS {
        let Some((id, header_bytes, size)) = header(&source.peek(start, 12)?) else { break };
        start += header_bytes;
        match (id, entries.last_mut()) {
            (CLUSTER, _) => break,
            (SEGMENT | TRACKS, _) => continue,
            (TRACK_ENTRY, _) => {
                entries.push((0, true));
                continue;
            }
            (TRACK_NUMBER | FLAG_DEFAULT, Some((track, is_default))) if (1..=8).contains(&size) => {
                let value = number(&source.peek(start, size)?, 0, size as usize).unwrap_or(0);
                if id == TRACK_NUMBER { *track = value as u32 } else { *is_default = value != 0 }
            }
            _ => {}
        }
        start += size;
    }
    Ok(entries.into_iter().map(|(track, is_default)| (track, TrackHints { is_default, edits: Vec::new() })).collect())
}

/// An element's id, the length of its header, and that of its content (RFC 8794, section 4).
fn header(bytes: &[u8]) -> Option<(u64, u64, u64)> {
    let width = |start: usize| Some(bytes.get(start)?.leading_zeros() as usize + 1).filter(|&width| width <= 8);
    let id_width = width(0)?;
    let size_width = width(id_width)?;
    let size = number(bytes, id_width, size_width)? ^ 1 << (7 * size_width);
    Some((number(bytes, 0, id_width)?, (id_width + size_width) as u64, size))
}
