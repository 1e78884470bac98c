//! The JSON that a server or a command answers with.

use misheard_core::bench::FailureKind;
use misheard_formats::{Response, transcript_of_segments};
use misheard_transcript::row::{from_segments, holds_all};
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

/// The same, or `{"error": message}`.
pub fn from_result(result: &str) -> Reply {
    match serde_json::from_str::<Value>(result).unwrap_or_default().get("error") {
        None | Some(Value::Null | Value::Bool(false)) => from_json(result),
        Some(Value::String(message)) if message.is_empty() => from_json(result),
        Some(Value::String(message)) => Reply::failed(FailureKind::Error, excerpt(message)),
        Some(other) => Reply::failed(FailureKind::Error, excerpt(&other.to_string())),
    }
}

fn read(body: &str) -> Result<Reply, BadReply> {
    let value: Value = serde_json::from_str(body)?;
    let response = match value.as_object().map(Response::of).transpose() {
        // In a transcript, a key such as `command` may mean anything.
        Err(_) if value["text"].is_string() && value.get("intent").is_none() => None,
        read => read?.flatten(),
    };
    // whisper.cpp's server breaks its text where it cut a segment, which may be inside a word.
    let joined = |text| transcript_of_segments(&value["segments"], Some(text)).ok().filter(|_| text.contains('\n'));
    let text = value["text"].as_str().map(|text| joined(text).map_or(text.into(), |it| it.text).trim().to_owned());
    let text = text.or_else(|| response.as_ref()?.said.text.clone());
    if text.is_none() && response.is_none() {
        return Err(BadReply::NoText);
    }
    let segments = segments(&value);
    let transcript = text.map(|text| from_segments(text, &segments));
    Ok(Reply {
        given_segments: transcript.as_ref().is_some_and(|it| !holds_all(it, &segments)).then_some(segments),
        transcript,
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_that_a_segment_cuts_stays_one_word() {
        let segments =
            json!([{ "text": " The wea", "start": 0, "end": 1 }, { "text": "ther is cold.", "start": 1, "end": 2 }]);
        let reply = from_json(&json!({ "text": " The wea\nther is cold.\n", "segments": segments }).to_string());
        assert_eq!(reply.text(), Some("The weather is cold."));
    }

    #[test]
    fn bare_words_keep_their_times_and_what_does_not_fit_is_stored_as_given() {
        let word = |word, start: u8| json!({ "word": word, "start": start.to_string(), "end": start + 1 });
        let reply = |last| {
            from_json(
                &json!({ "text": "The weather, 5.", "words": [word("the", 0), word("weather", 1), word(last, 2)] })
                    .to_string(),
            )
        };
        let whole = reply("5");
        let starts = Vec::from_iter(whole.transcript.unwrap().words.iter().map(|word| (word.span.start, word.start)));
        assert_eq!(starts, [(0, Some(0.0)), (4, Some(1.0)), (13, Some(2.0))]);
        assert!(whole.given_segments.is_none());
        assert_eq!(json!(reply("five"))["given_segments"][0]["words"][2]["text"], "five");
    }
}
