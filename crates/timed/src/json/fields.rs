//! Reading the fields of a reply, and what the readers make of them.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{ReplyError, Segments};
use crate::error::quote;
use crate::formats::number;
use crate::locate::locate;
use crate::segment::{Item, Segment, Token, cut_lines};

pub(super) trait Fields {
    /// A field that is not null. Vendors' client libraries save `startTime` as `start_time` or `StartTime`.
    fn field(&self, name: &str) -> Option<&Value>;

    /// A list that may be absent.
    fn list(&self, name: &'static str) -> Result<&[Value], ReplyError> {
        let Some(value) = self.field(name) else { return Ok(&[]) };
        value.as_array().map(Vec::as_slice).ok_or(ReplyError::NotAList(name))
    }

    /// The first member of a list.
    fn first(&self, name: &str) -> Option<&Value> {
        self.field(name)?.get(0)
    }

    /// The first of these fields that is present, which must be text.
    fn text(&self, names: &'static [&'static str]) -> Result<&str, ReplyError> {
        let text = names.iter().find_map(|name| self.field(name)).and_then(Value::as_str);
        text.ok_or(ReplyError::NoText(names))
    }

    /// A number, which may be written as a string.
    fn number(&self, name: &'static str) -> Result<Option<f64>, ReplyError> {
        let Some(value) = self.field(name) else { return Ok(None) };
        let number = value.as_f64().or_else(|| number(value.as_str()?));
        number.map(Some).ok_or_else(|| ReplyError::NotANumber { field: name, value: quote(&value.to_string()) })
    }

    /// A time in seconds, from a field that counts `per_second` to the second.
    fn time(&self, name: &'static str, per_second: f64) -> Result<Option<f64>, ReplyError> {
        Ok(self.number(name)?.map(|count| count / per_second))
    }

    /// The name or number of a speaker or channel; empty if absent.
    fn label(&self, name: &str) -> String {
        self.field(name)
            .map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned))
            .unwrap_or_default()
    }
}

impl Fields for Value {
    fn field(&self, name: &str) -> Option<&Value> {
        fn letters(name: &str) -> impl Iterator<Item = u8> {
            name.bytes().filter(|&byte| byte != b'_').map(|byte| byte.to_ascii_lowercase())
        }
        let mut fields = self.as_object()?.iter();
        fields.find(|(key, value)| !value.is_null() && letters(key).eq(letters(name))).map(|(_, value)| value)
    }
}

pub(super) fn each<T>(list: &[Value], read: impl FnMut(&Value) -> Result<T, ReplyError>) -> Result<Vec<T>, ReplyError> {
    list.iter().map(read).collect()
}

/// A word with the commonest names for its fields.
pub(super) fn word(value: &Value, text_names: &'static [&'static str], per_second: f64) -> Result<Token, ReplyError> {
    Ok(Token {
        start: value.time("start", per_second)?,
        end: value.time("end", per_second)?,
        confidence: value.number("confidence")?.or(value.number("probability")?).or(value.number("score")?),
        speaker: value.label("speaker"),
        ..Token::new(value.text(text_names)?)
    })
}

/// Fills a segment that the vendor cut. Without a text, the words are the text.
pub(super) fn phrase(segment: Segment, text: &str, words: Vec<Token>) -> Vec<Segment> {
    let items = if words.is_empty() {
        vec![Item::plain(text)]
    } else if text.trim().is_empty() {
        words.into_iter().map(Item::Word).collect()
    } else {
        locate(text, words)
    };
    Segment { items, ..segment }.split_by_speaker()
}

/// Lines for words that the vendor did not cut. `text` is used only if there are no words.
pub(super) fn uncut(words: Vec<Token>, text: Option<&Value>, channel: &str) -> Segments {
    match text.filter(|_| words.is_empty()) {
        Some(text) => Ok(cut_lines([Item::plain(text.as_str().ok_or(ReplyError::NotText)?)], channel)),
        None => Ok(cut_lines(words.into_iter().map(Item::Word), channel)),
    }
}

pub(super) fn uncut_channels(channels: BTreeMap<String, Vec<Token>>) -> Vec<Segment> {
    channels.into_iter().flat_map(|(channel, words)| cut_lines(words.into_iter().map(Item::Word), &channel)).collect()
}

/// Adds a word, or attaches a punctuation mark to the word before it.
pub(super) fn push_word(words: &mut Vec<Token>, word: Token, is_punctuation: bool) {
    match words.last_mut() {
        Some(last) if is_punctuation => last.extend(&word.text),
        _ => words.push(word),
    }
}

/// Speakers that a reply lists apart from its words.
pub(super) struct Turns(Vec<(f64, String)>);

impl Turns {
    pub fn new(turns: &[Value], start: &'static str, speaker: &str) -> Result<Self, ReplyError> {
        let mut turns = each(turns, |turn| Ok((turn.number(start)?.unwrap_or(0.0), turn.label(speaker))))?;
        turns.sort_by(|a, b| a.0.total_cmp(&b.0));
        Ok(Self(turns))
    }

    /// The speaker who last began at or before this time.
    pub fn at(&self, time: Option<f64>) -> String {
        let begun = time.map_or(0, |time| self.0.partition_point(|(start, _)| *start <= time));
        self.0[..begun].last().map(|(_, speaker)| speaker.clone()).unwrap_or_default()
    }
}
