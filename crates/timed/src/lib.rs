//! Internal to misheard. The supported library is the `misheard` crate.
#![doc(hidden)]
#![allow(missing_docs, unused)]
use misheard_core::Transcript;
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct ParseError { pub line: Option<usize>, pub cause: String }
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TimedFormat { Stm, Ctm, Seglst, Srt, Vtt, Nlp, Json }
#[derive(Debug, Default, Clone)]
pub struct Recordings {}
#[derive(Debug, Default, Clone, Copy)]
pub struct Sidecars<'a> { pub entity_tags: Option<&'a str>, pub spoken_forms: Option<&'a str> }
#[derive(Debug, Default, Clone, Copy)]
pub struct Markup { pub alternatives: bool, pub optional_words: bool }
impl Recordings {
    pub fn read(&mut self, format: TimedFormat, name: &str, text: &str, sidecars: Sidecars<'_>, markup: Markup) -> Result<&'static str, ParseError> { todo!() }
    pub fn add_text(&mut self, id: &str, transcript: Transcript) -> Result<(), ParseError> { todo!() }
}
pub fn sniff(head: &str) -> Option<TimedFormat> { None }
pub fn is_known_json(value: &serde_json::Value) -> bool { false }
#[derive(Debug, Default, Clone)]
pub struct Entry { pub id: String, pub transcript: Transcript, pub speaker: String, pub recording: String, pub span: Option<(f64, f64)>, pub columns: Vec<(String, String)> }
#[derive(Debug, Default, Clone)]
pub struct Arranged { pub reference: Vec<Entry>, pub hypotheses: Vec<Vec<Entry>>, pub notes: Vec<String> }
pub fn arrange(reference: Recordings, hypotheses: Vec<Recordings>, whole_recordings: bool) -> Result<Arranged, ParseError> { todo!() }
pub fn parse_markup(transcript: &mut Transcript, markup: Markup) -> Result<(), String> { Ok(()) }
pub fn strip_word_tags(text: &str) -> std::borrow::Cow<'_, str> { text.into() }
pub fn add_reading(transcript: &mut Transcript, other: &Transcript) { todo!() }
pub fn from_segments(segments: &serde_json::Value) -> Result<Transcript, String> { todo!() }
