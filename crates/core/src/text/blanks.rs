//! Takes what was not said out of a text, before any normaliser sees it.
//!
//! Blanks take its place byte for byte, so every word stays where it was in the raw text.

use std::borrow::Cow;
use std::ops::Range;

use super::{Rules, dictation, tags};

/// Whole characters to blank, and the ASCII mark to write at their start.
pub(super) struct Blank {
    pub span: Range<usize>,
    pub mark: Option<char>,
}

/// `text` without the tags, hesitation codes and dictated punctuation that the settings drop.
pub(crate) fn spoken_text<'a>(text: &'a str, rules: &Rules) -> Cow<'a, str> {
    let settings = &rules.settings;
    let mut text = Cow::Borrowed(text);
    if settings.drop_tags {
        apply(tags::bracketed(&text), &mut text);
    }
    if settings.drop_tags || settings.drop_fillers {
        apply(tags::hesitation_codes(&text), &mut text);
    }
    if settings.spoken_punctuation {
        apply(dictation::dictated_marks(&text, &rules.language), &mut text);
    }
    text
}

fn apply(blanks: Vec<Blank>, text: &mut Cow<'_, str>) {
    for Blank { span, mark } in blanks {
        let filling = mark.into_iter().chain(std::iter::repeat(' ')).take(span.len());
        text.to_mut().replace_range(span, &String::from_iter(filling));
    }
}
