//! Decides which words of a line to change: three tests, each dearer than the last and passed by fewer words.
//!
//! Every figure here is the natural log of how much likelier the model finds a homophone than the word written.

use misheard_correct::{Change, HypothesisWord, Layer};
use rayon::prelude::*;

use crate::model::Model;
use crate::passage::{Ending, Passage};
use crate::vocabulary::Vocabulary;
use crate::writing::Line;

/// With the written word in view the model mostly repeats it, so even a faint doubt is worth a closer look.
const MIN_IN_VIEW: f32 = -8.0;
/// With the word hidden.
const MIN_HIDDEN: f32 = 2.0;
/// That, plus what the homophone does for the tokens on each side: odds of about 1,100 to 1.
const MIN_IN_ALL: f32 = 7.0;
/// Fewer words are no sentence to go by.
const MIN_WORDS: usize = 3;

pub(crate) struct Rescorer<'a> {
    vocabulary: &'a Vocabulary,
    line: Line<'a>,
    passage: Passage<'a>,
}

#[derive(Clone)]
struct Rival {
    /// As it would be written in the line.
    letters: String,
    tokens: Vec<u32>,
}

struct Verdict {
    word: usize,
    rival: Rival,
    lead: f32,
}

impl<'a> Rescorer<'a> {
    pub fn new(model: &'a Model, vocabulary: &'a Vocabulary, words: &[HypothesisWord<'a>]) -> Self {
        let line = Line::new(words);
        Self { vocabulary, passage: Passage::new(model, vocabulary, &line), line }
    }

    pub fn changes(mut self) -> Vec<Change> {
        if self.line.words.len() < MIN_WORDS {
            return Vec::new();
        }
        let mut verdicts: Vec<_> =
            self.doubts().into_par_iter().filter_map(|(word, rivals)| self.verdict(word, &rivals)).collect();
        // One slip can make its neighbour look like another, so the clearest is corrected before those near it are scored.
        verdicts.sort_by(|one, other| other.lead.total_cmp(&one.lead));
        let mut changes: Vec<Change> = Vec::new();
        for verdict in verdicts {
            let is_stale = changes.iter().any(|change| self.passage.are_near(change.words.start, verdict.word));
            let verdict = if is_stale { self.verdict(verdict.word, &[verdict.rival]) } else { Some(verdict) };
            if let Some(verdict) = verdict {
                self.passage.replace(verdict.word, &verdict.rival.tokens);
                changes.push(self.change(&verdict));
            }
        }
        changes.sort_by_key(|change| change.words.start);
        changes
    }

    /// The words worth a closer look, each with the homophones that might replace it.
    fn doubts(&self) -> Vec<(usize, Vec<Rival>)> {
        let is_open = |&word: &usize| self.line.homophone(word).is_some() && self.is_known(self.passage.tokens(word));
        let words: Vec<_> = (0..self.line.words.len()).filter(is_open).collect();
        let mut doubts = self.passage.skim(&words, |word, predicted| {
            let written = self.passage.tokens(word);
            let mut rivals = self.rivals(word);
            rivals.retain(|rival| predicted[rival.tokens[0] as usize] - predicted[written[0] as usize] > MIN_IN_VIEW);
            (word, rivals)
        });
        doubts.retain(|(_, rivals)| !rivals.is_empty());
        doubts
    }

    fn is_known(&self, tokens: &[u32]) -> bool {
        !tokens.is_empty() && !tokens.contains(&self.vocabulary.unknown)
    }

    fn rivals(&self, word: usize) -> Vec<Rival> {
        let rivals = self.line.homophone(word).into_iter().flat_map(|entry| &entry.alike).map(|other| {
            let letters = self.line.in_place_of(word, other);
            Rival { tokens: self.vocabulary.tokens(&self.line.for_model(&letters)), letters }
        });
        rivals.filter(|rival| self.is_known(&rival.tokens)).collect()
    }

    fn verdict(&self, word: usize, rivals: &[Rival]) -> Option<Verdict> {
        let verdict = self.best(word, rivals, Ending::Finished)?;
        // "I would like to" is right if the line was cut there, so the homophone has to win either way.
        if self.passage.is_at_open_end(word) {
            self.best(word, std::slice::from_ref(&verdict.rival), Ending::CutShort)?;
        }
        Some(verdict)
    }

    fn best(&self, word: usize, rivals: &[Rival], ending: Ending) -> Option<Verdict> {
        let written = self.passage.tokens(word);
        let readings: Vec<_> = [written].into_iter().chain(rivals.iter().map(|rival| &rival.tokens[..])).collect();
        let fits = self.passage.fits(word, &readings, ending);
        let leads = rivals.iter().zip(&fits[1..]).map(|(rival, fit)| (rival, fit - fits[0]));
        let finalists: Vec<_> = leads.filter(|&(_, lead)| lead > MIN_HIDDEN).collect();
        if finalists.is_empty() {
            return None;
        }
        let around = |reading: &[u32]| self.passage.fit_of_neighbours(word, reading, ending);
        let as_written = around(written);
        let verdicts = finalists.into_iter().map(|(rival, lead)| Verdict {
            word,
            lead: lead + around(&rival.tokens) - as_written,
            rival: rival.clone(),
        });
        verdicts.filter(|verdict| verdict.lead > MIN_IN_ALL).max_by(|one, other| one.lead.total_cmp(&other.lead))
    }

    fn change(&self, Verdict { word, rival: Rival { letters, .. }, lead }: &Verdict) -> Change {
        let written = self.line.words[*word];
        let noughts = (lead / std::f32::consts::LN_10) as usize;
        let odds = ["1,000", "10,000", "100,000", "1,000,000"][noughts.clamp(3, 6) - 3];
        Change {
            words: *word..word + 1,
            to: [written.before, letters, written.after].concat(),
            layer: Layer::Context,
            reason: format!(
                "\"{letters}\" sounds like \"{}\" and fits the sentence better, by over {odds} to 1",
                written.letters
            ),
        }
    }
}
