//! whisper.cpp, whose full output lists tokens where others list words.

use serde_json::Value;

use super::fields::{Fields, each, phrase};
use super::{ReplyError, Segments, Shape};
use crate::segment::{Segment, Token};

pub(super) const SHAPE: Shape = Shape { name: "whisper.cpp JSON", fits, read };

fn fits(reply: &Value) -> bool {
    reply["transcription"].as_array().is_some_and(|list| list.first().is_none_or(|first| first["offsets"].is_object()))
}

fn read(reply: &Value) -> Segments {
    let segments = each(reply.list("transcription")?, |value| {
        let (start, end) = span(value)?;
        let segment = Segment { speaker: value.label("speaker"), start, end, ..Segment::default() };
        Ok(phrase(segment, value.text(&["text"])?, words(value.list("tokens")?)?))
    });
    Ok(segments?.concat())
}

/// Joins tokens into words, each as sure as its least sure token that is not punctuation.
fn words(tokens: &[Value]) -> Result<Vec<Token>, ReplyError> {
    let mut words: Vec<Token> = Vec::new();
    for token in tokens {
        let text = token.text(&["text"])?;
        if text.starts_with("[_") || text.starts_with("<|") {
            continue;
        }
        let (start, end) = span(token)?;
        let confidence = token.number("p")?;
        match words.last_mut() {
            Some(word) if !text.starts_with(|c: char| c.is_whitespace() || is_unspaced(c)) => {
                word.extend(text);
                if text.contains(char::is_alphanumeric) {
                    word.end = end.or(word.end);
                    word.confidence = word.confidence.into_iter().chain(confidence).reduce(f64::min);
                }
            }
            _ => words.push(Token { start, end, confidence, ..Token::new(text) }),
        }
    }
    Ok(words)
}

/// Thai, Lao, Burmese, Khmer, kana and Han, where no space marks a word's start.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3040}'..='\u{9fff}')
}

fn span(value: &Value) -> Result<(Option<f64>, Option<f64>), ReplyError> {
    Ok((value["offsets"].time("from", 1000.0)?, value["offsets"].time("to", 1000.0)?))
}
