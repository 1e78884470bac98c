//! AssemblyAI, which counts milliseconds.

use std::collections::BTreeMap;

use serde_json::Value;

use super::fields::{Fields, uncut, uncut_channels, word};
use super::{ReplyError, Segments, Shape};
use crate::error::quote;

pub(super) const SHAPE: Shape = Shape { name: "AssemblyAI JSON", fits, read };

fn fits(reply: &Value) -> bool {
    let marks = ["audio_url", "audio_duration", "acoustic_model"];
    reply.field("status").is_some() && marks.iter().any(|name| reply.field(name).is_some())
}

fn read(reply: &Value) -> Segments {
    let status = reply.label("status");
    if !status.eq_ignore_ascii_case("completed") {
        return Err(ReplyError::Unfinished(quote(&status)));
    }
    let mut channels: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for value in reply.list("words")? {
        channels.entry(value.label("channel")).or_default().push(word(value, &["text"], 1000.0)?);
    }
    if channels.is_empty() {
        return uncut(Vec::new(), reply.field("text"), "");
    }
    Ok(uncut_channels(channels))
}
