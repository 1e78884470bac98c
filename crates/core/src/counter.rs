//! Counting one row at a time, for callers that come back again and again, such as a training loop.

use std::borrow::Cow;

use crate::compare::Comparer;
use crate::error::RowError;
use crate::text::{DEFAULT_LANGUAGE, Language, Rules, Tokenizer};
use crate::{Costs, Counts, Error, Settings, TextSettings, Transcript};

/// Gives the counts of a brief [`crate::Run`], but keeps its language and the words that it has met between calls.
/// An error is the cause alone.
pub struct Counter(Comparer<'static>);

impl Counter {
    pub fn new(settings: &Settings) -> Result<Self, Error> {
        let fold_case = settings.text.fold_case || settings.costs == Costs::Sclite;
        let language = Language::load(settings.language.as_deref().unwrap_or(DEFAULT_LANGUAGE))?;
        let rules = Rules::new(&TextSettings { fold_case, ..settings.text.clone() }, language, &settings.lexicon);
        let mut tokenizer = Tokenizer::new(rules.into(), false);
        tokenizer.use_row_ids([]);
        Ok(Self(Comparer::with(Cow::Owned(settings.clone()), tokenizer)))
    }

    pub fn counts(&mut self, reference: &Transcript, hypothesis: &Transcript) -> Result<Counts, RowError> {
        if self.0.settings.skip_empty && hypothesis.is_empty_output_for(reference) {
            return Ok(Counts::default());
        }
        let [reference, hypothesis] = self.0.mapped(reference, hypothesis);
        self.start_row(&reference).count(&reference, &hypothesis)
    }

    /// The errors and N, which take less work than the counts.
    pub fn errors(&mut self, reference: &Transcript, hypothesis: &Transcript) -> Result<(u64, u64), RowError> {
        if self.0.settings.skip_empty && hypothesis.is_empty_output_for(reference) {
            return Ok((0, 0));
        }
        let [reference, hypothesis] = self.0.mapped(reference, hypothesis);
        self.start_row(&reference).errors(&reference, &hypothesis)
    }

    /// Whether words were counted in the last reference, though it has no spaces between them.
    pub fn counted_phrases_as_words(&self) -> bool {
        self.0.counts_phrases_as_words()
    }

    fn start_row(&mut self, reference: &Transcript) -> &mut Comparer<'static> {
        self.0.forget_if_full();
        self.0.start_row(reference);
        &mut self.0
    }
}
