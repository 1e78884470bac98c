//! The settings and the language together: what one stretch of raw text becomes.

use std::borrow::Cow;
use std::sync::OnceLock;

use foldhash::HashSet;

use super::basic::{Splitter, case_marks, has_plain_form, is_currency, is_digit, lower_case};
use super::plain_words::Splitting;
use super::readings::{Reader, Readings};
use super::scripts::ScriptFold;
use super::unspaced_kinds::UnspacedKinds;
use super::written::LIGATURES;
use super::{Dictation, Language, Marks, Place, context, is_unspaced, standard};
use crate::{Kind, LexiconPair, Normalizer, TextSettings, Unit};

pub(super) const TITLES: [&str; 13] =
    ["dr", "dra", "mr", "mrs", "ms", "prof", "sr", "sra", "srta", "st", "mme", "capt", "sgt"];

pub(crate) struct Rules {
    pub settings: TextSettings,
    pub language: Language,
    /// The unit, with `auto` resolved.
    pub unit: Unit,
    /// Words that `standard` leaves alone, because a lexicon measures how they are written.
    protected: HashSet<String>,
    /// Only words have readings, and only under `standard`.
    readings: Option<Readings>,
    script_fold: Option<ScriptFold>,
    pub(super) unspaced_kinds: UnspacedKinds,
    splitting: OnceLock<Splitting>,
    /// The marks whose names get [`Marks::DROPPABLE`]. Only an analysis needs that.
    pub dictation: Option<&'static Dictation>,
}

impl Rules {
    pub(crate) fn new(settings: &TextSettings, language: Language, lexicon: &[LexiconPair]) -> Self {
        let unit = match settings.unit {
            Unit::Auto if language.unspaced => Unit::Char,
            Unit::Auto => Unit::Word,
            unit => unit,
        };
        let has_readings = settings.normalizer == Normalizer::Standard && unit == Unit::Word;
        let readings = has_readings.then(|| Readings::new(&language));
        let mut rules = Self {
            settings: settings.clone(),
            unit,
            protected: HashSet::default(),
            script_fold: settings.fold_script.then(|| ScriptFold::of(&language.code)),
            unspaced_kinds: UnspacedKinds::default(),
            splitting: OnceLock::new(),
            dictation: None,
            readings,
            language,
        };
        let built_in = settings.word_kinds.iter().filter_map(|(word, kind)| Some((word, kind.built_in()?)));
        for (word, kind) in built_in.filter(|entry| entry.1 != Kind::Reversal) {
            for word in rules.basic_words(word) {
                if let [standard] = &standard::rewrite(&word, &rules.language)[..] {
                    rules.language.kinds.insert(standard.clone(), kind);
                }
                rules.language.kinds.insert(word, kind);
            }
        }
        for pair in lexicon {
            let sides = [&pair.reference, &pair.hypothesis].map(|side| rules.basic_words(side));
            let [reference, written] = sides.each_ref().map(|words| {
                words.iter().flat_map(|word| standard::rewrite(word, &rules.language)).collect::<Vec<_>>()
            });
            if reference == written && sides[0] != sides[1] {
                rules.protected.extend(sides.concat());
            }
        }
        rules
    }

