//! Names and terms win over the words that they were taken for.

mod index;
mod odds;
mod term;

use foldhash::HashMap;

use self::index::Index;
use self::term::{Candidate, MAX_EDITS, MORE_WORDS, Run, Term};
use crate::Change;
use crate::distance::LONGEST;
use crate::language::Language;
use crate::rewrite::{Capitals, Case};
use crate::word::{Word, form_of, is_unbroken, key_of};

/// The most words that a term is taken for when none of them is right.
const LONGEST_RUN: usize = 4;

pub(crate) struct Terms {
    language: &'static Language,
    terms: Vec<Term>,
    by_key: HashMap<String, usize>,
    index: Index,
    /// The terms of several words, by their first word and by their last.
    by_edge: HashMap<String, Index>,
    most_words: usize,
}

impl Terms {
    pub fn new(list: &[String], language: &'static Language) -> Self {
        let capitals = Capitals::of_list(list.iter().map(String::as_str));
        let mut terms = Vec::new();
        let mut by_key = HashMap::default();
        for text in list {
            let words = Word::split(text, language);
            let form = form_of(&words);
            if (1..=LONGEST).contains(&form.letters.len()) {
                by_key.entry(key_of(&words)).or_insert_with(|| {
                    terms.push(Term { text: text.trim().to_owned(), words, form, capitals });
                    terms.len() - 1
                });
            }
        }
        let sounds = |term: usize| (term, terms[term].form.sounds.as_slice());
        let index = Index::new((0..terms.len()).map(sounds));
        let mut by_edge = HashMap::<_, Vec<_>>::default();
        for (at, term) in terms.iter().enumerate() {
            if let [first, .., last] = &term.words[..] {
                [first, last]
                    .into_iter()
                    .for_each(|word| by_edge.entry(word.key.clone()).or_default().push(sounds(at)));
            }
        }
        let by_edge = by_edge.into_iter().map(|(word, terms)| (word, Index::new(terms))).collect();
        let most_words = by_key.keys().map(|key| key.split(' ').count()).max().unwrap_or(0);
        Self { language, terms, by_key, index, by_edge, most_words }
    }

    /// Adds changes to words that are not yet `settled` in any of the lists, and settles all words that are terms.
    pub fn correct(lists: &[Self], line: &[Word], settled: &mut [bool], changes: &mut Vec<Change>) {
        let prior = odds::prior(lists.iter().map(|list| list.terms.len()).sum());
        let case = Case::of(line);
        let mut candidates = Vec::new();
        let mut spelt = settled.to_vec();
        for list in lists.iter().filter(|list| !list.terms.is_empty()) {
            list.each_run(line, 0, &mut |start, hypothesis| {
                let Some(&term) = list.by_key.get(&key_of(hypothesis)) else { return };
                let words = start..start + hypothesis.len();
                spelt[words.clone()].fill(true);
                candidates.extend(list.terms[term].recase(hypothesis, words, case));
            });
        }
        for list in lists.iter().filter(|list| !list.terms.is_empty()) {
            list.each_run(line, MORE_WORDS, &mut |start, words| {
                let found = list.weigh(words, start, prior, case).into_iter();
                candidates.extend(found.filter(|found| !spelt[found.change.words.clone()].contains(&true)));
            });
        }
        candidates.sort_by(|a, b| b.log_odds.total_cmp(&a.log_odds));
        for Candidate { change, .. } in candidates {
            if !settled[change.words.clone()].contains(&true) {
                settled[change.words.clone()].fill(true);
                changes.push(change);
            }
        }
        settled.iter_mut().zip(spelt).for_each(|(settled, spelt)| *settled |= spelt);
    }

    /// The terms that `words`, which begin at `start` in their line, are more likely to be than not.
    fn weigh(&self, words: &[Word], start: usize, prior: f32, case: Case) -> Vec<Candidate> {
        let letters = words.iter().map(|word| word.form.letters.len()).sum();
        let edits = odds::affordable_edits(words, letters, prior);
        let anew = (edits > 0.0 && words.len() <= LONGEST_RUN && is_unbroken(words)).then_some((&self.index, edits));
        let edges = [&words[0], &words[words.len() - 1]].into_iter().filter(|_| words.len() > 1);
        let mut indexes =
            edges.filter_map(|word| Some((self.by_edge.get(&word.key)?, MAX_EDITS))).chain(anew).peekable();
        if indexes.peek().is_none() {
            return Vec::new();
        }
        let run = Run { words, form: form_of(words), start, case };
        let near = indexes.flat_map(|(index, edits)| index.near(&run.form.sounds, edits));
        near.filter_map(|term| self.terms[term].weigh(&run, prior, self.language)).collect()
    }

    /// Visits each run of words that could be a term, also without what an apostrophe joins to it.
    fn each_run(&self, line: &[Word], more_words: usize, visit: &mut dyn FnMut(usize, &[Word])) {
        for start in 0..line.len() {
            for end in start + 1..=line.len().min(start + self.most_words + more_words) {
                let run = &line[start..end];
                visit(start, run);
                if let Some(stem) = line[end - 1].without_clitic(self.language) {
                    visit(start, &[&run[..run.len() - 1], &[stem]].concat());
                }
                if let Some(stem) = line[start].without_elision(self.language) {
                    visit(start, &[&[stem], &run[1..]].concat());
                }
            }
        }
    }
}
