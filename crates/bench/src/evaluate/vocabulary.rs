//! Which words of the references are hard for a system.

use std::collections::{HashMap, HashSet};

use misheard_core::{Kind, Op, Row, Scored, Settings, Step};

/// Which reference words a system may not know.
pub struct Vocabulary<'a> {
    language: Option<&'a str>,
    /// How often each word is spoken, and recognised right.
    record: HashMap<&'a str, [usize; 2]>,
    /// The plan's terms, in lower case.
    terms: HashSet<String>,
}

impl<'a> Vocabulary<'a> {
    pub fn new(settings: &'a Settings, scored: &'a [Vec<Scored>]) -> Self {
        let mut record = HashMap::<_, [usize; 2]>::new();
        for step in scored.iter().filter_map(|stages| stages.last()).flat_map(|last| last.alignment.steps()) {
            if let Some(reference) = step.reference.filter(|_| step.op != Op::Delete) {
                let [spoken, right] = record.entry(reference.unit).or_default();
                *spoken += 1;
                *right += usize::from(step.op == Op::Hit);
            }
        }
        let terms = settings.terms.iter().map(|term| term.to_lowercase()).collect();
        Self { language: settings.language.as_deref(), record, terms }
    }

    /// A name or term; or, where another word was written, a rare one or one that comes often and is never right.
    pub fn lacks(&self, step: &Step, row: &Row) -> bool {
        let Some(reference) = step.reference.filter(|_| step.op != Op::Hit) else { return false };
        let word = reference.unit.to_lowercase();
        let language = self.language.or(Some(&*row.facts.language).filter(|tag| !tag.is_empty()));
        let [spoken, right] = self.record.get(reference.unit).copied().unwrap_or_default();
        // An error is of the name kind too where only the system's word is a name.
        let is_name = step.kind == Some(Kind::Name.into()) && !misheard_correct::is_common(reference.unit, language);
        let is_term = self.terms.contains(&word) || row.facts.terms.iter().any(|term| term.to_lowercase() == word);
        let is_unknown = || right == 0 && (spoken >= 3 || misheard_correct::is_rare(&word, language));
        is_name || is_term || (step.op == Op::Substitute && is_unknown())
    }
}
