//! A transcript as a graph of its readings: word by word, with numbers read as phrases, without skip words,
//! and with repairs.

use std::ops::Range;

use misheard_core::Kind;

use crate::blocking::Effect;
use crate::graph::{Graph, WordId};
use crate::repairs::{self, Cost, Mode};
use crate::words::{Reader, Word, same_text};

/// No language needs more words for one number.
const LONGEST_NUMBER: usize = 16;

#[derive(Clone, Copy)]
pub(crate) enum Token {
    Word {
        id: WordId,
        fits_value: bool,
    },
    Number {
        value: f64,
        in_digits: bool,
    },
    /// A word is passed over.
    Gap,
    /// The blocking word of this span is passed over.
    Blocking(usize),
    /// The word at this place in [`Lattice::spellings`], which may become any other.
    Letters(usize),
}

pub(crate) struct Edge {
    pub token: Token,
    pub cost: Cost,
    /// Whether it skips words or breaks up a number, which loses a tie.
    pub second_best: bool,
    pub to: usize,
}

/// Edges lead to higher nodes.
pub(crate) struct Lattice {
    pub edges: Vec<Vec<Edge>>,
    /// The node before each span of the text, and the last node.
    pub boundaries: Vec<usize>,
    pub spellings: Vec<Vec<char>>,
}

/// One way to read some of the text's spans. With no words, it skips them.
struct Reading {
    spans: Range<usize>,
    words: Vec<Word>,
    cost: Cost,
    second_best: bool,
}

pub(crate) struct Hypothesis<'a> {
    pub text: &'a str,
    pub spans: Vec<Range<usize>>,
    /// The first are those of each span by itself.
    readings: Vec<Reading>,
    /// The spans of each phrase that blocks a command, but for negations.
    blocking: Vec<(Range<usize>, Effect)>,
}

impl<'a> Hypothesis<'a> {
    pub(crate) fn new(text: &'a str, graph: &Graph, reader: &mut Reader) -> Self {
        let mut hypothesis = Self { text, spans: reader.spans(text), readings: Vec::new(), blocking: Vec::new() };
        for at in 0..hypothesis.spans.len() {
            hypothesis.add(at..at + 1, reader.phrase(&text[hypothesis.spans[at].clone()]), 0);
        }
        for phrase in reader.phrase(text).chunk_by(|one, next| one.span == next.span) {
            hypothesis.add_phrase(phrase, reader);
        }
        for phrase in &graph.skip_phrases {
            for from in 0..hypothesis.spans.len() {
                if let Some(to) = hypothesis.end_of(phrase.iter().map(String::as_str), from) {
                    hypothesis.add(from..to, Vec::new(), 0);
                }
            }
        }
        hypothesis
    }

    pub(crate) fn has(&self, phrase: &str) -> bool {
        (0..self.spans.len()).any(|from| self.end_of(phrase.split(' '), from).is_some())
    }

