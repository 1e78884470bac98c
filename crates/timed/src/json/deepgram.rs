//! Deepgram. Its utterances and paragraphs only repeat the words of the channels.

use serde_json::Value;

use super::fields::{Fields, each, uncut, word};
use super::{Segments, Shape};

pub(super) const SHAPE: Shape =
    Shape { name: "Deepgram JSON", fits: |reply| reply["results"].field("channels").is_some(), read };

fn read(reply: &Value) -> Segments {
    let mut segments = Vec::new();
    for (index, channel) in reply["results"].list("channels")?.iter().enumerate() {
        let Some(best) = channel.first("alternatives") else { continue };
        let words = each(best.list("words")?, |value| word(value, &["punctuated_word", "word"], 1.0))?;
        segments.extend(uncut(words, best.field("transcript"), &index.to_string())?);
    }
    Ok(segments)
}
