//! Short values that pass between the pages and the server.

use misheard_server::{ApiError, Result};

const MAX_FIELD_CHARS: usize = 100;

/// With single spaces, and no control characters.
pub(crate) fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    Vec::from_iter(words).join(" ")
}

pub(crate) fn optional(name: &str, value: &str) -> Result<String> {
    let value = one_line(value);
    if value.chars().count() > MAX_FIELD_CHARS {
        return Err(ApiError::bad(format!("the {name} may have {MAX_FIELD_CHARS} characters")));
    }
    Ok(value)
}

pub(crate) fn required(name: &str, value: &str) -> Result<String> {
    let value = optional(name, value)?;
    if value.is_empty() { Err(ApiError::bad(format!("the {name} is empty"))) } else { Ok(value) }
}

/// A digest that is the same in every release, and tells nothing of its parts.
pub(crate) fn key(parts: &[&str]) -> String {
    blake3::hash(parts.join("\0").as_bytes()).to_hex()[..20].to_owned()
}

/// A BCP 47 tag, or nothing: whatever else a language column holds must not reach a page.
pub(crate) fn language(given: &str) -> Option<String> {
    let tag = misheard_core::language_tag(given);
    let lengths = Vec::from_iter(tag.split('-').map(str::len));
    let is_tag = matches!(lengths[..], [2 | 3] | [2 | 3, 2..=4] | [2 | 3, 4, 2 | 3])
        && tag
            .chars()
            .enumerate()
            .all(|(at, c)| c.is_ascii_alphabetic() || (at >= lengths[0] && (c == '-' || c.is_ascii_digit())));
    is_tag.then_some(tag)
}
