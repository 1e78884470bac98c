//! The cheapest ways through the grammar and the transcript together.
//!
//! Both graphs only lead forward, so each pair of a node and a state is settled once. A pair keeps its best path and
//! the best one with other slots, which tells how clear the choice was.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use misheard_core::Kind;

use crate::Error;
use crate::fragments::{Action, Role};
use crate::graph::{Graph, Step, WordId};
use crate::hypothesis::{Hypothesis, Lattice, Token};
use crate::repairs::{self, Cost, Mode};
use crate::words::sentence;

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
    /// The slots with no text for their wildcards.
    pub without_wildcards: Vec<(String, String)>,
    /// The grammar's words that it followed. An exact match does not keep them.
    pub sentence: String,
    /// The first thing that [`Mode::Lenient`] passed over.
    pub obstacle: Option<Obstacle>,
}

impl Found {
    pub(crate) fn fit(&self) -> f64 {
        repairs::fit(self.rank.cost, self.words_matched)
    }
}

pub(crate) enum Obstacle {
    /// By its span.
    Word(usize),
    Number {
        number: f64,
        slot: String,
    },
}

/// Hashes of the slots so far. They ignore order and synonyms, or those would take the place of a real rival.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Meaning {
    closed: u64,
    open: u64,
}

#[derive(Clone, Copy, Default)]
struct Path {
    rank: Rank,
    words_matched: u32,
    meaning: Meaning,
    last_event: Option<usize>,
}

enum Event<'a> {
    Word(WordId),
    Blocking(usize),
    Open,
    Text(&'a str),
    /// `value` is `None` where the range does not hold it.
    Number {
        said: f64,
        value: Option<String>,
    },
    Wildcard {
        from: usize,
        to: usize,
    },
    Close {
        slot: Option<&'a str>,
        out: Option<&'a str>,
    },
}

pub(crate) struct Search<'a> {
    graph: &'a Graph,
    hypothesis: &'a Hypothesis<'a>,
    lattice: Lattice,
    mode: Mode,
    open: BTreeMap<(usize, usize), [Option<Path>; 2]>,
    /// Each with the event before it.
    events: Vec<(Event<'a>, Option<usize>)>,
    steps: usize,
    /// By the place of a spelling and a word of the grammar, which many states share.
    letters_apart: HashMap<(usize, WordId), Option<usize>>,
}

impl<'a> Search<'a> {
    pub(crate) fn new(graph: &'a Graph, hypothesis: &'a Hypothesis<'a>, mode: Mode) -> Self {
        let lattice = hypothesis.lattice(graph, mode);
        let letters_apart = HashMap::default();
        Self { graph, hypothesis, lattice, mode, open: BTreeMap::new(), events: Vec::new(), steps: 0, letters_apart }
    }

