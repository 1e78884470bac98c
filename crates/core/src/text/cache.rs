//! The hot loop: each distinct raw word is normalised once, and looked up after that.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::{Marks, Place, Rules, Tokens, Vocabulary};
use crate::Kind;

/// Longer stretches are sentences of an unspaced script, and seldom come twice.
const LONGEST_CACHED: usize = 48;
const WINDOW: usize = size_of::<u128>();

/// What a raw word becomes. Most become one token, which is then held in place.
#[derive(Clone, Copy)]
struct Entry {
    /// The token, or an index into [`WordCache::several`].
    id: u32,
    marks: Marks,
    kind: Kind,
    /// The token's bytes within the raw word, four bits each for start and end, or [`SEVERAL`].
    bytes: u8,
}

const SEVERAL: u8 = 0;

#[derive(Default)]
struct Several {
    /// For the word before, and for the text as a whole.
    marks: Marks,
    tokens: Vec<(u32, Place)>,
}

#[derive(Default)]
pub(super) struct WordCache {
    /// Words of up to 15 bytes, keyed by those bytes.
    short: HashTable<([u64; 2], Entry)>,
    long: HashMap<Box<str>, u32>,
    several: Vec<Several>,
    hasher: RandomState,
}

impl WordCache {
    pub(super) fn len(&self) -> usize {
        self.short.len() + self.long.len()
    }

    /// Appends the words of `text`, which starts `offset` bytes into its row.
    pub(super) fn read(
        &mut self,
        text: &str,
        offset: u32,
        rules: &Rules,
        vocabulary: &mut Vocabulary,
        out: &mut Tokens,
    ) {
        const ONES: u128 = u128::MAX / 255;
        let bytes = text.as_bytes();
        let mut at = 0;
        while at < bytes.len() {
            let window = window_at(bytes, at);
            // The lowest bit set marks the first byte up to 0x20: a space or a control character.
            let blanks = window.wrapping_sub(ONES * 0x21) & !window & (ONES * 0x80);
            let mut length = blanks.trailing_zeros() as usize / 8;
            let start = offset + at as u32;
            if length == WINDOW {
                length = bytes[at..].iter().take_while(|&&byte| byte > b' ').count();
                self.read_long(&text[at..at + length], start, rules, vocabulary, out);
            } else if length > 0 {
                let word = window & ((blanks ^ (blanks - 1)) >> 8);
                let key = [word as u64, (word >> 64) as u64];
                let entry = match self.short.find(self.hasher.hash_one(word), |known| known.0 == key) {
                    Some(known) => known.1,
                    None => self.learn_short(key, &text[at..at + length], rules, vocabulary),
                };
                if entry.bytes == SEVERAL {
                    self.several[entry.id as usize].append(start, out);
                } else {
                    let (from, to) = (u32::from(entry.bytes >> 4), u32::from(entry.bytes & 15));
                    out.push(
                        entry.id,
                        Place { start: start + from, end: start + to, marks: entry.marks, kind: entry.kind },
                    );
                    out.marks |= entry.marks;
                }
            }
            at += length + 1;
        }
    }

    #[cold]
    fn learn_short(&mut self, key: [u64; 2], raw: &str, rules: &Rules, vocabulary: &mut Vocabulary) -> Entry {
        let several = Several::of(raw, rules, vocabulary);
        let entry = match several.tokens[..] {
            [(id, place)] if !several.marks.intersects(Marks::FOLLOWING) => Entry {
                id,
                marks: place.marks | several.marks,
                kind: place.kind,
                bytes: (place.start << 4 | place.end) as u8,
            },
            _ => Entry { id: self.keep(several), marks: Marks::empty(), kind: Kind::Content, bytes: SEVERAL },
        };
        let hash = |key: [u64; 2]| self.hasher.hash_one(u128::from(key[1]) << 64 | u128::from(key[0]));
        self.short.insert_unique(hash(key), (key, entry), |known| hash(known.0));
        entry
    }

    fn read_long(&mut self, raw: &str, start: u32, rules: &Rules, vocabulary: &mut Vocabulary, out: &mut Tokens) {
        if let Some(&known) = self.long.get(raw) {
            return self.several[known as usize].append(start, out);
        }
        let several = Several::of(raw, rules, vocabulary);
        several.append(start, out);
        if raw.len() <= LONGEST_CACHED {
            let index = self.keep(several);
            self.long.insert(raw.into(), index);
        }
    }

    fn keep(&mut self, several: Several) -> u32 {
        self.several.push(several);
        self.several.len() as u32 - 1
    }
}

/// Sixteen bytes from `at`, with zeros past the end.
#[inline(always)]
fn window_at(bytes: &[u8], at: usize) -> u128 {
    if let Some(window) = bytes[at..].first_chunk() {
        u128::from_le_bytes(*window)
    } else if let Some(last) = bytes.last_chunk() {
        u128::from_le_bytes(*last) >> (8 * (at + WINDOW - bytes.len()))
    } else {
        bytes[at..].iter().rev().fold(0, |window, &byte| window << 8 | u128::from(byte))
    }
}

impl Several {
    fn of(raw: &str, rules: &Rules, vocabulary: &mut Vocabulary) -> Self {
        let mut tokens = Vec::new();
        let marks = rules.words(raw, |word, place| tokens.push((vocabulary.id(word), place)));
        Self { marks, tokens }
    }

    fn append(&self, start: u32, out: &mut Tokens) {
        if let Some(before) = out.places.last_mut() {
            before.marks |= self.marks & Marks::FOLLOWING;
        }
        out.marks |= self.marks;
        for &(id, place) in &self.tokens {
            out.push(id, place.shifted(start));
            out.marks |= place.marks;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::TextSettings;
    use crate::text::Language;

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn the_cache_gives_the_words_of_a_plain_split(text in "([a-cA.,'1é水\u{a0}-]{0,20}[ \t\0]{1,2}){0,12}[ab]{0,17}") {
            let rules = Rules::new(&TextSettings::default(), Language::load("en").unwrap(), &[]);
            let (mut cache, mut vocabulary) = (WordCache::default(), Vocabulary::default());
            let (mut plain, mut start) = (Tokens::default(), 0);
            for raw in text.split(|c| c <= ' ') {
                if !raw.is_empty() {
                    Several::of(raw, &rules, &mut vocabulary).append(start, &mut plain);
                }
                start += raw.len() as u32 + 1;
            }
            let spans = |tokens: &Tokens| tokens.places.iter().map(Place::span).collect::<Vec<_>>();
            for _cold_then_warm in 0..2 {
                let mut cached = Tokens::default();
                cache.read(&text, 0, &rules, &mut vocabulary, &mut cached);
                prop_assert_eq!((&cached.ids, spans(&cached), cached.marks), (&plain.ids, spans(&plain), plain.marks));
            }
        }
    }
}