    pub(crate) fn reader(&self) -> Option<Reader<'_>> {
        self.readings.as_ref().map(|readings| Reader::new(readings, &self.language))
    }

    pub(crate) fn has_readings(&self) -> bool {
        self.readings.is_some()
    }

    /// Whether a short row may be counted by its words alone. Readings need ids and places.
    #[inline]
    pub(crate) fn has_plain_words(&self) -> bool {
        !self.has_readings() && !matches!(self.splitting(), Splitting::Unavailable)
    }

    #[inline]
    pub(super) fn splitting(&self) -> &Splitting {
        self.splitting.get_or_init(|| Splitting::of(self))
    }

    /// Every word of ASCII letters that has a rule, a kind or a reading, but for those with a [part](Self::listed_parts).
    /// `None` where they cannot be listed, or where the units are not words in small letters.
    pub(super) fn listed_words(&self) -> Option<impl Iterator<Item = &str>> {
        let Self { settings, language, .. } = self;
        let folds =
            matches!(settings.normalizer, Normalizer::Basic | Normalizer::Standard) && !language.has_dotless_i();
        let has_patterns = language.numerals.is_some() || language.negative_pattern.is_some() || settings.fold_script;
        (folds && !has_patterns && self.unit == Unit::Word).then(|| {
            let described = language.kinds.keys().chain(language.capitalised.keys()).map(String::as_str);
            let of_numbers = language.numbers.iter().flat_map(|numbers| numbers.articles_and_homonyms());
            let of_readings = self.readings.iter().flat_map(Readings::listed_words);
            let of_marks = self.dictation.into_iter().flat_map(Dictation::last_words).map(|word| -> &str { word });
            language
                .rewritten_words()
                .chain(described)
                .chain(of_marks)
                .chain(TITLES)
                .chain(of_numbers)
                .chain(of_readings)
        })
    }

    /// The letters that give any word a rule or a reading. A filter takes eight such parts, and English has seven.
    pub(super) fn listed_parts(&self) -> Vec<&str> {
        LIGATURES.into_iter().chain(self.reader().into_iter().flat_map(Reader::variant_parts)).collect()
    }

    /// Whether words are dropped, joined or replaced, beyond what the normaliser does.
    pub(super) fn edits_text(&self) -> bool {
        let settings = &self.settings;
        settings.drop_tags
            || settings.drop_fillers
            || settings.spoken_punctuation
            || !settings.replacements.is_empty()
            || self.language.joins.is_some()
    }

    fn splitter(&self) -> Splitter<'_> {
        let fold_width = self.settings.normalizer == Normalizer::Standard;
        Splitter { language: &self.language, hyphens: self.settings.hyphens, fold_width }
    }

    pub(super) fn in_one_script<'a>(&self, word: &'a str) -> Cow<'a, str> {
        self.script_fold.map_or(word.into(), |fold| fold.apply(word))
    }

    fn basic_words(&self, text: &str) -> Vec<String> {
        self.splitter().split(text).1.into_iter().map(|word| word.0).collect()
    }

    /// Gives `emit` each word of `raw`, which has no ASCII white space.
    /// Returns the marks that `raw` leaves on the word before it, and on the text as a whole.
    pub(super) fn words(&self, raw: &str, mut emit: impl FnMut(&str, Place)) -> Marks {
        let mut emit = |word: &str, mut place: Place| {
            let word = self.without_inner_fillers(self.in_one_script(word));
            self.describe(&word, &mut place);
            emit(&word, place);
        };
        let whole = Place { end: raw.len() as u32, marks: Marks::HAS_LOWER_CASE, ..Place::default() };
        let standard = self.settings.normalizer == Normalizer::Standard;
        if raw.bytes().all(|byte| byte.is_ascii_lowercase()) && !(standard && self.may_rewrite(raw)) {
            emit(raw, whole);
            return Marks::empty();
        }
        if self.settings.normalizer == Normalizer::None {
            for word in raw.split_whitespace() {
                let start = (word.as_ptr().addr() - raw.as_ptr().addr()) as u32;
                let (leading, basic) = self.splitter().split(word);
                let marks = basic.last().map_or(leading, |last| last.1.marks & Marks::FOLLOWING) | case_marks(word);
                let mut place = Place { start, end: start + word.len() as u32, marks, ..Place::default() };
                basic.first().inspect(|first| self.describe(&first.0, &mut place));
                emit(&if self.settings.fold_case { lower_case(word, &self.language) } else { word.into() }, place);
            }
            return Marks::empty();
        }

        let (mut marks, words) = self.splitter().split(raw);
        marks.set(Marks::CHANGED_BY_BASIC, words.len() != 1 || words[0].0 != raw);
        marks.set(Marks::CHANGED_BY_STANDARD, standard && !raw.is_ascii() && raw.chars().any(has_plain_form));
        for (at, (word, place)) in words.iter().enumerate() {
            let mut place = *place;
            place.marks.set(Marks::TITLE, TITLES.contains(&word.as_str()));
            place.marks.set(Marks::CONTEXTUAL, context::matters(raw, word, place, self));
            if !standard || self.protected.contains(word) {
                emit(word, place);
                continue;
            }
            if self.language.silent_apostrophe && word.contains('\'') {
                self.describe(word, &mut place);
            }
            let before_slash =
                words[..at].last().filter(|last| raw.get(last.1.span().end..place.span().start) == Some("/"));
            let parts = match before_slash.and_then(|last| self.language.written.rate(&last.0, word, &self.language)) {
                Some((per, unit)) => {
                    emit(per, Place { start: place.start - 1, end: place.start, ..Place::default() });
                    marks |= Marks::CHANGED_BY_STANDARD;
                    unit.split(' ').map(str::to_owned).collect()
                }
                None => standard::rewrite(word, &self.language),
            };
            if parts != std::slice::from_ref(word) {
                marks |= Marks::CHANGED_BY_STANDARD;
            }
            for (at, part) in parts.iter().enumerate().filter(|part| !part.1.is_empty()) {
                let following = if at + 1 < parts.len() { Marks::FOLLOWING } else { Marks::empty() };
                emit(part, Place { marks: place.marks - following, ..place });
            }
        }
        marks
    }

    /// Whether `standard` has anything to say about a word of plain small letters.
    fn may_rewrite(&self, word: &str) -> bool {
        if matches!(self.splitting(), Splitting::Folded(filter) if !filter.may_hold(word)) {
            return false;
        }
        let language = &self.language;
        language.same.contains_key(word)
            || standard::respelled(word, language).is_some()
            || (self.settings.drop_fillers && context::is_also_unit(word, language))
            || language.numbers.as_ref().is_some_and(|numbers| numbers.split(word).is_some())
    }

    /// Adds what the word itself tells: its kind, and the rules that may start at it.
    pub(super) fn describe(&self, word: &str, place: &mut Place) {
        self.find_kind(word, place);
        if place.kind == Kind::Filler || self.dictation.is_some_and(|dictation| dictation.ends_name(word)) {
            place.marks |= Marks::DROPPABLE;
        }
    }

    /// Whether a text's marks tell of every word that is [droppable](Marks::DROPPABLE). Some rules make words without.
    pub(crate) fn marks_all_droppable(&self) -> bool {
        let is_normalised = matches!(self.settings.normalizer, Normalizer::Basic | Normalizer::Standard);
        is_normalised && self.unit == Unit::Word && self.language.numerals.is_none() && !self.edits_text()
    }

    fn find_kind(&self, word: &str, place: &mut Place) {
        let numbers = self.language.numbers.as_ref();
        let starts_number = numbers.is_some_and(|numbers| numbers.may_start(word))
            || self.language.numerals.as_ref().is_some_and(|numerals| numerals.may_start(word));
        if starts_number && self.settings.normalizer == Normalizer::Standard {
            place.marks |= Marks::NUMERIC;
        }
        if !word.is_ascii() && word.chars().any(is_unspaced) {
            place.marks |= Marks::UNSPACED;
        }
        if self.language.underscores_join && word.contains('_') {
            place.marks |= Marks::JOINED;
        }
        if self.language.capitalised.contains_key(word) {
            place.marks |= Marks::KIND_BY_CAPITAL;
        }
        if place.kind != Kind::Content {
            return;
        }
        // Turkish hangs case endings on names and dates with an apostrophe, and English its "'s".
        let has_only_letters = word.bytes().all(|byte| byte.is_ascii_lowercase());
        let stem = if has_only_letters { None } else { word.split_once('\'').map(|parts| parts.0) };
        let dated = stem.and_then(|stem| self.language.kinds.get(stem)).filter(|&&kind| kind == Kind::Date);
        place.kind = if let Some(&kind) = self.language.kinds.get(word).or(dated) {
            kind
        } else if (!has_only_letters && word.chars().any(|c| is_digit(c) || is_currency(c) || c == '%'))
            || (starts_number && numbers.is_some_and(|numbers| numbers.is_number_word(word)))
        {
            Kind::Number
        } else if self.language.negative_pattern.as_ref().is_some_and(|pattern| pattern.is_match(word)) {
            Kind::Negation
        } else {
            Kind::Content
        };
    }

    /// Whether one word is the other with a negative particle put in.
    pub(crate) fn differ_in_polarity(&self, one: &str, other: &str) -> bool {
        let (short, long) = if one.len() < other.len() { (one, other) } else { (other, one) };
        self.language.negative_infixes.iter().any(|infix| {
            let without =
                |(at, _): (usize, &str)| at >= 2 && short.strip_prefix(&long[..at]) == Some(&long[at + infix.len()..]);
            long.len() == short.len() + infix.len() && long.match_indices(infix.as_str()).any(without)
        })
    }
}
