//! Whisper and those that follow its layout: whisper-timestamped, WhisperX and OpenAI's API.

use serde_json::Value;

use super::fields::{Fields, each, phrase, word};
use super::split_words::{Part, into_segments};
use super::{ReplyError, Segments, Shape};
use crate::locate::locate;
use crate::segment::{Segment, Timeline, Token, cut_lines};

pub(super) const SHAPE: Shape = Shape { name: "Whisper or OpenAI JSON", fits, read };
pub(super) const WHISPERX: Shape =
    Shape { name: "WhisperX JSON", fits: |reply| reply.field("word_segments").is_some() && fits(reply), read };

/// What OpenAI's API sends when it sends no segments. With any other field, the object may be a table's row.
const API_FIELDS: [&str; 7] = ["text", "task", "language", "duration", "words", "usage", "logprobs"];

fn fits(reply: &Value) -> bool {
    let Some(fields) = reply.as_object() else { return false };
    match reply.field("segments").and_then(Value::as_array) {
        Some(segments) => segments.first().is_none_or(|first| first["text"].is_string() && is_in_seconds(first)),
        None => {
            reply["text"].is_string() && fields.iter().all(|(name, v)| v.is_null() || API_FIELDS.contains(&&**name))
        }
    }
}

/// A `text` among fields of any names, as each server that copies OpenAI's adds its own. A second text makes it a row.
pub(super) fn is_bare_text(reply: &Value) -> bool {
    let is_other_text = |(name, value): (&String, &Value)| {
        value.is_string()
            && ["hyp", "pred", "ref", "asr", "output"].iter().any(|start| name.to_lowercase().starts_with(start))
    };
    let has_segments = reply.list("segments").is_ok_and(|segments| !segments.is_empty());
    reply["text"].is_string()
        && !has_segments
        && reply.as_object().is_some_and(|fields| !fields.iter().any(is_other_text))
}

/// Times under other names would be lost without a word, so they make it another shape.
fn is_in_seconds(segment: &Value) -> bool {
    segment.get("start").is_some() || segment.field("startTime").is_none()
}

fn read(reply: &Value) -> Segments {
    let list = reply.list("segments")?;
    let words = words(reply)?;
    let text = reply["text"].as_str().unwrap_or_default();
    match (list.is_empty(), words.is_empty() || text.trim().is_empty()) {
        (false, _) => segments(list, words, text),
        (true, true) => Ok(phrase(Segment::default(), text, words)),
        (true, false) => Ok(cut_lines(locate(text, words), "")),
    }
}

/// `loose_words` are those that the API lists beside the segments, not in them. `whole` is the text of them all.
pub(super) fn segments(list: &[Value], loose_words: Vec<Token>, whole: &str) -> Segments {
    let segments = each(list, |value| {
        let start = value.number("start")?;
        let end = value.number("end")?;
        let confidence = value.number("confidence")?;
        Ok(Segment { speaker: value.label("speaker"), start, end, confidence, ..Segment::default() })
    })?;
    let mut words = each(list, words)?;
    if words.iter().all(Vec::is_empty) {
        let timeline = Timeline::new(&segments);
        let mut place = 0;
        for word in loose_words {
            place = word.midpoint().map_or(place, |time| timeline.place(time));
            words[place].push(word);
        }
    }
    let mut parts = Vec::new();
    for ((segment, words), value) in segments.into_iter().zip(words).zip(list) {
        let only_words = value.field("text").is_none() && !words.is_empty();
        parts.push(Part { segment, text: if only_words { "" } else { value.text(&["text"])? }.to_owned(), words });
    }
    // whisper.cpp's server puts a line end after each segment, even inside a word.
    let as_cut = String::from_iter(parts.iter().map(|part| part.text.as_str()));
    Ok(into_segments(parts, as_cut.trim() == whole.replace('\n', "").trim()))
}

fn words(holder: &Value) -> Result<Vec<Token>, ReplyError> {
    each(holder.list("words")?, |value| word(value, &["word", "text"], 1.0))
}
