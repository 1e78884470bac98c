//! Words to lines of a caption's size, broken where the speaker broke off.

use misheard_core::ends_sentence;
use misheard_transcript::{self as transcript, Transcript, add_line, add_word, to_thousandths};
use serde::{Deserialize, Serialize};

use crate::word::thousandths;
use crate::{Word, join_words};

/// Two rows of a subtitle.
const MAX_LETTERS: usize = 84;
const MAX_SECONDS: f64 = 8.0;
const PAUSE: f64 = 1.0;
/// After this many seconds a row is over, even if its last line is `continued`.
pub const MAX_PAUSE_IN_ROW: f64 = 2.0;
/// A row that is this full, or half full at a comma, has no room for the next line of a stream.
const FULL: f64 = 0.8;
/// Words on each side that count toward the confidence of a part of a row.
const NEIGHBOURS: usize = 3;
const COMMAS: [char; 5] = [',', ';', ':', '，', '、'];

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
    /// The next line goes on in the same row, as a part of the same sentence.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub continued: bool,
}

impl Line {
    /// Its confidence is the mean of its words', which is the share of them expected to be right.
    pub fn new(words: Vec<Word>) -> Self {
        Self {
            start: words.first().map_or(0.0, |word| word.start),
            end: words.last().map_or(0.0, |word| word.end),
            text: join_words(&words),
            confidence: mean_confidence(&words),
            words,
            continued: false,
        }
    }

    /// As it is after being written and read.
    pub fn rounded(mut self) -> Self {
        let of_words = self.words.iter_mut().flat_map(|word| [&mut word.start, &mut word.end, &mut word.confidence]);
        for value in of_words.chain([&mut self.start, &mut self.end, &mut self.confidence]) {
            *value = to_thousandths(*value);
        }
        self
    }

    pub fn later_by(mut self, seconds: f64) -> Self {
        self.words.iter_mut().for_each(|word| word.shift(seconds));
        Self { confidence: self.confidence, continued: self.continued, ..Self::new(self.words) }
    }
}

fn mean_confidence(words: &[Word]) -> f64 {
    words.iter().map(|word| word.confidence).sum::<f64>() / words.len().max(1) as f64
}

/// The row that a stream is filling. Words are final a few at a time, and a reader wants them a sentence at a time.
#[derive(Default)]
pub(crate) struct Row(Vec<Word>);

impl Row {
    /// The lines of `words`, which have just become final. The words of `draft` follow them.
    pub fn add(&mut self, words: &[Word], draft: &[Word]) -> Vec<Line> {
        // The word that was expected to go on with the row may never have come.
        if self.0.last().zip(words.first()).is_some_and(|(last, next)| next.start - last.end >= MAX_PAUSE_IN_ROW) {
            self.0.clear();
        }
        let mut lines = into_lines(words);
        let all = [words, draft].concat();
        let mut later = &all[..];
        let count = lines.len();
        for (index, line) in lines.iter_mut().enumerate() {
            later = &later[line.words.len()..];
            let first = self.0.len().saturating_sub(NEIGHBOURS);
            self.0.extend_from_slice(&line.words);
            line.continued = index + 1 == count && later.first().is_some_and(|next| self.has_room_for(next));
            // The mean of two or three words would hide every hard name. A draft's last word may be half said.
            let after = if line.continued { NEIGHBOURS.min(later.len() - 1) } else { 0 };
            line.confidence = mean_confidence(&[&self.0[first..], &later[..after]].concat());
            if !line.continued {
                self.0.clear();
            }
        }
        lines
    }

    fn has_room_for(&self, next: &Word) -> bool {
        let last = &self.0[self.0.len() - 1];
        let letters = join_words(&self.0).chars().count() as f64;
        let filled = (letters / MAX_LETTERS as f64).max((last.end - self.0[0].start) / MAX_SECONDS);
        let limit = if last.text.ends_with(COMMAS) { 0.5 } else { FULL };
        filled < limit && !ends_sentence(&last.text) && next.start - last.end < PAUSE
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
        let comma = words[count - 1].text.ends_with(COMMAS);
        let leaves_a_stub = words.len() - count < 3;
        words[count].start - words[count - 1].end + 0.3 * f64::from(comma) - 0.5 * f64::from(leaves_a_stub)
    };
    (fitting.div_ceil(2)..=fitting).max_by(|a, b| merit(a).total_cmp(&merit(b))).unwrap_or(fitting)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_lines_continue_a_row_until_its_sentence_ends_and_share_their_confidence() {
        let word = |(at, text): (u8, &str)| Word {
            text: text.into(),
            start: f64::from(at) / 4.0,
            end: f64::from(at + 1) / 4.0,
            confidence: if text == "Okonkwo" { 0.0 } else { 1.0 },
            joined: false,
        };
        let words = Vec::from_iter((0..).zip("Ask Okonkwo about it now. Then go on".split(' ')).map(word));
        let mut row = Row::default();
        let lines = [row.add(&words[..2], &words[2..5]), row.add(&words[2..6], &words[6..]), row.add(&words[6..], &[])];
        let lines = Vec::from_iter(lines.iter().flatten().map(|line| (&*line.text, line.continued, line.confidence)));
        let expected =
            [("Ask Okonkwo", true, 0.75), ("about it now.", false, 0.8), ("Then", true, 1.0), ("go on", false, 1.0)];
        assert_eq!(lines, expected);
    }
}
