//! Runs a [`Stream`] on audio as it arrives, and measures how late its words are.

use std::ops::ControlFlow;
use std::sync::mpsc::{Receiver, TryRecvError};

use serde::Serialize;

use crate::{Stream, Update, Word};

/// Until the sender is gone and all is final, or `tell` breaks off.
/// With `in_step`, audio waits for the hearings, so that the result does not depend on the machine's speed.
pub fn follow(
    stream: &mut Stream,
    audio: &Receiver<Vec<f32>>,
    in_step: bool,
    mut tell: impl FnMut(Update) -> ControlFlow<()>,
) -> Result<(), String> {
    let mut has_ended = false;
    loop {
        while !(has_ended || stream.is_full() || in_step && stream.is_due()) {
            let piece = if stream.is_due() { audio.try_recv() } else { audio.recv().map_err(TryRecvError::from) };
            match piece {
                Ok(samples) => stream.push(&samples).map_err(|error| error.to_string())?,
                Err(TryRecvError::Empty) => break,
                Err(TryRecvError::Disconnected) => {
                    stream.end().map_err(|error| error.to_string())?;
                    has_ended = true;
                }
            }
        }
        if (has_ended && !stream.is_due()) || stream.step()?.into_iter().try_for_each(&mut tell).is_break() {
            return Ok(());
        }
    }
}

/// Delays on a clock that starts with the audio and runs at its pace.
#[derive(Default)]
pub struct Latencies {
    pub first_drafts: Vec<f64>,
    pub finals: Vec<f64>,
    pub shown: usize,
    pub taken_back: usize,
    draft: Vec<Word>,
    is_mid_speech: bool,
    last_end: Option<f64>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Latency {
    /// From the start of the first word after a pause until any of it is shown; the median.
    pub first_draft: Option<f64>,
    /// From the end of a word until it is final; the median.
    pub final_word: Option<f64>,
    /// Of the words that drafts showed, the share that a later update changed.
    pub taken_back: Option<f64>,
}

impl Latencies {
    pub fn add(&mut self, update: &Update, now: f64) {
        let (Update::Draft(line) | Update::Final(line)) = update else { return };
        let follows_pause = self.last_end.is_none_or(|end| line.start - end > 0.5);
        if !line.words.is_empty() && !std::mem::replace(&mut self.is_mid_speech, true) && follows_pause {
            self.first_drafts.push(now - line.start);
        }
        let is_in = |word: &Word, words: &[Word]| {
            words.iter().any(|other| other.letters() == word.letters() && (other.start - word.start).abs() < 1.0)
        };
        let is_final = matches!(update, Update::Final(_));
        let later = self.draft.split_off(if is_final {
            self.draft.partition_point(|word| word.start + word.end < 2.0 * line.end)
        } else {
            self.draft.len()
        });
        self.taken_back += self.draft.iter().filter(|word| !is_in(word, &line.words)).count();
        self.shown += line.words.iter().filter(|word| !is_in(word, &self.draft)).count();
        self.draft = if is_final { later } else { line.words.clone() };
        if is_final {
            self.finals.extend(line.words.iter().map(|word| now - word.end));
            self.is_mid_speech = !self.draft.is_empty();
            self.last_end = Some(line.end);
        }
    }

    pub fn summary(mut self) -> Latency {
        let median = |values: &mut [f64]| {
            values.sort_by(f64::total_cmp);
            values.get(values.len() / 2).map(|seconds| (seconds * 1000.0).round() / 1000.0)
        };
        Latency {
            first_draft: median(&mut self.first_drafts),
            final_word: median(&mut self.finals),
            taken_back: (self.shown > 0).then(|| self.taken_back as f64 / self.shown as f64),
        }
    }
}
