//! One window to words: guarded against sounds that are not speech, and decoded again where the model loops or skips.

use std::ops::Range;

use misheard_speech::{Chunk, CutReason, Error, FRAME_SECONDS, Hypothesis, Request, Utterance, Word, frames_in};

use crate::copies::remove_copies;
use crate::guards::is_speech;
use crate::{Decode, Decoded, Ending, Pass};

/// How often a window may be decoded again in parts: each level at most doubles its cost.
const MAX_DEPTH: usize = 3;
const MIN_SECONDS_TO_SPLIT: f64 = 4.0;
/// Seconds of voice without a word that count as skipped.
const MIN_SKIPPED_SECONDS: f64 = 2.0;
/// The same for a phrase with a pause on each side, which cannot be a part of the words beside it.
const MIN_PHRASE_SECONDS: f64 = 0.5;
const MIN_PAUSE_SECONDS: f64 = 0.2;

pub(crate) fn transcribe(decoder: &dyn Decode, utterance: &Utterance<'_>) -> Result<Hypothesis, Error> {
    let Utterance { audio, request, prefix } = *utterance;
    let pass = Pass { request, prefix: prefix.words, forbid_repeats: false };
    let mut recovery = Recovery { decoder, hypothesis: Hypothesis::default() };
    recovery.decode_after(audio, prefix.frames, pass, 0)?;
    Ok(recovery.hypothesis)
}

struct Recovery<'a> {
    decoder: &'a dyn Decode,
    hypothesis: Hypothesis,
}

impl Recovery<'_> {
    fn decode(&mut self, audio: Chunk<'_>, pass: Pass<'_>, depth: usize) -> Result<(), Error> {
        self.decode_after(audio, 0, Pass { prefix: &[], ..pass }, depth)
    }

    /// The frames before `open` hold the words of the prefix.
    fn decode_after(&mut self, audio: Chunk<'_>, open: usize, pass: Pass<'_>, depth: usize) -> Result<(), Error> {
        let mut decoded = self.decoder.decode(&audio.samples(), pass)?;
        if decoded.ending == Ending::Loop {
            return self.escape_loop(audio.after(open), pass, depth, &decoded);
        }
        remove_copies(pass.prefix, audio.part(0..open).seconds(), &mut decoded.words);
        // A model that is given a whole sentence may stop there; what it leaves is decoded again below.
        if !(is_speech(&decoded, audio.after(open)) || open > 0 && decoded.words.is_empty()) {
            self.hypothesis.cut(audio.after(open), CutReason::NotSpeech, &decoded.words);
            return Ok(());
        }
        // A part is too short to tell its language by.
        let language = pass.request.language.clone().unwrap_or_else(|| decoded.language.clone());
        let request = &Request { language: Some(language), ..pass.request.clone() };
        let pass = Pass { request, ..pass };
        let fills_gaps = decoded.ending == Ending::Complete && depth < MAX_DEPTH;
        self.hypothesis.languages.push((decoded.language, decoded.words.len()));
        self.hypothesis.no_speech.extend(audio.spans().map(|(start, end)| (start..end, decoded.no_speech)));
        let mut covered = open;
        for mut word in decoded.words {
            let own = spoken_part(&mut word, audio);
            if fills_gaps {
                self.fill_gap(audio.part(covered..own.start), pass, depth)?;
            }
            covered = covered.max(own.end);
            audio.to_recording_time(&mut word);
            self.hypothesis.words.push(word);
        }
        if decoded.ending == Ending::Limit {
            self.hypothesis.cut(audio.after(covered), CutReason::TokenLimit, &[]);
        }
        if fills_gaps { self.fill_gap(audio.after(covered), pass, depth) } else { Ok(()) }
    }

    /// A loop hides the speech behind it, and seldom survives a change of window.
    fn escape_loop(&mut self, audio: Chunk<'_>, pass: Pass<'_>, depth: usize, looped: &Decoded) -> Result<(), Error> {
        let frames = audio.frames();
        if depth < MAX_DEPTH && frames >= frames_in(MIN_SECONDS_TO_SPLIT) {
            let pause = audio.best_pause(frames / 3..frames * 2 / 3);
            self.decode(audio.part(0..pause), pass, depth + 1)?;
            self.decode(audio.after(pause), pass, depth + 1)
        } else if !pass.forbid_repeats {
            self.decode(audio, Pass { forbid_repeats: true, ..pass }, MAX_DEPTH)
        } else {
            self.hypothesis.cut(audio, CutReason::Loop, &looped.words);
            Ok(())
        }
    }

    fn fill_gap(&mut self, gap: Chunk<'_>, pass: Pass<'_>, depth: usize) -> Result<(), Error> {
        if gap.voiced_seconds() >= MIN_SKIPPED_SECONDS {
            return self.decode(gap, pass, depth + 1);
        }
        let phrase = gap.between_pauses(MIN_PAUSE_SECONDS);
        if phrase.voiced_seconds() >= MIN_PHRASE_SECONDS { self.decode(phrase, pass, MAX_DEPTH) } else { Ok(()) }
    }
}

/// Where a model skips speech, the word after the skip is stretched over it; it is cut down to a slow reading.
fn spoken_part(word: &mut Word, audio: Chunk<'_>) -> Range<usize> {
    let slowest =
        word.text.chars().map(|c| if c.is_numeric() || c > '\u{2E7F}' { 0.6 } else { 0.1 }).sum::<f64>() + 0.4;
    let own = audio.frames_of(word);
    if own.len() as f64 * FRAME_SECONDS < slowest + MIN_SKIPPED_SECONDS {
        return own;
    }
    word.start = own.end as f64 * FRAME_SECONDS - slowest;
    audio.frames_of(word)
}

#[cfg(test)]
mod tests;
