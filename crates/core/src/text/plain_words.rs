//! The way from a short row to its words that looks up only those that have a rule.
//!
//! Most words need nothing but small letters and the loss of a comma. A filter holds the others, which go through the
//! cache. A text whose words depend on each other, as those of a number do, is left to [`Tokenizer::words`].

use std::ops::Range;

use misheard_words::{Filter, Words};

use super::written::LIGATURES;
use super::{Marks, Rules, Tokenizer, is_unspaced};
use crate::{Normalizer, Unit};

/// With more words to look up than these few and one in so many, it is quicker to look up all.
const FREE_LOOKUPS: usize = 2;
const LOOKED_UP_ONE_IN: usize = 3;

/// How the words of a text can be found without a vocabulary.
pub(super) enum Splitting {
    Unavailable,
    AsTyped,
    /// The filter holds every word of ASCII letters that has a rule, in any letter case.
    Folded(Box<Filter>),
}

impl Splitting {
    pub(super) fn of(rules: &Rules) -> Self {
        let Rules { settings, language, .. } = rules;
        if rules.edits_text() || settings.fold_script || !matches!(rules.unit, Unit::Word | Unit::Char) {
            return Self::Unavailable;
        }
        match settings.normalizer {
            Normalizer::None if !settings.fold_case => Self::AsTyped,
            _ if language.has_dotless_i() => Self::Unavailable,
            Normalizer::Basic => Self::Folded(Filter::new([], &[]).into()),
            // The words of spell-out rules cannot be listed.
            Normalizer::Standard if language.numerals.is_none() => {
                Self::Folded(Filter::new(language.rewritten_words(), &LIGATURES).into())
            }
            _ => Self::Unavailable,
        }
    }
}

impl Tokenizer {
    /// As [`Self::push_plain_words`], but the words around the bytes `middle` are left out if no rule can touch them.
    /// Returns which of `words` are those of `middle`, and the units that were left out.
    pub(crate) fn push_middle_words(
        &mut self,
        text: &str,
        middle: Range<usize>,
        words: &mut Words,
    ) -> Option<(Range<usize>, usize)> {
        if !matches!(self.rules.splitting(), Splitting::AsTyped) || middle.len() == text.len() {
            let mut cuts = [middle.start, middle.end];
            self.push_plain_words(text, &mut cuts, words)?;
            return Some((cuts[0]..cuts[1], 0));
        }
        let whole = words.measure(text);
        self.can_stay_as_typed(text, whole.is_ascii).then_some(())?;
        let first = words.len();
        words.split(&text[middle.clone()]);
        let left_out = match self.rules.unit {
            Unit::Word => whole.words - (words.len() - first),
            _ => whole.letters - words.measure(&text[middle]).letters,
        };
        Some((first..words.len(), left_out))
    }

    /// Appends the words of `text` if that can be done word by word. If not, `words` is left in disorder.
    ///
    /// Each of `cuts` is a position in `text` outside its words, and becomes the number of `words` before it.
    #[inline]
    pub(crate) fn push_plain_words(&mut self, text: &str, cuts: &mut [usize], words: &mut Words) -> Option<()> {
        let first = words.len();
        let (offset, all_plain) = match self.rules.splitting() {
            Splitting::Unavailable => return None,
            Splitting::AsTyped => {
                let (offset, is_ascii) = words.split(text);
                self.can_stay_as_typed(text, is_ascii).then_some((offset, true))?
            }
            Splitting::Folded(_) if self.joins_words(text) => return None,
            Splitting::Folded(filter) => words.split_folded(text, filter),
        };
        for cut in cuts.iter_mut() {
            *cut = first + words[first..].partition_point(|word| word.span().start < offset + *cut);
        }
        if all_plain { Some(()) } else { self.look_up_others(text, offset, first, cuts, words) }
    }

    fn joins_words(&self, text: &str) -> bool {
        self.rules.language.underscores_join && text.contains('_')
    }

    #[inline]
    fn can_stay_as_typed(&self, text: &str, is_ascii: bool) -> bool {
        // Counting words in such a script is warned of, which takes their ids.
        let by_word = self.rules.unit == Unit::Word;
        let needs_cache = |c: char| !c.is_ascii() && (c.is_whitespace() || (by_word && is_unspaced(c)));
        !self.joins_words(text) && (is_ascii || !text.contains(needs_cache))
    }

    /// Puts what the rules make of them in the place of the words from `first` on that are not plain.
    fn look_up_others(
        &mut self,
        text: &str,
        offset: usize,
        first: usize,
        cuts: &mut [usize],
        words: &mut Words,
    ) -> Option<()> {
        let rules = &*self.rules;
        let unspaced = if rules.unit == Unit::Word { Marks::UNSPACED } else { Marks::empty() };
        let unusable = Marks::NUMERIC | Marks::CONTEXTUAL | unspaced;
        let mut lookups_left = FREE_LOOKUPS + (words.len() - first) / LOOKED_UP_ONE_IN;
        // From the end, so that replacing a word moves none that is still to come.
        let mut end = words.len();
        while let Some(index) = words[first..end].iter().rposition(|word| !word.is_plain).map(|at| first + at) {
            let span = words[index].span();
            let has_mark = text.as_bytes().get(span.end - offset).is_some_and(|&byte| byte > b' ');
            let raw = &text[span.start - offset..span.end - offset + usize::from(has_mark)];
            self.scratch.clear();
            self.cache.read_word(raw, rules, &mut self.vocabulary, &mut self.scratch);
            if lookups_left == 0 || self.scratch.marks.intersects(unusable) {
                return None;
            }
            if self.scratch.marks.intersects(Marks::CHANGED_BY_BASIC | Marks::CHANGED_BY_STANDARD) {
                words.replace(index, self.scratch.ids.iter().map(|&id| self.vocabulary.text(id)));
                cuts.iter_mut().filter(|cut| **cut > index).for_each(|cut| *cut = *cut + self.scratch.len() - 1);
            }
            lookups_left -= 1;
            end = index;
        }
        Some(())
    }
}
