//! Live audio to lines: a draft that may change, then final.
//!
//! The open audio is recognised again as it grows. Words on which two passes agree become final, and a few seconds of
//! final words stay in front as context, so that the model goes on from them.

use misheard_audio::AudioFacts;
use misheard_core::ends_sentence;

use crate::gate::{FRAME_SECONDS, Frame, Gate, frames_in};
use crate::lines::into_lines;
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
/// A word this near the end of the audio may be only half said.
const UNSETTLED: f64 = 1.0;
/// How long the first word of a draft waits for a good place to end the line.
const PATIENCE: f64 = 2.8;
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
    lines: Vec<Line>,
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
            lines: Vec::new(),
            collector: Collector::default(),
            has_ended: false,
        })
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
        put_in_order(&mut hypothesis.words, self.lines.last().map_or(0.0, |line| line.end).min(latest), latest);
        let rest = if is_last { Vec::new() } else { hypothesis.words.split_off(self.settled(&hypothesis.words)) };
        let had_draft = !self.draft.is_empty() && hypothesis.words.is_empty();
        if is_last || !hypothesis.words.is_empty() {
            let closed = match (hypothesis.words.last(), rest.first()) {
                (Some(last), Some(next)) => self.frame_at((last.end + next.start) / 2.0),
                _ => until,
            };
            hypothesis.cuts.retain(|_| is_last);
            updates.extend(self.commit(hypothesis, closed.clamp(self.open, until)).into_iter().map(Update::Final));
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
        self.collector.finish(audio, offset, |words| {
            let mut words = words.iter().cloned();
            self.lines.iter().map(|line| Line::new(words.by_ref().take(line.words.len()).collect())).collect()
        })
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
        let earlier = self.lines.iter().rev().flat_map(|line| line.words.iter().rev()).skip(self.context.len());
        let fits = |word: &&Word| bytes_left.checked_sub(word.text.len() + 1).map(|left| bytes_left = left).is_some();
        join_words(earlier.take_while(fits).collect::<Vec<_>>().into_iter().rev())
    }

    fn time_of(&self, frame: usize) -> f64 {
        self.frames[frame].index as f64 * FRAME_SECONDS
    }

    fn frame_at(&self, time: f64) -> usize {
        self.frames.partition_point(|frame| (frame.index as f64 + 0.5) * FRAME_SECONDS < time)
    }

    /// How many of the words become final now.
    fn settled(&self, words: &[Word]) -> usize {
        let now = self.time_of(self.frames.len() - 1);
        let agreed = words.iter().zip(&self.draft).take_while(|(new, old)| new.letters() == old.letters()).count();
        let waited = words.first().map_or(0.0, |first| now - first.end);
        let agreed = if waited > PATIENCE + 1.5 { words.len() } else { agreed };
        let firm = words[..agreed]
            .iter()
            .take_while(|word| word.end < now - UNSETTLED)
            .count()
            .min(words.len().saturating_sub(1));
        let breaks = |&count: &usize| {
            ends_sentence(&words[count - 1].text) || (count >= 3 && words[count - 1].text.ends_with([',', ';', '，']))
        };
        (1..=firm).rfind(breaks).unwrap_or(if waited > PATIENCE && firm >= 2 { firm } else { 0 })
    }

    fn commit(&mut self, mut hypothesis: Hypothesis, closed: usize) -> Vec<Line> {
        let lines = into_lines(&hypothesis.words);
        self.context.extend_from_slice(&hypothesis.words);
        self.lines.extend_from_slice(&lines);
        hypothesis.languages.truncate(1);
        if let Some((language, count)) = hypothesis.languages.first_mut() {
            *count = hypothesis.words.len();
            let before = self.collector.hypothesis.languages.iter().filter(|earlier| earlier.0 == *language);
            if *count + before.map(|earlier| earlier.1).sum::<usize>() >= WORDS_TO_SETTLE_LANGUAGE {
                self.request.language.get_or_insert_with(|| language.clone());
            }
        }
        // Context with sound but no words would be taken for new words.
        let has_wordless_sound = !hypothesis.cuts.is_empty();
        self.collector.add(Chunk(&self.frames[self.open..closed]).spans(), hypothesis);
        self.open = closed;
        self.cut_context(has_wordless_sound);
        lines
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
