//! How late a stream's words are, and how many of them are taken back.

use misheard_core::Percentiles;
use misheard_transcript::to_thousandths;
use serde::Serialize;

use crate::{Update, Word};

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
    /// Seconds between words after which speech starts anew.
    pub const PAUSE: f64 = 0.5;

    pub fn add(&mut self, update: &Update, now: f64) {
        let (Update::Draft(line) | Update::Final(line)) = update else { return };
        let follows_pause = self.last_end.is_none_or(|end| line.start - end > Self::PAUSE);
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

    pub fn summary(self) -> Latency {
        let median = |values| Percentiles::new(values).map(|seconds| to_thousandths(seconds.at(50)));
        Latency {
            first_draft: median(self.first_drafts),
            final_word: median(self.finals),
            taken_back: (self.shown > 0).then(|| self.taken_back as f64 / self.shown as f64),
        }
    }
}
