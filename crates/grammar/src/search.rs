//! The cheapest ways through the grammar and the transcript together.
//!
//! Both graphs only lead forward, so each pair of a node and a state is settled once. A pair keeps its best path and
//! the best one with other slots, which tells how clear the choice was.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use crate::Error;
use crate::fragments::{Action, Role};
use crate::graph::{Graph, Step};
use crate::hypothesis::{Hypothesis, Lattice, Token};
use crate::repairs::{self, Cost};

const MAX_STEPS: usize = 10_000_000;

/// Lower is better, field by field. Among exact matches this is hassil's order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank {
    pub cost: Cost,
    wildcards: u32,
    minus_own_letters: i32,
    second_best_readings: u32,
    wildcard_letters: usize,
}

pub(crate) struct Found {
    pub rank: Rank,
    pub words_matched: u32,
    pub slots: Vec<(String, String)>,
}

#[derive(Clone, Copy, Default)]
struct Path {
    rank: Rank,
    words_matched: u32,
    /// A hash of the events so far.
    meaning: u64,
    last_event: Option<usize>,
}

#[derive(Hash)]
enum Event<'a> {
    Open,
    Text(&'a str),
    Number(String),
    Wildcard { from: usize, to: usize },
    Close { slot: Option<&'a str>, out: Option<&'a str> },
}

pub(crate) struct Search<'a> {
    graph: &'a Graph,
    hypothesis: &'a Hypothesis<'a>,
    lattice: Lattice,
    max_cost: Cost,
    open: BTreeMap<(usize, usize), [Option<Path>; 2]>,
    /// Each with the event before it.
    events: Vec<(Event<'a>, Option<usize>)>,
    steps: usize,
}

impl<'a> Search<'a> {
    pub(crate) fn new(graph: &'a Graph, hypothesis: &'a Hypothesis<'a>, repair: bool) -> Self {
        let lattice = hypothesis.lattice(graph, repair);
        let max_cost = if repair { repairs::MAX_COST } else { 0 };
        Self { graph, hypothesis, lattice, max_cost, open: BTreeMap::new(), events: Vec::new(), steps: 0 }
    }

    /// Up to two readings of the whole text from the state `start`.
    pub(crate) fn from(&mut self, start: usize) -> Result<Vec<Found>, Error> {
        self.events.clear();
        self.offer(0, start, Path::default());
        while let Some(((node, state), paths)) = self.open.pop_first() {
            let paths = paths.into_iter().flatten();
            if node + 1 == self.lattice.edges.len() && state + 1 == self.graph.edges.len() {
                let found =
                    |path: Path| Found { rank: path.rank, words_matched: path.words_matched, slots: self.slots(path) };
                return Ok(paths.map(found).collect());
            }
            paths.for_each(|path| self.extend(node, state, path));
            if self.steps > MAX_STEPS {
                return Err(Error::new(format!("matching the text passes the limit of {MAX_STEPS} steps")));
            }
        }
        Ok(Vec::new())
    }

    fn extend(&mut self, node: usize, state: usize, path: Path) {
        let graph = self.graph;
        self.read(node, state, path, |_, token, path| matches!(token, Token::Gap).then_some(path));
        for &(ref step, next) in &graph.edges[state] {
            let event = match step {
                Step::Nothing => {
                    self.offer(node, next, path);
                    continue;
                }
                &Step::Word(id, role) => {
                    self.word(id, role, node, next, path);
                    continue;
                }
                Step::Action(Action::Number(range)) => {
                    self.read(node, next, path, |search, token, path| {
                        let Token::Number { value, in_digits } = token else { return None };
                        let path = Path { words_matched: path.words_matched + 1, ..path };
                        Some(search.note(path, Event::Number(range.value(value, in_digits)?)))
                    });
                    continue;
                }
                Step::Action(Action::Wildcard { .. }) => {
                    self.wildcard(node, next, path);
                    continue;
                }
                Step::Action(Action::Open) => Event::Open,
                Step::Action(Action::Spell(text)) => Event::Text(text),
                Step::Action(Action::Close { slot, out }) => {
                    Event::Close { slot: slot.as_deref(), out: out.as_deref() }
                }
            };
            let path = self.note(path, event);
            self.offer(node, next, path);
        }
    }

