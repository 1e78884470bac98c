//! The part of `standard` that looks at one word at a time.

use super::Language;
use super::basic::{digit_value, is_digit};
use super::letters::{restore_final_sigma, tone_on_last_vowel};

/// The words that one word of `basic` stands for.
pub(super) fn rewrite(word: &str, language: &Language) -> Vec<String> {
    let mut word = if word.is_ascii() { word.to_owned() } else { even_letters(word, language) };
    if language.silent_apostrophe {
        word.retain(|c| c != '\'');
    }
    let mut parts = Vec::new();
    let mut rest = word.as_str();
    while let Some((elided, after)) = rest.split_once('\'')
        && language.elisions.iter().any(|known| known == elided)
        && !language.same.contains_key(rest)
    {
        parts.push(elided.to_owned());
        rest = after;
    }
    push_parts(rest, language, &mut parts);
    parts
}

/// Each piece that is cut from a word goes through the same rules, so that it ends as it would alone.
fn push_parts(word: &str, language: &Language, parts: &mut Vec<String>) {
    if let Some(same) = language.same.get(word) {
        parts.extend(same.split(' ').map(str::to_owned));
    } else if let Some(pieces) = language.written.cut_at_signs(word) {
        pieces.into_iter().for_each(|piece| push_parts(piece, language, parts));
    } else if let Some(pieces) = language.numbers.as_ref().and_then(|numbers| numbers.split(word)) {
        parts.extend(pieces);
    } else if let Some(pieces) = language.written.cut_code(word) {
        pieces.into_iter().for_each(|piece| push_parts(piece, language, parts));
    } else {
        let stem = word.strip_suffix("'s").unwrap_or(word);
        parts.push(respelled(stem, language).map_or_else(|| word.to_owned(), |new| new + &word[stem.len()..]));
    }
}

/// The American spelling of a British word.
pub(super) fn respelled(word: &str, language: &Language) -> Option<String> {
    let listed = language.american_spelling(word);
    match language.written.without_ligatures(listed.unwrap_or(word)) {
        Some(plain) => Some(language.american_spelling(&plain).map_or(plain, str::to_owned)),
        None => listed.map(str::to_owned),
    }
}

fn even_letters(word: &str, language: &Language) -> String {
    let mut even = language.letters.fold(word);
    if even.contains(|c: char| !c.is_ascii() && (matches!(c, '٫' | '٬' | '٪') || is_digit(c))) {
        let in_ascii = |c: char| match c {
            '٫' => Some('.'),
            '٬' => None,
            '٪' => Some('%'),
            _ if is_digit(c) => Some((b'0' + digit_value(c)).into()),
            _ => Some(c),
        };
        even = even.chars().filter_map(in_ascii).collect();
    }
    restore_final_sigma(&mut even);
    if language.tone_placement { even.split('_').map(tone_on_last_vowel).collect::<Vec<_>>().join("_") } else { even }
}
