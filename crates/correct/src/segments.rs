//! Brings a row's `segments` and their `words` into line with its corrected text.
//!
//! They are edited as JSON, since a row may come from any recogniser, and its other fields must stay.
//! The three may differ in spacing and punctuation, so positions are counted in letters.

use std::ops::Range;

use misheard_transcript::{Timing, Transcript, retime, row};
use serde_json::{Value, json};

use crate::Corrected;
use crate::word::is_letter;

/// A correction, among the letters of the text before it was corrected.
struct Edit<'a> {
    letters: Range<usize>,
    from: &'a str,
    to: &'a str,
}

fn letters(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|&c| is_letter(c))
}

fn text_key(item: &Value) -> &'static str {
    if item["word"].is_string() { "word" } else { "text" }
}

fn text_of(item: &Value) -> &str {
    item[text_key(item)].as_str().unwrap_or_default()
}

impl Corrected {
    /// The corrected text, with the lines, speakers and times of the `original`.
    pub fn transcript(&self, original: &Transcript) -> Transcript {
        if self.corrections.is_empty() {
            return original.clone();
        }
        let mut segments = Vec::from_iter(row::segments(original).iter().map(|segment| json!(segment)));
        if !correct_segments(&mut segments, &original.text, self) {
            segments.clear();
        }
        row::from_segments(self.text.clone(), &segments)
    }
}

/// Makes the changes in a list of segments that spell the text as it was. Returns false, with nothing changed, if
/// they spell another.
pub fn correct_segments(segments: &mut [Value], original: &str, corrected: &Corrected) -> bool {
    let is_spelt = |text: &str, items: &[Value]| letters(text).eq(items.iter().flat_map(|item| letters(text_of(item))));
    if !is_spelt(original, segments) {
        return false;
    }
    let mut rest = corrected.text.chars();
    let mut read = 0;
    let mut at = 0;
    let mut edits = Vec::new();
    for correction in &corrected.corrections {
        at += rest.by_ref().take(correction.start - read).filter(|&c| is_letter(c)).count();
        rest.by_ref().take(correction.end - correction.start).for_each(drop);
        let end = at + letters(&correction.from).count();
        edits.push(Edit { letters: at..end, from: &correction.from, to: &correction.to });
        read = correction.end;
        at = end;
    }
    let mut start = 0;
    for segment in segments.iter_mut() {
        let text = text_of(segment).to_owned();
        let end = start + letters(&text).count();
        let own = &edits[edits.partition_point(|edit| edit.letters.end <= start)..];
        let own = &own[..own.partition_point(|edit| edit.letters.start < end)];
        if !own.is_empty() {
            let key = text_key(segment);
            segment[key] = own.iter().rev().fold(text.clone(), |text, edit| edit.apply(&text, start)).into();
            if let Some(words) =
                segment.get_mut("words").and_then(Value::as_array_mut).filter(|words| is_spelt(&text, words))
            {
                own.iter().rev().for_each(|edit| edit.apply_to_words(words, start));
            }
        }
        start = end;
    }
    true
}

impl Edit<'_> {
    /// `offset` is the number of letters before `text`. An edit that began before it only takes letters away.
    fn apply(&self, text: &str, offset: usize) -> String {
        let positions = Vec::from_iter(text.match_indices(is_letter).map(|(at, letter)| at..at + letter.len()));
        let own = self.letters.start.saturating_sub(offset)..positions.len().min(self.letters.end - offset);
        let Some((first, last)) = positions.get(own).and_then(|own| own.first().zip(own.last())) else {
            return text.to_owned();
        };
        // The marks around the letters are already there.
        let is_mark = |c| !is_letter(c);
        let lead = &self.from[..self.from.len() - self.from.trim_start_matches(is_mark).len()];
        let trail = &self.from[self.from.trim_end_matches(is_mark).len()..];
        let to = self.to.strip_prefix(lead).unwrap_or(self.to);
        let to = if self.letters.start < offset { "" } else { to.strip_suffix(trail).unwrap_or(to) };
        [&text[..first.start], to, &text[last.end..]].concat()
    }

    fn apply_to_words(&self, words: &mut Vec<Value>, mut offset: usize) {
        let mut touched = None::<Range<usize>>;
        let mut first_offset = offset;
        for (at, word) in words.iter().enumerate() {
            let end = offset + letters(text_of(word)).count();
            if offset < self.letters.end && self.letters.start < end {
                first_offset = if touched.is_none() { offset } else { first_offset };
                touched = Some(touched.map_or(at, |touched| touched.start)..at + 1);
            }
            offset = end;
        }
        let Some(touched) = touched else { return };
        let old = &words[touched.clone()];
        let text = self.apply(&Vec::from_iter(old.iter().map(text_of)).join(" "), first_offset);
        let new = replace_words(old, &text);
        words.splice(touched, new);
    }
}

/// The words of `text`, with the fields of the `old` ones.
fn replace_words(old: &[Value], text: &str) -> Vec<Value> {
    let new = Vec::from_iter(text.split_whitespace());
    let key = confidence_key(old);
    let timings = Vec::from_iter(old.iter().map(|word| {
        let [start, end, confidence] = ["start", "end", key].map(|key| word[key].as_f64());
        Timing { start, end, confidence }
    }));
    // OpenAI's Whisper keeps the space before each word.
    let space = if text.starts_with(' ') { " " } else { "" };
    let words = new.iter().zip(retime(&timings, &new)).enumerate().map(|(at, (text, timing))| {
        let mut word = old[if old.len() == new.len() { at } else { 0 }].clone();
        let text_key = text_key(&word);
        word[text_key] = format!("{space}{text}").into();
        if at > 0 {
            word.as_object_mut().and_then(|fields| fields.shift_remove("joined"));
        }
        for (key, value) in [("start", timing.start), ("end", timing.end), (key, timing.confidence)] {
            if value.is_some() && value != word[key].as_f64() {
                word[key] = value.into();
            }
        }
        word
    });
    words.collect()
}

fn confidence_key(words: &[Value]) -> &'static str {
    let is_used = |key: &&str| words.iter().any(|word| word[key].is_number());
    ["confidence", "probability", "score"].into_iter().find(is_used).unwrap_or("confidence")
}
