//! Words to lines of a caption's size, broken where the speaker broke off.

use crate::{Line, Word};

/// Two rows of a subtitle.
const MAX_LETTERS: usize = 84;
const LONGEST: f64 = 8.0;
const PAUSE: f64 = 1.0;

pub(crate) fn ends_sentence(word: &Word) -> bool {
    let text = word.text.trim_end_matches(['"', '\'', '”', '’', '»', ')', '」']);
    // "Mr." and "J." end nothing, and short words with a capital are seldom last.
    let is_title = text.ends_with('.') && text.starts_with(char::is_uppercase) && text.chars().count() <= 4;
    text.ends_with(['.', '?', '!', '…', '。', '？', '！', '।', '؟']) && !is_title
}

pub(crate) fn into_lines(words: &[Word]) -> Vec<Line> {
    let mut lines = Vec::new();
    for mut rest in words.chunk_by(|a, b| !ends_sentence(a) && b.start - a.end < PAUSE) {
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
        letters <= MAX_LETTERS + 1 && word.end - words[0].start <= LONGEST
    };
    let most = words.iter().take_while(fits).count().max(1);
    if most == words.len() {
        return most;
    }
    let merit = |&count: &usize| {
        let comma = words[count - 1].text.ends_with([',', ';', ':', '，', '、']);
        let leaves_a_stub = words.len() - count < 3;
        words[count].start - words[count - 1].end + 0.3 * f64::from(comma) - 0.5 * f64::from(leaves_a_stub)
    };
    (most.div_ceil(2)..=most).max_by(|a, b| merit(a).total_cmp(&merit(b))).unwrap_or(most)
}
