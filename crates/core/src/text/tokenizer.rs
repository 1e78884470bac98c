//! One thread's way from a row's raw text to its units.

use std::mem::swap;
use std::ops::Range;
use std::sync::Arc;

use misheard_align::{Aligner, Op};
use misheard_words::MAX_ROW_BYTES;

use super::cache::WordCache;
use super::segments::MIN_SEGMENTED_BYTES;
use super::units::Cutter;
use super::{
    Marks, Phrases, Place, Rules, Tokens, Vocabulary, context, joins, numbers, numerals, spoken_text, whisper,
};
use crate::{Kind, Normalizer, Unit};

/// Past these the caches start afresh, so that memory does not grow with the set.
const MAX_WORDS: usize = 400_000;
const MAX_BYTES: usize = 4 << 20;
/// A shorter text is here because of a number or a reading, which needs places.
const MIN_UNPLACED_BYTES: usize = 2048;

pub(crate) struct Tokenizer {
    pub(super) rules: Arc<Rules>,
    /// Whether units need places and kinds, or only ids.
    placed: bool,
    /// Whether the last text had a number. The next then likely has too, and is not read twice.
    had_number: bool,
    most_words: usize,
    most_bytes: usize,
    pub(super) vocabulary: Vocabulary,
    pub(super) cache: WordCache,
    cutter: Cutter,
    replacements: Phrases<Vec<(u32, Place)>>,
    date_phrases: Phrases<()>,
    aligner: Aligner,
    pub(super) scratch: Tokens,
    words: Tokens,
}

impl Tokenizer {
    pub(crate) fn new(rules: Arc<Rules>, placed: bool) -> Self {
        let mut vocabulary = Vocabulary::default();
        let cutter = Cutter::new(&mut vocabulary);
        let mut tokenizer = Self {
            rules: Arc::clone(&rules),
            placed,
            had_number: false,
            most_words: MAX_WORDS,
            most_bytes: MAX_BYTES,
            vocabulary,
            cache: WordCache::default(),
            cutter,
            replacements: Phrases::default(),
            date_phrases: Phrases::default(),
            aligner: Aligner::default(),
            scratch: Tokens::default(),
            words: Tokens::default(),
        };
        let mut from = Tokens::default();
        let mut to = Tokens::default();
        let mut replacements = Phrases::default();
        for phrase in &rules.language.date_phrases {
            tokenizer.words(phrase, &mut from);
            tokenizer.date_phrases.add(&from.ids, ());
        }
        for (phrase, replacement) in &rules.settings.replacements {
            tokenizer.words(phrase, &mut from);
            tokenizer.words(replacement, &mut to);
            replacements.add(&from.ids, to.ids.iter().copied().zip(to.places.iter().copied()).collect());
        }
        tokenizer.keep_known_words();
        Self { replacements, ..tokenizer }
    }

