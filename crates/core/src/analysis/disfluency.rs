//! What a verbatim reference holds besides the speaker's meaning. It all counts as fillers.

use super::lists::Words;
use super::names::word_at;
use crate::text::{Marks, Tokens, Vocabulary};
use crate::{Kind, Transcript};

/// So short a piece before a hyphen was broken off, whatever word follows it.
const MAX_STUB_BYTES: usize = 2;

/// Marks the words that were broken off, as in "dec- decline", and tags such as `<inaudible>`.
pub(super) fn mark_fragments_and_tags(tokens: &mut Tokens, text: &str, vocabulary: &Vocabulary) {
    if memchr::memchr3(b'-', b'<', b'[', text.as_bytes()).is_none() {
        return;
    }
    for at in 0..tokens.len() {
        let place = tokens.places[at];
        if !matches!(place.kind, Kind::Content | Kind::Name) {
            continue;
        }
        let around = (text.as_bytes().get(..place.span().start), text.as_bytes().get(place.span().end..));
        let is_filler = match around {
            (Some([.., b'<']), Some([b'>', ..])) | (Some([.., b'[']), Some([b']', ..])) => true,
            // The second is the other reading of `{ dec- / dec }`.
            (_, Some([b'-', b' ', ..])) | (Some([.., b'-', b' ', b'/', b' ']), _) => {
                is_broken_off(tokens, at, vocabulary)
            }
            _ => false,
        };
        if is_filler {
            tokens.places[at].kind = Kind::Filler;
        }
    }
}

/// "Pre- and postoperative" has such a hyphen too, as do codes such as "G- CAS" and "AB- 12".
fn is_broken_off(tokens: &Tokens, at: usize, vocabulary: &Vocabulary) -> bool {
    let Some(next) = tokens.places.get(at + 1) else { return false };
    let initial = |at: usize| vocabulary.text(tokens.ids[at]).chars().flat_map(char::to_lowercase).next();
    let goes_on_as_code =
        next.kind == Kind::Number || (next.kind == Kind::Name && !next.marks.contains(Marks::HAS_LOWER_CASE));
    initial(at) == initial(at + 1) || (tokens.places[at].span().len() <= MAX_STUB_BYTES && !goes_on_as_code)
}

/// Marks the phrase of `phrases` that ends at `at`, if punctuation sets it off, as it does not in "as you know".
pub(super) fn mark_phrase(
    tokens: &mut Tokens,
    at: usize,
    phrases: &Words,
    transcript: &Transcript,
    vocabulary: &Vocabulary,
) {
    let Some(first) = at.checked_sub(1) else { return };
    let has_pause = |at: usize| {
        let place = &tokens.places[at];
        place.marks.contains(Marks::PAUSE)
            || word_at(transcript, place).is_some_and(|word| !word.punctuation.is_empty())
    };
    let words = [first, at].map(|at| vocabulary.text(tokens.ids[at]));
    if has_pause(at)
        && first.checked_sub(1).is_none_or(has_pause)
        && phrases.in_order.iter().any(|phrase| phrase.split('/').eq(words))
    {
        tokens.places[first..=at].iter_mut().for_each(|place| place.kind = Kind::Filler);
    }
}
