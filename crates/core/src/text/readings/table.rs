//! A language's readings, indexed by the canonical words that they start at.

use foldhash::HashMap;

use super::Traits;
use super::file::Clock;
use crate::Kind;
use crate::text::Language;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Position {
    NotInCapitals,
    Anywhere,
    AfterFigure,
    BeforeFigure,
    BeforePostcode,
    BeforeSum,
}

pub(super) struct Entry {
    pub position: Position,
    /// As typed. A leading apostrophe or a final full stop must stand in the text.
    pub spellings: Vec<String>,
    /// The phrases that the normaliser makes of them.
    pub canonical: Vec<String>,
    pub readings: Vec<String>,
}

#[derive(Default)]
pub(in crate::text) struct Readings {
    pub(super) traits: HashMap<String, Traits>,
    entries: Vec<Entry>,
    /// By the first word of a canonical phrase.
    index: HashMap<String, Vec<usize>>,
    /// By closed compound: where it may be parted.
    compounds: HashMap<String, usize>,
    /// By the first letter of a variant, a bit for each second one. Both go by their low five bits.
    variant_starts: [u32; 32],
}

fn first_word(phrase: &str) -> &str {
    phrase.split(' ').next().unwrap_or_default()
}

impl Readings {
    pub(in crate::text) fn new(language: &Language) -> Self {
        let file = language.readings.file();
        let mut readings = Self::default();
        for (position, table) in [
            (Position::NotInCapitals, &file.abbreviations),
            (Position::Anywhere, &file.symbols),
            (Position::AfterFigure, &file.after_figure),
            (Position::BeforeFigure, &file.before_figure),
            (Position::BeforePostcode, &file.states),
            (Position::BeforeSum, &file.currencies),
        ] {
            for (spellings, phrases) in table {
                readings.add(position, spellings.split(' ').map(str::to_owned).collect(), phrases.to_vec(), language);
            }
        }
        if let Some(numbers) = &language.numbers {
            for names in numbers.units() {
                readings.mark(names, Traits::LINK);
                let symbols = Vec::from_iter(names[2..].iter().filter(|name| !name.contains(' ')).cloned());
                // Alone, a symbol of two letters may be a word, as "mm" is.
                let position = if symbols.iter().any(|it| language.kinds.contains_key(it)) {
                    Position::AfterFigure
                } else {
                    Position::Anywhere
                };
                readings.add(position, symbols, names[..2].to_vec(), language);
            }
            let lists = [numbers.zero_words(), numbers.point_words(), numbers.minus_words(), numbers.hour_words()];
            lists.into_iter().for_each(|list| readings.mark(list, Traits::LINK));
            readings.mark(numbers.zero_words(), Traits::DIGITS);
            readings.mark(numbers.joiners(), Traits::LINK);
            readings.mark(numbers.minus_words(), Traits::LINK | Traits::MARK_NAME);
        }

        let Clock { past, to, minutes, quarter, half } = &file.clock;
        let links = [&file.one, &file.of, past, to, minutes, quarter, half].into_iter();
        for phrases in links.chain(file.fractions.values()).chain(file.endings.values()) {
            readings.mark(phrases.iter(), Traits::LINK);
        }
        readings.mark(file.repeats.keys(), Traits::LINK | Traits::DIGITS);
        for phrases in file.months.iter().chain([&file.the]) {
            readings.mark(phrases.iter(), Traits::LINK | Traits::DATE);
        }
        let dates = language.kinds.iter().filter(|entry| *entry.1 == Kind::Date).map(|entry| entry.0);
        readings.mark(dates.chain(file.months.iter().flat_map(|names| names.iter())), Traits::DATE_NAME);
        for phrases in file.between_figures.values().chain(file.after_digits.values()).chain([&file.between]) {
            readings.mark(phrases.iter(), Traits::LINK | Traits::MARK_NAME);
        }
        readings.mark(file.range.iter().chain(file.or.iter()), Traits::LINK | Traits::MARK_NAME);
        for phrases in file.marks.values() {
            readings.mark(phrases.iter(), Traits::LINK | Traits::MARK_NAME | Traits::ALONE);
        }
        readings.mark(file.compounds.prefixes.0.iter().chain(&language.written.clitics), Traits::ALONE);
        for (first, second) in file.compounds.words.0.iter().filter_map(|word| word.split_once('-')) {
            for closed in [[first, second].concat(), [first, second, "s"].concat()] {
                readings.mark([&closed], Traits::ALONE);
                readings.compounds.insert(closed, first.len());
            }
        }
        for [first, second] in file.variants.iter().filter_map(|(part, _)| part.as_bytes().first_chunk()) {
            readings.variant_starts[usize::from(first % 32)] |= 1 << (second % 32);
        }
        readings
    }

