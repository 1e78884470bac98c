//! A transcript as plain text, subtitles and CTM. Those with times leave out what has none.

use std::fmt::Write;

use strum::{Display, EnumString, VariantNames};

use crate::Transcript;

#[derive(Clone, Copy, Debug, Default, Display, EnumString, PartialEq, VariantNames)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Format {
    #[default]
    Jsonl,
    Txt,
    Srt,
    Vtt,
    Ctm,
}

pub fn to_txt(transcript: &Transcript) -> String {
    transcript.lines.iter().map(|line| one_line(&transcript.text[line.span.clone()]) + "\n").collect()
}

/// SRT has no escapes, so what a player would take for markup is broken with a word joiner.
pub fn to_srt(transcript: &Transcript) -> String {
    let escape =
        |text: &str| text.replace("-->", "--\u{2060}>").replace('<', "<\u{2060}").replace("{\\", "{\u{2060}\\");
    cues(transcript, ',', escape)
}

pub fn to_vtt(transcript: &Transcript) -> String {
    let escape = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    format!("WEBVTT\n\n{}", cues(transcript, '.', escape))
}

/// Fields are separated by spaces, so an id's become `_`. Punctuation around a word is no part of it.
pub fn to_ctm(transcript: &Transcript, id: &str) -> String {
    let id = one_field(id);
    let mut text = String::new();
    for word in &transcript.words {
        let bare = transcript.text[word.span.clone()].trim_matches(|c| ".,?!;:\"“”«»¿¡()…。，、？！".contains(c));
        let Some((start, end)) = word.start.zip(word.end).filter(|_| !bare.is_empty()) else { continue };
        let bare = one_field(bare);
        let confidence = word.confidence.map(|confidence| format!(" {confidence:.3}")).unwrap_or_default();
        let _ = writeln!(text, "{id} 1 {start:.3} {:.3} {bare}{confidence}", end - start);
    }
    text
}

fn cues(transcript: &Transcript, point: char, escape: impl Fn(&str) -> String) -> String {
    let clock =
        |ms: u64| format!("{:02}:{:02}:{:02}{point}{:03}", ms / 3_600_000, ms / 60_000 % 60, ms / 1000 % 60, ms % 1000);
    let timed =
        transcript.lines.iter().filter_map(|line| Some((&transcript.text[line.span.clone()], line.start?, line.end?)));
    let mut text = String::new();
    for (number, (cue, start, end)) in (1..).zip(timed.filter(|(cue, ..)| !cue.trim().is_empty())) {
        let [start, end] = [start, end].map(|seconds| (seconds * 1000.0).round() as u64);
        let cue = escape(&one_line(cue));
        let _ = write!(text, "{number}\n{} --> {}\n{cue}\n\n", clock(start), clock(end.max(start + 1)));
    }
    text
}

/// With `_` for each space, and for each control character, which could steer a terminal.
pub fn one_field(text: &str) -> String {
    text.replace(|c: char| c.is_whitespace() || c.is_control(), "_")
}

/// With a space for each control character.
pub fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::row::from_segments;

    #[test]
    fn markup_in_a_line_stays_text() {
        let segment = json!({ "text": "<i>&-->", "start": 3661.5, "end": 3662.0 });
        let transcript = from_segments("<i>&-->".into(), &[segment]);
        assert_eq!(to_vtt(&transcript), "WEBVTT\n\n1\n01:01:01.500 --> 01:01:02.000\n&lt;i&gt;&amp;--&gt;\n\n");
        assert!(!to_srt(&transcript).contains("<i>"));
        assert_eq!(to_srt(&transcript).matches("-->").count(), 1);
    }
}
