//! Live audio to lines: a draft that may change, then final.
//!
//! The open audio is recognised again as it grows. Words on which two passes agree become final at once, as a
//! short line. A few seconds of final words stay in front as context, so that the model goes on from them.

use std::ops::Range;

use misheard_audio::AudioFacts;
use misheard_core::{ends_sentence, is_unspaced};

use crate::agreement::final_count;
use crate::gate::{FRAME_SECONDS, Frame, Gate, frames_in};
use crate::lines::{Row, into_lines};
use crate::transcription::Collector;
use crate::word::put_in_order;
use crate::{
    Chunk, Error, Hypothesis, Line, Prefix, Recognizer, Request, Transcription, Utterance, VoiceSettings, Word,
    join_words,
};

/// Seconds of new audio that are worth another pass.
const STEP: f64 = 0.5;
/// A pause that ends a line.
const PAUSE: f64 = 0.75;
/// Less voice than this without a word is a cough or a knock.
const MIN_GAP: f64 = 1.0;
/// The rest of a word follows its start within this many seconds.
const WITHIN_A_WORD: f64 = 0.3;
/// Past this much open audio, drafts are given up and whole chunks are made final.
const MAX_OPEN: f64 = 10.0;
/// With the context, this stays within 28 s, which a recogniser that streams must take.
const MAX_CATCH_UP: f64 = 18.0;
/// Context is cut back to between these many seconds.
const CONTEXT: (f64, f64) = (5.0, 10.0);
/// A token is at least a byte, so this always fits the model.
const MAX_PROMPT_BYTES: usize = 200;
/// Final words after which the detected language is kept.
const WORDS_TO_SETTLE_LANGUAGE: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub enum Update {
    /// Replaces the draft before it. With no words, it takes that back.
    Draft(Line),
    /// Replaces the draft too.
    Final(Line),
    /// This many seconds wait for the recogniser; drafts pause until it has caught up.
    Behind(f64),
}

pub struct Stream<'a> {
    recognizer: &'a dyn Recognizer,
    request: Request,
    gate: Gate,
    /// The context, and from `open` on the audio that has no final words yet.
    frames: Vec<Frame>,
    open: usize,
    /// How many of `frames` the last pass had.
    recognized: usize,
    context: Vec<Word>,
    draft: Vec<Word>,
    /// All that are final.
    words: Vec<Word>,
    row: Row,
    gaps: Vec<Range<f64>>,
    collector: Collector,
    has_ended: bool,
}

impl<'a> Stream<'a> {
    pub fn new(recognizer: &'a dyn Recognizer, voice: &VoiceSettings, request: Request) -> Result<Self, Error> {
        recognizer.abilities().check_streaming()?;
        recognizer.check(&request)?;
        Ok(Self {
            recognizer,
            request,
            gate: Gate::new(voice),
            frames: Vec::new(),
            open: 0,
            recognized: 0,
            context: Vec::new(),
            draft: Vec::new(),
            words: Vec::new(),
            row: Row::default(),
            gaps: Vec::new(),
            collector: Collector::default(),
            has_ended: false,
        })
    }

    /// Goes on from an earlier stream, whose last `samples` held the final `words`. Call it before `push`.
    pub fn resume(&mut self, samples: &[f32], words: Vec<Word>) -> Result<(), Error> {
        self.push(samples)?;
        self.open = self.frames.len();
        self.recognized = self.open;
        self.context = if self.open > 0 { words.clone() } else { Vec::new() };
        self.words = words;
        Ok(())
    }

    pub fn set_terms(&mut self, terms: Vec<String>) {
        self.request.terms = terms;
    }

    /// The language that was asked for, or else the last that was detected.
    pub fn language(&self) -> Option<&str> {
        self.request.language.as_deref().or_else(|| Some(&self.collector.hypothesis.languages.last()?.0))
    }

    /// The spans, in seconds, that had a voice and gave no words since the last call.
    pub fn take_gaps(&mut self) -> Vec<Range<f64>> {
        std::mem::take(&mut self.gaps)
    }

    /// Quick; the work is done by `step`.
    pub fn push(&mut self, samples: &[f32]) -> Result<(), Error> {
        Ok(self.gate.push(samples, &mut self.frames)?)
    }

    pub fn end(&mut self) -> Result<(), Error> {
        self.has_ended = true;
        Ok(self.gate.finish(&mut self.frames)?)
    }

    /// More audio should wait where it is, so that memory does not grow.
    pub fn is_full(&self) -> bool {
        self.frames.len() - self.open > frames_in(MAX_CATCH_UP + 5.0)
    }