    pub(super) fn may_start_variant(&self, [first, second]: [u8; 2]) -> bool {
        self.variant_starts[usize::from(first % 32)] >> (second % 32) & 1 == 1
    }

    /// The words of ASCII letters that have traits, but for those that have only a variant.
    pub(in crate::text) fn listed_words(&self) -> impl Iterator<Item = &str> {
        const LETTERS: &str = "abcdefghijklmnopqrstuvwxyz";
        self.traits.keys().map(String::as_str).chain((0..LETTERS.len()).map(|at| &LETTERS[at..=at]))
    }

    fn mark<'a>(&mut self, phrases: impl IntoIterator<Item = &'a String>, traits: Traits) {
        for word in phrases.into_iter().map(|phrase| first_word(phrase)) {
            match self.traits.get_mut(word) {
                Some(known) => *known |= traits,
                None => _ = self.traits.insert(word.to_owned(), traits),
            }
        }
    }

    fn add(&mut self, position: Position, spellings: Vec<String>, readings: Vec<String>, language: &Language) {
        let mut canonical = Vec::new();
        let mut after_figure = Vec::new();
        for word in spellings.iter().map(|spelling| spelling.trim_matches(['\'', '.'])) {
            canonical.push(language.same.get(word).map_or(word, String::as_str).to_owned());
            canonical.extend(language.written.word_for_slash().filter(|_| word == "/").map(str::to_owned));
            let names = language.numbers.as_ref().and_then(|numbers| numbers.unit_named(word));
            after_figure.extend(names.into_iter().flat_map(|names| &names[..2]).cloned());
        }
        let stands_alone = matches!(position, Position::NotInCapitals | Position::Anywhere);
        self.mark(&canonical, Traits::LISTED | Traits::LINK);
        if stands_alone && spellings.iter().all(|spelling| spelling.contains(char::is_alphabetic)) {
            self.mark(&canonical, Traits::ABBREVIATION);
            self.mark(&readings, Traits::EXPANSION);
        } else if stands_alone {
            self.mark(&canonical, Traits::ALONE);
        }
        self.mark(canonical.iter().filter(|phrase| phrase.contains(' ')), Traits::PHRASE);
        self.mark(&after_figure, Traits::LISTED | Traits::LINK);
        canonical.extend(after_figure);
        canonical.sort_unstable();
        canonical.dedup();
        for phrase in &canonical {
            let entries = self.index.entry(first_word(phrase).to_owned()).or_default();
            entries.extend(Some(self.entries.len()).filter(|own| entries.last() != Some(own)));
        }
        self.entries.push(Entry { position, spellings, canonical, readings });
    }

    pub(super) fn is_compound(&self, word: &str, parted_at: usize) -> bool {
        self.compounds.get(word) == Some(&parted_at)
    }

    /// The entries with a canonical phrase that starts with `word`.
    pub(super) fn entries(&self, word: &str) -> impl Iterator<Item = &Entry> + use<'_> {
        self.index.get(word).into_iter().flatten().map(|&index| &self.entries[index])
    }
}
