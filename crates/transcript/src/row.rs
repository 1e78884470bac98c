//! A transcript as the `text` and `segments` of a JSON row.

use std::ops::Range;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use crate::locate::locate;
use crate::{Line, Transcript, Word, words_of};

#[derive(Serialize)]
pub struct Segment<'a> {
    start: Option<f64>,
    end: Option<f64>,
    text: &'a str,
    confidence: Option<f64>,
    #[serde(skip_serializing_if = "str::is_empty")]
    speaker: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    channel: Option<u8>,
    words: Vec<SegmentWord<'a>>,
}

#[derive(Serialize)]
struct SegmentWord<'a> {
    text: &'a str,
    start: Option<f64>,
    end: Option<f64>,
    confidence: Option<f64>,
    /// No space parts it from the word before, as in Chinese.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    joined: bool,
}

/// One for each line. Words outside any line make one segment of the whole text.
pub fn segments(transcript: &Transcript) -> Vec<Segment<'_>> {
    let Transcript { text, words, lines, .. } = transcript;
    let word = |index: usize| {
        let Word { ref span, start, end, confidence, .. } = words[index];
        let joined = words[..index].last().is_some_and(|before| before.span.end == span.start);
        SegmentWord { text: &text[span.clone()], start, end, confidence, joined }
    };
    let segment = |line: &Line| Segment {
        start: line.start,
        end: line.end,
        text: &text[line.span.clone()],
        confidence: line.confidence,
        speaker: "",
        channel: line.channel,
        words: words_of(transcript, line).map(word).collect(),
    };
    if lines.is_empty() && !words.is_empty() {
        return vec![segment(&Line { span: 0..text.len(), ..Line::default() })];
    }
    lines.iter().map(|line| Segment { speaker: &line.speaker, ..segment(line) }).collect()
}

/// `text`, with what `segments` and their words tell of it. Those that are not found in it tell nothing.
pub fn from_segments(text: String, segments: &[Value]) -> Transcript {
    let confidence = |item: &Value| number(&item["confidence"]).filter(|value| (0.0..=1.0).contains(value));
    let mut transcript = Transcript { text, ..Transcript::default() };
    let text = &transcript.text;
    for (segment, span) in located(text, 0..text.len(), segments) {
        for (item, span) in located(text, span.clone(), words_in(segment)) {
            let [start, end] = ["start", "end"].map(|key| number(&item[key]));
            transcript.words.push(Word { span, start, end, confidence: confidence(item), ..Word::default() });
        }
        let speaker = match &segment["speaker"] {
            Value::String(name) => name.clone(),
            Value::Number(number) => number.to_string(),
            _ => String::new(),
        };
        transcript.lines.push(Line {
            span,
            start: number(&segment["start"]),
            end: number(&segment["end"]),
            speaker,
            channel: segment["channel"].as_u64().and_then(|channel| channel.try_into().ok()),
            confidence: confidence(segment),
        });
    }
    transcript
}

/// Whether `transcript` has a line for each of `segments`, and each of their words.
pub fn holds_all(transcript: &Transcript, segments: &[Value]) -> bool {
    let words: usize = segments.iter().map(|segment| words_in(segment).len()).sum();
    transcript.lines.len() == segments.len() && transcript.words.len() == words
}

fn located<'a>(text: &str, within: Range<usize>, items: &'a [Value]) -> Vec<(&'a Value, Range<usize>)> {
    let spans = locate(text, within, &Vec::from_iter(items.iter().map(text_of)));
    items.iter().zip(spans).filter_map(|(item, span)| Some((item, span?))).collect()
}

fn words_in(segment: &Value) -> &[Value] {
    segment["words"].as_array().map_or(&[], Vec::as_slice)
}

/// Some servers write their numbers as strings.
fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.parse().ok()).filter(|number| number.is_finite())
}

fn text_of(item: &Value) -> &str {
    item["text"].as_str().unwrap_or_default().trim()
}

/// With [`deserialize`], for `#[serde(flatten, with = "row")]`.
pub fn serialize<S: Serializer>(transcript: &Transcript, serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Row<'a> {
        text: &'a str,
        segments: Vec<Segment<'a>>,
    }
    Row { text: &transcript.text, segments: segments(transcript) }.serialize(serializer)
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Transcript, D::Error> {
    optional::deserialize(deserializer)?.ok_or_else(|| serde::de::Error::missing_field("text"))
}

/// The same for a transcript that may be missing. Its `text` is then null, and empty `segments` are left out.
pub mod optional {
    use super::*;

    pub fn serialize<S: Serializer>(transcript: &Option<Transcript>, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Default, Serialize)]
        struct Row<'a> {
            text: Option<&'a str>,
            #[serde(skip_serializing_if = "Vec::is_empty")]
            segments: Vec<Segment<'a>>,
        }
        let row = transcript.as_ref().map(|it| Row { text: Some(&it.text), segments: segments(it) });
        row.unwrap_or_default().serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Transcript>, D::Error> {
        #[derive(Deserialize)]
        struct Row {
            text: Option<String>,
            #[serde(default)]
            segments: Vec<Value>,
        }
        let row = Row::deserialize(deserializer)?;
        Ok(row.text.map(|text| from_segments(text, &row.segments)))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_row_comes_back_with_its_speakers_channels_times_and_joins() {
        let word = |text, start: f64| json!({ "text": text, "start": start, "end": start + 1.0, "confidence": 0.5 });
        let joined = json!({ "text": "好", "start": null, "end": null, "confidence": null, "joined": true });
        let row = json!({ "text": "No no. 你好", "segments": [
            { "start": 0.0, "end": 2.0, "text": "No no.", "confidence": 0.5, "speaker": "Ada", "channel": 2,
              "words": [word("No", 0.0), word("no.", 1.0)] },
            { "start": null, "end": null, "text": "你好", "confidence": null, "words": [word("你", 3.0), joined] },
        ]});
        let transcript = deserialize(&row).unwrap();
        assert_eq!(transcript.lines[0].speaker, "Ada");
        assert_eq!(transcript.words[1].span, 3..6);
        assert_eq!(serialize(&transcript, serde_json::value::Serializer).unwrap(), row);
    }

    #[test]
    fn what_is_not_in_the_text_is_passed_over() {
        let segments = [
            json!({ "text": "other words", "words": [{ "text": "good" }] }),
            json!({ "text": null }),
            json!({ "text": " good day", "speaker": 0, "confidence": 7, "words": [{ "text": "bad" }, { "text": "day" }] }),
        ];
        let transcript = from_segments("good day".into(), &segments);
        assert_eq!(transcript.lines, [Line { span: 0..8, speaker: "0".into(), ..Line::default() }]);
        assert_eq!(transcript.words, [Word { span: 5..8, ..Word::default() }]);
    }
}
