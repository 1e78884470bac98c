//! Which words of a pass over the open audio become final.

use crate::Word;

/// Seconds of audio after a word, before which it may still change: for a sure word, and for any other.
const SURE_AFTER: f64 = 0.7;
const UNSURE_AFTER: f64 = 1.7;
/// Past this a word is final whatever the passes say, which bounds the delay.
const OVERDUE_AFTER: f64 = 2.2;
const SURE: f64 = 0.6;

/// How many of `words` become final, given the `draft` of the pass before. `now` is the end of the audio.
///
/// The last word never does, since it may be half said. A name that the model does not know comes out as several
/// unsure words, so the cut also waits while the word after it is unsure.
pub(crate) fn final_count(words: &[Word], draft: &[Word], now: f64) -> usize {
    let agreed = words.iter().zip(draft).take_while(|(new, old)| new.letters() == old.letters()).count();
    let waited = |word: &Word| now - word.end;
    let is_sure = |word: &Word| word.confidence >= SURE;
    let is_settled = |word: &&Word| waited(word) >= if is_sure(word) { SURE_AFTER } else { UNSURE_AFTER };
    let settled = words[..agreed].iter().take_while(is_settled).count();
    let overdue = words.iter().take_while(|word| waited(word) >= OVERDUE_AFTER).count();
    let may_cut = |&count: &usize| is_sure(&words[count]) || waited(&words[count - 1]) >= UNSURE_AFTER;
    (1..=settled.max(overdue).min(words.len().saturating_sub(1))).rfind(may_cut).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each word takes half a second, and one in capitals is unsure.
    fn words(text: &str) -> Vec<Word> {
        let word = |(at, text): (u8, &str)| Word {
            text: text.into(),
            start: f64::from(at) / 2.0,
            end: f64::from(at + 1) / 2.0,
            confidence: if text.contains(char::is_uppercase) { 0.2 } else { 0.9 },
            joined: false,
        };
        (0..).zip(text.split_whitespace()).map(word).collect()
    }

    #[test]
    fn sure_words_on_which_two_passes_agree_are_final_first() {
        assert_eq!(final_count(&words("a b c d"), &words("a b c"), 2.0), 2);
        assert_eq!(final_count(&words("a b c d"), &words("a x c"), 2.0), 1);
        assert_eq!(final_count(&words("a b c d"), &[], 2.0), 0);
    }

    #[test]
    fn the_cut_keeps_away_from_an_unsure_word() {
        assert_eq!(final_count(&words("a b C d"), &words("a b C"), 2.0), 1);
        assert_eq!(final_count(&words("a B c d"), &words("a B c"), 1.8), 0);
    }

    #[test]
    fn an_overdue_word_is_final_without_agreement_but_never_the_last() {
        assert_eq!(final_count(&words("A B C D E F"), &[], 3.3), 2);
        assert_eq!(final_count(&words("a b"), &[], 9.0), 1);
        assert_eq!(final_count(&[], &[], 9.0), 0);
    }
}