    /// From now on, a word that no rule knows and that is not `listed` may get an id that lasts for one row only.
    /// The ids so far keep their meaning. The caller must then call [`Self::start_row`] for every row.
    pub(crate) fn use_row_ids<'a>(&mut self, listed: impl IntoIterator<Item = &'a str>) {
        if let Some(own) = self.rules.listed_words() {
            self.vocabulary
                .add_row_ids(own.chain(listed.into_iter().map(|word| -> &str { word })), &self.rules.listed_parts());
        }
    }

    #[inline]
    pub(crate) fn start_row(&mut self, reference: &str) {
        self.vocabulary.start_row(reference.len() <= MAX_ROW_BYTES);
    }

    /// Gives every unit its place from now on.
    pub(crate) fn keep_places(&mut self) {
        self.placed = true;
    }

    pub(crate) fn keeps_places(&self) -> bool {
        self.placed
    }

    pub(crate) fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    pub(crate) fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }

    pub(crate) fn id(&mut self, word: &str) -> u32 {
        self.vocabulary.id(word)
    }

    pub(crate) fn is_full(&self) -> bool {
        self.cache.len().max(self.vocabulary.len()) > self.most_words || self.vocabulary.bytes() > self.most_bytes
    }

    /// Leaves the words so far out of [`Self::is_full`], so that a long list does not fill it.
    pub(crate) fn keep_known_words(&mut self) {
        self.most_words = MAX_WORDS + self.cache.len().max(self.vocabulary.len());
        self.most_bytes = MAX_BYTES + self.vocabulary.bytes();
    }

    /// Every id handed out so far may lose its meaning.
    pub(crate) fn forget_if_full(&mut self) {
        if self.is_full() {
            let had_row_ids = self.vocabulary.has_row_ids();
            *self = Self::new(Arc::clone(&self.rules), self.placed);
            if had_row_ids {
                self.use_row_ids([]);
            }
        }
    }

    /// Replaces `out` with the units of `text`.
    pub(crate) fn units(&mut self, text: &str, out: &mut Tokens) {
        if self.rules.unit == Unit::Word {
            return self.words_as_needed(text, out);
        }
        let mut words = std::mem::take(&mut self.words);
        self.words_as_needed(text, &mut words);
        out.clear();
        self.cutter.cut(&words, self.placed, &self.rules, &mut self.vocabulary, out);
        self.words = words;
    }

    /// As [`Self::units`], of these parts of `text` read one after another.
    pub(crate) fn units_of_spans(&mut self, text: &str, spans: &[Range<usize>], out: &mut Tokens) {
        let mut joined = String::new();
        let mut starts = Vec::with_capacity(spans.len());
        for span in spans {
            starts.push(joined.len() as u32);
            joined.extend([&text[span.clone()], " "]);
        }
        if self.rules.reader().is_some() {
            // Readings need places, which could not be found again from the parts.
            self.words(&joined, out);
        } else {
            self.units(&joined, out);
        }
        for place in &mut out.places {
            // A phrase may run on into a later part. `Transcript::as_read` leaves out what lies between.
            let first = starts.partition_point(|&start| start <= place.start) - 1;
            let last = starts.partition_point(|&start| start < place.end).max(first + 1) - 1;
            let moved =
                |part: usize, at: u32| (spans[part].start as u32 + (at - starts[part])).min(spans[part].end as u32);
            place.start = moved(first, place.start);
            place.end = moved(last, place.end);
        }
    }

    /// Whether the normaliser might make one number of the raw `word` and its neighbour.
    pub(crate) fn may_join_number(&mut self, word: &str) -> bool {
        let reads_numbers = matches!(self.rules.settings.normalizer, Normalizer::Standard | Normalizer::Whisper);
        let Some(numbers) = self.rules.language.numbers.as_ref().filter(|_| reads_numbers) else { return false };
        self.scratch.clear();
        self.cache.read::<true>(word, &self.rules, &mut self.vocabulary, &mut self.scratch);
        self.scratch.ids.iter().any(|&id| numbers.may_belong(self.vocabulary.text(id)))
    }

    /// As [`Self::words`], but without places where neither the caller nor any rule reads them.
    fn words_as_needed(&mut self, text: &str, out: &mut Tokens) {
        let settings = &self.rules.settings;
        let by_word = matches!(settings.normalizer, Normalizer::None | Normalizer::Basic | Normalizer::Standard);
        let needs_places = self.placed || self.rules.edits_text() || self.rules.unit == Unit::Dictionary;
        let in_segments = text.len() >= MIN_SEGMENTED_BYTES && self.rules.language.numerals.is_none();
        let may_need_places = self.had_number || (self.rules.has_readings() && text.len() < MIN_UNPLACED_BYTES);
        if by_word && !needs_places && (in_segments || !may_need_places) {
            out.clear();
            self.cache.read::<false>(text, &self.rules, &mut self.vocabulary, out);
            out.places.clear();
            let has_phrases = out.marks.intersects(Marks::NUMERIC | Marks::CONTEXTUAL);
            if in_segments && (has_phrases || self.rules.has_readings()) {
                return self.read_segments(text, out);
            } else if !has_phrases {
                return;
            }
        }
        self.words(text, out);
        self.had_number = out.marks.contains(Marks::NUMERIC);
    }

    pub(crate) fn words(&mut self, text: &str, out: &mut Tokens) {
        out.clear();
        let spoken = self.rules.edits_text().then(|| spoken_text(text, &self.rules));
        let text = spoken.as_deref().unwrap_or(text);
        let normalizer = self.rules.settings.normalizer;
        if matches!(normalizer, Normalizer::Whisper | Normalizer::WhisperBasic) {
            self.whisper_words(text, out);
        } else {
            self.cache.read::<true>(text, &self.rules, &mut self.vocabulary, out);
        }
        self.apply_phrase_rules(text, out);
    }

    /// The rules that look at more than one word.
    pub(super) fn apply_phrase_rules(&mut self, text: &str, out: &mut Tokens) {
        let normalizer = self.rules.settings.normalizer;
        if out.marks.contains(Marks::CONTEXTUAL) && matches!(normalizer, Normalizer::Basic | Normalizer::Standard) {
            context::settle(text, &self.rules, &mut self.vocabulary, out, &mut self.scratch);
        }
        if self.rules.settings.drop_fillers {
            let mut places = out.places.iter();
            out.ids.retain(|_| places.next().is_some_and(|place| place.kind != Kind::Filler));
            out.places.retain(|place| place.kind != Kind::Filler);
        }
        if normalizer == Normalizer::Standard && self.rules.language.joins.is_some() {
            joins::rewrite(&self.rules, &mut self.vocabulary, out);
        }
        if out.marks.contains(Marks::NUMERIC) {
            numerals::rewrite(text, &self.rules, &mut self.vocabulary, out, &mut self.scratch);
            numbers::rewrite(&self.rules.language, &mut self.vocabulary, out, &mut self.scratch);
        }
        if !self.replacements.is_empty() {
            self.replace(out);
        }
        if !self.date_phrases.is_empty() {
            for (found, ()) in self.date_phrases.find(&out.ids) {
                out.places[found].iter_mut().for_each(|place| place.kind = Kind::Date);
            }
        }
    }

    fn replace(&mut self, tokens: &mut Tokens) {
        self.scratch.clear();
        let mut done = 0;
        for (found, replacement) in self.replacements.find(&tokens.ids) {
            self.scratch.copy(tokens, done..found.start);
            let place = tokens.places[found.start].through(tokens.places[found.end - 1]);
            replacement.iter().for_each(|&(id, own)| self.scratch.push(id, Place { kind: own.kind, ..place }));
            done = found.end;
        }
        self.scratch.copy(tokens, done..tokens.len());
        swap(tokens, &mut self.scratch);
    }

    /// Whisper's normalisers rewrite the whole text, so their words borrow places from the
    /// `basic` words that they line up with.
    fn whisper_words(&mut self, text: &str, out: &mut Tokens) {
        let english = self.rules.settings.normalizer == Normalizer::Whisper;
        let normalised = if english { whisper::english(text) } else { whisper::basic(text) };
        out.ids.extend(whisper::words(&normalised).map(|word| self.vocabulary.id(&self.rules.in_one_script(word))));
        out.places.resize(out.ids.len(), Place::default());
        out.marks = Marks::CHANGED_BY_BASIC | Marks::CHANGED_BY_STANDARD;
        if self.placed {
            self.scratch.clear();
            self.cache.read::<true>(text, &self.rules, &mut self.vocabulary, &mut self.scratch);
            out.marks |= self.scratch.marks;
            let mut ops = Vec::new();
            self.aligner.align(&self.scratch.ids, &out.ids, &mut ops);
            let mut raw = self.scratch.places.iter();
            let mut places = out.places.iter_mut();
            let mut last = Place::default();
            for op in ops {
                if op != Op::Insert {
                    last = raw.next().copied().unwrap_or(last);
                }
                if let Some(place) = (op != Op::Delete).then(|| places.next()).flatten() {
                    *place = Place { kind: Kind::Content, ..last };
                }
            }
        }
        if self.placed || self.rules.settings.drop_fillers || !normalised.is_ascii() {
            for (&id, place) in out.ids.iter().zip(&mut out.places) {
                self.rules.describe(self.vocabulary.text(id), place);
                out.marks |= place.marks;
            }
        }
    }
}
