//! Brings a row's `segments` and their `words` into line with its corrected text.
//!
//! The three may differ in spacing and punctuation, so places are counted in letters.

use std::ops::Range;

use serde_json::Value;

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

/// Makes the changes in a list of segments that spell the text as it was. Returns false, with nothing changed, if
/// they spell another. New words share the time of those they replace, and have the least of their confidences.
pub fn mend_segments(segments: &mut [Value], original: &str, corrected: &Corrected) -> bool {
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
        let places = Vec::from_iter(text.match_indices(is_letter).map(|(at, letter)| at..at + letter.len()));
        let own = self.letters.start.saturating_sub(offset)..places.len().min(self.letters.end - offset);
        let Some((first, last)) = places.get(own).and_then(|own| own.first().zip(own.last())) else {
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
        let new = share_out(old, &text);
        words.splice(touched, new);
    }
}

/// The words of `text`, with the fields of the `old` ones.
fn share_out(old: &[Value], text: &str) -> Vec<Value> {
    let parts = Vec::from_iter(text.split_whitespace());
    let time = old[0]["start"].as_f64().zip(old[old.len() - 1]["end"].as_f64());
    let total = parts.iter().map(|part| part.chars().count()).sum::<usize>() as f64;
    let mut passed = 0.0;
    // OpenAI's Whisper keeps the space before each word.
    let space = if text.starts_with(' ') { " " } else { "" };
    let words = parts.iter().enumerate().map(|(at, part)| {
        let is_one_for_one = old.len() == parts.len();
        let mut word = old[if is_one_for_one { at } else { 0 }].clone();
        let key = text_key(&word);
        word[key] = format!("{space}{part}").into();
        if at > 0 {
            word.as_object_mut().and_then(|fields| fields.shift_remove("joined"));
        }
        if is_one_for_one {
            return word;
        }
        for key in ["confidence", "probability", "score"] {
            if let Some(least) = old.iter().filter_map(|word| word[key].as_f64()).reduce(f64::min) {
                word[key] = least.into();
            }
        }
        if let Some((start, end)) = time {
            let moment = |passed: f64| ((start + (end - start) * passed / total) * 1000.0).round() / 1000.0;
            word["start"] = moment(passed).into();
            passed += part.chars().count() as f64;
            word["end"] = moment(passed).into();
        }
        word
    });
    words.collect()
}
