//! AWS Transcribe. Numbers are strings, and punctuation marks are items without times.

use serde_json::Value;

use super::fields::{Fields, Turns, each, push_word, uncut};
use super::{ReplyError, Segments, Shape};
use crate::segment::Token;

pub(super) const SHAPE: Shape =
    Shape { name: "AWS Transcribe JSON", fits: |reply| reply["results"].field("transcripts").is_some(), read };

fn read(reply: &Value) -> Segments {
    let results = &reply["results"];
    let turns = Turns::new(results["speaker_labels"].list("segments")?, "start_time", "speaker_label")?;
    let channels = results["channel_labels"].list("channels")?;
    if channels.is_empty() {
        let text = results.first("transcripts").and_then(|first| first.field("transcript"));
        return uncut(words(results, &turns)?, text, "");
    }
    Ok(each(channels, |channel| uncut(words(channel, &turns)?, None, &channel.label("channel_label")))?.concat())
}

fn words(holder: &Value, turns: &Turns) -> Result<Vec<Token>, ReplyError> {
    let mut words = Vec::new();
    for item in holder.list("items")? {
        let best =
            item.first("alternatives").ok_or(ReplyError::Missing { holder: "an item", field: "alternatives" })?;
        let start = item.number("start_time")?;
        let speaker = item.label("speaker_label");
        let word = Token {
            start,
            end: item.number("end_time")?,
            confidence: best.number("confidence")?,
            speaker: if speaker.is_empty() { turns.at(start) } else { speaker },
            ..Token::new(best.text(&["content"])?)
        };
        push_word(&mut words, word, item["type"] == "punctuation");
    }
    Ok(words)
}
