//! whisper.cpp, whose full output lists tokens where others list words.

use misheard_core::is_unspaced;
use serde_json::Value;

use super::fields::{Fields, each};
use super::split_words::{Part, into_segments};
use super::{ReplyError, Segments, Shape};
use crate::segment::{Segment, Token};

pub(super) const SHAPE: Shape = Shape { name: "whisper.cpp JSON", fits, read };

fn fits(reply: &Value) -> bool {
    reply["transcription"].as_array().is_some_and(|list| list.first().is_none_or(|first| first["offsets"].is_object()))
}

fn read(reply: &Value) -> Segments {
    let parts = each(reply.list("transcription")?, |value| {
        let (start, end) = span(value)?;
        let segment = Segment { speaker: value.label("speaker"), start, end, ..Segment::default() };
        let text = value.text(&["text"])?;
        Ok(Part { segment, text: text.to_owned(), words: words(value.list("tokens")?, text)? })
    });
    Ok(into_segments(parts?, true))
}

/// Joins tokens into words, each as sure as its least sure token that is not punctuation.
fn words(tokens: &[Value], whole: &str) -> Result<Vec<Token>, ReplyError> {
    let mut words: Vec<Token> = Vec::new();
    for (token, text) in spelt(tokens, whole)? {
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

/// The spoken tokens with their texts. A run of half characters is its first token, with what `whole` has there.
fn spelt<'a>(tokens: &'a [Value], whole: &'a str) -> Result<Vec<(&'a Value, &'a str)>, ReplyError> {
    let is_broken = |text: &str| text.contains(char::REPLACEMENT_CHARACTER);
    let mut spelt = Vec::new();
    for token in tokens {
        spelt.push((token, token.text(&["text"])?));
    }
    spelt.retain(|(_, text)| !text.starts_with("[_") && !text.starts_with("<|"));
    spelt.dedup_by(|next, first| is_broken(next.1) && is_broken(first.1));
    let mut rest = whole;
    for at in 0..spelt.len() {
        if is_broken(spelt[at].1) {
            let after_first = rest.chars().next().map_or(0, char::len_utf8);
            let end = spelt.get(at + 1).and_then(|(_, next)| rest[after_first..].find(next));
            spelt[at].1 = &rest[..end.map_or(rest.len(), |end| after_first + end)];
        }
        rest = rest.strip_prefix(spelt[at].1).unwrap_or(rest);
    }
    Ok(spelt)
}

fn span(value: &Value) -> Result<(Option<f64>, Option<f64>), ReplyError> {
    Ok((value["offsets"].time("from", 1000.0)?, value["offsets"].time("to", 1000.0)?))
}
