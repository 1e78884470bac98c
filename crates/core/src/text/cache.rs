//! The hot loop: each distinct raw word is normalised once, and looked up after that.

use foldhash::HashMap;

use super::short_words::{Key, ShortWords};
use super::{Marks, Place, Rules, Tokens, Vocabulary};
use crate::Kind;

/// Longer stretches are sentences of an unspaced script, and seldom come twice.
const LONGEST_CACHED: usize = 48;
const WINDOW: usize = size_of::<Key>();
const BLOCK: usize = 64;
/// The words of this many blocks are fetched from memory together.
const GROUP: usize = 8;

/// By length, the bits of a window that belong to the word.
const WORD_BITS: [Key; WINDOW] = {
    let mut bits = [[0; 2]; WINDOW];
    let mut length = 0;
    while length < WINDOW {
        let word = (1u128 << (8 * length)) - 1;
        bits[length] = [word as u64, (word >> 64) as u64];
        length += 1;
    }
    bits
};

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
    short: ShortWords<Entry>,
    long: HashMap<Box<str>, u32>,
    several: Vec<Several>,
    /// The text being read, with room after it, so that no block or window runs off the end.
    padded: Vec<u8>,
    words: Vec<RawWord>,
}

/// What stands between two blanks. The key is right only for a short word.
struct RawWord {
    key: Key,
    at: usize,
    end: usize,
}

impl WordCache {
    pub(super) fn len(&self) -> usize {
        self.short.len() + self.long.len()
    }

    /// Appends the words of `text`, which starts `offset` bytes into its row.
    /// Without `PLACED`, `out.places` is left incomplete.
    pub(super) fn read<const PLACED: bool>(
        &mut self,
        text: &str,
        offset: u32,
        rules: &Rules,
        vocabulary: &mut Vocabulary,
        out: &mut Tokens,
    ) {
        let mut padded = std::mem::take(&mut self.padded);
        padded.clear();
        padded.extend_from_slice(text.as_bytes());
        padded.extend_from_slice(&[b'~'; BLOCK + WINDOW]);
        padded[text.len()] = b' ';
        let mut words = std::mem::take(&mut self.words);
        let mut from = 0;
        let mut marks = Marks::empty();
        for (group, blocks) in padded.as_chunks().0[..=text.len() / BLOCK].chunks(GROUP).enumerate() {
            words.clear();
            for (number, block) in (group * GROUP..).zip(blocks) {
                let mut blanks = blanks_of(block);
                words.extend((0..blanks.count_ones()).map(|_| {
                    let at = from;
                    let end = number * BLOCK + blanks.trailing_zeros() as usize;
                    from = end + 1;
                    blanks = blanks & (blanks - 1);
                    let window = padded[at..at + WINDOW].as_chunks().0;
                    let bits = WORD_BITS[(end - at) % WINDOW];
                    RawWord { key: [0, 1].map(|half| u64::from_le_bytes(window[half]) & bits[half]), at, end }
                }));
            }
            self.short.fetch(words.iter().map(|word| word.key));
            for &RawWord { key, at, end } in &words {
                let start = offset + at as u32;
                if !(1..WINDOW).contains(&(end - at)) {
                    if end > at {
                        self.read_long(&text[at..end], start, rules, vocabulary, out);
                    }
                    continue;
                }
                let entry = match self.short.get(key) {
                    Some(known) => known,
                    None => self.learn_short(key, &text[at..end], rules, vocabulary),
                };
                if entry.bytes == SEVERAL {
                    self.several[entry.id as usize].append(start, out);
                    continue;
                }
                marks |= entry.marks;
                out.ids.push(entry.id);
                if PLACED {
                    let (start, end) = (start + u32::from(entry.bytes >> 4), start + u32::from(entry.bytes & 15));
                    out.places.push(Place { start, end, marks: entry.marks, kind: entry.kind });
                }
            }
        }
        out.marks |= marks;
        self.padded = padded;
        self.words = words;
    }

    #[cold]
    fn learn_short(&mut self, key: Key, raw: &str, rules: &Rules, vocabulary: &mut Vocabulary) -> Entry {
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
        self.short.insert(key, entry);
        entry
    }

    #[inline(never)]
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

/// A bit for each byte up to 0x20: a space or a control character.
#[inline(always)]
fn blanks_of(block: &[u8; BLOCK]) -> u64 {
    const ONES: u64 = u64::MAX / 255;
    /// Multiplying by this gathers the top bit of each byte in the top byte.
    const GATHER: u64 = 0x0002_0408_1020_4081;
    block.as_chunks().0.iter().enumerate().fold(0, |blanks, (at, &bytes)| {
        let bytes = u64::from_le_bytes(bytes);
        let top_bits = !(((bytes | (ONES * 0x80)) - ONES * 0x21) | bytes) & (ONES * 0x80);
        blanks | (top_bits.wrapping_mul(GATHER) >> 56) << (8 * at)
    })
}

impl Several {
    fn of(raw: &str, rules: &Rules, vocabulary: &mut Vocabulary) -> Self {
        let mut tokens = Vec::new();
        let marks = rules.words(raw, |word, place| tokens.push((vocabulary.id(word), place)));
        Self { marks, tokens }
    }

    #[inline(never)]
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
            let mut cache = WordCache::default();
            let mut vocabulary = Vocabulary::default();
            let mut plain = Tokens::default();
            let mut start = 0;
            for raw in text.split(|c| c <= ' ') {
                if !raw.is_empty() {
                    Several::of(raw, &rules, &mut vocabulary).append(start, &mut plain);
                }
                start += raw.len() as u32 + 1;
            }
            let spans = |tokens: &Tokens| tokens.places.iter().map(Place::span).collect::<Vec<_>>();
            for _cold_then_warm in 0..2 {
                let mut cached = Tokens::default();
                cache.read::<true>(&text, 0, &rules, &mut vocabulary, &mut cached);
                prop_assert_eq!((&cached.ids, spans(&cached), cached.marks), (&plain.ids, spans(&plain), plain.marks));
                cached.clear();
                cache.read::<false>(&text, 0, &rules, &mut vocabulary, &mut cached);
                prop_assert_eq!((&cached.ids, cached.marks), (&plain.ids, plain.marks));
            }
        }
    }
}
