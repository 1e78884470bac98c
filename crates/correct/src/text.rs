//! Corrects stored text, and says where each change lies.

use std::ops::Range;

use misheard_core::Transcript;
use serde::{Deserialize, Serialize};

use crate::{Corrector, HypothesisWord, Layer};

/// A change that was made. Putting `from` in the place of `start..end`, last change first, gives the text back.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Correction {
    pub from: String,
    pub to: String,
    pub layer: Layer,
    pub reason: String,
    /// Where `to` lies in the corrected text, in Unicode code points.
    pub start: usize,
    pub end: usize,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Corrected {
    pub text: String,
    pub corrections: Vec<Correction>,
}

/// Where the words that white space parts lie in `text`.
fn word_spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.split_whitespace().map(|word| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        start..start + word.len()
    })
}

impl Corrector {
    /// Corrects plain text, line by line.
    pub fn correct_text(&mut self, text: &str) -> Corrected {
        self.correct_transcript(&Transcript { text: text.to_owned(), ..Transcript::default() })
    }

    /// Corrects each turn of a transcript, with its words' confidences. All else in its text stays as it is.
    pub fn correct_transcript(&mut self, transcript: &Transcript) -> Corrected {
        let text = transcript.text.as_str();
        // A recogniser may end a segment in the middle of a name, so only another voice starts a new line.
        let voice_of = |span: &Range<usize>| {
            let line = transcript.lines.get(transcript.lines.partition_point(|line| line.span.end <= span.start));
            line.map(|line| (&line.speaker, line.channel))
        };
        let spans = Vec::from_iter(word_spans(text));
        let mut corrected = Corrected::default();
        let mut copied = 0;
        let mut length = 0;
        for line in spans.chunk_by(|a, b| voice_of(a) == voice_of(b) && !text[a.end..b.start].contains('\n')) {
            let hypothesis = line.iter().map(|span| {
                let from = transcript.words.partition_point(|word| word.span.end <= span.start);
                let within = transcript.words[from..].iter().take_while(|word| word.span.start < span.end);
                HypothesisWord {
                    text: &text[span.clone()],
                    confidence: within.filter_map(|word| word.confidence).reduce(f64::min),
                }
            });
            for change in self.correct(&Vec::from_iter(hypothesis)) {
                let span = line[change.words.start].start..line[change.words.end - 1].end;
                let kept = &text[copied..span.start];
                corrected.text.extend([kept, &change.to]);
                let start = length + kept.chars().count();
                copied = span.end;
                length = start + change.to.chars().count();
                let from = text[span].to_owned();
                let to = change.to;
                corrected.corrections.push(Correction {
                    from,
                    to,
                    layer: change.layer,
                    reason: change.reason,
                    start,
                    end: length,
                });
            }
        }
        corrected.text.push_str(&text[copied..]);
        corrected
    }
}
