//! Finds where the segments or words of a reply lie in its text, which may have other capitals and punctuation.

use std::ops::Range;

use misheard_align::{Aligner, Op};
use misheard_core::is_unspaced;

/// The span of each of `items` in `text[within]`, in order and without overlap. An item has none where fewer than half
/// of its letters are there, since its times and confidence would then describe other words.
pub(crate) fn locate(text: &str, within: Range<usize>, items: &[&str]) -> Vec<Option<Range<usize>>> {
    let part = &text[within.clone()];
    let spans = as_written(part, items).unwrap_or_else(|| by_letters(part, items));
    spans.into_iter().map(|span| span.map(|span| within.start + span.start..within.start + span.end)).collect()
}

/// The usual case, in which the items spell the text with only spaces between them.
fn as_written(text: &str, items: &[&str]) -> Option<Vec<Option<Range<usize>>>> {
    let mut rest = text;
    let span = |item: &&str| {
        let start = text.len() - rest.trim_start().len();
        rest = rest.trim_start().strip_prefix(item)?;
        Some((!item.is_empty()).then(|| start..start + item.len()))
    };
    items.iter().map(span).collect()
}

fn letters(text: &str) -> impl Iterator<Item = (Range<usize>, u32)> {
    let letter = |(at, c): (usize, char)| (at..at + c.len_utf8(), c.to_lowercase().next().unwrap_or(c).into());
    text.char_indices().filter(|(_, c)| c.is_alphanumeric()).map(letter)
}

fn by_letters(text: &str, items: &[&str]) -> Vec<Option<Range<usize>>> {
    let (places, written): (Vec<_>, Vec<u32>) = letters(text).unzip();
    let of_items =
        items.iter().enumerate().flat_map(|(index, item)| letters(item).map(move |letter| (index, letter.1)));
    let (owners, listed): (Vec<usize>, Vec<u32>) = of_items.unzip();
    let mut ops = Vec::new();
    Aligner::default().align(&written, &listed, &mut ops);

    let mut hits = vec![Vec::new(); items.len()];
    let mut places = places.into_iter();
    let mut owners = owners.into_iter();
    for op in ops {
        let place = (op != Op::Insert).then(|| places.next()).flatten();
        let owner = (op != Op::Delete).then(|| owners.next()).flatten();
        if let Some((place, owner)) = place.zip(owner).filter(|_| op == Op::Hit) {
            hits[owner].push(place);
        }
    }
    let found = items.iter().zip(&hits).map(|(item, hits)| {
        let span = hits.first()?.start..hits.last()?.end;
        (2 * hits.len() >= letters(item).count()).then_some(span)
    });
    let mut spans = Vec::from_iter(found);
    widen(text, &mut spans);
    spans
}

/// Gives each span the rest of its word, and the punctuation on it, as far as its neighbours leave room.
fn widen(text: &str, spans: &mut [Option<Range<usize>>]) {
    let is_attached = |c: char| !(c.is_whitespace() || (c.is_alphanumeric() && is_unspaced(c)));
    let mut next_start = text.len();
    for span in spans.iter_mut().flatten().rev() {
        span.end = next_start - text[span.end..next_start].trim_start_matches(is_attached).len();
        next_start = span.start;
    }
    let mut last_end = 0;
    for span in spans.iter_mut().flatten() {
        span.start = last_end + text[last_end..span.start].trim_end_matches(is_attached).len();
        last_end = span.end;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found<'a>(text: &'a str, items: &[&str]) -> Vec<&'a str> {
        locate(text, 0..text.len(), items).into_iter().map(|span| span.map_or("-", |span| &text[span])).collect()
    }

    #[test]
    fn bare_words_are_found_in_punctuated_text() {
        let text = "The weather, \"Thank\" you: it's 5 now.";
        let words = ["the", "weather", "thank", "you", "its", "five", "now"];
        assert_eq!(found(text, &words), ["The", "weather,", "\"Thank\"", "you:", "it's", "-", "now."]);
        assert_eq!(found(text, &["the weather", "", "thank you its five now"]), ["The weather,", "-", &text[13..]]);
        assert_eq!(found("你好，世界。", &["你好", "世界"]), ["你好，", "世界。"]);
        assert_eq!(found("good day", &["zzz"]), ["-"]);
    }
}
