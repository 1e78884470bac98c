//! Azure Speech: batch, fast and short-audio transcription. The display form is the text.

use serde_json::Value;

use super::fields::{Fields, each, phrase};
use super::{ReplyError, Segments, Shape};
use crate::error::quote;
use crate::segment::{Segment, Token};

pub(super) const SHAPE: Shape = Shape { name: "Azure JSON", fits, read };

const TICKS_PER_SECOND: f64 = 1e7;

fn fits(reply: &Value) -> bool {
    ["recognizedPhrases", "combinedPhrases", "RecognitionStatus"].iter().any(|name| reply.field(name).is_some())
}

fn read(reply: &Value) -> Segments {
    if reply.field("RecognitionStatus").is_some() {
        return read_phrase(reply);
    }
    let name = if reply.field("recognizedPhrases").is_some() { "recognizedPhrases" } else { "phrases" };
    reply.field(name).ok_or(ReplyError::Missing { holder: "it", field: "phrases" })?;
    Ok(each(reply.list(name)?, read_phrase)?.concat())
}

fn read_phrase(value: &Value) -> Segments {
    match value.label("recognitionStatus").as_str() {
        "" | "Success" | "0" => {}
        "NoMatch" | "InitialSilenceTimeout" | "BabbleTimeout" => return Ok(Vec::new()),
        status => return Err(ReplyError::Failed(quote(status))),
    }
    let best = value.first("nBest").unwrap_or(value);
    let words = if best.field("displayWords").is_some() { "displayWords" } else { "words" };
    let words = each(best.list(words)?, |word| {
        let (start, end) = span(word)?;
        let confidence = word.number("confidence")?;
        Ok(Token { start, end, confidence, ..Token::new(word.text(&["displayText", "word", "text"])?) })
    })?;
    let (start, end) = span(value)?;
    let channel = value.label("channel");
    let speaker = value.label("speaker");
    let confidence = best.number("confidence")?;
    let segment = Segment { channel, speaker, start, end, confidence, ..Segment::default() };
    Ok(phrase(segment, best.text(&["display", "displayText", "text", "lexical"])?, words))
}

fn span(value: &Value) -> Result<(Option<f64>, Option<f64>), ReplyError> {
    for (offset, duration, per_second) in [
        ("offsetInTicks", "durationInTicks", TICKS_PER_SECOND),
        ("offsetMilliseconds", "durationMilliseconds", 1000.0),
        ("Offset", "Duration", TICKS_PER_SECOND),
    ] {
        if let Some(start) = value.time(offset, per_second)? {
            return Ok((Some(start), value.time(duration, per_second)?.map(|duration| start + duration)));
        }
    }
    Ok((None, None))
}
