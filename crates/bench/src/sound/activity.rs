//! Where a recording surely holds speech, and where surely none, by its loudness before anything is mixed in.
//! A voice detector cannot tell this, as it is among the suspects.

use misheard_audio::RATE;
use serde::{Deserialize, Serialize};

use super::{amplitude, power};

const FRAMES_A_SECOND: usize = 50;
/// Decibels below the loud frames. Between the two, a frame may be either.
const SPEECH_WITHIN: f64 = 20.0;
const SILENCE_BELOW: f64 = 35.0;
/// Decibels above the quiet frames: steady background is no speech.
const BACKGROUND: f64 = 8.0;
/// Frames of pause that count as silence: the stop of a consonant does not.
const MIN_SILENCE: usize = 15;

/// Spans of seconds, in order.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct Activity {
    pub speech: Vec<[f64; 2]>,
    pub silence: Vec<[f64; 2]>,
}

/// The power of each frame, and that of the quiet and the loud ones.
fn levels(samples: &[f32]) -> (Vec<f64>, [f64; 2]) {
    let frames = Vec::from_iter(samples.chunks(RATE / FRAMES_A_SECOND).map(power));
    let mut sounding = Vec::from_iter(frames.iter().copied().filter(|&power| power > 0.0));
    sounding.sort_by(f64::total_cmp);
    // The loud level is that of the loudest few frames, so that long pauses do not lower it.
    let loud = sounding.len().saturating_sub(1 + (sounding.len() / 20).min(FRAMES_A_SECOND));
    (frames, [sounding.len() / 10, loud].map(|at| sounding.get(at).copied().unwrap_or(0.0)))
}

fn under(power: f64, decibels: f64) -> f64 {
    power / amplitude(decibels).powi(2)
}

/// The mean power while someone speaks, so that pauses do not change a signal-to-noise ratio.
pub fn speech_power(samples: &[f32]) -> f64 {
    let (mut frames, [_, loud]) = levels(samples);
    frames.retain(|&power| power >= under(loud, SPEECH_WITHIN));
    frames.iter().sum::<f64>() / frames.len().max(1) as f64
}

impl Activity {
    pub fn of(samples: &[f32]) -> Self {
        let (frames, [quiet, loud]) = levels(samples);
        let background = under(quiet, -BACKGROUND);
        let speech_from = under(loud, SPEECH_WITHIN).max(background);
        let silence_to = under(loud, SILENCE_BELOW).max(background.min(under(loud, SPEECH_WITHIN)));
        Self {
            speech: spans(&frames, 1, |power| power > speech_from),
            silence: spans(&frames, MIN_SILENCE, |power| power <= silence_to),
        }
    }

    pub fn speech_within(&self, span: [f64; 2]) -> f64 {
        overlap(&self.speech, span)
    }

    pub fn is_silent(&self, [start, end]: [f64; 2]) -> bool {
        let end = end.max(start + 0.02);
        overlap(&self.silence, [start, end]) > 0.9 * (end - start)
    }
}

fn overlap(spans: &[[f64; 2]], [start, end]: [f64; 2]) -> f64 {
    let later = spans[spans.partition_point(|span| span[1] <= start)..].iter();
    later.take_while(|span| span[0] < end).map(|span| (span[1].min(end) - span[0].max(start)).max(0.0)).sum()
}

fn spans(frames: &[f64], shortest: usize, holds: impl Fn(f64) -> bool) -> Vec<[f64; 2]> {
    let mut spans = Vec::new();
    let mut start = 0;
    for run in frames.chunk_by(|&a, &b| holds(a) == holds(b)) {
        if holds(run[0]) && run.len() >= shortest {
            spans.push([start, start + run.len()].map(|frame| frame as f64 / FRAMES_A_SECOND as f64));
        }
        start += run.len();
    }
    spans
}