    /// The raw text of some spans.
    pub(crate) fn slice(&self, spans: Range<usize>) -> &'a str {
        &self.text[self.spans[spans.start].start..self.spans[spans.end - 1].end]
    }

    fn add(&mut self, spans: Range<usize>, words: Vec<Word>, cost: Cost) {
        self.readings.push(Reading { spans, second_best: words.is_empty(), words, cost });
    }

    fn add_phrase(&mut self, phrase: &[Word], reader: &mut Reader) {
        let from = self.spans.partition_point(|span| span.end <= phrase[0].span.start);
        let to = self.spans.partition_point(|span| span.start < phrase[0].span.end);
        if from >= to {
            return;
        }
        let differs = !same_text(self.readings[from..to].iter().flat_map(|reading| &reading.words), phrase);
        for reading in &mut self.readings[from..to] {
            reading.second_best = differs;
            // The "minus" of "minus five" is no stray word.
            if repairs::is_exact(phrase[0].kind) {
                reading.words.iter_mut().for_each(|word| word.kind = phrase[0].kind);
            }
        }
        if differs {
            self.add(from..to, phrase.to_vec(), 0);
            // The number without its unit, for a template that spells the unit in another way.
            for end in from + 2..to.min(from + LONGEST_NUMBER) {
                let number = reader.phrase(self.slice(from..end));
                if number.len() == 1 {
                    self.add(from..end, number, 0);
                }
            }
        }
    }

    /// Where `phrase` ends, if the spans from `from` on begin with it.
    fn end_of<'p>(&self, phrase: impl Iterator<Item = &'p str>, from: usize) -> Option<usize> {
        let mut phrase = phrase.peekable();
        for reading in &self.readings[from..self.spans.len()] {
            if !reading.words.iter().all(|word| phrase.next() == Some(&word.text)) {
                return None;
            }
            if phrase.peek().is_none() {
                return Some(reading.spans.end);
            }
        }
        None
    }

    /// By span, whether it is a filler or part of a skip phrase.
    fn skippable(&self) -> Vec<bool> {
        let mut skippable = vec![false; self.spans.len()];
        let is_idle = |reading: &&Reading| reading.words.iter().all(|word| word.kind == Kind::Filler);
        self.readings.iter().filter(is_idle).for_each(|reading| skippable[reading.spans.clone()].fill(true));
        skippable
    }

    /// Makes the words that cancel or ask as fixed as a negation, which no repair drops or respells.
    pub(crate) fn mark_blocking_words(&mut self, graph: &Graph) {
        let alone = self.readings[..self.spans.len()].iter().enumerate();
        let (spans, words): (Vec<usize>, Vec<&Word>) =
            alone.flat_map(|(span, reading)| reading.words.iter().map(move |word| (span, word))).unzip();
        let skippable = self.skippable();
        let start = spans.iter().position(|&span| !skippable[span]).unwrap_or(0);
        let end = spans.iter().rposition(|&span| !skippable[span]).map_or(0, |last| last + 1);
        for phrase in &graph.blocking {
            let places = phrase.places(&words, &(start..end)).into_iter();
            self.blocking.extend(places.map(|place| (spans[place.start]..spans[place.end - 1] + 1, phrase.effect)));
        }
        let mut blocks = vec![false; self.spans.len()];
        self.blocking.iter().for_each(|(spans, _)| blocks[spans.clone()].fill(true));
        let blocking = self.readings.iter_mut().filter(|reading| blocks[reading.spans.clone()].contains(&true));
        let words = blocking.flat_map(|reading| &mut reading.words);
        words.filter(|word| !repairs::is_exact(word.kind)).for_each(|word| word.kind = Kind::Negation);
    }

    /// The raw text of the blocking phrase or the negation at a span, and what it does.
    pub(crate) fn blocking_at(&self, span: usize) -> (&'a str, Effect) {
        let phrase =
            self.blocking.iter().filter(|(spans, _)| spans.contains(&span)).max_by_key(|(spans, _)| spans.len());
        let (spans, effect) = phrase.cloned().unwrap_or((span..span + 1, Effect::Negate));
        (self.slice(spans), effect)
    }

    /// Whether [`Mode::Lenient`] has anything to pass over.
    pub(crate) fn may_be_obstructed(&self) -> bool {
        let mut words = self.readings.iter().flat_map(|reading| &reading.words);
        words.any(|word| word.kind == Kind::Negation || number(&word.text).is_some())
    }

    /// The raw words that no sentence of the grammar has. Neighbours with no space between them come as one.
    pub(crate) fn unknown_words(&self, graph: &Graph) -> Vec<String> {
        let is_known = |word: &Word| word.kind == Kind::Number || graph.ids.contains_key(&word.text);
        let skippable = self.skippable();
        let unknown =
            (0..self.spans.len()).filter(|&at| !skippable[at] && !self.readings[at].words.iter().all(is_known));
        let unknown = Vec::from_iter(unknown);
        let runs = unknown.chunk_by(|&one, &next| self.spans[one].end == self.spans[next].start);
        let mut seen = foldhash::HashSet::default();
        let words = runs.map(|run| self.slice(run[0]..run[run.len() - 1] + 1)).filter(|&word| seen.insert(word));
        words.map(str::to_owned).collect()
    }

    /// Adds the readings in which a space was lost, a space was gained, or a word was said twice.
    pub(crate) fn add_repairs(&mut self, graph: &Graph) {
        let known = |text: &str| {
            let kind = graph.words[*graph.ids.get(text)?].kind;
            (!repairs::is_exact(kind)).then(|| Word { text: text.to_owned(), kind, span: 0..0 })
        };
        let loose = self.readings[..self.spans.len()].iter().map(|reading| match &reading.words[..] {
            [word] if !repairs::is_exact(word.kind) => Some(word.text.clone()),
            _ => None,
        });
        let loose: Vec<_> = loose.collect();
        for (at, word) in loose.iter().enumerate() {
            let Some(word) = word else { continue };
            for (cut, _) in word.char_indices().skip(1).filter(|_| !graph.ids.contains_key(word)) {
                if let Some(halves) = known(&word[..cut]).and_then(|first| Some(vec![first, known(&word[cut..])?])) {
                    self.add(at..at + 1, halves, repairs::RESPACED);
                }
            }
            let Some(Some(next)) = loose.get(at + 1) else { continue };
            if let Some(joined) = known(&format!("{word}{next}")) {
                self.add(at..at + 2, vec![joined], repairs::RESPACED);
            }
            if word == next {
                self.add(at..at + 1, Vec::new(), repairs::REPEATED);
            }
        }
    }

    pub(crate) fn lattice(&self, graph: &Graph, mode: Mode) -> Lattice {
        // The nodes inside a reading of several words come straight after the boundary it starts at.
        let mut boundaries = vec![1; self.spans.len() + 1];
        boundaries[0] = 0;
        for reading in &self.readings {
            boundaries[reading.spans.start + 1] += reading.words.len().saturating_sub(1);
        }
        (1..boundaries.len()).for_each(|at| boundaries[at] += boundaries[at - 1]);
        let mut edges: Vec<Vec<Edge>> = (0..=boundaries[self.spans.len()]).map(|_| Vec::new()).collect();
        let mut last_used = boundaries.clone();
        let mut spellings = Vec::new();
        for Reading { spans, words, cost, second_best } in &self.readings {
            // A space or a repetition is one slip.
            let cost = if matches!(mode, Mode::Letters { .. }) { (*cost).min(1) } else { *cost };
            let mut from = boundaries[spans.start];
            let end = boundaries[spans.end];
            let second_best = *second_best;
            if words.is_empty() {
                edges[from].push(Edge { token: Token::Gap, cost, second_best, to: end });
            }
            let in_digits = self.slice(spans.clone()).contains(char::is_numeric);
            let before = spans.start.checked_sub(1).and_then(|before| self.readings[before].words.last());
            let after_number = before.is_some_and(|word| word.kind == Kind::Number);
            for (at, word) in words.iter().enumerate() {
                let is_last = at + 1 == words.len();
                last_used[spans.start] += usize::from(!is_last);
                let (to, cost) = if is_last { (end, cost) } else { (last_used[spans.start], 0) };
                let mut add = |token, more: Cost| edges[from].push(Edge { token, cost: cost + more, second_best, to });
                let id = graph.ids.get(&word.text).copied();
                id.inspect(|&id| add(Token::Word { id, fits_value: true }, 0));
                number(&word.text).inspect(|&value| add(Token::Number { value, in_digits }, 0));
                if matches!(mode, Mode::Letters { .. }) {
                    let letters = Vec::from_iter(word.text.chars());
                    if let Some(cost) = repairs::whole_word(word.kind, letters.len()) {
                        add(Token::Gap, cost);
                        add(Token::Letters(spellings.len()), 0);
                        spellings.push(letters);
                    }
                } else if mode == Mode::Lenient && word.kind == Kind::Negation {
                    add(Token::Blocking(spans.start), repairs::OBSTACLE);
                } else if mode != Mode::Exact {
                    repairs::stray(word.kind, id.is_some(), after_number).inspect(|&cost| add(Token::Gap, cost));
                    // A word that the grammar knows was probably meant, so "left" never becomes "lift".
                    if !repairs::is_exact(word.kind) && (id.is_none() || word.kind == Kind::Function) {
                        near_words(word, graph).for_each(|(token, cost)| add(token, cost));
                    }
                }
                from = to;
            }
        }
        Lattice { edges, boundaries, spellings }
    }
}

fn number(word: &str) -> Option<f64> {
    word.ends_with(|c: char| c.is_ascii_digit()).then(|| word.replace(',', ".").parse().ok())?
}

fn near_words<'g>(hypothesis: &'g Word, graph: &'g Graph) -> impl Iterator<Item = (Token, Cost)> + 'g {
    let letters = repairs::letters(&hypothesis.text);
    let candidates = graph.words.iter().enumerate().filter(|(_, known)| !repairs::is_exact(known.kind));
    candidates.filter_map(move |(id, known)| {
        if repairs::is_article(&hypothesis.text) && repairs::is_article(&String::from_iter(&known.letters)) {
            return Some((Token::Word { id, fits_value: true }, repairs::OTHER_ARTICLE));
        }
        let (cost, fits_value) = repairs::misspelt(&letters, &known.letters).filter(|near| near.0 > 0)?;
        // "And" is a word in its own right far more often than a misheard "land".
        let cost = if hypothesis.kind == Kind::Content { cost } else { cost * 3 / 2 };
        Some((Token::Word { id, fits_value }, cost))
    })
}
