//! Frames that are recognised together, and the way from their own time back to the recording's.

use std::ops::Range;

use crate::Word;
use crate::gate::{FRAME_SECONDS, Frame, frames_in};

/// A chunk under this says too little about its language, and whether it is speech.
const MIN_SECONDS: f64 = 5.0;
/// Frames on each side that tell how deep a pause is.
const PAUSE_REACH: usize = 6;

/// Takes a chunk off the front of `frames` if one is ready. Without a limit, that is all of them, at the end.
pub(crate) fn take_chunk(frames: &mut Vec<Frame>, max_seconds: Option<f64>, has_ended: bool) -> Option<Vec<Frame>> {
    let max_frames = max_seconds.map_or(usize::MAX / 4, frames_in);
    let min_frames = frames_in(MIN_SECONDS).min(max_frames / 3);
    let count = match frames.len() {
        count if count < max_frames + min_frames && !has_ended => 0,
        count if count <= max_frames => count,
        count => Chunk(frames).best_pause(max_frames * 3 / 5..max_frames.min(count - min_frames)),
    };
    (count > 0).then(|| frames.drain(..count).collect())
}

/// Speech with its long pauses taken out, in frames of [`FRAME_SECONDS`].
#[derive(Clone, Copy)]
pub struct Chunk<'a>(pub(crate) &'a [Frame]);

impl Chunk<'_> {
    pub fn frames(self) -> usize {
        self.0.len()
    }

    pub fn seconds(self) -> f64 {
        self.frames() as f64 * FRAME_SECONDS
    }

    pub fn voiced_seconds(self) -> f64 {
        self.0.iter().filter(|frame| frame.is_voiced).count() as f64 * FRAME_SECONDS
    }

    /// At 16 kHz.
    pub fn samples(self) -> Vec<f32> {
        self.0.iter().flat_map(|frame| frame.samples).collect()
    }

    pub fn is_all_zeros(self) -> bool {
        self.0.iter().all(|frame| frame.samples.iter().all(|&sample| sample == 0.0))
    }

    /// Empty where `frames` runs backwards.
    pub fn part(self, frames: Range<usize>) -> Self {
        Self(self.0.get(frames).unwrap_or_default())
    }

    pub fn after(self, frames: usize) -> Self {
        self.part(frames..self.frames())
    }

    /// From the start of its first pause of at least `seconds` to the end of its last. Empty if it has none.
    pub fn between_pauses(self, seconds: f64) -> Self {
        let length = frames_in(seconds);
        let is_pause = |frames: &[Frame]| !frames.iter().any(|frame| frame.is_voiced);
        let first = self.0.windows(length).position(is_pause);
        let last = self.0.windows(length).rposition(is_pause);
        self.part(first.zip(last).map_or(0..0, |(first, last)| first..last + length))
    }

    /// The frame among `candidates` before which a cut is least likely to split a word.
    pub fn best_pause(self, candidates: Range<usize>) -> usize {
        let frames = self.0;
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

    /// The unbroken spans of the recording that the frames come from, in seconds.
    pub fn spans(self) -> impl Iterator<Item = (f64, f64)> {
        let seconds = |index: usize| index as f64 * FRAME_SECONDS;
        let runs = self.0.chunk_by(|a, b| a.index + 1 == b.index);
        runs.map(move |run| (seconds(run[0].index), seconds(run[0].index + run.len())))
    }

    /// The frames of a word that is timed from the start of the chunk. A model gives a pause to the word beside it,
    /// so this is the part with most voice, without the silence at its ends.
    pub fn frames_of(self, word: &Word) -> Range<usize> {
        let frames = self.0;
        let first = ((word.start / FRAME_SECONDS) as usize).min(frames.len() - 1);
        let given = first..frames_in(word.end).clamp(first + 1, frames.len());
        let is_unbroken = |a: usize, b: usize| frames[a].index.abs_diff(frames[b].index) == a.abs_diff(b);
        // A detector is late on a soft consonant, so short stretches without voice stay.
        let is_near = |a: usize, b: usize| is_unbroken(a, b) && a.abs_diff(b) <= PAUSE_REACH;
        let voiced: Vec<usize> = given.clone().filter(|&at| frames[at].is_voiced).collect();
        let Some(run) = voiced.chunk_by(|&a, &b| is_near(a, b)).max_by_key(|run| run.len()) else {
            let last = given.end - 1;
            return given.clone().find(|&at| is_unbroken(at, last)).unwrap_or(last)..given.end;
        };
        let last = run[run.len() - 1];
        let start = if is_near(given.start, run[0]) { given.start } else { run[0] };
        let end = if is_near(given.end - 1, last) { given.end } else { last + 1 };
        start..end
    }

    /// Moves a word from the time of the chunk to that of the recording.
    pub fn to_recording_time(self, word: &mut Word) {
        let own = self.frames_of(word);
        let earliest = own.start as f64 * FRAME_SECONDS;
        let latest = own.end as f64 * FRAME_SECONDS;
        let shift = (self.0[own.start].index - own.start) as f64 * FRAME_SECONDS;
        word.start = word.start.clamp(earliest, latest) + shift;
        word.end = word.end.clamp(earliest, latest) + shift;
    }
}
