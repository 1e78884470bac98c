//! The layers, in their order of rank.

use std::sync::Arc;

use crate::language::Language;
use crate::script::Script;
use crate::terms::Terms;
use crate::word::Word;
use crate::{Change, HypothesisWord, Suggester};

/// Corrects one speaker's lines. It keeps its position in the script from one to the next.
pub struct Corrector {
    pub(crate) language: &'static Language,
    /// For all lines, and for the current row.
    pub(crate) terms: [Terms; 2],
    pub(crate) script: Option<Script>,
    pub(crate) context: Option<Arc<dyn Suggester>>,
}

impl Corrector {
    /// `terms` and `script` may be empty. `language` is a BCP 47 tag; without one it is English.
    pub fn new(terms: &[String], script: &str, language: Option<&str>, context: Option<Arc<dyn Suggester>>) -> Self {
        let script = Script::new(script, language);
        let language = Language::of(language);
        Self { language, terms: [Terms::new(terms, language), Terms::new(&[], language)], script, context }
    }

    /// Terms that count beside the others, until the next call.
    pub fn set_row_terms(&mut self, terms: &[String]) {
        self.terms[1] = Terms::new(terms, self.language);
    }

    /// Call it once for each line, in order. The changes are in order and do not overlap.
    pub fn correct(&mut self, words: &[HypothesisWord]) -> Vec<Change> {
        let line = Vec::from_iter(words.iter().map(|word| Word::new(word.text, word.confidence, self.language)));
        // A word that one layer changes or vouches for is closed to those after it.
        let mut settled = vec![false; line.len()];
        let mut changes = Vec::new();
        if let Some(script) = &mut self.script {
            script.correct(&line, &mut settled, &mut changes);
        }
        Terms::correct(&self.terms, &line, &mut settled, &mut changes);
        let suggestions = self.context.iter().flat_map(|context| context.suggest(words));
        add_suggestions(suggestions, &mut settled, &mut changes);
        changes.sort_by_key(|change| change.words.start);
        changes
    }

    /// How many of `script.split_whitespace()`'s words the speaker has passed. `None` where there is no script.
    pub fn script_position(&self) -> Option<usize> {
        self.script.as_ref().map(Script::position)
    }
}

/// Keeps the suggestions whose words are all still open.
pub(crate) fn add_suggestions(
    suggestions: impl Iterator<Item = Change>,
    settled: &mut [bool],
    changes: &mut Vec<Change>,
) {
    for change in suggestions {
        let open = settled.get_mut(change.words.clone()).filter(|words| !words.is_empty() && !words.contains(&true));
        if let Some(open) = open {
            open.fill(true);
            changes.push(change);
        }
    }
}
