//! Ties timed words to a running text. The text is what gets scored; the words add times and confidences.

use std::ops::Range;

use misheard_core::Transcript;

use crate::segment::{Item, Segment, Token};

/// How many words of the text may be passed over to find a timed word.
const LOOKAHEAD: usize = 4;

/// All of `text`, cut at the words that can be found in it.
pub(crate) fn locate(text: &str, mut words: Vec<Token>) -> Vec<Item> {
    words.retain(|word| !word.text.is_empty());
    let spans = exact_spans(text, &words).unwrap_or_else(|| loose_spans(text, &words));
    interleave(text, 0..text.len(), spans.into_iter().zip(words).filter_map(|(span, word)| Some((span?, word))))
}

/// Takes a transcript apart, so that its words can be dropped by time.
pub(crate) fn take_apart(transcript: Transcript) -> Vec<Segment> {
    let Transcript { text, words, lines, pieces } = &transcript;
    let letters = |text: &str| text.chars().filter(|c| !c.is_whitespace()).count();
    let in_lines: usize = lines.iter().map(|line| letters(&text[line.span.clone()])).sum();
    if words.is_empty() || !pieces.is_empty() || in_lines != letters(text) {
        return vec![Segment { items: vec![Item::Text(transcript)], ..Segment::default() }];
    }
    let segments = lines.iter().map(|line| {
        let first = words.partition_point(|word| word.span.start < line.span.start);
        let inside = words[first..].iter().take_while(|word| word.span.end <= line.span.end).map(|word| {
            let start = word.start;
            let end = word.end;
            let confidence = word.confidence;
            let kind = word.kind;
            (
                word.span.clone(),
                Token { start, end, confidence, kind, punctuation: word.punctuation.clone(), ..Token::default() },
            )
        });
        let items = interleave(text, line.span.clone(), inside);
        let start = line.start;
        let end = line.end;
        let confidence = line.confidence;
        Segment { speaker: line.speaker.clone(), start, end, confidence, items, ..Segment::default() }
    });
    segments.collect()
}

/// For words that spell the text, but for spaces and punctuation. This needs no spaces between them.
fn exact_spans(text: &str, words: &[Token]) -> Option<Vec<Option<Range<usize>>>> {
    let mut at = 0;
    let spans = words.iter().map(|word| {
        let start = at + text[at..].find(&word.text)?;
        let adjacent = !text[at..start].contains(char::is_alphanumeric);
        at = start + word.text.len();
        adjacent.then_some(Some(start..at))
    });
    spans.collect()
}

/// For words in another form than the text, such as "nine" beside "9". Those that differ are not found.
fn loose_spans(text: &str, words: &[Token]) -> Vec<Option<Range<usize>>> {
    let fold = |word: &str| word.chars().filter(|c| c.is_alphanumeric()).collect::<String>().to_lowercase();
    let mut at = 0;
    let written = text.split_inclusive(char::is_whitespace).filter_map(|chunk| {
        let span = at..at + chunk.trim_end().len();
        at += chunk.len();
        Some((span, fold(chunk))).filter(|(_, key)| !key.is_empty())
    });
    let written: Vec<_> = written.collect();
    let spoken: Vec<_> = words.iter().map(|word| fold(&word.text)).collect();
    let mut next = 0;
    let spans = spoken.iter().enumerate().map(|(index, key)| {
        let skipped = written[next..].iter().take(LOOKAHEAD).position(|(_, other)| other == key)?;
        // A word that comes later must not pass over text that the next few words will claim.
        let claimed = |(_, passed): &(_, String)| spoken[index + 1..].iter().take(LOOKAHEAD).any(|key| key == passed);
        if written[next..next + skipped].iter().any(claimed) {
            return None;
        }
        next += skipped + 1;
        Some(written[next - 1].0.clone())
    });
    spans.collect()
}

fn interleave(text: &str, whole: Range<usize>, words: impl Iterator<Item = (Range<usize>, Token)>) -> Vec<Item> {
    let mut items = Vec::new();
    let mut push = |span: Range<usize>, facts: Token| {
        let written = Token::new(&text[span.clone()]);
        if !written.text.is_empty() {
            let start = span.end - text[span].trim_start().len();
            let joined = text[..start].ends_with(|c: char| !c.is_whitespace());
            items.push(Item::Word(Token { text: written.text, ends_sentence: written.ends_sentence, joined, ..facts }));
        }
    };
    let mut at = whole.start;
    for (span, word) in words {
        push(at..span.start, Token::default());
        at = span.end;
        push(span, word);
    }
    push(at..whole.end, Token::default());
    items
}
