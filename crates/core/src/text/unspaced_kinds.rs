//! The listed words inside a stretch of text without spaces, such as the 不 of 我不去 but not of 不过.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use foldhash::HashSet;

use super::{Place, Rules, is_unspaced};
use crate::Kind;

/// Every beginning of a listed word, so that a search stops at the first letter that fits none.
#[derive(Default)]
pub(super) struct UnspacedKinds(OnceLock<HashSet<String>>);

impl Rules {
    /// The listed words of `stretch`, leftmost and longest first.
    fn inner_words<'a>(&'a self, stretch: &'a str) -> impl Iterator<Item = (Range<usize>, Kind)> {
        let kinds = &self.language.kinds;
        let beginnings = self.unspaced_kinds.0.get_or_init(|| {
            let words = kinds.keys().filter(|word| word.starts_with(is_unspaced));
            words.flat_map(|word| ends(word).map(|end| word[..end].to_owned())).collect()
        });
        let mut done = 0;
        stretch.char_indices().filter_map(move |(start, _)| {
            let rest = Some(&stretch[start..]).filter(|_| start >= done)?;
            let fitting = ends(rest).take_while(|&end| beginnings.contains(&rest[..end]));
            let (length, &kind) = fitting.filter_map(|end| Some((end, kinds.get(&rest[..end])?))).last()?;
            done = start + length;
            Some((start..done, kind))
        })
    }

    /// Gives each unit of `stretch` the kind of the listed words that it lies in.
    pub(super) fn mark_inner_kinds<'a>(&self, stretch: &str, units: impl Iterator<Item = (&'a str, &'a mut Place)>) {
        let mut words = self.inner_words(stretch).peekable();
        let mut end = 0;
        for (unit, place) in units {
            let mut covered = end;
            let mut kind = None;
            end += unit.len();
            while let Some((word, own)) = words.peek().filter(|word| word.0.start < end).cloned() {
                if word.start <= covered && *kind.get_or_insert(own) == own {
                    covered = word.end;
                }
                if words.next_if(|_| word.end <= end).is_none() {
                    break;
                }
            }
            place.kind = kind.filter(|_| covered >= end).unwrap_or(place.kind);
        }
    }

    /// A filler that is a whole word is left for the tokenizer to drop.
    pub(super) fn without_inner_fillers<'a>(&self, word: Cow<'a, str>) -> Cow<'a, str> {
        if !self.settings.drop_fillers || !self.language.unspaced {
            return word;
        }
        let mut kept = String::new();
        let mut done = 0;
        for (filler, _) in self.inner_words(&word).filter(|inner| inner.1 == Kind::Filler) {
            kept += &word[done..filler.start];
            done = filler.end;
        }
        kept += &word[done..];
        if kept.is_empty() { word } else { kept.into() }
    }
}

fn ends(text: &str) -> impl Iterator<Item = usize> {
    text.char_indices().map(|(at, c)| at + c.len_utf8())
}

#[cfg(test)]
mod tests {
    use crate::{Normalize, TextSettings};

    #[test]
    fn fillers_are_dropped_inside_unspaced_text() {
        let settings = TextSettings { drop_fillers: true, ..TextSettings::default() };
        let mut normalize = Normalize::new(&settings, Some("zh")).unwrap();
        assert_eq!(String::from_iter(normalize.units("嗯，我呃觉得金额")), "我觉得金额");
    }
}
