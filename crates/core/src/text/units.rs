//! Cutting words into the units that are counted.

use foldhash::HashMap;
use icu_properties::CodePointMapData;
use icu_properties::props::Script;
use icu_segmenter::options::WordBreakInvariantOptions;
use icu_segmenter::{GraphemeClusterSegmenter, WordSegmenter};

use super::{Marks, Place, Rules, Tokens, Vocabulary};
use crate::{Kind, Unit};

/// The ids of a word's units, where they are few and small. The last byte is their number, or 0 if they do not fit.
type Packed = [u8; 16];

fn script(c: char) -> Script {
    CodePointMapData::<Script>::new().get(c)
}

fn is_han_or_kana(c: char) -> bool {
    matches!(script(c), Script::Han | Script::Hiragana | Script::Katakana | Script::Bopomofo) || matches!(c, 'ー' | 'ｰ')
}

/// Whether `c` belongs to a script that puts no space between words.
pub fn is_unspaced(c: char) -> bool {
    c >= '\u{E00}'
        && (is_han_or_kana(c)
            || matches!(script(c), Script::Thai | Script::Lao | Script::Khmer | Script::Myanmar | Script::Tibetan))
}

/// Remembers how each word is cut.
#[derive(Default)]
pub(super) struct Cutter {
    /// By word id: its range of `units`, once known.
    ranges: Vec<Option<(u32, u32)>>,
    units: Vec<u32>,
    /// By word id. Most words of an alphabet are found here, in one look at memory.
    packed: Vec<Packed>,
    /// The id of each letter so far.
    letters: HashMap<char, u32>,
    text: String,
}

impl Cutter {
    /// Gives the plain letters and digits small ids. `vocabulary` should be empty.
    pub(super) fn new(vocabulary: &mut Vocabulary) -> Self {
        (' '..='~').for_each(|c| _ = vocabulary.id(c.encode_utf8(&mut [0])));
        Self::default()
    }

    /// Appends the units of `words`. With `placed`, each takes the place of its word.
    pub(super) fn cut(
        &mut self,
        words: &Tokens,
        placed: bool,
        rules: &Rules,
        vocabulary: &mut Vocabulary,
        out: &mut Tokens,
    ) {
        out.marks = words.marks;
        if rules.unit == Unit::Dictionary {
            return self.cut_by_dictionary(words, rules, vocabulary, out);
        }
        let spaced = rules.settings.count_spaces && matches!(rules.unit, Unit::Char | Unit::Grapheme);
        let space = spaced.then(|| vocabulary.id(" "));
        self.ranges.resize(vocabulary.len(), None);
        self.packed.resize(vocabulary.len(), Packed::default());
        // Loads with no branch between them wait for memory together.
        std::hint::black_box(words.ids.iter().fold(0, |sum, &word| sum ^ self.packed[word as usize][0]));
        for (at, &word) in words.ids.iter().enumerate() {
            let place = if placed { words.places[at] } else { Place::default() };
            if let Some(space) = space.filter(|_| at > 0) {
                out.ids.push(space);
                out.places.extend(placed.then_some(Place { start: place.start, end: place.start, ..Place::default() }));
            }
            let packed @ [.., count] = self.packed[word as usize];
            let first = out.ids.len();
            if count > 0 {
                // Copying a fixed length and cutting it back saves a call and a guess for each word.
                out.ids.extend_from_slice(&packed.map(u32::from));
                out.ids.truncate(first + usize::from(count));
            } else {
                let (start, end) = self.ranges[word as usize].unwrap_or_else(|| self.learn(word, rules, vocabulary));
                out.ids.extend_from_slice(&self.units[start as usize..end as usize]);
            }
            if placed && place.marks.contains(Marks::UNSPACED) {
                out.places.extend(out.ids[first..].iter().map(|&unit| own_place(vocabulary.text(unit), place, rules)));
                let units = out.ids[first..].iter().map(|&unit| vocabulary.text(unit));
                rules.mark_inner_kinds(vocabulary.text(word), units.zip(&mut out.places[first..]));
            } else if placed {
                out.places.resize(out.ids.len(), place);
            }
        }
    }

    fn learn(&mut self, word: u32, rules: &Rules, vocabulary: &mut Vocabulary) -> (u32, u32) {
        let start = self.units.len() as u32;
        vocabulary.text(word).clone_into(&mut self.text);
        if rules.language.underscores_join && rules.unit != Unit::Mixed {
            self.text.retain(|c| c != '_');
        }
        let text = self.text.as_str();
        let mut from = 0;
        let mut cut_at = |end: usize| {
            if end > from {
                self.units.push(vocabulary.id(&text[from..end]));
                from = end;
            }
        };
        match rules.unit {
            Unit::Grapheme => GraphemeClusterSegmenter::new().segment_str(text).for_each(&mut cut_at),
            Unit::Mixed => {
                let mut start = 0;
                for end in GraphemeClusterSegmenter::new().segment_str(text) {
                    if text[start..end].starts_with(|c| is_han_or_kana(c) || script(c) == Script::Hangul) {
                        cut_at(start);
                        cut_at(end);
                    }
                    start = end;
                }
                cut_at(text.len());
            }
            _ => {
                self.units.extend(text.chars().map(|letter| {
                    *self.letters.entry(letter).or_insert_with(|| vocabulary.id(letter.encode_utf8(&mut [0; 4])))
                }));
            }
        }
        let units = &self.units[start as usize..];
        let [ids @ .., count] = &mut self.packed[word as usize];
        if units.len() <= ids.len() && units.iter().all(|&unit| unit <= u8::MAX.into()) {
            ids.iter_mut().zip(units).for_each(|(id, &unit)| *id = unit as u8);
            *count = units.len() as u8;
        }
        *self.ranges[word as usize].insert((start, self.units.len() as u32))
    }

    /// Spaces inside unspaced text are closed up first, so that they cannot change the cut.
    fn cut_by_dictionary(&mut self, words: &Tokens, rules: &Rules, vocabulary: &mut Vocabulary, out: &mut Tokens) {
        let segmenter = WordSegmenter::new_dictionary(WordBreakInvariantOptions::default());
        let mut at = 0;
        while at < words.len() {
            if !words.places[at].marks.contains(Marks::UNSPACED) {
                out.push(words.ids[at], words.places[at]);
                at += 1;
                continue;
            }
            self.text.clear();
            let mut starts = Vec::new();
            while let Some(&word) = words.ids.get(at)
                && (starts.is_empty()
                    || (self.text.ends_with(is_unspaced) && vocabulary.text(word).starts_with(is_unspaced)))
            {
                starts.push((self.text.len(), words.places[at]));
                self.text.push_str(vocabulary.text(word));
                at += 1;
            }
            let first = out.len();
            let mut start = 0;
            for end in segmenter.segment_str(&self.text).skip(1) {
                let unit = &self.text[start..end];
                let place = starts[starts.partition_point(|word| word.0 <= start) - 1].1;
                out.push(vocabulary.id(unit), own_place(unit, place, rules));
                start = end;
            }
            let units = out.ids[first..].iter().map(|&unit| vocabulary.text(unit));
            rules.mark_inner_kinds(&self.text, units.zip(&mut out.places[first..]));
        }
    }
}

/// An unspaced stretch is many words, so its units do not share one kind or one capital.
fn own_place(unit: &str, stretch: Place, rules: &Rules) -> Place {
    let mut place = Place { kind: Kind::Content, marks: stretch.marks - Marks::CAPITAL, ..stretch };
    rules.describe(unit, &mut place);
    place
}
