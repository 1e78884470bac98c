//! Rev AI: a monologue for each turn, whose elements are words, marks and spaces.

use serde_json::Value;

use super::fields::{Fields, push_word, uncut};
use super::{ReplyError, Segments, Shape};
use crate::segment::Token;

pub(super) const SHAPE: Shape = Shape { name: "Rev AI JSON", fits: |reply| reply["monologues"].is_array(), read };

fn read(reply: &Value) -> Segments {
    let mut segments = Vec::new();
    for monologue in reply.list("monologues")? {
        monologue.field("elements").ok_or(ReplyError::Missing { holder: "a monologue", field: "elements" })?;
        let mut words = Vec::new();
        let mut after_space = true;
        for element in monologue.list("elements")? {
            let text = element.text(&["value"])?;
            let word = Token {
                start: element.number("ts")?,
                end: element.number("end_ts")?,
                confidence: element.number("confidence")?,
                speaker: monologue.label("speaker"),
                ..Token::new(text)
            };
            if !word.text.is_empty() {
                push_word(&mut words, word, element["type"] == "punct" && !after_space);
            }
            after_space = text.ends_with(char::is_whitespace);
        }
        segments.extend(uncut(words, None, "")?);
    }
    Ok(segments)
}
