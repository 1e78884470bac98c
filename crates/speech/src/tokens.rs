//! Tokens to words. A token is bytes, and may hold part of a character.

use misheard_core::is_unspaced;

use crate::Word;

pub struct Token<'a> {
    pub bytes: &'a [u8],
    pub start: f64,
    pub end: f64,
    pub log_probability: f32,
}

/// A word's confidence is the probability of all its tokens but those of punctuation, which a scorer ignores.
pub fn to_words(tokens: &[Token]) -> Vec<Word> {
    let mut words = Vec::<Word>::new();
    let mut has_letters = false;
    let continues_character = |_: &Token, next: &Token| next.bytes.first().is_some_and(|byte| byte & 0xC0 == 0x80);
    for group in tokens.chunk_by(continues_character) {
        let bytes: Vec<u8> = group.iter().flat_map(|token| token.bytes).copied().collect();
        // A character that the model never finished is left out.
        let text: String = bytes.utf8_chunks().map(|chunk| chunk.valid()).collect();
        let piece = text.trim();
        let follows_space = text.starts_with(char::is_whitespace);
        let is_spoken = piece.contains(char::is_alphanumeric);
        let start = group[0].start;
        let end = group[group.len() - 1].end;
        let starts_unspaced = piece.starts_with(|letter| is_unspaced(letter) && !is_mark(letter));
        let follows_unspaced = words
            .last()
            .is_some_and(|last| last.text.ends_with(|letter| is_unspaced(letter) || "。，、？！".contains(letter)));
        if words.last().is_none_or(|last| follows_space && !last.text.is_empty())
            || (has_letters && is_spoken && (starts_unspaced || (follows_unspaced && !piece.starts_with(is_mark))))
        {
            let joined = !follows_space && !words.is_empty();
            words.push(Word { text: String::new(), start, end, confidence: 1.0, joined });
            has_letters = false;
        }
        let Some(word) = words.last_mut() else { continue };
        word.text.push_str(piece);
        if is_spoken && !has_letters {
            word.start = start;
            word.confidence = 1.0;
        }
        if is_spoken || !has_letters {
            word.confidence *= group.iter().map(|token| f64::from(token.log_probability)).sum::<f64>().exp();
            word.end = end;
        }
        has_letters |= is_spoken;
    }
    words.retain(|word| !word.text.is_empty());
    words
}

/// The vowel and tone signs of those scripts, which belong to the letter before them.
fn is_mark(letter: char) -> bool {
    matches!(letter, '\u{0E30}'..='\u{0E3A}' | '\u{0E47}'..='\u{0E4E}' | '\u{0EB0}'..='\u{0EBC}' | '\u{0EC8}'..='\u{0ECD}'
        | '\u{0F71}'..='\u{0FBC}' | '\u{102B}'..='\u{103E}' | '\u{17B6}'..='\u{17D3}' | '\u{3099}' | '\u{309A}' | 'ー')
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::join_words;

    fn words_of(pieces: &[&[u8]]) -> Vec<Word> {
        let token =
            |(at, &bytes)| Token { bytes, start: at as f64, end: at as f64 + 1.0, log_probability: 0.5_f32.ln() };
        to_words(&pieces.iter().enumerate().map(token).collect::<Vec<_>>())
    }

    #[test]
    fn punctuation_joins_its_word_and_counts_for_neither_time_nor_confidence() {
        let words = words_of(&[b" \"", b"Mar", b"garet", b",", b" said"]);
        assert_eq!(join_words(&words), "\"Margaret, said");
        assert_eq!((words[0].start, words[0].end), (1.0, 3.0));
        assert!((words[0].confidence - 0.25).abs() < 1e-6);
    }

    #[test]
    fn a_character_split_across_tokens_is_whole_and_an_unfinished_one_is_left_out() {
        let words =
            words_of(&[b"\xE4\xBD", b"\xA0", "好".as_bytes(), "。".as_bytes(), b" caf", b"\xC3", b"\xA9", b" \xE4"]);
        assert_eq!(Vec::from_iter(words.iter().map(|word| &word.text)), ["你", "好。", "café"]);
        assert_eq!(join_words(&words), "你好。 café");
        assert_eq!((words[0].start, words[0].end), (0.0, 2.0));
    }
}
