//! Names and terms win over the words that they were taken for.

mod index;
mod odds;

use std::ops::Range;

use foldhash::HashMap;

use self::index::Index;
use self::odds::Evidence;
use crate::distance::{Form, LONGEST, shared_ends};
use crate::language::Language;
use crate::rewrite::{Capitals, Case, rewrite};
use crate::word::{Word, form_of, key_of, same_digits};
use crate::{Change, Layer};

/// How many more words than it has a term may be heard as.
const MORE_WORDS: usize = 2;
/// A term with fewer letters sounds like too much else.
const FEWEST_LETTERS: usize = 3;
/// The share of a term's sounds, and the number of them, that may be misheard.
const MOST_MISHEARD: (f32, f32) = (0.4, 3.0);
/// From this Zipf frequency up, "shell" is more likely a shell than Shell.
const EVERYDAY: f32 = 3.5;

struct Term {
    text: String,
    words: Vec<Word>,
    form: Form,
    capitals: Capitals,
}

pub(crate) struct Terms {
    language: &'static Language,
    terms: Vec<Term>,
    by_key: HashMap<String, usize>,
    index: Index,
    most_words: usize,
}

struct Candidate {
    log_odds: f32,
    change: Change,
}

impl Terms {
    pub fn new(list: &[String], language: &'static Language) -> Self {
        let capitals = Capitals::of_list(list.iter().map(String::as_str));
        let (mut terms, mut by_key) = (Vec::new(), HashMap::default());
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
        let index = Index::new(terms.iter().map(|term| term.form.sounds.as_slice()));
        let most_words = by_key.keys().map(|key| key.split(' ').count()).max().unwrap_or(0);
        Self { language, terms, by_key, index, most_words }
    }

    /// Adds changes to words that are not yet `settled` in any of the lists, and settles all words that are terms.
    pub fn correct(lists: &[Self], line: &[Word], settled: &mut [bool], changes: &mut Vec<Change>) {
        let (count, case) = (lists.iter().map(|list| list.terms.len()).sum(), Case::of(line));
        let (mut candidates, mut spelt) = (Vec::new(), settled.to_vec());
        for list in lists.iter().filter(|list| !list.terms.is_empty()) {
            list.each_run(line, 0, &mut |start, heard| {
                let Some(&term) = list.by_key.get(&key_of(heard)) else { return };
                let words = start..start + heard.len();
                spelt[words.clone()].fill(true);
                candidates.extend(list.terms[term].recase(heard, words, case));
            });
        }
        for list in lists.iter().filter(|list| !list.terms.is_empty()) {
            list.each_run(line, MORE_WORDS, &mut |start, heard| {
                let form = form_of(heard);
                let near = list.index.near(&form.sounds).map(|term| &list.terms[term]);
                let found = near.filter_map(|term| term.weigh(heard, &form, start, count, case, list.language));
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

impl Term {
    /// The capitals of a term that was heard right, unless it may be everyday words.
    fn recase(&self, heard: &[Word], words: Range<usize>, case: Case) -> Option<Candidate> {
        let is_distinct = self.words.iter().any(|word| word.zipf < EVERYDAY) && self.form.letters.len() >= FEWEST_LETTERS;
        let applies = is_distinct && self.capitals == Capitals::Meant && heard.len() == self.words.len();
        if !applies || !self.text.contains(char::is_uppercase) || !is_unbroken(heard) {
            return None;
        }
        let to = rewrite(heard, case, &self.words, self.capitals);
        let from = Vec::from_iter(heard.iter().map(|word| word.text.as_str())).join(" ");
        let reason = format!("the term \"{}\" is written so", self.text);
        (to != from && to.to_lowercase() == from.to_lowercase())
            .then_some(Candidate { log_odds: 0.0, change: Change { words, to, layer: Layer::Terms, reason } })
    }

    fn weigh(&self, run: &[Word], form: &Form, start: usize, terms: usize, case: Case, language: &Language) -> Option<Candidate> {
        if self.form.letters.len() < FEWEST_LETTERS || run.len() > self.words.len() + MORE_WORDS {
            return None;
        }
        let sound_distance = form.sound_distance(&self.form);
        if sound_distance > (MOST_MISHEARD.0 * self.form.sounds.len() as f32).min(MOST_MISHEARD.1) {
            return None;
        }
        let (before, after) = shared_ends(run, &self.words, |a, b| a.key == b.key);
        let (heard, wanted) = (&run[before..run.len() - after], &self.words[before..self.words.len() - after]);
        let is_word = |words: &[Word]| words.first().zip(words.last()).is_some_and(|(a, b)| !a.key.is_empty() && !b.key.is_empty());
        if !is_word(heard) || !is_word(wanted) || !is_unbroken(heard) || !same_digits(form, &self.form) {
            return None;
        }
        let letter_distance = form.letter_distance(&self.form);
        // A neighbour that brings the words no nearer to the term was said beside it.
        let is_as_near = |shorter: &[Word]| {
            let form = form_of(shorter);
            form.sound_distance(&self.form) + form.letter_distance(&self.form) <= sound_distance + letter_distance
        };
        if run.len() > 1 && (is_as_near(&run[1..]) || is_as_near(&run[..run.len() - 1])) {
            return None;
        }
        let agreeing_rarity = run[..before].iter().chain(&run[run.len() - after..]).map(|word| word.rarity).sum();
        if std::env::var_os("DUMP").is_some() { eprint!("C\t{}\t{}", start + before, start + run.len() - after); }
        let log_odds = Evidence { heard, wanted, agreeing_rarity, sound_distance, letter_distance, terms }.log_odds(language);
        (log_odds > 0.0).then(|| {
            let how = if sound_distance < letter_distance { "sounds" } else { "is spelt" };
            let change = Change {
                words: start + before..start + run.len() - after,
                to: rewrite(heard, case, wanted, self.capitals),
                layer: Layer::Terms,
                reason: format!("{how} like the term \"{}\"", self.text),
            };
            Candidate { log_odds, change }
        })
    }
}

/// Replacing words that punctuation parts would lose it.
pub(crate) fn is_unbroken(words: &[Word]) -> bool {
    words.windows(2).all(|pair| pair[0].runs_into(&pair[1]))
}
