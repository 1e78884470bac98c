//! whisper.cpp may end a segment inside a word. The next then starts without the space that the others have.

use misheard_core::{ends_sentence, is_unspaced};

use super::fields::phrase;
use crate::segment::{Segment, Token};

/// A segment as the reply has it.
pub(super) struct Part {
    pub segment: Segment,
    pub text: String,
    pub words: Vec<Token>,
}

/// `spaces_tell` is false where the texts may have been trimmed.
pub(super) fn into_segments(parts: Vec<Part>, spaces_tell: bool) -> Vec<Segment> {
    let spaces_tell = spaces_tell && parts.iter().any(|part| part.text.starts_with(' '));
    let mut joined: Vec<Part> = Vec::new();
    for mut part in parts {
        match joined.last_mut().filter(|last| spaces_tell && continues(last, &part)) {
            Some(last) => {
                last.text.push_str(&part.text);
                last.segment.end = part.segment.end.or(last.segment.end);
                if let Some((word, rest)) = last.words.last_mut().zip(part.words.first()) {
                    word.extend(&rest.text);
                    word.end = rest.end.or(word.end);
                    word.confidence = word.confidence.into_iter().chain(rest.confidence).reduce(f64::min);
                    part.words.remove(0);
                }
                last.words.append(&mut part.words);
            }
            None => joined.push(part),
        }
    }
    joined.into_iter().flat_map(|Part { segment, text, words }| phrase(segment, &text, words)).collect()
}

fn continues(before: &Part, part: &Part) -> bool {
    let is_in_word = |c: char| !c.is_whitespace() && !is_unspaced(c);
    let last_word = before.text.rsplit(' ').next().unwrap_or_default();
    // "3." goes on as "5", and "end." does not go on as "Then".
    let is_new_sentence = ends_sentence(last_word) && part.text.starts_with(char::is_alphabetic);
    before.text.ends_with(is_in_word)
        && part.text.starts_with(is_in_word)
        && !is_new_sentence
        && before.segment.speaker == part.segment.speaker
}
