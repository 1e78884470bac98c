//! An utterance to a hypothesis, for models that write each token at a frame of the audio: transducers and CTC.
//!
//! They cannot loop, and need no forced prefix: the context of a stream is decoded again, and its words are dropped.

use crate::{Chunk, CutReason, Hypothesis, Utterance, Word};

/// Seconds of voice without a word that count as skipped.
const MIN_SKIPPED_SECONDS: f64 = 2.0;
/// How far a word may move between two passes over the same audio.
const MAX_DRIFT_SECONDS: f64 = 0.3;

/// `decode` gives the words of some samples, timed from the first.
pub fn recognize_aligned(utterance: &Utterance<'_>, decode: &dyn Fn(&[f32]) -> Vec<Word>) -> Hypothesis {
    let Utterance { audio, request, prefix } = *utterance;
    let mut hypothesis = Hypothesis::default();
    let mut words = words_in(audio, decode);
    words.drain(..count_final(&words, prefix.words.last(), audio.part(0..prefix.frames).seconds()));
    if words.is_empty() && prefix.frames == 0 {
        hypothesis.cut(audio, CutReason::NotSpeech, &[]);
        return hypothesis;
    }
    let mut covered = prefix.frames;
    for mut word in words {
        let own = audio.frames_of(&word);
        fill_gap(&mut hypothesis, audio.part(covered..own.start), decode);
        covered = covered.max(own.end);
        audio.to_recording_time(&mut word);
        hypothesis.words.push(word);
    }
    fill_gap(&mut hypothesis, audio.after(covered), decode);
    // These models tell no language, so it is known only where it was given.
    hypothesis.languages.extend(request.language.clone().map(|language| (language, hypothesis.words.len())));
    hypothesis
}

/// Their features are scaled to the audio's own level, which digital silence does not have.
fn words_in(audio: Chunk<'_>, decode: &dyn Fn(&[f32]) -> Vec<Word>) -> Vec<Word> {
    let words = if audio.is_all_zeros() { Vec::new() } else { decode(&audio.samples()) };
    if words.iter().any(|word| word.text.contains(char::is_alphanumeric)) { words } else { Vec::new() }
}

/// Speech that is skipped beside a louder voice, or another language, is mostly written when it is given alone.
fn fill_gap(hypothesis: &mut Hypothesis, gap: Chunk<'_>, decode: &dyn Fn(&[f32]) -> Vec<Word>) {
    if gap.voiced_seconds() < MIN_SKIPPED_SECONDS {
        return;
    }
    let mut words = words_in(gap, decode);
    if words.is_empty() {
        hypothesis.cut(gap, CutReason::NotSpeech, &[]);
    }
    words.iter_mut().for_each(|word| gap.to_recording_time(word));
    hypothesis.words.extend(words);
}

/// How many of `words` belong to a prefix that ends at `end` with the word `last`. Near the end the spelling decides,
/// since by time alone a short word would now and then be lost or written twice.
fn count_final(words: &[Word], last: Option<&Word>, end: f64) -> usize {
    let before = |time: f64| words.partition_point(|word| word.start + word.end < 2.0 * time);
    let by_time = before(end);
    let candidates = before(end - MAX_DRIFT_SECONDS).max(1)..=before(end + MAX_DRIFT_SECONDS);
    let matching = candidates.filter(|&count| last.is_some_and(|last| words[count - 1].letters() == last.letters()));
    matching.min_by_key(|count| count.abs_diff(by_time)).unwrap_or(by_time)
}

#[cfg(test)]
mod tests {
    use misheard_audio::{FRAME, RATE};

    use super::*;
    use crate::gate::Frame;
    use crate::{Prefix, Request, frames_in, join_words};

    fn word(text: &str, start: f64, end: f64) -> Word {
        Word { text: text.to_owned(), start, end, ..Word::default() }
    }

    /// Of six seconds of voice.
    fn recognize(prefix: Prefix<'_>, decode: &dyn Fn(&[f32]) -> Vec<Word>) -> Hypothesis {
        let frame = |index| Frame { index, samples: [0.1; FRAME], voice: 1.0, is_voiced: true };
        let frames = Vec::from_iter((0..frames_in(6.0)).map(frame));
        recognize_aligned(&Utterance { audio: Chunk(&frames), request: &Request::default(), prefix }, decode)
    }

    #[test]
    fn a_word_that_drifts_across_the_end_of_the_prefix_is_written_once() {
        let prefix = Prefix { frames: frames_in(4.0), words: &[word("go", 3.5, 3.8), word("to", 3.8, 4.0)] };
        for drift in [-0.2, 0.0, 0.2] {
            let timed = [("go", 3.5, 3.8), ("To", 3.8, 4.0), ("a", 4.0, 4.1), ("shop", 4.1, 4.6)];
            let decode = |_: &[f32]| Vec::from(timed.map(|(text, start, end)| word(text, start + drift, end + drift)));
            assert_eq!(join_words(&recognize(prefix, &decode).words), "a shop", "{drift}");
        }
    }

    #[test]
    fn skipped_voice_is_decoded_again_and_listed_if_it_gives_nothing() {
        let is_whole = |samples: &[f32]| samples.len() >= 6 * RATE;
        let decode = |samples: &[f32]| vec![word(if is_whole(samples) { "first" } else { "second" }, 0.5, 1.0)];
        let hypothesis = recognize(Prefix::default(), &decode);
        assert_eq!(join_words(&hypothesis.words), "first second");
        assert!((hypothesis.words[1].start - 1.5).abs() < 0.05 && hypothesis.cuts.is_empty());
        let decode = |samples: &[f32]| Vec::from_iter(is_whole(samples).then(|| word("first", 0.5, 1.0)));
        let cuts = recognize(Prefix::default(), &decode).cuts;
        assert!(cuts.len() == 1 && (cuts[0].start - 1.0).abs() < 0.05 && cuts[0].end >= 6.0, "{cuts:?}");
        assert_eq!(recognize(Prefix::default(), &|_| Vec::new()).cuts[0].start, 0.0);
    }
}
