//! Speechmatics, in its first format (`words`) and its second (`results`).

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::fields::{Fields, Turns, push_word, uncut, uncut_channels};
use super::{ReplyError, Segments, Shape};
use crate::segment::Token;

pub(super) const SHAPE: Shape = Shape { name: "Speechmatics JSON", fits, read };

fn fits(reply: &Value) -> bool {
    let has = |name| reply.field(name).is_some();
    has("format") && (has("job") || has("metadata")) && (has("words") || has("results"))
}

fn read(reply: &Value) -> Segments {
    if reply.field("results").is_some() { read_results(reply) } else { read_words(reply) }
}

fn read_words(reply: &Value) -> Segments {
    let turns = Turns::new(reply.list("speakers")?, "time", "name")?;
    let mut words = Vec::new();
    for value in reply.list("words")? {
        let text = value.text(&["name"])?;
        let start = value.number("time")?;
        let end = start.zip(value.number("duration")?).map(|(start, duration)| start + duration);
        let word =
            Token { start, end, confidence: value.number("confidence")?, speaker: turns.at(start), ..Token::new(text) };
        push_word(&mut words, word, matches!(text, "." | "," | "?" | "!"));
    }
    uncut(words, None, "")
}

fn read_results(reply: &Value) -> Segments {
    let mut channels: BTreeMap<_, Vec<Token>> = BTreeMap::new();
    let is_unspaced = reply["metadata"]["language_pack_info"]["word_delimiter"] == "";
    // The channels whose last mark attaches to the word that is to come.
    let mut attaching = BTreeSet::new();
    for result in reply.list("results")?.iter().filter(|result| result["type"] != "speaker_change") {
        let best =
            result.first("alternatives").ok_or(ReplyError::Missing { holder: "a result", field: "alternatives" })?;
        let word = Token {
            start: result.number("start_time")?,
            end: result.number("end_time")?,
            confidence: best.number("confidence")?,
            // "UU" is an unknown speaker.
            speaker: Some(best.label("speaker")).filter(|speaker| speaker != "UU").unwrap_or_default(),
            ..Token::new(best.text(&["content"])?)
        };
        let channel = result.label("channel");
        let usual = if result["type"] == "punctuation" { "previous" } else { "none" };
        let attaches_to = result["attaches_to"].as_str().unwrap_or(usual);
        let joined = attaching.remove(&channel) || is_unspaced;
        if matches!(attaches_to, "next" | "both") {
            attaching.insert(channel.clone());
        }
        push_word(
            channels.entry(channel).or_default(),
            Token { joined, ..word },
            matches!(attaches_to, "previous" | "both"),
        );
    }
    Ok(uncut_channels(channels))
}
