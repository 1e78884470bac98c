//! Words that turn a command into something else: "cancel fly left", "who turned it off".

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::words::{Reader, Word};

static LISTS: LazyLock<BTreeMap<String, BTreeMap<Effect, Vec<String>>>> =
    LazyLock::new(|| serde_saphyr::from_str(include_str!("../data/blocking.yaml")).expect("the tests read it"));

/// What a word does to the command beside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Effect {
    Negate,
    Cancel,
    Ask,
    /// It makes a statement or a condition of it.
    Report,
    /// It is among the grammar's `block_words`.
    Listed,
}

#[derive(Debug)]
pub(crate) struct Phrase {
    pub effect: Effect,
    words: Vec<String>,
    only_first: bool,
    only_last: bool,
}

impl Phrase {
    /// Those of `language`, and the grammar's own.
    pub(crate) fn all(language: &str, own: &[String], reader: &mut Reader) -> Vec<Self> {
        let tag = misheard_core::language_tag(language);
        let lists = LISTS.get(tag.split('-').next().unwrap_or_default()).into_iter().flatten();
        let built_in = lists.flat_map(|(&effect, texts)| texts.iter().map(move |text| (effect, text)));
        let texts = built_in.chain(own.iter().map(|text| (Effect::Listed, text)));
        let phrases = texts.map(|(effect, text)| Self {
            effect,
            words: reader.word_by_word(text.trim_matches(['^', '$'])).into_iter().map(|word| word.text).collect(),
            only_first: text.starts_with('^'),
            only_last: text.ends_with('$'),
        });
        phrases.filter(|phrase| !phrase.words.is_empty()).collect()
    }

    /// Where it stands in `words`. Only fillers and skip words lie outside `body`, so they do not hide a start or an end.
    pub(crate) fn places(&self, words: &[&Word], body: &Range<usize>) -> Vec<Range<usize>> {
        let windows = words.windows(self.words.len()).enumerate();
        let equal = windows.filter(|(_, window)| window.iter().map(|word| &word.text).eq(&self.words));
        equal
            .map(|(at, window)| at..at + window.len())
            .filter(|place| {
                (!self.only_first || place.start <= body.start) && (!self.only_last || place.end >= body.end)
            })
            .collect()
    }
}