    fn word(&mut self, wanted: usize, role: Role, node: usize, next: usize, mut path: Path) {
        let known = &self.graph.words[wanted];
        self.read(node, next, path, |_, token, mut path| {
            let Token::Word { id, fits_value } = token else { return None };
            path.words_matched += 1;
            path.rank.minus_own_letters -= if role == Role::Value { 0 } else { known.length as i32 };
            (id == wanted && (fits_value || role == Role::Plain)).then_some(path)
        });
        if let Some(cost) = repairs::missing(known.kind, role) {
            path.rank.cost += cost;
            self.offer(node, next, path);
        }
    }

    fn wildcard(&mut self, node: usize, next: usize, mut path: Path) {
        let Ok(from) = self.lattice.boundaries.binary_search(&node) else { return };
        path.rank.wildcards += 1;
        for to in from + 1..self.lattice.boundaries.len() {
            let mut path = self.note(path, Event::Wildcard { from, to });
            path.rank.wildcard_letters += self.hypothesis.slice(from..to).len();
            self.offer(self.lattice.boundaries[to], next, path);
        }
    }

    /// Follows each edge of the transcript from `node` that `accept` takes.
    fn read(&mut self, node: usize, next: usize, path: Path, accept: impl Fn(&mut Self, Token, Path) -> Option<Path>) {
        for at in 0..self.lattice.edges[node].len() {
            let edge = &self.lattice.edges[node][at];
            let mut path = path;
            path.rank.cost += edge.cost;
            path.rank.second_best_readings += u32::from(edge.second_best);
            let token = edge.token;
            let to = edge.to;
            if let Some(path) = accept(self, token, path) {
                self.offer(to, next, path);
            }
        }
    }

    fn note(&mut self, path: Path, event: Event<'a>) -> Path {
        let meaning = FixedState::default().hash_one((path.meaning, &event));
        self.events.push((event, path.last_event));
        Path { meaning, last_event: Some(self.events.len() - 1), ..path }
    }

    fn offer(&mut self, node: usize, state: usize, path: Path) {
        self.steps += 1;
        if path.rank.cost > self.max_cost {
            return;
        }
        let [best, rival] = self.open.entry((node, state)).or_default();
        let beats = |other: &Option<Path>| other.is_none_or(|other| path.rank < other.rank);
        let differs = best.is_some_and(|best| best.meaning != path.meaning);
        if beats(best) {
            let former = best.replace(path);
            *rival = if differs { former } else { *rival };
        } else if differs && beats(rival) {
            *rival = Some(path);
        }
    }

    /// The slots that `path` filled. Of two values for one slot the later stays, as in hassil.
    fn slots(&self, path: Path) -> Vec<(String, String)> {
        let trail: Vec<usize> = std::iter::successors(path.last_event, |&at| self.events[at].1).collect();
        let mut slots = Vec::<(String, String)>::new();
        let mut text = String::new();
        let mut starts = Vec::new();
        for &at in trail.iter().rev() {
            match &self.events[at].0 {
                Event::Open => starts.push(text.len()),
                Event::Text(more) => text += more,
                Event::Number(number) => text += number,
                &Event::Wildcard { from, to } => text += self.hypothesis.slice(from..to),
                &Event::Close { slot, out } => {
                    let spelt = text[starts.pop().unwrap_or(0)..].split_whitespace().collect::<Vec<_>>().join(" ");
                    slots.retain(|filled| Some(filled.0.as_str()) != slot);
                    slots.extend(slot.map(|slot| (slot.to_owned(), out.map_or(spelt, str::to_owned))));
                }
            }
        }
        slots
    }
}
