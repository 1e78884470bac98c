//! Keeps two numbers apart, where their spellings side by side would be one number: 3-10 is not 三十.

use super::Numerals;
use super::respelling::Respelling;
use crate::text::{Place, Tokens, Vocabulary};

const TILDES: [char; 4] = ['~', '～', '〜', '∼'];
const DASHES: [char; 7] = ['-', '‐', '‑', '–', '—', '−', '－'];
/// The comma of a list, which unlike the plain one never stands within a number in words.
const LIST_COMMA: &str = "、";
/// Stands between two numbers that are no range.
const SEPARATOR: &str = ",";

/// Puts the word for "to" into each range of `text`, and a separator between other numbers that would fuse.
pub(super) fn separate(
    text: &str,
    numerals: &Numerals,
    respelling: &Respelling,
    vocabulary: &mut Vocabulary,
    tokens: &Tokens,
    out: &mut Tokens,
) {
    out.clear();
    let mut done = 0;
    for at in 1..tokens.len() {
        let words = [at - 1, at].map(|at| vocabulary.text(tokens.ids[at]));
        let left = tokens.places[at - 1];
        let right = tokens.places[at];
        let Some(gap) = text.get(left.span().end..right.span().start).map(str::trim) else { continue };
        let is_list = gap == LIST_COMMA;
        if !is_list && !words.iter().all(|word| word.contains(|c: char| c.is_ascii_digit())) {
            continue;
        }
        // "3만 5천" is one number.
        if gap.is_empty() && !words[0].ends_with(|c: char| c.is_ascii_digit()) {
            continue;
        }
        let Some(spellings) = respelling.facing_numbers(numerals, words, is_list) else { continue };
        let is_chain = (is_digits(words[0]) && text[..left.span().start].ends_with(DASHES))
            || (is_digits(words[1]) && text[right.span().end..].starts_with(DASHES));
        let is_range = gap.starts_with(TILDES) || (gap.starts_with(DASHES) && !is_chain && ascend(words));
        let link = match &respelling.range {
            Some(to) if is_range => to.as_str(),
            _ if respelling.fuse(numerals, &spellings) => SEPARATOR,
            _ => continue,
        };
        out.copy(tokens, done..at);
        out.push(vocabulary.id(link), Place { start: left.end, end: right.start, ..Place::default() });
        done = at;
    }
    out.copy(tokens, done..tokens.len());
}

fn is_digits(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether the facing numbers rise, as those of a range do. One with a leading zero belongs to a code or a date.
fn ascend([left, right]: [&str; 2]) -> bool {
    let is_outside = |c: char| !c.is_ascii_digit() && !matches!(c, '.' | ',');
    let value = |digits: &str| {
        let is_padded = matches!(digits.as_bytes(), [b'0', b'0'..=b'9', ..]);
        digits.trim_matches(',').replace(',', "").parse::<f64>().ok().filter(|_| !is_padded)
    };
    let low = left.trim_end_matches('%').rsplit(is_outside).next().and_then(value);
    let high = right.split(is_outside).next().and_then(value);
    low.zip(high).is_some_and(|(low, high)| low < high)
}
