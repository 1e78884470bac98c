//! Words to lines of a caption's size, broken where the speaker broke off.

use misheard_core::ends_sentence;
use misheard_transcript::{self as transcript, Transcript, add_line, add_word};
use serde::{Deserialize, Serialize};

use crate::word::thousandths;
use crate::{Word, join_words};

/// Two rows of a subtitle.
const MAX_LETTERS: usize = 84;
const MAX_SECONDS: f64 = 8.0;
const PAUSE: f64 = 1.0;

/// A draft or a final line of a stream. Live captions store these, so the fields keep their names.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub struct Line {
    #[serde(serialize_with = "thousandths")]
    pub start: f64,
    #[serde(serialize_with = "thousandths")]
    pub end: f64,
    pub text: String,
    #[serde(serialize_with = "thousandths")]
    pub confidence: f64,
    pub words: Vec<Word>,
}

impl Line {
    /// Its confidence is the mean of its words', which is the share of them expected to be right.
    pub fn new(words: Vec<Word>) -> Self {
        Self {
            start: words.first().map_or(0.0, |word| word.start),
            end: words.last().map_or(0.0, |word| word.end),
            text: join_words(&words),
            confidence: words.iter().map(|word| word.confidence).sum::<f64>() / words.len().max(1) as f64,
            words,
        }
    }

    pub fn later_by(mut self, seconds: f64) -> Self {
        self.words.iter_mut().for_each(|word| word.shift(seconds));
        Self::new(self.words)
    }
}

pub fn to_transcript(lines: &[Line]) -> Transcript {
    let mut whole = Transcript::default();
    for line in lines {
        let is_joined = line.words.first().is_some_and(|first| first.joined);
        if !is_joined && !whole.text.is_empty() && !line.text.is_empty() {
            whole.text.push(' ');
        }
        whole.text.push_str(&line.text);
        let [start, end, confidence] = [line.start, line.end, line.confidence].map(Some);
        add_line(&mut whole, &line.text, transcript::Line { start, end, confidence, ..Default::default() });
        for word in &line.words {
            let [start, end, confidence] = [word.start, word.end, word.confidence].map(Some);
            add_word(&mut whole, &word.text, transcript::Word { start, end, confidence, ..Default::default() });
        }
    }
    whole
}

pub fn into_lines(words: &[Word]) -> Vec<Line> {
    let mut lines = Vec::new();
    for mut rest in words.chunk_by(|a, b| !ends_sentence(&a.text) && b.start - a.end < PAUSE) {
        while !rest.is_empty() {
            let (line, later) = rest.split_at(first_line(rest));
            lines.push(Line::new(line.to_vec()));
            rest = later;
        }
    }
    lines
}

/// How many words the first line of a sentence takes.
fn first_line(words: &[Word]) -> usize {
    let mut letters = 0;
    let fits = |word: &&Word| {
        letters += word.text.chars().count() + usize::from(!word.joined);
        letters <= MAX_LETTERS + 1 && word.end - words[0].start <= MAX_SECONDS
    };
    let fitting = words.iter().take_while(fits).count().max(1);
    if fitting == words.len() {
        return fitting;
    }
    let merit = |&count: &usize| {
        let comma = words[count - 1].text.ends_with([',', ';', ':', '，', '、']);
        let leaves_a_stub = words.len() - count < 3;
        words[count].start - words[count - 1].end + 0.3 * f64::from(comma) - 0.5 * f64::from(leaves_a_stub)
    };
    (fitting.div_ceil(2)..=fitting).max_by(|a, b| merit(a).total_cmp(&merit(b))).unwrap_or(fitting)
}
