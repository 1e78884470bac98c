//! A line as tokens, and how well the model thinks a word fits a position in it.

use std::ops::Range;

use rayon::prelude::*;

use crate::model::{MAX_POSITIONS, Model};
use crate::vocabulary::{MAX_TOKENS_IN_WORD, Vocabulary};
use crate::writing::Line;

/// The tokens read on each side of a word.
const REACH: usize = 16;
/// The tokens skimmed at a time, besides the reach.
const STRETCH: usize = 80;
// With room for the marks of start and end, and for an ending.
const _: () = assert!(STRETCH + MAX_TOKENS_IN_WORD + 2 * REACH + 4 <= MAX_POSITIONS);

/// How to read a line that has no final stop.
#[derive(Clone, Copy)]
pub(crate) enum Ending {
    Finished,
    CutShort,
}

pub(crate) struct Passage<'a> {
    model: &'a Model,
    vocabulary: &'a Vocabulary,
    tokens: Vec<u32>,
    /// Of each word, without its punctuation.
    spans: Vec<Range<usize>>,
    has_final_stop: bool,
}

impl<'a> Passage<'a> {
    pub fn new(model: &'a Model, vocabulary: &'a Vocabulary, line: &Line) -> Self {
        let mut tokens = Vec::new();
        let mut spans = Vec::new();
        for word in &line.words {
            let mut add = |text: &str| {
                let start = tokens.len();
                tokens.extend(if text.is_empty() { Vec::new() } else { vocabulary.tokens(text) });
                start..tokens.len()
            };
            add(word.before);
            spans.push(add(&line.for_model(word.letters)));
            add(word.after);
        }
        Self { model, vocabulary, tokens, spans, has_final_stop: line.words.last().is_some_and(|last| last.has_stop()) }
    }

    pub fn tokens(&self, word: usize) -> &[u32] {
        &self.tokens[self.spans[word].clone()]
    }

    pub fn replace(&mut self, word: usize, tokens: &[u32]) {
        let old = self.tokens.splice(self.spans[word].clone(), tokens.iter().copied()).count();
        let moved = |position: usize| position + tokens.len() - old;
        self.spans[word].end = moved(self.spans[word].end);
        self.spans[word + 1..].iter_mut().for_each(|span| *span = moved(span.start)..moved(span.end));
    }

    /// Whether one is read when the other is scored.
    pub fn are_near(&self, one: usize, other: usize) -> bool {
        self.spans[one.max(other)].start < self.spans[one.min(other)].end + REACH
    }

    /// Whether the line may have been cut off right after this word.
    pub fn is_at_open_end(&self, word: usize) -> bool {
        !self.has_final_stop && self.spans[word].end == self.tokens.len()
    }

    /// Shows `watch` each of `words`, which are in order, with the log-probabilities at its first token.
    /// Nothing is hidden from the model, so one pass serves many words.
    pub fn skim<T: Send>(&self, words: &[usize], watch: impl Fn(usize, &[f32]) -> T + Sync) -> Vec<T> {
        let start = |word: usize| self.spans[word].start;
        let stretches = words.par_chunk_by(|&one, &other| start(one) / STRETCH == start(other) / STRETCH);
        let watched = stretches.flat_map_iter(|words| {
            let span = start(words[0])..self.spans[words[words.len() - 1]].end;
            let (input, first) = self.framed(span.clone(), &self.tokens[span.clone()], Ending::Finished);
            let positions: Vec<_> = words.iter().map(|&word| first + start(word) - span.start).collect();
            words.iter().zip(self.model.predict(&input, &positions)).map(|(&word, row)| watch(word, &row))
        });
        watched.collect()
    }

    /// The log-probability of each of `readings` where `word` stands: that of its first token with all of it
    /// hidden, that of its second given the first, and so on.
    pub fn fits(&self, word: usize, readings: &[&[u32]], ending: Ending) -> Vec<f32> {
        let Vocabulary { mask, apostrophe, .. } = *self.vocabulary;
        let mut predictions: Vec<(Vec<u32>, Vec<f32>)> = Vec::new();
        let mut fit = |reading: &[u32], known: usize| {
            // It is never hidden: three blanks do not suggest a contraction, which would lose wherever it stood.
            if reading[known] == apostrophe {
                return 0.0;
            }
            let mut shown = reading.to_vec();
            shown[known..].iter_mut().filter(|token| **token != apostrophe).for_each(|token| *token = mask);
            // Readings of one token all ask the same question.
            let asked = predictions.iter().position(|(earlier, _)| *earlier == shown).unwrap_or_else(|| {
                let (input, first) = self.framed(self.spans[word].clone(), &shown, ending);
                predictions.push((shown, self.model.predict(&input, &[first + known]).concat()));
                predictions.len() - 1
            });
            predictions[asked].1[reading[known] as usize]
        };
        readings.iter().map(|reading| (0..reading.len()).map(|known| fit(reading, known)).sum()).collect()
    }

    /// The log-probability of the token before and the token after, each hidden in turn, with `reading` for `word`.
    pub fn fit_of_neighbours(&self, word: usize, reading: &[u32], ending: Ending) -> f32 {
        let (input, first) = self.framed(self.spans[word].clone(), reading, ending);
        let mask = self.vocabulary.mask;
        let is_text = |&position: &usize| (1..input.len() - 1).contains(&position) && input[position] != mask;
        let fit = |position: usize| {
            let mut shown = input.clone();
            shown[position] = mask;
            self.model.predict(&shown, &[position])[0][input[position] as usize]
        };
        [first - 1, first + reading.len()].into_iter().filter(is_text).map(fit).sum()
    }

    /// The model's input with `middle` in place of `span`, and where `middle` starts in it.
    fn framed(&self, span: Range<usize>, middle: &[u32], ending: Ending) -> (Vec<u32>, usize) {
        let Vocabulary { start, end, mask, full_stop, .. } = *self.vocabulary;
        let before = &self.tokens[span.start.saturating_sub(REACH)..span.start];
        let after = &self.tokens[span.end..self.tokens.len().min(span.end + REACH)];
        // The model was trained on whole sentences, and takes the last position for a stop whatever stands there.
        let stop: &[u32] = match ending {
            _ if self.has_final_stop && span.end + REACH >= self.tokens.len() => &[],
            Ending::Finished => &[full_stop],
            Ending::CutShort => &[mask, full_stop],
        };
        ([&[start], before, middle, after, stop, &[end]].concat(), 1 + before.len())
    }
}