    /// Whether `step` has something to do.
    pub fn is_due(&self) -> bool {
        let open = &self.frames[self.open..];
        let new = &self.frames[self.recognized..];
        if self.is_at_rest() {
            !open.is_empty()
        } else {
            new.len() >= frames_in(STEP) && open.len() >= frames_in(2.0 * STEP)
        }
    }

    fn is_at_rest(&self) -> bool {
        self.has_ended || (self.gate.quiet_seconds() >= PAUSE && self.open_audio().voiced_seconds() > 0.0)
    }

    /// Recognises the open audio once.
    pub fn step(&mut self) -> Result<Vec<Update>, Error> {
        let waiting = self.frames.len() - self.recognized;
        let mut updates = Vec::new();
        let open_count = self.frames.len() - self.open;
        let mut until = self.frames.len();
        let mut is_last = self.is_at_rest();
        if open_count > frames_in(MAX_OPEN) {
            updates.extend(
                (waiting > frames_in(MAX_OPEN / 2.0)).then_some(Update::Behind(waiting as f64 * FRAME_SECONDS)),
            );
            if !is_last || open_count > frames_in(MAX_CATCH_UP) {
                let reach = frames_in(MAX_CATCH_UP).min(open_count - frames_in(1.0));
                until = Chunk(&self.frames).best_pause(self.open + reach / 2..self.open + reach);
                is_last = true;
            }
        }
        let is_only_silence =
            self.has_ended && self.open > 0 && self.open_audio().voiced_seconds() == 0.0 && self.draft.is_empty();
        let mut hypothesis = if is_only_silence { Hypothesis::default() } else { self.recognize(until)? };
        self.recognized = until;
        let latest = self.time_of(until - 1) + FRAME_SECONDS;
        put_in_order(&mut hypothesis.words, self.words.last().map_or(0.0, |word| word.end).min(latest), latest);
        if let Some((last, first)) = self.words.last().zip(hypothesis.words.first_mut()) {
            first.joined = is_joined(last, first);
        }
        let count = if is_last { hypothesis.words.len() } else { final_count(&hypothesis.words, &self.draft, latest) };
        let rest = hypothesis.words.split_off(count);
        let had_draft = !self.draft.is_empty() && hypothesis.words.is_empty();
        if is_last || !hypothesis.words.is_empty() {
            let closed = match (hypothesis.words.last(), rest.first()) {
                (Some(last), Some(next)) => self.frame_at((last.end + next.start) / 2.0),
                _ => until,
            };
            hypothesis.cuts.retain(|_| is_last);
            updates.extend(self.row.add(&hypothesis.words, &rest).into_iter().map(Update::Final));
            self.commit(hypothesis, closed.clamp(self.open, until));
        }
        let draft_changed = if had_draft { rest != self.draft } else { !rest.is_empty() };
        if draft_changed {
            updates.push(Update::Draft(Line::new(rest.clone())));
        }
        self.draft = rest;
        Ok(updates)
    }

    /// All the final lines, once the audio has ended and no step is due.
    pub fn finish(self, audio: AudioFacts, offset: f64) -> Transcription {
        self.collector.finish(audio, offset, into_lines)
    }

