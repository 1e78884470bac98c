//! A track's samples as a player presents them: after an MP4 edit list, some are left out and some start late.

use std::collections::VecDeque;
use std::ops::Range;

use crate::decode::MAX_GAP;
use crate::error::Cause;

#[derive(Clone, Copy)]
pub(crate) struct Edit {
    pub seconds: f64,
    /// `None` for silence.
    pub media_start: Option<f64>,
    pub has_usual_speed: bool,
}

impl Edit {
    pub const WHOLE: Self = Self { seconds: f64::INFINITY, media_start: Some(0.0), has_usual_speed: true };
}

/// What to play next, in frames.
pub(crate) enum Step {
    Silence(usize),
    /// These of the frames on offer. They and those before them are then used up.
    Media(Range<usize>),
    End,
}

/// The edits that are still to be played.
pub(crate) struct Timeline(VecDeque<Edit>);

impl Timeline {
    /// The track is read once, from its start, so a list that goes back in it is refused.
    pub fn new(edits: Vec<Edit>) -> Result<Self, Cause> {
        let mut reached = 0.0;
        let mut silence = 0.0;
        for edit in &edits {
            match edit.media_start {
                // The lengths are rounded, to a 600th of a second by QuickTime.
                Some(start) if start < reached - 0.05 || !edit.has_usual_speed => {
                    return Err(Cause::Foreign(
                        "an MP4 file that plays its audio out of order or at another speed".into(),
                    ));
                }
                Some(start) => reached = start + edit.seconds,
                None => silence += edit.seconds,
            }
        }
        if silence > MAX_GAP {
            return Err(Cause::ClockJump(0.0));
        }
        Ok(Self(if edits.is_empty() { [Edit::WHOLE].into() } else { edits.into() }))
    }

    /// `None` unless the edits set a length.
    pub fn seconds(&self) -> Option<f64> {
        Some(self.0.iter().map(|edit| edit.seconds).sum()).filter(|seconds: &f64| seconds.is_finite())
    }

    /// `count` frames are on offer, from the time `start` of the track.
    pub fn step(&mut self, start: f64, count: usize, rate: u32) -> Step {
        let frames = |seconds: f64| (seconds * f64::from(rate)).round() as usize;
        while let Some(edit) = self.0.front_mut() {
            match edit.media_start {
                None if frames(edit.seconds) > 0 => {
                    let seconds = edit.seconds.min(1.0);
                    edit.seconds -= seconds;
                    return Step::Silence(frames(seconds));
                }
                Some(first) if frames(first + edit.seconds - start) > 0 => {
                    return Step::Media(
                        frames(first - start).min(count)..frames(first + edit.seconds - start).min(count),
                    );
                }
                _ => drop(self.0.pop_front()),
            }
        }
        Step::End
    }
}
