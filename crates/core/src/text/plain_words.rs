//! The way from a short row to its words that looks up only those that have a rule.
//!
//! Most words need nothing but small letters and the loss of a comma. A filter holds the others, which go through the
//! cache. A text whose words depend on each other, as those of a number do, is left to [`Tokenizer::words`].

use misheard_words::{Filter, Words};

use super::written::LIGATURES;
use super::{Marks, Rules, Tokenizer, is_unspaced};
use crate::{Kind, Normalizer, Unit};

/// With more words than one in this many to look up, it is quicker to look up all.
const LOOKED_UP_ONE_IN: usize = 3;

/// How the words of a text can be found without a vocabulary.
pub(super) enum Splitting {
    Unavailable,
    AsTyped,
    /// The filter holds every word of ASCII letters that has a rule, in any letter case.
    Folded(Filter),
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
            Normalizer::Basic => Self::Folded(Filter::new([], &[])),
            // The words of spell-out rules cannot be listed.
            Normalizer::Standard if language.numerals.is_none() => {
                let fillers = language.kinds.iter().filter(|entry| *entry.1 == Kind::Filler).map(|entry| entry.0);
                let listed = language.same.keys().chain(&language.written.acronyms).chain(&language.written.titles);
                let words = listed.chain(fillers).map(String::as_str).chain(language.british_spellings());
                let numbers = language.numbers.iter().flat_map(|numbers| numbers.first_words());
                Self::Folded(Filter::new(words.chain(numbers), &LIGATURES))
            }
            _ => Self::Unavailable,
        }
    }
}

impl Tokenizer {
    /// Appends the words of `text` if that can be done word by word. If not, `words` is left in disorder.
    pub(crate) fn push_plain_words(&mut self, text: &str, words: &mut Words) -> bool {
        let rules = &*self.rules;
        if rules.language.underscores_join && text.contains('_') {
            return false;
        }
        // Counting words in such a script is warned of, which takes their ids.
        let by_word = rules.unit == Unit::Word;
        let filter = match rules.splitting() {
            Splitting::Unavailable => return false,
            Splitting::AsTyped => {
                let (_, is_ascii) = words.split(text);
                let needs_cache = |c: char| !c.is_ascii() && (c.is_whitespace() || (by_word && is_unspaced(c)));
                return is_ascii || !text.contains(needs_cache);
            }
            Splitting::Folded(filter) => filter,
        };
        let first = words.len();
        let (offset, all_plain) = words.split_folded(text, filter);
        if all_plain {
            return true;
        }
        let unusable = Marks::NUMERIC | Marks::CONTEXTUAL | if by_word { Marks::UNSPACED } else { Marks::empty() };
        let mut lookups_left = 1 + (words.len() - first) / LOOKED_UP_ONE_IN;
        // From the end, so that replacing a word moves none that is still to come.
        let mut end = words.len();
        while let Some(index) = words[first..end].iter().rposition(|word| !word.is_plain).map(|at| first + at) {
            let span = words[index].span();
            let has_mark = text.as_bytes().get(span.end - offset).is_some_and(|&byte| byte > b' ');
            let raw = &text[span.start - offset..span.end - offset + usize::from(has_mark)];
            self.scratch.clear();
            self.cache.read_word(raw, rules, &mut self.vocabulary, &mut self.scratch);
            if lookups_left == 0 || self.scratch.marks.intersects(unusable) {
                return false;
            }
            words.replace(index, self.scratch.ids.iter().map(|&id| self.vocabulary.text(id)));
            lookups_left -= 1;
            end = index;
        }
        true
    }
}