    fn open_audio(&self) -> Chunk<'_> {
        Chunk(&self.frames).after(self.open)
    }

    /// Of the open audio up to the frame `until`.
    fn recognize(&self, until: usize) -> Result<Hypothesis, Error> {
        let request = &Request { prompt: self.prompt(), ..self.request.clone() };
        let prefix = Prefix { frames: self.open, words: &self.context };
        let utterance = Utterance { audio: Chunk(&self.frames[..until]), request, prefix };
        self.recognizer.recognize(&[utterance]).pop().expect("a recogniser answers each utterance")
    }

    /// The user's prompt, or else the final words before the context, which tell the model the subject.
    fn prompt(&self) -> String {
        if !self.request.prompt.is_empty() || self.context.is_empty() || !self.recognizer.abilities().prompt {
            return self.request.prompt.clone();
        }
        let mut bytes_left = MAX_PROMPT_BYTES;
        let earlier = self.words.iter().rev().skip(self.context.len());
        let fits = |word: &&Word| bytes_left.checked_sub(word.text.len() + 1).map(|left| bytes_left = left).is_some();
        join_words(earlier.take_while(fits).collect::<Vec<_>>().into_iter().rev())
    }

    fn time_of(&self, frame: usize) -> f64 {
        self.frames[frame].index as f64 * FRAME_SECONDS
    }

    fn frame_at(&self, time: f64) -> usize {
        self.frames.partition_point(|frame| (frame.index as f64 + 0.5) * FRAME_SECONDS < time)
    }

    fn commit(&mut self, mut hypothesis: Hypothesis, closed: usize) {
        self.context.extend_from_slice(&hypothesis.words);
        self.words.extend_from_slice(&hypothesis.words);
        hypothesis.languages.truncate(1);
        if let Some((language, count)) = hypothesis.languages.first_mut() {
            *count = hypothesis.words.len();
            let before = self.collector.hypothesis.languages.iter().filter(|earlier| earlier.0 == *language);
            if *count + before.map(|earlier| earlier.1).sum::<usize>() >= WORDS_TO_SETTLE_LANGUAGE {
                self.request.language.get_or_insert_with(|| language.clone());
            }
        }
        let mut wordless =
            Vec::from_iter(hypothesis.cuts.iter().map(|cut| self.frame_at(cut.start)..self.frame_at(cut.end)));
        if hypothesis.words.is_empty() && wordless.is_empty() {
            wordless.push(self.open..closed);
        }
        for frames in wordless {
            if Chunk(&self.frames).part(frames.clone()).voiced_seconds() >= MIN_GAP {
                self.gaps.push(self.time_of(frames.start)..self.time_of(frames.end - 1) + FRAME_SECONDS);
            }
        }
        // Context with sound but no words would be taken for new words.
        let has_wordless_sound = !hypothesis.cuts.is_empty();
        self.collector.add(Chunk(&self.frames[self.open..closed]).spans(), hypothesis);
        self.open = closed;
        self.cut_context(has_wordless_sound);
    }

    fn cut_context(&mut self, wholly: bool) {
        let shortest = frames_in(CONTEXT.0);
        let longest = frames_in(CONTEXT.1);
        if self.open <= longest && !wholly {
            return;
        }
        let boundaries = self.context.windows(2).zip(1..).map(|(pair, count)| {
            let merit = (pair[1].start - pair[0].end).min(1.0) + 0.3 * f64::from(ends_sentence(&pair[0].text));
            (merit, count, self.frame_at((pair[0].end + pair[1].start) / 2.0))
        });
        let fitting = boundaries
            .filter(|&(_, _, frame)| !wholly && (shortest..longest).contains(&self.open.saturating_sub(frame)));
        let (_, words, frames) =
            fitting.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or((0.0, self.context.len(), self.open));
        self.context.drain(..words);
        self.frames.drain(..frames);
        self.open -= frames;
        self.recognized -= frames;
    }
}

/// Whether no space comes between the `last` final word and the `first` of a later pass.
fn is_joined(last: &Word, first: &Word) -> bool {
    let last_letter = last.text.chars().rfind(|letter| letter.is_alphanumeric());
    let is_unspaced_script = last_letter.is_some_and(is_unspaced) && first.text.starts_with(is_unspaced);
    is_unspaced_script || (first.joined && first.start - last.end < WITHIN_A_WORD)
}

#[cfg(test)]
mod tests {
    use misheard_audio::{Audio, RATE, Selection};

    use super::*;
    use crate::Abilities;

    struct Wordless(Abilities);

    impl Recognizer for Wordless {
        fn abilities(&self) -> &Abilities {
            &self.0
        }

        fn recognize(&self, batch: &[Utterance<'_>]) -> Vec<Result<Hypothesis, Error>> {
            batch.iter().map(|_| Ok(Hypothesis::default())).collect()
        }
    }

    #[test]
    fn a_voice_that_gives_no_words_is_a_gap_and_silence_is_not() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/speech/weather.ogg");
        let speech = Audio::open(std::path::Path::new(path), Selection::default()).unwrap().read_all().unwrap();
        let recognizer = Wordless(Abilities { streaming: true, word_times: true, ..Abilities::default() });
        let mut stream = Stream::new(&recognizer, &VoiceSettings::default(), Request::default()).unwrap();
        let silence = vec![0.0; 5 * RATE];
        for piece in [&silence[..], &speech, &silence].concat().chunks(800) {
            stream.push(piece).unwrap();
            while stream.is_due() {
                assert_eq!(stream.step().unwrap(), []);
            }
        }
        let gaps = stream.take_gaps();
        let end = 5.0 + speech.len() as f64 / RATE as f64;
        assert!(gaps.len() == 1 && (gaps[0].start - 5.0).abs() < 1.0 && (gaps[0].end - end).abs() < 1.0, "{gaps:?}");
    }
}
