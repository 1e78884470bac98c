//! Google Cloud Speech-to-Text, versions 1 and 2, bare or inside a finished operation.

use serde_json::{Map, Value};

use super::fields::{Fields, each, phrase, uncut};
use super::{ReplyError, Segments, Shape};
use crate::error::quote;
use crate::formats::number;
use crate::recordings::Content;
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
        || body(reply)["metadata"].field("totalBilledDuration").is_some()
}

/// The results of a batch of version 2, by the address of their audio.
pub(super) fn batch(reply: &Value) -> Option<&Map<String, Value>> {
    let files = body(reply).field("results")?.as_object()?;
    (!files.is_empty() && files.keys().all(|address| address.contains("://"))).then_some(files)
}

pub(super) fn read_batch(files: &Map<String, Value>) -> Result<Content, ReplyError> {
    let mut named = Vec::new();
    for (address, file) in files {
        if let Some(error) =
            file.field("error").filter(|error| error.number("code").ok().flatten().is_some_and(|code| code != 0.0))
        {
            return Err(ReplyError::Failed(quote(&error.label("message"))));
        }
        let transcript = file.field("inlineResult").map(|inline| &inline["transcript"]).or(file.field("transcript"));
        let mut segments = read(transcript.ok_or_else(|| ReplyError::Elsewhere(quote(address)))?)?;
        if files.len() == 1 {
            return Ok(Content::Unnamed(segments));
        }
        // Silence is a recording too.
        segments.resize_with(segments.len().max(1), Segment::default);
        let name = address.rsplit('/').next().unwrap_or(address);
        if named.iter().any(|(other, _)| other == name) {
            return Err(ReplyError::SameName(quote(name)));
        }
        named.extend(segments.into_iter().map(|segment| (name.to_owned(), segment)));
    }
    Ok(Content::Named(named))
}

struct Part<'a> {
    segment: Segment,
    text: &'a str,
    words: Vec<Token>,
    end: Option<f64>,
}

fn read(reply: &Value) -> Segments {
    let mut parts: Vec<Part> = Vec::new();
    let mut segments = Vec::new();
    for result in body(reply).list("results")? {
        let Some(best) = result.first("alternatives") else { continue };
        let segment =
            Segment { channel: result.label("channelTag"), confidence: confidence(best)?, ..Segment::default() };
        let text = if best.field("transcript").is_some() { best.text(&["transcript"])? } else { "" };
        let end = duration(result, ["resultEndTime", "resultEndOffset"])?;
        parts.push(Part { segment, text, words: each(best.list("words")?, word)?, end });
    }
    let has_channels = parts.iter().any(|part| part.segment.channel != parts[0].segment.channel);
    if has_channels
        && parts.iter().flat_map(|part| &part.words).all(|word| word.start.is_none() && word.speaker.is_empty())
    {
        return Ok(in_turns(parts));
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

/// Without word times only the ends of the results tell the order of the channels' turns, or else the reply's order does.
fn in_turns(mut parts: Vec<Part>) -> Vec<Segment> {
    if parts.iter().all(|part| part.end.is_some()) {
        parts.sort_by(|a, b| a.end.unwrap_or(0.0).total_cmp(&b.end.unwrap_or(0.0)));
    }
    let mut start = Some(0.0);
    let turn = |Part { segment, text, words, end }: Part| {
        phrase(
            Segment { start: std::mem::replace(&mut start, end).filter(|_| end.is_some()), end, ..segment },
            text,
            words,
        )
    };
    parts.into_iter().flat_map(turn).collect()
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