    /// Up to two readings of the whole text from the state `start`.
    pub(crate) fn from(&mut self, start: usize) -> Result<Vec<Found>, Error> {
        self.events.clear();
        self.offer(0, start, Path::default());
        while let Some(((node, state), paths)) = self.open.pop_first() {
            let paths = paths.into_iter().flatten();
            if node + 1 == self.lattice.edges.len() && state + 1 == self.graph.edges.len() {
                return Ok(paths.map(|path| self.found(path)).collect());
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
        self.read(node, state, path, |search, token, path| match token {
            Token::Gap => Some(path),
            Token::Blocking(span) => Some(search.note(path, Event::Blocking(span))),
            _ => None,
        });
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
                    self.read(node, next, path, |search, token, mut path| {
                        let Token::Number { value: said, in_digits } = token else { return None };
                        let value = range.value(said, in_digits);
                        path.words_matched += 1;
                        path.rank.cost += if value.is_none() { repairs::OBSTACLE } else { 0 };
                        let is_allowed = value.is_some() || search.mode == Mode::Lenient;
                        is_allowed.then(|| search.note(path, Event::Number { said, value }))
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

    fn word(&mut self, wanted: WordId, role: Role, node: usize, next: usize, mut path: Path) {
        let known = &self.graph.words[wanted];
        let length = known.whole_letters.len();
        self.read(node, next, path, |search, token, mut path| {
            match token {
                Token::Word { id, fits_value } if id == wanted && (fits_value || role == Role::Plain) => {}
                Token::Letters(at) if known.kind != Kind::Number => {
                    let most = search.mode.max_cost();
                    let count =
                        || repairs::letters_apart(&search.lattice.spellings[at], &known.whole_letters, most as usize);
                    path.rank.cost += (*search.letters_apart.entry((at, wanted)).or_insert_with(count))? as Cost;
                    if path.rank.cost > most {
                        return None;
                    }
                }
                _ => return None,
            }
            path.words_matched += 1;
            path.rank.minus_own_letters -= if role == Role::Value { 0 } else { length as i32 };
            Some(if search.mode == Mode::Exact { path } else { search.note(path, Event::Word(wanted)) })
        });
        let missing = match self.mode {
            Mode::Exact => None,
            Mode::Repair | Mode::Lenient => repairs::missing(known.kind, role),
            Mode::Letters { .. } => repairs::whole_word(known.kind, length),
        };
        if let Some(cost) = missing.filter(|cost| path.rank.cost + cost <= self.mode.max_cost()) {
            path.rank.cost += cost;
            let path = self.note(path, Event::Word(wanted));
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
        let Meaning { closed, open } = path.meaning;
        let hasher = FixedState::default();
        let closing = |hash: u64| Meaning { closed: closed.wrapping_add(hash), open: 0 };
        let meaning = match &event {
            Event::Text(text) => Meaning { closed, open: hasher.hash_one((open, text)) },
            Event::Number { value, .. } => Meaning { closed, open: hasher.hash_one((open, value)) },
            Event::Wildcard { from, to } if !matches!(self.mode, Mode::Letters { .. }) => {
                Meaning { closed, open: hasher.hash_one((open, from, to)) }
            }
            Event::Open => closing(open),
            Event::Close { slot, out } => closing(hasher.hash_one((slot, out, open))),
            Event::Word(_) | Event::Blocking(_) | Event::Wildcard { .. } => path.meaning,
        };
        self.events.push((event, path.last_event));
        Path { meaning, last_event: Some(self.events.len() - 1), ..path }
    }

    fn offer(&mut self, node: usize, state: usize, path: Path) {
        self.steps += 1;
        if path.rank.cost > self.mode.max_cost() {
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

    fn found(&self, path: Path) -> Found {
        let places = std::iter::successors(path.last_event, |&at| self.events[at].1);
        let mut trail = Vec::from_iter(places.map(|at| &self.events[at].0));
        trail.reverse();
        let words = trail.iter().filter_map(|event| match **event {
            Event::Word(id) => Some(self.graph.words[id].text.clone()),
            Event::Number { said, .. } => Some(said.to_string()),
            Event::Wildcard { from, to } => Some(self.hypothesis.slice(from..to).to_owned()),
            _ => None,
        });
        Found {
            rank: path.rank,
            words_matched: path.words_matched,
            slots: slots(&trail, |from, to| self.hypothesis.slice(from..to)),
            without_wildcards: slots(&trail, |_, _| ""),
            sentence: sentence(words),
            obstacle: obstacle(&trail),
        }
    }
}

/// The slots that `trail` filled. Of two values for one slot the later stays, as in hassil.
fn slots<'t>(trail: &[&Event<'_>], wildcard: impl Fn(usize, usize) -> &'t str) -> Vec<(String, String)> {
    let mut slots = Vec::<(String, String)>::new();
    let mut text = String::new();
    let mut starts = Vec::new();
    for event in trail {
        match event {
            Event::Word(_) | Event::Blocking(_) => {}
            Event::Open => starts.push(text.len()),
            Event::Text(more) => text += more,
            Event::Number { value, .. } => text += value.as_deref().unwrap_or_default(),
            &&Event::Wildcard { from, to } => text += wildcard(from, to),
            &&Event::Close { slot, out } => {
                let spelt = text[starts.pop().unwrap_or(0)..].split_whitespace().collect::<Vec<_>>().join(" ");
                slots.retain(|filled| Some(filled.0.as_str()) != slot);
                slots.extend(slot.map(|slot| (slot.to_owned(), out.map_or(spelt, str::to_owned))));
            }
        }
    }
    slots
}

fn obstacle(trail: &[&Event<'_>]) -> Option<Obstacle> {
    trail.iter().enumerate().find_map(|(at, event)| match **event {
        Event::Blocking(span) => Some(Obstacle::Word(span)),
        Event::Number { said, value: None } => {
            let slot = trail[at..].iter().find_map(|event| match **event {
                Event::Close { slot, .. } => Some(slot),
                _ => None,
            });
            Some(Obstacle::Number { number: said, slot: slot.flatten().unwrap_or("the sentence").to_owned() })
        }
        _ => None,
    })
}
