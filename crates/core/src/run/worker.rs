//! One thread's scorers, one per language, and what the threads share.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};

use super::scorer::Scorer;
use super::{Run, lock};
use crate::analysis::Found;
use crate::analysis::confusions::Confusions;
use crate::error::RowError;
use crate::punctuation::PunctuationTally;
use crate::text::{DEFAULT_LANGUAGE, Dictation, Language, Rules, check_language_count};
use crate::{Costs, Error, Normalizer, Row, Scored, Settings, TextSettings, is_default};

/// What one row came to. Each list has an entry per system. Shards store it, so the fields within keep their names.
#[derive(Default, Serialize, Deserialize)]
pub struct Results {
    pub scored: Vec<Scored>,
    /// Empty, as is `plainer`, in a brief run that keeps no alignments.
    pub(super) found: Vec<Found>,
    /// The errors and N under each plainer normaliser, plainest first.
    pub(super) plainer: Vec<[(u64, u64); 2]>,
    /// Whether words were counted in a reference that has no spaces between them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) unspaced: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) underscored: bool,
    /// Empty unless it was asked for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) punctuation: Vec<PunctuationTally>,
}

/// The normalisers on the way up to `chosen`.
pub(super) fn plainer_than(chosen: Normalizer) -> &'static [Normalizer] {
    match chosen {
        Normalizer::None => &[],
        Normalizer::Basic => &[Normalizer::None],
        _ => &[Normalizer::None, Normalizer::Basic],
    }
}

/// The rules of each language met, and the confusions of all scorers.
pub(super) struct Languages<'a> {
    settings: &'a Settings,
    /// By tag: the chosen normaliser's rules, then the plainer ones'.
    rules: Mutex<BTreeMap<String, Vec<Arc<Rules>>>>,
    pub confusions: Mutex<Confusions>,
}

impl<'a> Languages<'a> {
    pub(super) fn new(settings: &'a Settings) -> Result<Self, Error> {
        if settings.fragments && settings.text.normalizer != Normalizer::None {
            let cause = "fragments need the normaliser `none`, since the others remove their hyphens";
            return Err(Error::Usage(cause.into()));
        }
        settings.check_kinds()?;
        if settings.collar.is_some() && (settings.fragments || settings.costs != Costs::Unit) {
            return Err(Error::Usage(
                "tcpWER has unit costs and no fragments; leave those out, or give --speakers cp".into(),
            ));
        }
        let languages = Self { settings, rules: Mutex::default(), confusions: Mutex::default() };
        settings.language.as_deref().map(|tag| languages.rules(tag)).transpose()?;
        Ok(languages)
    }

    fn rules(&self, tag: &str) -> Result<Vec<Arc<Rules>>, Error> {
        let mut known = lock(&self.rules);
        if !known.contains_key(tag) {
            check_language_count(known.len() + 1)?;
            let Settings { text, costs, lexicon, brief, .. } = self.settings;
            let plainer = if *brief { &[] } else { plainer_than(text.normalizer) };
            let rules = [text.normalizer].into_iter().chain(plainer.iter().copied()).map(|normalizer| {
                let text =
                    TextSettings { normalizer, fold_case: text.fold_case || *costs == Costs::Sclite, ..text.clone() };
                let mut rules = Rules::new(&text, Language::load(tag)?, lexicon);
                rules.dictation = (!brief).then(|| Dictation::of(&rules.language)).flatten();
                Ok(Arc::new(rules))
            });
            known.insert(tag.to_owned(), rules.collect::<Result<_, Error>>()?);
        }
        Ok(known[tag].clone())
    }

    fn tag_of<'r>(&self, row: &'r Row) -> &'r str
    where
        'a: 'r,
    {
        let own = Some(row.facts.language.as_str()).filter(|tag| !tag.is_empty());
        self.settings.language.as_deref().or(own).unwrap_or(DEFAULT_LANGUAGE)
    }

    /// The rules for `row`, whose language then counts as used.
    pub(super) fn meet(&self, row: &Row) -> Result<Vec<Arc<Rules>>, Error> {
        let cause = |error| format!("{error}, or give one language for all rows");
        self.rules(self.tag_of(row)).map_err(|error| Error::Row { id: row.id.clone(), cause: cause(error) })
    }

    /// The chosen rules of each language that was used, in the order of their codes.
    pub(super) fn used(&self) -> Vec<Arc<Rules>> {
        if lock(&self.rules).is_empty() {
            drop(self.rules(DEFAULT_LANGUAGE));
        }
        let known = lock(&self.rules);
        let by_code: BTreeMap<_, _> =
            known.values().map(|rules| (&rules[0].language.label, Arc::clone(&rules[0]))).collect();
        by_code.into_values().collect()
    }
}

pub(super) struct Worker<'a> {
    run: &'a Run<'a>,
    languages: &'a Languages<'a>,
    scorers: Vec<(String, Scorer<'a>)>,
}

impl<'a> Worker<'a> {
    pub(super) fn new(run: &'a Run<'a>, languages: &'a Languages<'a>) -> Self {
        Self { run, languages, scorers: Vec::new() }
    }

    pub(super) fn score(&mut self, row: &Row, results: &mut Results) -> Result<(), Error> {
        let in_row = |cause: RowError| Error::Row { id: row.id.clone(), cause: cause.to_string() };
        let tag = self.languages.tag_of(row);
        let mut at = self.scorers.iter().position(|scorer| scorer.0 == tag);
        if let Some(full) = at.take_if(|at| self.scorers[*at].1.is_full()) {
            self.scorers.swap_remove(full).1.finish();
        }
        if at.is_none() {
            let scorer = Scorer::new(self.run, tag, &self.languages.meet(row)?, &self.languages.confusions);
            self.scorers.push((tag.to_owned(), scorer));
        }
        let at = at.unwrap_or(self.scorers.len() - 1);
        self.scorers[at].1.score(row, results).map_err(in_row)
    }

    pub(super) fn finish(self) {
        self.scorers.into_iter().for_each(|scorer| scorer.1.finish());
    }
}
