//! The pipeline of Transformers, whose `chunks` are segments or words, and insanely-fast-whisper, which adds `speakers`.

use serde_json::Value;

use super::fields::{Fields, each};
use super::split_words::{Part, into_segments};
use super::{Segments, Shape};
use crate::locate::locate;
use crate::segment::{Segment, Token, cut_lines};

pub(super) const SHAPE: Shape = Shape { name: "Transformers JSON", fits, read };

fn fits(reply: &Value) -> bool {
    reply["chunks"]
        .as_array()
        .is_some_and(|chunks| chunks.first().map_or(reply["text"].is_string(), |first| first["timestamp"].is_array()))
}

fn read(reply: &Value) -> Segments {
    let has_speakers = reply.first("speakers").is_some_and(|first| first["text"].is_string());
    let parts = each(reply.list(if has_speakers { "speakers" } else { "chunks" })?, |chunk| {
        let start = chunk["timestamp"][0].as_f64();
        let end = chunk["timestamp"][1].as_f64();
        let segment = Segment { speaker: chunk.label("speaker"), start, end, ..Segment::default() };
        Ok(Part { segment, text: chunk.text(&["text"])?.to_owned(), words: Vec::new() })
    })?;
    let text = reply["text"].as_str().unwrap_or_default();
    let are_words = parts.iter().all(|part| part.text.split_whitespace().count() <= 1) && !text.trim().is_empty();
    if !are_words {
        return Ok(into_segments(parts, false));
    }
    let word = |Part { segment, text, .. }: Part| Token {
        start: segment.start,
        end: segment.end,
        speaker: segment.speaker,
        ..Token::new(&text)
    };
    Ok(cut_lines(locate(text, parts.into_iter().map(word).collect()), ""))
}
