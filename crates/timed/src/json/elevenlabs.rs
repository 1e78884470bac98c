//! ElevenLabs, which lists the spaces and the sound events among the words.

use serde_json::Value;

use super::fields::{Fields, each, uncut, word};
use super::{Segments, Shape};
use crate::segment::Token;

pub(super) const SHAPE: Shape = Shape { name: "ElevenLabs JSON", fits, read };

fn is_transcript(value: &Value) -> bool {
    let words = value.field("words").and_then(Value::as_array);
    value.field("language_code").is_some()
        && words.is_some_and(|words| words.first().is_none_or(|word| word["type"].is_string()))
}

fn fits(reply: &Value) -> bool {
    is_transcript(reply.first("transcripts").unwrap_or(reply))
}

fn read(reply: &Value) -> Segments {
    if is_transcript(reply) {
        read_channel(reply)
    } else {
        Ok(each(reply.list("transcripts")?, read_channel)?.concat())
    }
}

fn read_channel(transcript: &Value) -> Segments {
    let entries = transcript.list("words")?;
    // Languages without spaces have no such entries. Nor has a reply that somebody has thinned out.
    let text = transcript["text"].as_str().unwrap_or_default();
    let spaces_tell =
        entries.iter().any(|entry| entry["type"] == "spacing") || text.contains(misheard_core::is_unspaced);
    let mut words = Vec::new();
    let mut joined = false;
    for entry in entries {
        let mut word = word(entry, &["text"], 1.0)?;
        if entry["type"] == "audio_event" {
            // In square brackets it is a tag, whatever sound it names.
            word.text = format!("[{}]", word.text.trim_matches(['(', ')', '[', ']']));
            joined = false;
        }
        if entry["type"] != "spacing" {
            let confidence = entry.number("logprob")?.map(f64::exp);
            words.push(Token { confidence, speaker: entry.label("speaker_id"), joined, ..word });
        }
        joined = spaces_tell && entry["type"] == "word";
    }
    uncut(words, transcript.field("text"), &transcript.label("channel_index"))
}
