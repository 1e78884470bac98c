//! Cuts audio into frames, and lets through those with a voice in or near them.

use std::collections::VecDeque;

use misheard_audio::{Detector, Error, FRAME, RATE, VoiceModel};

pub const FRAME_SECONDS: f64 = FRAME as f64 / RATE as f64;
/// A voice that has begun goes on until its probability falls to this share of the threshold.
const HOLD: f32 = 0.7;
/// Fewer voiced frames in a row are a click.
const MIN_VOICED_FRAMES: usize = 3;
/// Shorter pauses stay, since the model punctuates by them.
const MIN_CUT_SECONDS: f64 = 1.0;

#[derive(Clone)]
pub struct VoiceSettings {
    /// Off, every frame passes; the detector still helps to cut chunks and time words.
    pub is_on: bool,
    pub model: VoiceModel,
    pub threshold: f32,
    /// Seconds kept before and after a voice.
    pub lead: f64,
    pub tail: f64,
}

impl Default for VoiceSettings {
    fn default() -> Self {
        Self { is_on: true, model: VoiceModel::default(), threshold: 0.5, lead: 0.4, tail: 0.4 }
    }
}

#[derive(Clone)]
pub(crate) struct Frame {
    /// Its position in the recording.
    pub index: usize,
    pub samples: [f32; FRAME],
    pub voice: f32,
    pub is_voiced: bool,
}

pub fn frames_in(seconds: f64) -> usize {
    (seconds / FRAME_SECONDS).ceil() as usize
}

pub(crate) struct Gate {
    settings: VoiceSettings,
    detector: Detector,
    unframed: Vec<f32>,
    next_index: usize,
    /// Frames whose fate depends on when the voice comes back.
    held: VecDeque<Frame>,
    voiced_run: usize,
    /// Frames since the last voice.
    quiet: usize,
    tail_left: usize,
    is_cutting: bool,
}

impl Gate {
    pub fn new(settings: &VoiceSettings) -> Self {
        Self {
            detector: settings.model.detector(),
            settings: settings.clone(),
            unframed: Vec::new(),
            next_index: 0,
            held: VecDeque::new(),
            voiced_run: 0,
            quiet: 0,
            tail_left: 0,
            is_cutting: true,
        }
    }

    /// Appends to `passed` the frames that are now known to pass.
    pub fn push(&mut self, samples: &[f32], passed: &mut Vec<Frame>) -> Result<(), Error> {
        let mut unframed = std::mem::take(&mut self.unframed);
        unframed.extend_from_slice(samples);
        let (frames, rest) = unframed.as_chunks();
        frames.iter().try_for_each(|frame| self.classify(frame, passed))?;
        self.unframed = rest.to_vec();
        Ok(())
    }

    pub fn finish(&mut self, passed: &mut Vec<Frame>) -> Result<(), Error> {
        self.push(&[0.0; FRAME][..(FRAME - self.unframed.len()) % FRAME], passed)
    }

    pub fn quiet_seconds(&self) -> f64 {
        self.quiet as f64 * FRAME_SECONDS
    }

    fn classify(&mut self, samples: &[f32; FRAME], passed: &mut Vec<Frame>) -> Result<(), Error> {
        let VoiceSettings { is_on, threshold, lead, tail, .. } = self.settings;
        let voice = self.detector.voice(samples)?;
        let is_voiced = voice >= threshold * if self.voiced_run > 0 { HOLD } else { 1.0 };
        self.voiced_run = if is_voiced { self.voiced_run + 1 } else { 0 };
        self.held.push_back(Frame { index: self.next_index, samples: *samples, voice, is_voiced });
        self.next_index += 1;
        self.quiet = if self.voiced_run >= MIN_VOICED_FRAMES { 0 } else { self.quiet + 1 };
        if self.voiced_run >= MIN_VOICED_FRAMES || !is_on {
            self.tail_left = frames_in(tail);
            self.is_cutting = false;
            passed.extend(self.held.drain(..));
        } else if self.tail_left > 0 {
            self.tail_left -= 1;
            passed.extend(self.held.drain(..));
        } else {
            self.is_cutting |= self.held.len() > frames_in(lead + MIN_CUT_SECONDS);
            if self.is_cutting {
                self.held.drain(..self.held.len().saturating_sub(frames_in(lead) + self.voiced_run));
            }
        }
        Ok(())
    }
}
