//! What Symphonia passes over in an MP4 file: which tracks are enabled, and their edit lists (ISO 14496-12, 8.6.6).

use std::collections::HashMap;
use std::io;

use super::TrackHints;
use crate::source::{Source, number};
use crate::timeline::Edit;

const MAX_MOVIE_BOX_BYTES: u64 = 256 << 20;
const USUAL_SPEED: u64 = 1 << 16;

/// By the id of the track.
pub(super) fn hints(source: &mut Source) -> io::Result<HashMap<u32, TrackHints>> {
    let mut start = 0_u64;
    while let Some((name, header_bytes, size)) = header(&source.peek(start, 16)?) {
        if &name == b"moov" {
            let movie = source.peek(start + header_bytes, (size - header_bytes).min(MAX_MOVIE_BOX_BYTES))?;
            let tracks = boxes(&movie).filter(|(name, _)| name == b"trak");
            return Ok(tracks.filter_map(|(_, track)| track_hints(&movie, track)).collect());
        }
        if &name == b"mdat" && source.length().is_none() {
            break;
        }
        start = start.saturating_add(size);
    }
    Ok(HashMap::new())
}

/// A box's name, the length of its header, and its whole length.
fn header(bytes: &[u8]) -> Option<([u8; 4], u64, u64)> {
    let (header_bytes, size) = match number(bytes, 0, 4)? {
        0 => (8, u64::MAX),
        1 => (16, number(bytes, 8, 8)?),
        size => (8, size),
    };
    (size >= header_bytes).then_some((*bytes.get(4..)?.first_chunk()?, header_bytes, size))
}

fn boxes(mut bytes: &[u8]) -> impl Iterator<Item = ([u8; 4], &[u8])> {
    std::iter::from_fn(move || {
        let (name, header_bytes, size) = header(bytes)?;
        let (whole, rest) = bytes.split_at(size.min(bytes.len() as u64) as usize);
        bytes = rest;
        Some((name, whole.get(header_bytes as usize..)?))
    })
}

fn find<'a>(bytes: &'a [u8], path: &[&[u8; 4]]) -> Option<&'a [u8]> {
    path.iter().try_fold(bytes, |bytes, wanted| Some(boxes(bytes).find(|(name, _)| name == *wanted)?.1))
}

/// The field after the two dates: the time scale in `mvhd` and `mdhd`, and the id in `tkhd`.
fn after_dates(header: &[u8]) -> Option<u64> {
    number(header, if *header.first()? == 1 { 20 } else { 12 }, 4).filter(|&value| value > 0)
}

fn track_hints(movie: &[u8], track: &[u8]) -> Option<(u32, TrackHints)> {
    let header = find(track, &[b"tkhd"])?;
    let hints = TrackHints { is_default: header.get(3)? & 1 != 0, edits: edits(movie, track).unwrap_or_default() };
    Some((after_dates(header)? as u32, hints))
}

fn edits(movie: &[u8], track: &[u8]) -> Option<Vec<Edit>> {
    let list = find(track, &[b"edts", b"elst"])?;
    let movie_scale = after_dates(find(movie, &[b"mvhd"])?)? as f64;
    let media_scale = after_dates(find(track, &[b"mdia", b"mdhd"])?)? as f64;
    let width = if *list.first()? == 1 { 8 } else { 4 };
    let entries = list.get(8..)?.chunks_exact(2 * width + 4).take(number(list, 4, 4)? as usize);
    let edit = |entry: &[u8]| {
        let is_empty = entry[width] >= 0x80;
        Some(Edit {
            seconds: number(entry, 0, width)? as f64 / movie_scale,
            media_start: number(entry, width, width).filter(|_| !is_empty).map(|start| start as f64 / media_scale),
            has_usual_speed: is_empty || number(entry, 2 * width, 4)? == USUAL_SPEED,
        })
    };
    let mut edits: Vec<_> = entries.map(edit).collect::<Option<_>>()?;
    let last = edits.last_mut()?;
    // The writer of a fragmented file did not yet know how long it would be.
    if last.media_start.is_some() && (last.seconds == 0.0 || find(movie, &[b"mvex"]).is_some()) {
        last.seconds = f64::INFINITY;
    } else if last.media_start.is_none() && edits.iter().all(|edit| edit.media_start.is_none()) {
        edits.push(Edit::WHOLE);
    }
    Some(edits)
}
