//! Corrects a text that arrives a few words at a time, with the result that the whole of it would give at once.

use crate::corrector::add_suggestions;
use crate::script::Place;
use crate::terms::Terms;
use crate::word::Word;
use crate::{Change, Corrector, HypothesisWord};

/// More words than a term can be taken for.
const MARGIN: usize = 30;

/// The changes that the end of the text now needs. They take the place of all that were given for those words.
pub struct Revision {
    /// Changes that start before this word stand as they were given.
    pub first_word: usize,
    /// In order. They count words from the start of the text.
    pub changes: Vec<Change>,
}

pub struct GrowingText {
    corrector: Corrector,
    words: Vec<Word>,
    /// The words that earlier revisions covered.
    revised: usize,
    /// The script is done with the words before this one, and `place` is where they left the speaker.
    followed: usize,
    place: Place,
    /// What the script made of those words.
    settled: Vec<bool>,
    script_changes: Vec<Change>,
    suggestions: Vec<Change>,
}

impl GrowingText {
    pub fn new(corrector: Corrector) -> Self {
        Self {
            corrector,
            words: Vec::new(),
            revised: 0,
            followed: 0,
            place: Place::default(),
            settled: Vec::new(),
            script_changes: Vec::new(),
            suggestions: Vec::new(),
        }
    }

    pub fn push(&mut self, words: &[HypothesisWord]) {
        let language = self.corrector.language;
        self.words.extend(words.iter().map(|word| Word::new(word.text, word.confidence, language)));
        self.settled.resize(self.words.len(), false);
    }

    /// Takes back the last word, whose rest has come since.
    pub fn pop(&mut self) {
        self.words.pop();
        self.settled.pop();
    }

    /// Runs the context layer, which is too slow to run again and again, on the last words of the text.
    pub fn suggest(&mut self, sentence: &[HypothesisWord]) {
        let first = self.words.len() - sentence.len();
        let suggestions = self.corrector.context.iter().flat_map(|context| context.suggest(sentence));
        self.suggestions.extend(suggestions.map(|change| moved(change, first)));
    }

    pub fn revise(&mut self) -> Revision {
        let open = if self.corrector.script.is_some() { self.followed.min(self.revised) } else { self.revised };
        let first_word = open.saturating_sub(MARGIN);
        let first_read = first_word.saturating_sub(MARGIN);
        self.revised = self.words.len();
        self.follow_stretches();
        self.script_changes.retain(|change| change.words.start >= first_word);
        self.suggestions.retain(|change| change.words.start >= first_read);

        let mut settled = self.settled.clone();
        let mut changes = self.script_changes.clone();
        if let Some(script) = &mut self.corrector.script {
            script.correct_rest(&self.words, self.followed, &mut settled, &mut changes);
        }
        let mut of_terms = Vec::new();
        Terms::correct(&self.corrector.terms, &self.words[first_read..], &mut settled[first_read..], &mut of_terms);
        changes.extend(of_terms.into_iter().map(|change| moved(change, first_read)));
        add_suggestions(self.suggestions.iter().cloned(), &mut settled, &mut changes);
        changes.retain(|change| change.words.start >= first_word);
        changes.sort_by_key(|change| change.words.start);
        Revision { first_word, changes }
    }

    /// As [`Corrector::script_position`], if `draft` came next.
    pub fn script_position(&mut self, draft: &[HypothesisWord]) -> Option<usize> {
        let language = self.corrector.language;
        let script = self.corrector.script.as_mut()?;
        let mut words = self.words[self.followed..].to_vec();
        words.extend(draft.iter().map(|word| Word::new(word.text, word.confidence, language)));
        script.place = self.place;
        script.correct(&words, &mut vec![false; words.len()], &mut Vec::new());
        Some(script.position())
    }

    fn follow_stretches(&mut self) {
        let Some(script) = &mut self.corrector.script else { return };
        script.place = self.place;
        self.followed =
            script.correct_stretches(&self.words, self.followed, &mut self.settled, &mut self.script_changes);
        self.place = script.place;
    }
}

fn moved(change: Change, by: usize) -> Change {
    Change { words: change.words.start + by..change.words.end + by, ..change }
}
