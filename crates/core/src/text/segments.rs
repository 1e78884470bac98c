//! A long text, read a segment at a time where only its ids are kept.
//!
//! Numbers and readings need the places of words, which take three times the memory of their ids. No rule reaches over
//! a stretch of ordinary words, so a text can be cut there, and a segment can be read again when its places are needed.

use std::ops::Range;

use super::{Marks, Place, Tokenizer, Tokens};

/// The bytes that are read at first for a segment. Tests take few, so that their texts have many cuts.
const SEGMENT_BYTES: usize = if cfg!(test) { 100 } else { 16 << 10 };
/// A shorter text is read whole.
pub(super) const MIN_SEGMENTED_BYTES: usize = 4 * SEGMENT_BYTES;
/// A cut has so many ordinary words on each side.
const ORDINARY_WORDS: usize = 4;
/// A reading looks at fewer tokens than these beyond its own.
const REACH: usize = 32;

/// Where a segment starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cut {
    byte: usize,
    token: usize,
}

/// Some tokens of a text that was read in segments, with their places.
#[derive(Default)]
pub(crate) struct Excerpt {
    pub tokens: Tokens,
    /// The position in the whole of the first.
    pub first: usize,
}

/// The last token before which `places` can be cut.
fn last_cut(places: &[Place], text: &str) -> Option<usize> {
    let is_ordinary = |[one, next]: &[Place; 2]| {
        !one.marks.intersects(Marks::NUMERIC | Marks::CONTEXTUAL)
            && matches!(text.get(one.span().end..next.span().start), Some(" " | "\n"))
    };
    let is_cut = |around: &[Place]| around.array_windows().all(is_ordinary);
    places.windows(2 * ORDINARY_WORDS + 1).rposition(is_cut).map(|first| first + ORDINARY_WORDS)
}

impl Tokenizer {
    /// Replaces the ids of `out` with those of [`Self::words`], and notes its cuts. It must have the marks of `text`.
    pub(super) fn read_segments(&mut self, text: &str, out: &mut Tokens) {
        let mut segment = Tokens::default();
        let mut start = 0;
        let mut wanted = SEGMENT_BYTES;
        out.ids.clear();
        while start < text.len() {
            let least = text.len().min(start + wanted);
            let mut end = least + text.as_bytes()[least..].iter().take_while(|&&byte| byte > b' ').count();
            self.read_raw(text, start..end, out.marks, &mut segment);
            if end < text.len() {
                let Some(cut) = last_cut(&segment.places, text) else {
                    wanted *= 2;
                    continue;
                };
                end = segment.places[cut].span().start;
                segment.ids.truncate(cut);
                segment.places.truncate(cut);
            }
            self.apply_phrase_rules(text, &mut segment);
            out.cuts.push(Cut { byte: start, token: out.len() });
            out.ids.extend_from_slice(&segment.ids);
            out.marks |= segment.marks;
            (start, wanted) = (end, SEGMENT_BYTES);
        }
    }

    /// Makes `excerpt` hold the tokens `wanted` of `whole`, and those around them. `whole` must have cuts.
    pub(crate) fn cover(&mut self, text: &str, whole: &Tokens, wanted: Range<usize>, excerpt: &mut Excerpt) {
        let wanted = wanted.start.saturating_sub(REACH)..whole.len().min(wanted.end + REACH);
        if excerpt.first <= wanted.start && wanted.end <= excerpt.first + excerpt.tokens.len() {
            return;
        }
        let first = whole.cuts[whole.cuts.partition_point(|cut| cut.token <= wanted.start) - 1];
        let after = whole.cuts.get(whole.cuts.partition_point(|cut| cut.token < wanted.end));
        self.read_raw(text, first.byte..after.map_or(text.len(), |cut| cut.byte), whole.marks, &mut excerpt.tokens);
        self.apply_phrase_rules(text, &mut excerpt.tokens);
        excerpt.first = first.token;
    }

    /// Reads `bytes` of `text` word by word. Rules that ask of the whole text are told that it has `marks`.
    fn read_raw(&mut self, text: &str, bytes: Range<usize>, marks: Marks, out: &mut Tokens) {
        out.clear();
        self.cache.read::<true>(&text[bytes.clone()], &self.rules, &mut self.vocabulary, out);
        out.places.iter_mut().for_each(|place| *place = place.shifted(bytes.start as u32));
        out.marks |= marks;
    }
}
