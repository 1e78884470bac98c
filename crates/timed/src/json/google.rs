//! Google Cloud Speech-to-Text, versions 1 and 2, bare or inside a finished operation.

use serde_json::Value;

use super::fields::{Fields, each, phrase, uncut};
use super::{ReplyError, Segments, Shape};
use crate::error::quote;
use crate::formats::number;
use crate::segment::{Segment, Token};

pub(super) const SHAPE: Shape = Shape { name: "Google JSON", fits, read };

fn body(reply: &Value) -> &Value {
    reply.field("response").unwrap_or(reply)
}

/// A reply to silence has only the bill.
fn fits(reply: &Value) -> bool {
    let results = body(reply).list("results").unwrap_or_default();
    results.iter().any(|result| result.field("alternatives").is_some())
        || body(reply).field("totalBilledTime").is_some()
}

struct Part<'a> {
    segment: Segment,
    text: &'a str,
    words: Vec<Token>,
}

fn read(reply: &Value) -> Segments {
    let mut parts: Vec<Part> = Vec::new();
    let mut segments = Vec::new();
    for result in body(reply).list("results")? {
        let Some(best) = result.first("alternatives") else { continue };
        let segment =
            Segment { channel: result.label("channelTag"), confidence: confidence(best)?, ..Segment::default() };
        let text = if best.field("transcript").is_some() { best.text(&["transcript"])? } else { "" };
        parts.push(Part { segment, text, words: each(best.list("words")?, word)? });
    }
    parts.sort_by(|a, b| a.segment.channel.cmp(&b.segment.channel));
    for channel in parts.chunk_by(|a, b| a.segment.channel == b.segment.channel) {
        match channel {
            [earlier @ .., last] if repeats(earlier, last) => {
                segments.extend(uncut(last.words.clone(), None, &last.segment.channel)?);
            }
            _ => segments.extend(channel.iter().flat_map(|p| phrase(p.segment.clone(), p.text, p.words.clone()))),
        }
    }
    Ok(segments)
}

/// With speakers, version 1 ends on a result that holds every word again.
fn repeats(earlier: &[Part], last: &Part) -> bool {
    let Some(again) = last.words.first().filter(|word| !word.speaker.is_empty()) else { return false };
    let first = earlier.iter().find_map(|part| part.words.first());
    last.text.trim().is_empty() && first.is_none_or(|first| first.speaker.is_empty())
        || first.is_some_and(|first| first.start.is_some() && first.start == again.start && first.text == again.text)
}

fn word(value: &Value) -> Result<Token, ReplyError> {
    // Tags count from 1.
    let tag = Some(value.label("speakerTag")).filter(|tag| tag != "0");
    let label = Some(value.label("speakerLabel")).filter(|label| !label.is_empty());
    let end = duration(value, ["endTime", "endOffset"])?;
    Ok(Token {
        // Protocol buffers leave out a zero.
        start: duration(value, ["startTime", "startOffset"])?.or(end.map(|_| 0.0)),
        end,
        confidence: confidence(value)?,
        speaker: label.or(tag).unwrap_or_default(),
        // Japanese words come as `spelling|reading`.
        ..Token::new(value.text(&["word"])?.split('|').next().unwrap_or_default())
    })
}

/// Zero means that none was set.
fn confidence(value: &Value) -> Result<Option<f64>, ReplyError> {
    Ok(value.number("confidence")?.filter(|&confidence| confidence != 0.0))
}

/// `"1.5s"`, or `{"seconds": "1", "nanos": 500000000}`.
fn duration(holder: &Value, names: [&str; 2]) -> Result<Option<f64>, ReplyError> {
    let Some(value) = names.iter().find_map(|name| holder.field(name)) else { return Ok(None) };
    if value.is_object() {
        return Ok(Some(value.number("seconds")?.unwrap_or(0.0) + value.time("nanos", 1e9)?.unwrap_or(0.0)));
    }
    let seconds = value.as_f64().or_else(|| number(value.as_str()?.trim_end_matches('s')));
    seconds.map(Some).ok_or_else(|| ReplyError::NotATime(quote(&value.to_string())))
}
