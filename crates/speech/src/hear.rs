//! One window to words: guarded against sounds that are not speech, and mended where the model loops or skips.

use std::ops::Range;

use crate::gate::{FRAME_SECONDS, Frame, frames_in};
use crate::guards::is_speech;
use crate::window::{best_pause, frames_of, place, samples, stretches, voiced_seconds};
use crate::{Cut, Ending, Heard, Recognizer, Request, Why, Word, join_words};

/// How often a window may be heard again in parts: each level at most doubles its cost.
const DEEPEST: usize = 3;
const SHORTEST_TO_SPLIT: f64 = 4.0;
/// Seconds of voice without a word that count as skipped.
const SKIPPED_FROM: f64 = 2.0;

/// In the time of the recording.
#[derive(Default)]
pub(crate) struct Outcome {
    pub words: Vec<Word>,
    pub cut: Vec<Cut>,
    /// Each with its number of words.
    pub languages: Vec<(String, usize)>,
}

impl Outcome {
    pub fn extend(&mut self, later: Self) {
        self.words.extend(later.words);
        self.cut.extend(later.cut);
        self.languages.extend(later.languages);
    }

    fn drop(&mut self, frames: &[Frame], why: Why, words: &[Word]) {
        let mut text = join_words(words);
        self.cut.extend(stretches(frames).map(|(start, end)| Cut { start, end, why, text: std::mem::take(&mut text) }));
    }
}

/// The frames before `open` hold the words of `request.said`.
pub(crate) fn hear(
    recognizer: &dyn Recognizer,
    frames: &[Frame],
    open: usize,
    request: &Request,
) -> Result<Outcome, String> {
    let mut listener = Listener { recognizer, outcome: Outcome::default() };
    listener.hear_from(frames, open, request, 0)?;
    Ok(listener.outcome)
}

struct Listener<'a> {
    recognizer: &'a dyn Recognizer,
    outcome: Outcome,
}

impl Listener<'_> {
    fn hear(&mut self, frames: &[Frame], request: &Request, depth: usize) -> Result<(), String> {
        self.hear_from(frames, 0, &Request { said: String::new(), ..request.clone() }, depth)
    }

    fn hear_from(&mut self, frames: &[Frame], open: usize, request: &Request, depth: usize) -> Result<(), String> {
        let heard = self.recognizer.recognize(&samples(frames), request)?;
        if heard.ending == Ending::Loop {
            return self.recover(&frames[open..], request, depth, &heard);
        }
        // A model that is given a whole sentence may stop there; what it leaves is mended below.
        if !(is_speech(&heard, &frames[open..]) || open > 0 && heard.words.is_empty()) {
            self.outcome.drop(&frames[open..], Why::NotSpeech, &heard.words);
            return Ok(());
        }
        // A part is too short to tell its language by.
        let request = &Request { language: Some(heard.language.clone()), ..request.clone() };
        let mends = heard.ending == Ending::Complete && depth < DEEPEST;
        self.outcome.languages.push((heard.language, heard.words.len()));
        let mut covered = open;
        for mut word in heard.words {
            let own = spoken_part(&mut word, frames);
            if mends {
                self.mend(frames, covered..own.start, request, depth)?;
            }
            covered = covered.max(own.end);
            place(&mut word, frames);
            self.outcome.words.push(word);
        }
        if heard.ending == Ending::Limit {
            self.outcome.drop(&frames[covered..], Why::TokenLimit, &[]);
        }
        if mends { self.mend(frames, covered..frames.len(), request, depth) } else { Ok(()) }
    }

    /// A loop hides the speech behind it, and seldom survives a change of window.
    fn recover(&mut self, frames: &[Frame], request: &Request, depth: usize, looped: &Heard) -> Result<(), String> {
        if depth < DEEPEST && frames.len() >= frames_in(SHORTEST_TO_SPLIT) {
            let (first, second) = frames.split_at(best_pause(frames, frames.len() / 3..frames.len() * 2 / 3));
            self.hear(first, request, depth + 1)?;
            self.hear(second, request, depth + 1)
        } else if !request.forbid_repeats {
            self.hear(frames, &Request { forbid_repeats: true, ..request.clone() }, DEEPEST)
        } else {
            self.outcome.drop(frames, Why::Loop, &looped.words);
            Ok(())
        }
    }

    fn mend(&mut self, frames: &[Frame], gap: Range<usize>, request: &Request, depth: usize) -> Result<(), String> {
        match frames.get(gap) {
            Some(skipped) if voiced_seconds(skipped) >= SKIPPED_FROM => self.hear(skipped, request, depth + 1),
            _ => Ok(()),
        }
    }
}

/// Where a model skips speech, the word after the skip is stretched over it; it is cut down to a slow reading.
fn spoken_part(word: &mut Word, frames: &[Frame]) -> Range<usize> {
    let slowest =
        word.text.chars().map(|c| if c.is_numeric() || c > '\u{2E7F}' { 0.6 } else { 0.1 }).sum::<f64>() + 0.4;
    let own = frames_of(word, frames);
    if own.len() as f64 * FRAME_SECONDS < slowest + SKIPPED_FROM {
        return own;
    }
    word.start = own.end as f64 * FRAME_SECONDS - slowest;
    frames_of(word, frames)
}
