//! Each distinct raw word is normalised once, and looked up after that.

use foldhash::HashMap;
use misheard_words::{Key, MAX_ROW_BYTES, RowReader, Word, Words, style};

use super::short_words::ShortWords;
use super::{Marks, Place, Rules, Tokens, Vocabulary};
use crate::Kind;

/// Longer stretches are sentences of an unspaced script, and seldom come twice.
const LONGEST_CACHED: usize = 48;
/// A text is read in parts of about this many bytes, so that the buffers stay in cache.
const PART_BYTES: usize = 2048;

/// What a raw word becomes. Most become one token, which is then held in place.
#[derive(Clone, Copy)]
struct Entry {
    /// The token, or an index into [`Known::several`].
    id: u32,
    marks: Marks,
    kind: Kind,
    /// The token's bytes within the raw word, four bits each for start and end, or [`SEVERAL`].
    bytes: u8,
}

const SEVERAL: u8 = 0;
/// Stands for a word that was not found at once, and like those of several tokens is read by itself.
const UNKNOWN: Entry = Entry { id: 0, marks: Marks::empty(), kind: Kind::Content, bytes: SEVERAL };

impl Entry {
    /// The place of its one token, in a word at `start`.
    #[inline(always)]
    fn place(&self, start: u32) -> Place {
        let Self { marks, kind, bytes, .. } = *self;
        Place { start: start + u32::from(bytes >> 4), end: start + u32::from(bytes & 15), marks, kind }
    }
}

#[derive(Clone, Default)]
struct Several {
    /// For the word before, and for the text as a whole.
    marks: Marks,
    tokens: Vec<(u32, Place)>,
}

#[derive(Default)]
struct Known {
    short: ShortWords<Entry>,
    long: HashMap<Box<str>, u32>,
    several: Vec<Several>,
    /// The word that was last normalised.
    learnt: Several,
}

#[derive(Default)]
pub(super) struct WordCache {
    known: Known,
    words: Words,
    /// One for each of `words`.
    entries: Vec<Entry>,
    indexes: Vec<u32>,
    reader: Option<RowReader>,
    /// A token for each word of `reader`, while those at `indexes` are put right.
    one_each: Tokens,
}

/// The marks of a plain word in this style.
#[inline]
fn marks_of(style: u32) -> Marks {
    const {
        assert!(style::CAPITAL as u16 == Marks::CAPITAL.bits());
        assert!(style::SMALL_LETTER as u16 == Marks::HAS_LOWER_CASE.bits());
        assert!(style::PAUSE as u16 == Marks::PAUSE.bits());
        assert!(style::STOP as u16 == Marks::STOP.bits());
        assert!(style::DOT as u16 == Marks::DOT.bits());
        assert!(style::CHANGED as u16 == Marks::CHANGED_BY_BASIC.bits());
    }
    Marks::from_bits_retain(style as u16)
}

impl WordCache {
    pub(super) fn len(&self) -> usize {
        self.known.short.len() + self.known.long.len()
    }

    /// Appends the lasting ids of one raw word, which has no blank.
    pub(super) fn read_word(&mut self, raw: &str, rules: &Rules, vocabulary: &mut Vocabulary, out: &mut Tokens) {
        self.known.append::<false>(&Word::of(raw), raw, 0, rules, vocabulary, out);
    }

    /// Fills the empty `out` with the words of `text`. Without `PLACED`, `out.places` may be left incomplete.
    pub(super) fn read<const PLACED: bool>(
        &mut self,
        text: &str,
        rules: &Rules,
        vocabulary: &mut Vocabulary,
        out: &mut Tokens,
    ) {
        match vocabulary.row_ids() {
            Some(row) if text.len() <= MAX_ROW_BYTES => {
                self.reader.get_or_insert_default().read(text, row);
                self.look_up_others(text, rules, vocabulary, out);
            }
            Some(_) => {
                self.look_up_all::<PLACED>(text, rules, vocabulary, out);
                out.ids.iter_mut().for_each(|id| *id = vocabulary.in_row(*id));
            }
            None => self.look_up_all::<PLACED>(text, rules, vocabulary, out),
        }
    }

    /// Takes the plain words from `reader`, which has just read `text`.
    fn look_up_others(&mut self, text: &str, rules: &Rules, vocabulary: &mut Vocabulary, out: &mut Tokens) {
        let Self { known, reader: Some(reader), indexes, one_each, .. } = self else { return };
        let place = |(&[start, end], &style): (&[u32; 2], &u32)| Place {
            start,
            end,
            marks: marks_of(style),
            kind: Kind::Content,
        };
        out.ids.extend_from_slice(reader.ids());
        out.places.extend(reader.spans().iter().zip(reader.styles()).map(place));
        out.marks = marks_of(reader.all_styles());
        indexes.clear();
        let (ids, places) = (&mut out.ids[..], &mut out.places[..]);
        for index in reader.others().iter().map(|&index| usize::from(index)) {
            let word = reader.typed(index);
            match known.short.get(word.key).filter(|entry| entry.bytes != SEVERAL) {
                Some(entry) => {
                    ids[index] = vocabulary.in_row(entry.id);
                    places[index] = entry.place(word.span().start as u32);
                    out.marks |= entry.marks;
                }
                None => indexes.push(index as u32),
            }
        }
        if indexes.is_empty() {
            return;
        }

        std::mem::swap(out, one_each);
        out.clear();
        let mut done = 0;
        for index in indexes.iter().map(|&index| index as usize) {
            out.copy(one_each, done..index);
            let word = reader.typed(index);
            let first = out.len();
            known.append::<true>(&word, &text[word.span()], word.span().start as u32, rules, vocabulary, out);
            out.ids[first..].iter_mut().for_each(|id| *id = vocabulary.in_row(*id));
            done = index + 1;
        }
        out.copy(one_each, done..one_each.len());
    }

