//! OpenAI's two Whisper normalisers, matched in output so that published figures can be reproduced.
//!
//! Their faults are kept on purpose. They are defined by Python's idea of a word character, a digit
//! and white space, which this module follows.

mod english;
mod numbers;
mod scan;

use icu_normalizer::ComposingNormalizer;
use icu_properties::props::GeneralCategoryGroup as Group;

use super::basic::category;
pub(super) use english::english;

pub(super) fn basic(text: &str) -> String {
    let text = without_asides(&text.to_lowercase());
    let composed = ComposingNormalizer::new_nfkc().normalize(&text);
    composed.chars().map(|c| if is_not_letter(c) { ' ' } else { c }).collect::<String>().to_lowercase()
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(scan::is_space).filter(|word| !word.is_empty())
}

fn is_not_letter(c: char) -> bool {
    Group::Mark.union(Group::Symbol).union(Group::Punctuation).contains(category(c))
}

/// Removes what stands in square or angle brackets, and then what stands in round ones.
fn without_asides(text: &str) -> String {
    let remove = |text: &str, opening: &[char], closing: &[char], shortest: usize| {
        let mut kept = String::with_capacity(text.len());
        let mut rest = text;
        while let Some(open) = rest.find(opening)
            && let Some(length) = rest[open + 1..].find(closing)
        {
            let end = open + length + 2;
            kept.push_str(&rest[..if length < shortest { end } else { open }]);
            rest = &rest[end..];
        }
        kept + rest
    };
    remove(&remove(text, &['<', '['], &['>', ']'], 0), &['('], &[')'], 1)
}
