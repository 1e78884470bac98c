//! SegLST, the list of segments that CHiME and meeteval use.

use serde_json::Value;

use super::fields::Fields;
use super::{JsonError, ReplyError};
use crate::Markup;
use crate::formats::check_order;
use crate::recordings::{Content, Cut, Parsed};
use crate::segment::{Item, Segment};

pub(super) fn fits(value: &Value) -> bool {
    value[0].field("session_id").is_some() && value[0].field("words").is_some()
}

pub(super) fn read(value: &Value, markup: Markup) -> Result<Parsed, JsonError> {
    let entries = value.as_array().into_iter().flatten().zip(1..);
    let segments =
        entries.map(|(entry, number)| segment(entry, markup).map_err(|cause| JsonError::Segment { number, cause }));
    let content = Content::Named(segments.collect::<Result<_, _>>()?);
    Ok(Parsed { format: "SegLST", cut: Cut::Segments, content, notes: Vec::new() })
}

fn segment(entry: &Value, markup: Markup) -> Result<(String, Segment), ReplyError> {
    entry.field("session_id").ok_or(ReplyError::Missing { holder: "it", field: "session_id" })?;
    let segment = Segment {
        channel: entry.label("channel"),
        speaker: entry.label("speaker"),
        start: entry.number("start_time")?,
        end: entry.number("end_time")?,
        confidence: entry.number("confidence")?,
        items: vec![Item::text(entry.text(&["words"])?, markup)?],
        ..Segment::default()
    };
    segment.span().map_or(Ok(()), |(start, end)| check_order(start, end))?;
    Ok((entry.label("session_id"), segment))
}
