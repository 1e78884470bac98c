//! The transcript of a whole recording, with an account of the audio that gave no text.

use std::collections::BTreeMap;
use std::ops::Range;

use misheard_audio::AudioFacts;
use misheard_transcript::{Transcript, row};
use serde::{Deserialize, Serialize};

use crate::gate::FRAME_SECONDS;
use crate::word::{put_in_order, thousandths};
use crate::{Hypothesis, Line, Word, to_transcript};

/// Times are seconds on the timeline of the file.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Transcription {
    #[serde(flatten, with = "row")]
    pub transcript: Transcript,
    /// That of most words.
    #[serde(rename = "heard_language")]
    pub language: Option<String>,
    #[serde(rename = "cut")]
    pub cuts: Vec<Cut>,
    #[serde(rename = "source")]
    pub audio: AudioFacts,
    /// As in [`Hypothesis::no_speech`].
    #[serde(skip)]
    pub no_speech: Vec<(Range<f64>, f32)>,
}

/// A span of audio that gave no text.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Cut {
    #[serde(serialize_with = "thousandths")]
    pub start: f64,
    #[serde(serialize_with = "thousandths")]
    pub end: f64,
    pub why: CutReason,
    /// What the model wrote there, so that a wrong verdict can be seen.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub text: String,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CutReason {
    /// The voice detector's verdict.
    NoVoice,
    /// The verdict of a guard on what the model wrote.
    NotSpeech,
    Loop,
    TokenLimit,
}

/// The hypotheses of a recording's chunks so far, and the pauses between them.
#[derive(Default)]
pub(crate) struct Collector {
    pub hypothesis: Hypothesis,
    /// Seconds into the recording.
    pub reached: f64,
}

impl Collector {
    /// `spans` are the parts of the recording that `hypothesis` covers.
    pub fn add(&mut self, spans: impl IntoIterator<Item = (f64, f64)>, hypothesis: Hypothesis) {
        for (start, end) in spans {
            self.skip_to(start);
            self.reached = end;
        }
        self.hypothesis.extend(hypothesis);
    }

    fn skip_to(&mut self, end: f64) {
        if end > self.reached + FRAME_SECONDS / 100.0 {
            self.hypothesis.cuts.push(Cut { start: self.reached, end, why: CutReason::NoVoice, text: String::new() });
        }
    }

    /// `offset` is where the audio starts in its file.
    pub fn finish(
        mut self,
        audio: AudioFacts,
        offset: f64,
        into_lines: impl FnOnce(&[Word]) -> Vec<Line>,
    ) -> Transcription {
        self.skip_to(audio.seconds);
        let Hypothesis { mut words, mut cuts, languages, mut no_speech } = self.hypothesis;
        put_in_order(&mut words, 0.0, audio.seconds);
        words.iter_mut().for_each(|word| word.shift(offset));
        cuts.sort_by(|a, b| a.start.total_cmp(&b.start));
        for cut in &mut cuts {
            cut.start += offset;
            cut.end = cut.end.min(audio.seconds) + offset;
        }
        no_speech.iter_mut().for_each(|(span, _)| *span = span.start + offset..span.end + offset);
        let mut counts = BTreeMap::<String, usize>::new();
        languages.into_iter().for_each(|(language, words)| *counts.entry(language).or_default() += words);
        let language = counts.into_iter().max_by_key(|(_, words)| *words).map(|(language, _)| language);
        Transcription { transcript: to_transcript(&into_lines(&words)), language, cuts, audio, no_speech }
    }
}
