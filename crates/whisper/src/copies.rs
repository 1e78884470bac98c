//! Words that the model copies from what it wrote before, with no audio to hold them.
//!
//! Once a speaker has said a thing twice, Whisper expects it again and may write it ahead of the audio, at full
//! confidence. Only the times give that away. Real words can be badly timed too, so they must also be a copy.

use std::ops::Range;

use misheard_speech::Word;

/// Nobody says several words in a row in this many seconds each.
const MAX_SQUEEZED_SECONDS: f64 = 0.05;
const MIN_SQUEEZED_WORDS: usize = 3;

/// Removes such copies from `words`, which follow `prefix`. The audio before `prefix_end` is taken by that.
pub(crate) fn remove_copies(prefix: &[Word], prefix_end: f64, words: &mut Vec<Word>) {
    let is_squeezed = |word: &Word| word.end - word.start.max(prefix_end) < MAX_SQUEEZED_SECONDS;
    let mut runs = Vec::new();
    let mut end = 0;
    for run in words.chunk_by(|a, b| is_squeezed(a) == is_squeezed(b)) {
        end += run.len();
        runs.extend((run.len() >= MIN_SQUEEZED_WORDS && is_squeezed(&run[0])).then_some(end - run.len()..end));
    }
    for run in runs.into_iter().rev() {
        let letters = Vec::from_iter(prefix.iter().chain(words.iter()).map(Word::letters));
        let count = copied(&letters, prefix.len() + run.start..prefix.len() + run.end);
        words.drain(run.start..run.start + count);
    }
}

/// How many words from the start of `run` are invented.
fn copied(words: &[String], run: Range<usize>) -> usize {
    let repeats = |&period: &usize| run.clone().all(|at| words[at] == words[at - period]);
    let Some(period) = (1..=run.start).find(repeats) else { return 0 };
    if run.end == words.len() {
        return run.len();
    }
    // Speech goes on after it, so only whole copies can go. The last word of one may have been given some time.
    let goes_on = words[run.end] == words[run.end - period];
    (run.len() + usize::from(goes_on)) / period * period
}

#[cfg(test)]
mod tests {
    use misheard_speech::join_words;

    use super::*;

    /// A word in capitals takes no time.
    fn kept(prefix: &str, text: &str) -> String {
        let word = |text: &str| {
            let end = if text.contains(char::is_uppercase) { 0.0 } else { 0.3 };
            Word { text: text.into(), end, ..Word::default() }
        };
        let [prefix, mut words] = [prefix, text].map(|text| Vec::from_iter(text.split_whitespace().map(word)));
        remove_copies(&prefix, 0.0, &mut words);
        join_words(&words).to_lowercase()
    }

    #[test]
    fn a_copy_with_no_time_goes() {
        assert_eq!(kept("a b c d e.", "a B C D E."), "a");
        assert_eq!(kept("", "a b c d. a B C D. A b c d."), "a b c d. a b c d.");
        assert_eq!(kept("a b c d", "a B C D a b c d x"), "a b c d x");
        assert_eq!(kept("", "no NO NO NO yes"), "no yes");
    }

    #[test]
    fn a_copy_that_is_timed_over_the_prefix_goes() {
        let word = |(at, text): (u8, &str)| Word {
            text: text.into(),
            start: at.into(),
            end: (at + 1).into(),
            ..Word::default()
        };
        let mut words = Vec::from_iter((0..).zip("a b c a b c".split(' ')).map(word));
        let prefix = words[..3].to_vec();
        remove_copies(&prefix, 3.0, &mut words);
        assert_eq!(Vec::from_iter(words.iter().map(|word| word.start)), [3.0, 4.0, 5.0]);
    }

    #[test]
    fn real_repeats_and_badly_timed_words_stay() {
        for (prefix, text) in
            [("a b c", "a b c a b c"), ("a b c", "x Y Z W"), ("a b c d e f", "a B C D e f"), ("a b", "A B")]
        {
            assert_eq!(kept(prefix, text), text.to_lowercase());
        }
    }
}