    /// Gives lasting ids.
    fn look_up_all<const PLACED: bool>(
        &mut self,
        text: &str,
        rules: &Rules,
        vocabulary: &mut Vocabulary,
        out: &mut Tokens,
    ) {
        let Self { known, words, entries, indexes, .. } = self;
        let mut from = 0;
        while from < text.len() {
            let least = text.len().min(from + PART_BYTES);
            let end = least + text.as_bytes()[least..].iter().take_while(|&&byte| byte > b' ').count();
            words.clear();
            let (offset, _) = words.split(&text[from..end]);
            let start_of = |word: &Word| from + word.span().start - offset;
            known.short.get_most(words.iter().map(|word| word.key), UNKNOWN, indexes, entries);
            let mut done = 0;
            while done < words.len() {
                let single = entries[done..].iter().take_while(|entry| entry.bytes != SEVERAL).count();
                let single = &entries[done..done + single];
                out.ids.extend(single.iter().map(|entry| entry.id));
                out.marks = single.iter().fold(out.marks, |marks, entry| marks | entry.marks);
                if PLACED {
                    let each = single.iter().zip(&words[done..]);
                    out.places.extend(each.map(|(entry, word)| entry.place(start_of(word) as u32)));
                }
                done += single.len() + 1;
                if let Some(word) = words.get(done - 1) {
                    let start = start_of(word);
                    let raw = &text[start..start + word.span().len()];
                    known.append::<PLACED>(word, raw, start as u32, rules, vocabulary, out);
                }
            }
            from = end;
        }
    }
}

impl Known {
    fn append<const PLACED: bool>(
        &mut self,
        word: &Word,
        raw: &str,
        start: u32,
        rules: &Rules,
        vocabulary: &mut Vocabulary,
        out: &mut Tokens,
    ) {
        if !word.is_short() {
            return self.read_long(raw, start, rules, vocabulary, out);
        }
        let entry = self.short.get(word.key).unwrap_or_else(|| self.learn_short(word.key, raw, rules, vocabulary));
        if entry.bytes == SEVERAL {
            return self.several[entry.id as usize].append(start, out);
        }
        out.ids.push(entry.id);
        out.places.extend(PLACED.then(|| entry.place(start)));
        out.marks |= entry.marks;
    }

    #[cold]
    fn learn_short(&mut self, key: Key, raw: &str, rules: &Rules, vocabulary: &mut Vocabulary) -> Entry {
        let mut several = std::mem::take(&mut self.learnt);
        several.read(raw, rules, vocabulary);
        let entry = match several.tokens[..] {
            [(id, place)] if !several.marks.intersects(Marks::FOLLOWING) => Entry {
                id,
                marks: place.marks | several.marks,
                kind: place.kind,
                bytes: (place.start << 4 | place.end) as u8,
            },
            _ => Entry { id: self.keep(several.clone()), marks: Marks::empty(), kind: Kind::Content, bytes: SEVERAL },
        };
        self.learnt = several;
        self.short.insert(key, entry);
        entry
    }

    #[inline(never)]
    fn read_long(&mut self, raw: &str, start: u32, rules: &Rules, vocabulary: &mut Vocabulary, out: &mut Tokens) {
        if let Some(&known) = self.long.get(raw) {
            return self.several[known as usize].append(start, out);
        }
        self.learnt.read(raw, rules, vocabulary);
        self.learnt.append(start, out);
        if raw.len() <= LONGEST_CACHED {
            let index = self.keep(self.learnt.clone());
            self.long.insert(raw.into(), index);
        }
    }

    fn keep(&mut self, several: Several) -> u32 {
        self.several.push(several);
        self.several.len() as u32 - 1
    }
}

impl Several {
    fn read(&mut self, raw: &str, rules: &Rules, vocabulary: &mut Vocabulary) {
        self.tokens.clear();
        self.marks = rules.words(raw, |word, place| self.tokens.push((vocabulary.lasting_id(word), place)));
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
        fn the_cache_gives_the_words_of_a_plain_split(text in "([a-cA.,'1é水\u{a0}-]{0,20}[ \t\0]{1,2}){0,60}[ab]{0,17}") {
            let rules = Rules::new(&TextSettings::default(), Language::load("en").unwrap(), &[]);
            let mut cache = WordCache::default();
            let mut vocabulary = Vocabulary::default();
            let mut plain = Tokens::default();
            let mut start = 0;
            for raw in text.split(|c| c <= ' ') {
                if !raw.is_empty() {
                    let mut several = Several::default();
                    several.read(raw, &rules, &mut vocabulary);
                    several.append(start, &mut plain);
                }
                start += raw.len() as u32 + 1;
            }
            let spans = |tokens: &Tokens| tokens.places.iter().map(Place::span).collect::<Vec<_>>();
            for _cold_then_warm in 0..2 {
                let mut cached = Tokens::default();
                cache.read::<true>(&text, &rules, &mut vocabulary, &mut cached);
                prop_assert_eq!((&cached.ids, spans(&cached), cached.marks), (&plain.ids, spans(&plain), plain.marks));
                cached.clear();
                cache.read::<false>(&text, &rules, &mut vocabulary, &mut cached);
                prop_assert_eq!((&cached.ids, cached.marks), (&plain.ids, plain.marks));
            }
        }
    }
}
