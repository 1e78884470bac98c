//! Text as the matcher compares it. Templates and transcripts both come through here.

use std::ops::Range;

use misheard_core::{Kind, Normalize, Normalizer, TextSettings, Unit, is_unspaced};

/// Function words for the scorer that are the whole point of a command, in English and Vietnamese.
const DIRECTIONS: [&str; 18] = [
    "on", "off", "up", "down", "in", "out", "over", "under", "above", "below", "before", "after", "from", "all",
    "trên", "dưới", "trong", "ngoài",
];

#[derive(Clone, Debug)]
pub(crate) struct Word {
    pub text: String,
    pub kind: Kind,
    /// The bytes it came from, which all words of one number phrase share.
    pub span: Range<usize>,
}

pub(crate) struct Reader {
    basic: Normalize,
    standard: Normalize,
    ignore_whitespace: bool,
}

impl Reader {
    pub(crate) fn new(language: &str, ignore_whitespace: bool) -> Result<Self, misheard_core::Error> {
        let normalize = |normalizer| {
            Normalize::with_digits(&TextSettings { normalizer, unit: Unit::Word, ..TextSettings::default() }, language)
        };
        Ok(Self { basic: normalize(Normalizer::Basic)?, standard: normalize(Normalizer::Standard)?, ignore_whitespace })
    }

    /// Whether `c` counts as a word, so that spaces round it do not matter.
    pub(crate) fn stands_alone(&self, c: char) -> bool {
        is_unspaced(c) || (self.ignore_whitespace && ('가'..='힣').contains(&c))
    }

    /// The bytes of each word of `text`, with figures cut from their units.
    pub(crate) fn spans(&mut self, text: &str) -> Vec<Range<usize>> {
        let words: Vec<_> = self.basic.placed_words(text).map(|word| word.1).collect();
        let shifted = |by: usize| move |part: Range<usize>| part.start + by..part.end + by;
        words
            .into_iter()
            .flat_map(|word| self.parts(&text[word.clone()]).into_iter().map(shifted(word.start)))
            .collect()
    }

    /// Normalises `text` as a whole: "twenty five" is 25.
    pub(crate) fn phrase(&mut self, text: &str) -> Vec<Word> {
        let whole: Vec<_> = self.standard.placed_words(text).map(|word| (word.0.to_owned(), word.1, word.2)).collect();
        let mut words = Vec::new();
        for (word, span, kind) in whole {
            let kind = if kind == Kind::Function && DIRECTIONS.contains(&word.as_str()) { Kind::Content } else { kind };
            // An article joined by an apostrophe, as in "l'entrée", is a word of its own in templates.
            for piece in word.split(['\'', '_']) {
                let parts = self.parts(piece).into_iter();
                words.extend(parts.map(|part| Word { text: piece[part].to_owned(), kind, span: span.clone() }));
            }
        }
        words
    }

    /// Normalises each word without its neighbours, as it must be in a template: "twenty five" is 20 and 5.
    pub(crate) fn word_by_word(&mut self, text: &str) -> Vec<Word> {
        self.spans(text).into_iter().flat_map(|span| self.phrase(&text[span])).collect()
    }

    fn parts(&self, word: &str) -> Vec<Range<usize>> {
        let mut parts = Vec::<Range<usize>>::new();
        let mut was_figure = None;
        for (at, c) in word.char_indices() {
            let end = at + c.len_utf8();
            let before_digit = word[end..].trim_start_matches('.').starts_with(char::is_numeric);
            let is_figure = c.is_numeric() || (before_digit && ".,:/-−–٫٬".contains(c));
            let is_figure = (!self.stands_alone(c)).then_some(is_figure);
            match parts.last_mut() {
                Some(part) if is_figure.is_some() && is_figure == was_figure => part.end = end,
                _ => parts.push(at..end),
            }
            was_figure = is_figure;
        }
        parts
    }
}

pub(crate) fn same_text<'a>(one: impl IntoIterator<Item = &'a Word>, other: &[Word]) -> bool {
    one.into_iter().map(|word| &word.text).eq(other.iter().map(|word| &word.text))
}

/// Joins normalised words, with no spaces in a script that has none.
pub(crate) fn sentence(words: impl IntoIterator<Item = String>) -> String {
    words.into_iter().fold(String::new(), |text, word| {
        let is_joined = text.is_empty() || (text.ends_with(is_unspaced) && word.starts_with(is_unspaced));
        text + if is_joined { "" } else { " " } + &word
    })
}
