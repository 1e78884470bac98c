//! IBM Watson Speech to Text, bare or inside an asynchronous job.

use serde_json::Value;

use super::fields::{Fields, Turns, each, phrase};
use super::{ReplyError, Segments, Shape};
use crate::segment::{Segment, Token};

pub(super) const SHAPE: Shape = Shape { name: "IBM Watson JSON", fits, read };

fn is_body(value: &Value) -> bool {
    value.field("result_index").is_some() || value.first("results").is_some_and(|first| first.field("final").is_some())
}

fn fits(reply: &Value) -> bool {
    is_body(reply) || reply.first("results").is_some_and(is_body)
}

fn read(reply: &Value) -> Segments {
    if is_body(reply) { read_body(reply) } else { Ok(each(reply.list("results")?, read_body)?.concat()) }
}

fn read_body(body: &Value) -> Segments {
    let turns = Turns::new(body.list("speaker_labels")?, "from", "speaker")?;
    let mut segments = Vec::new();
    // An interim result is repeated by the final one.
    for result in body.list("results")?.iter().filter(|result| result["final"] != false) {
        let best =
            result.first("alternatives").ok_or(ReplyError::Missing { holder: "a result", field: "alternatives" })?;
        let times = best.list("timestamps")?;
        let confidences = best.list("word_confidence")?;
        let mut words = Vec::new();
        for index in 0..times.len().max(confidences.len()) {
            let [time, confidence] = [times, confidences].map(|list| list.get(index).unwrap_or(&Value::Null));
            let text = time[0].as_str().or(confidence[0].as_str()).ok_or(ReplyError::EmptyWord)?;
            let start = time[1].as_f64();
            let end = time[2].as_f64();
            let confidence = confidence[1].as_f64();
            words.push(Token { start, end, confidence, speaker: turns.at(start), ..Token::new(text) });
        }
        let segment = Segment { confidence: best.number("confidence")?, ..Segment::default() };
        segments.extend(phrase(segment, best.text(&["transcript"])?, words));
    }
    Ok(segments)
}
