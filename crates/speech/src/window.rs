//! Frames that are heard together, and the way from their own time back to the recording's.

use std::ops::Range;

use crate::Word;
use crate::gate::{FRAME_SECONDS, Frame, frames_in};

/// Whisper takes 30 s, and tends to drop the last words of a window that is quite full.
pub(crate) const LONGEST: f64 = 28.0;
/// A window under this says too little about its language, and whether it is speech.
const SHORTEST: f64 = 5.0;
/// Frames on each side that tell how deep a pause is.
const PAUSE_REACH: usize = 6;

/// Takes a window off the front of `frames` if one is ready.
pub(crate) fn take_window(frames: &mut Vec<Frame>, has_ended: bool) -> Option<Vec<Frame>> {
    let longest = frames_in(LONGEST);
    let shortest = frames_in(SHORTEST);
    let count = match frames.len() {
        count if count < longest + shortest && !has_ended => 0,
        count if count <= longest => count,
        count => best_pause(frames, longest * 3 / 5..longest.min(count - shortest)),
    };
    (count > 0).then(|| frames.drain(..count).collect())
}

/// The frame among `candidates` before which a cut is least likely to split a word.
pub(crate) fn best_pause(frames: &[Frame], candidates: Range<usize>) -> usize {
    let loudness: Vec<f32> =
        frames.iter().map(|frame| frame.samples.iter().map(|sample| sample * sample).sum::<f32>().sqrt()).collect();
    let usual = loudness.iter().sum::<f32>() / frames.len() as f32 + f32::MIN_POSITIVE;
    let cost = |&at: &usize| {
        let around = at.saturating_sub(PAUSE_REACH)..frames.len().min(at + PAUSE_REACH);
        let weight = |near: usize| 1.0 / (1.0 + near.abs_diff(at) as f32 / 2.0);
        let follows_a_cut = at > 0 && frames[at].index != frames[at - 1].index + 1;
        if follows_a_cut {
            0.0
        } else {
            around.map(|near| (frames[near].voice + loudness[near] / usual) * weight(near)).sum()
        }
    };
    let first = candidates.start;
    candidates.rev().min_by(|a, b| f32::total_cmp(&cost(a), &cost(b))).unwrap_or(first)
}

pub(crate) fn samples(frames: &[Frame]) -> Vec<f32> {
    frames.iter().flat_map(|frame| frame.samples).collect()
}

pub(crate) fn voiced_seconds(frames: &[Frame]) -> f64 {
    frames.iter().filter(|frame| frame.is_voiced).count() as f64 * FRAME_SECONDS
}

/// The unbroken stretches of the recording that the frames come from.
pub(crate) fn stretches(frames: &[Frame]) -> impl Iterator<Item = (f64, f64)> {
    let seconds = |index: usize| index as f64 * FRAME_SECONDS;
    frames
        .chunk_by(|a, b| a.index + 1 == b.index)
        .map(move |run| (seconds(run[0].index), seconds(run[0].index + run.len())))
}

/// The frames of a word that is timed from the start of `frames`. A model gives a pause to the word beside it, so
/// this is the part with most voice, without the silence at its ends.
pub(crate) fn frames_of(word: &Word, frames: &[Frame]) -> Range<usize> {
    let first = ((word.start / FRAME_SECONDS) as usize).min(frames.len() - 1);
    let given = first..frames_in(word.end).clamp(first + 1, frames.len());
    let voiced: Vec<usize> = given.clone().filter(|&at| frames[at].is_voiced).collect();
    let runs = voiced.chunk_by(|&a, &b| {
        frames[b].index - frames[a].index <= PAUSE_REACH && frames[b].index - frames[a].index == b - a
    });
    let Some(run) = runs.max_by_key(|run| run.len()) else {
        let last = given.end - 1;
        return given.clone().find(|&at| frames[last].index - frames[at].index == last - at).unwrap_or(last)..given.end;
    };
    // A detector is late to hear a soft consonant, so short stretches without voice stay.
    let is_near = |edge: usize, at: usize| {
        frames[edge].index.abs_diff(frames[at].index) == edge.abs_diff(at) && edge.abs_diff(at) <= PAUSE_REACH
    };
    let start = run[0];
    let last = run[run.len() - 1];
    (if is_near(given.start, start) { given.start } else { start })..if is_near(given.end - 1, last) {
        given.end
    } else {
        last + 1
    }
}

/// Moves a word from the time of `frames` to that of the recording.
pub(crate) fn place(word: &mut Word, frames: &[Frame]) {
    let own = frames_of(word, frames);
    let earliest = own.start as f64 * FRAME_SECONDS;
    let latest = own.end as f64 * FRAME_SECONDS;
    let shift = (frames[own.start].index - own.start) as f64 * FRAME_SECONDS;
    word.start = word.start.clamp(earliest, latest) + shift;
    word.end = word.end.clamp(earliest, latest) + shift;
}
