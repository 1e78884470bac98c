//! Transcripts as plain text, subtitles and CTM.

use std::fmt::Write;

use strum::{Display, EnumString, VariantNames};

use crate::Line;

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

/// The lines of one recording, in each form.
pub struct Writer<'a>(pub &'a [Line]);

impl Writer<'_> {
    pub fn txt(&self) -> String {
        self.0.iter().map(|line| format!("{}\n", one_line(&line.text))).collect()
    }

    /// SRT has no escapes, so what a player would take for markup is broken with a word joiner.
    pub fn srt(&self) -> String {
        self.cues(',', |text| {
            text.replace("-->", "--\u{2060}>").replace('<', "<\u{2060}").replace("{\\", "{\u{2060}\\")
        })
    }

    pub fn vtt(&self) -> String {
        let cues = self.cues('.', |text| text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"));
        format!("WEBVTT\n\n{cues}")
    }

    /// Fields are separated by spaces, so an id's become `_`. Punctuation around a word is no part of it.
    pub fn ctm(&self, id: &str) -> String {
        let id = id.replace(char::is_whitespace, "_");
        let mut text = String::new();
        for word in self.0.iter().flat_map(|line| &line.words) {
            let bare =
                word.text.trim_matches(|c| ".,?!;:\"“”«»¿¡()…。，、？！".contains(c)).replace(char::is_whitespace, "_");
            if !bare.is_empty() {
                let _ = writeln!(
                    text,
                    "{id} 1 {:.3} {:.3} {bare} {:.3}",
                    word.start,
                    word.end - word.start,
                    word.confidence
                );
            }
        }
        text
    }

    fn cues(&self, point: char, escape: impl Fn(&str) -> String) -> String {
        let clock = |ms: u64| {
            format!("{:02}:{:02}:{:02}{point}{:03}", ms / 3_600_000, ms / 60_000 % 60, ms / 1000 % 60, ms % 1000)
        };
        let mut text = String::new();
        for (index, line) in self.0.iter().filter(|line| !line.text.trim().is_empty()).enumerate() {
            let [start, end] = [line.start, line.end].map(|seconds| (seconds * 1000.0).round() as u64);
            let (start, end, cue) = (clock(start), clock(end.max(start + 1)), escape(&one_line(&line.text)));
            let _ = write!(text, "{}\n{start} --> {end}\n{cue}\n\n", index + 1);
        }
        text
    }
}

fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}
