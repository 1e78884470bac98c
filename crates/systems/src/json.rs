//! The JSON that a server or a command answers with.

use misheard_core::bench::FailureKind;
use misheard_formats::Response;
use misheard_transcript::row::from_segments;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Command, Reply};

#[derive(Debug, thiserror::Error)]
enum BadReply {
    #[error(transparent)]
    Syntax(#[from] serde_json::Error),
    #[error(transparent)]
    Prediction(#[from] misheard_formats::TurnError),
    #[error("the reply has no `text`")]
    NoText,
}

/// The start of a text that went wrong, on one line.
pub fn excerpt(text: &str) -> String {
    format!("{:.300}", Vec::from_iter(text.split_whitespace().take(100)).join(" "))
}

/// OpenAI's `json` and `verbose_json`, a transcript row, or a prediction row.
pub fn from_json(body: &str) -> Reply {
    read(body).unwrap_or_else(|cause| Reply::failed(FailureKind::BadReply, format!("{cause}: {}", excerpt(body))))
}

fn read(body: &str) -> Result<Reply, BadReply> {
    let value: Value = serde_json::from_str(body)?;
    let response = match value.as_object().map(Response::of).transpose() {
        // In a transcript, a key such as `command` may mean anything.
        Err(_) if value["text"].is_string() && value.get("intent").is_none() => None,
        read => read?.flatten(),
    };
    let text = value["text"].as_str().map(|text| text.trim().to_owned());
    let text = text.or_else(|| response.as_ref()?.said.text.clone());
    if text.is_none() && response.is_none() {
        return Err(BadReply::NoText);
    }
    Ok(Reply {
        transcript: text.map(|text| from_segments(text, &segments(&value))),
        cuts: value.get("cut").and_then(|cuts| Vec::deserialize(cuts).ok()),
        command: response.as_ref().map(Command::of_response),
        ..Reply::default()
    })
}

fn list<'a>(value: &'a Value, key: &str) -> &'a [Value] {
    value[key].as_array().map_or(&[], Vec::as_slice)
}

/// With each word inside its segment; OpenAI lists them beside the segments.
fn segments(reply: &Value) -> Vec<Value> {
    let timed = |item: &Value| {
        let either = |keys: [&str; 2]| keys.iter().find_map(|key| item.get(key)).cloned();
        let text = either(["text", "word"]);
        let confidence = either(["confidence", "probability"]);
        json!({ "start": item["start"], "end": item["end"], "text": text, "confidence": confidence })
    };
    let mut loose = list(reply, "words");
    let whole = [json!({ "text": reply["text"] })];
    let given = Some(list(reply, "segments")).filter(|given| !given.is_empty() || loose.is_empty()).unwrap_or(&whole);
    let segment = |(at, segment): (usize, &Value)| {
        let next = given.get(at + 1).and_then(|next| next["start"].as_f64()).unwrap_or(f64::INFINITY);
        let own;
        (own, loose) = loose.split_at(loose.partition_point(|word| word["start"].as_f64() < Some(next)));
        let mut written = timed(segment);
        ["speaker", "channel"].into_iter().for_each(|key| written[key] = segment[key].clone());
        written["words"] =
            Some(list(segment, "words")).filter(|words| !words.is_empty()).unwrap_or(own).iter().map(timed).collect();
        written
    };
    given.iter().enumerate().map(segment).collect()
}
