//! Sentences of different meanings that one slip would confuse.
//!
//! A grammar's sentences are too many to list. All that share a beginning are followed together, as one set of states.
//! Where two alike words leave a set, and a common ending follows both, the matcher says what the two sentences mean.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use foldhash::HashSet;
use misheard_core::Kind;
use misheard_core::commands::Prediction;
use misheard_core::commands::summary::{ConfusablePair, Confusables, Slip};

use crate::fragments::Action;
use crate::graph::{Graph, Known, Step, WordId};
use crate::matcher::{Matcher, Understood};
use crate::words::sentence;

/// Edges followed and words compared. It bounds the time to about a second.
const MAX_WORK: usize = 5_000_000;
const MAX_PAIRS: usize = 200;
/// What matching a sentence costs for each block of the grammar, in the units of [`MAX_WORK`].
const WORK_OF_A_BLOCK: usize = 20;
/// Where two words differ in this many letters, one wrong letter can be as near to both.
const MAX_STRETCH: usize = 2;
/// Stands for the words of a wildcard.
const ANYTHING: &str = "something";

/// Each state with its block, since all blocks share the last state.
type States = BTreeSet<(usize, usize)>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Symbol {
    Word(WordId),
    Number(i32),
    Wildcard,
}

/// A limit was reached.
struct Stopped;

struct Finder<'a> {
    graph: &'a Graph,
    matcher: Matcher<'a>,
    work: usize,
    pairs: Vec<ConfusablePair>,
    /// The words and intents of `pairs`, so that one cause is reported once.
    causes: HashSet<[String; 4]>,
}

pub(crate) fn find<'a>(graph: &'a Graph, matcher: Matcher<'a>) -> Confusables {
    let mut finder = Finder { graph, matcher, work: 0, pairs: Vec::new(), causes: HashSet::default() };
    // A lost word matters less, and must not use up the limits.
    let complete = finder.walk(Finder::alike_words).and_then(|()| finder.walk(Finder::lost_words)).is_ok();
    finder.pairs.sort_by_key(|pair| pair.slip);
    Confusables { pairs: finder.pairs, complete }
}

type Next = BTreeMap<Symbol, States>;

impl Finder<'_> {
    /// Calls `visit` once for each set of states, with the shortest beginning that leads there.
    fn walk(&mut self, visit: fn(&mut Self, &[Symbol], &States, &Next) -> Result<(), Stopped>) -> Result<(), Stopped> {
        let starts = self.graph.blocks.iter().enumerate().map(|(at, block)| (block.start, at));
        let start = self.closure(starts.collect())?;
        let mut seen = HashSet::from_iter([start.clone()]);
        let mut open = VecDeque::from([(Vec::new(), start)]);
        while let Some((beginning, states)) = open.pop_front() {
            let next = self.next(&states, &self.numbers(&states))?;
            visit(self, &beginning, &states, &next)?;
            for (symbol, states) in next.into_iter().filter(|(_, states)| seen.insert(states.clone())) {
                self.spend(beginning.len())?;
                open.push_back(([&beginning[..], &[symbol]].concat(), states));
            }
        }
        Ok(())
    }

    fn alike_words(&mut self, beginning: &[Symbol], states: &States, next: &Next) -> Result<(), Stopped> {
        if self.ends(states).nth(1).is_some() {
            self.same_sentence(beginning)?;
        }
        let words = self.words(next);
        for (at, &(one, after_one)) in words.iter().enumerate() {
            self.spend(at)?;
            for &(other, after_other) in &words[..at] {
                if !are_alike(&self.graph.words[one], &self.graph.words[other]) {
                    continue;
                }
                if let Some(ending) = self.common_ending(after_one, after_other)? {
                    self.compare(Slip::Letter, beginning, [Some(other), Some(one)], &ending)?;
                }
            }
        }
        Ok(())
    }

    fn lost_words(&mut self, beginning: &[Symbol], states: &States, next: &Next) -> Result<(), Stopped> {
        let blocks = &self.graph.blocks;
        let intents = BTreeSet::from_iter(states.iter().map(|&(_, block)| &blocks[block].intent));
        if intents.len() < 2 {
            return Ok(());
        }
        for (word, after) in self.words(next) {
            for intent in BTreeSet::from_iter(after.iter().map(|&(_, block)| &blocks[block].intent)) {
                self.spend(states.len() / 8)?;
                let is_own = |state: &(usize, usize)| blocks[state.1].intent == *intent;
                let own = after.iter().copied().filter(is_own).collect();
                let others = states.iter().copied().filter(|state| !is_own(state)).collect();
                if let Some(ending) = self.common_ending(&own, &others)? {
                    self.compare(Slip::Word, beginning, [Some(word), None], &ending)?;
                }
            }
        }
        Ok(())
    }

    /// Numbers are left out: every range has values that sound alike, and no grammar can help that.
    fn words<'n>(&self, next: &'n Next) -> Vec<(WordId, &'n States)> {
        let word = |(symbol, states): (&Symbol, &'n States)| match *symbol {
            Symbol::Word(id) if self.graph.words[id].kind != Kind::Number => Some((id, states)),
            _ => None,
        };
        next.iter().filter_map(word).collect()
    }

    /// The shortest one.
    fn common_ending(&mut self, one: &States, other: &States) -> Result<Option<Vec<Symbol>>, Stopped> {
        let mut seen = HashSet::default();
        let mut open = VecDeque::from([(Vec::new(), [one.clone(), other.clone()])]);
        while let Some((ending, [one, other])) = open.pop_front() {
            if self.ends(&one).next().is_some() && self.ends(&other).next().is_some() {
                return Ok(Some(ending));
            }
            let numbers = &self.numbers(&one) | &self.numbers(&other);
            let ours = self.next(&one, &numbers)?;
            let mut theirs = self.steps(&other, &numbers)?;
            for (symbol, ours) in ours {
                let Some(theirs) = theirs.remove(&symbol) else { continue };
                let both = [ours, self.closure(theirs)?];
                if seen.insert(both.clone()) {
                    open.push_back(([&ending[..], &[symbol]].concat(), both));
                }
            }
        }
        Ok(None)
    }

    fn same_sentence(&mut self, symbols: &[Symbol]) -> Result<(), Stopped> {
        let text = self.text(symbols);
        let meanings = self.meanings(&text)?;
        let Some(first) = meanings.first() else { return Ok(()) };
        let Some(second) = meanings.iter().find(|other| other.intent != first.intent) else { return Ok(()) };
        self.add(Slip::None, Default::default(), [text.clone(), text], [first.clone(), second.clone()])
    }

    fn compare(
        &mut self,
        slip: Slip,
        beginning: &[Symbol],
        words: [Option<WordId>; 2],
        ending: &[Symbol],
    ) -> Result<(), Stopped> {
        let texts = words.map(|word| self.text(&[beginning, word.map(Symbol::Word).as_slice(), ending].concat()));
        let one = self.meanings(&texts[0])?.into_iter().next();
        let other = self.meanings(&texts[1])?.into_iter().next();
        let Some((one, other)) = one.zip(other) else { return Ok(()) };
        // A lost word that only loses a slot is in every grammar with optional slots.
        if one.intent == other.intent && (slip == Slip::Word || one.slots == other.slots) {
            return Ok(());
        }
        let words = words.map(|word| word.map(|id| self.graph.words[id].text.clone()).unwrap_or_default());
        self.add(slip, words, texts, [one, other])
    }

    fn add(
        &mut self,
        slip: Slip,
        mut words: [String; 2],
        sentences: [String; 2],
        meanings: [Understood; 2],
    ) -> Result<(), Stopped> {
        let mut intents = meanings.each_ref().map(|meaning| meaning.intent.clone());
        if slip == Slip::Word {
            words = Default::default();
        } else if intents[0] == intents[1] {
            intents = Default::default();
        }
        let [word, other_word] = words;
        let [intent, other_intent] = intents;
        if !self.causes.insert([word, other_word, intent, other_intent]) {
            return Ok(());
        }
        if self.pairs.len() == MAX_PAIRS {
            return Err(Stopped);
        }
        let commands = meanings.map(|meaning| Prediction::from(meaning).command().expect("it has an intent"));
        self.pairs.push(ConfusablePair { slip, sentences, commands });
        Ok(())
    }

    fn meanings(&mut self, text: &str) -> Result<Vec<Understood>, Stopped> {
        self.spend(WORK_OF_A_BLOCK * (self.graph.blocks.len() + text.len()))?;
        self.matcher.exact(text).map_err(|_| Stopped)
    }

    fn text(&self, symbols: &[Symbol]) -> String {
        sentence(symbols.iter().map(|symbol| match *symbol {
            Symbol::Word(id) => self.graph.words[id].text.clone(),
            Symbol::Number(number) => number.to_string(),
            Symbol::Wildcard => ANYTHING.into(),
        }))
    }

    /// The blocks whose sentences can end here.
    fn ends<'s>(&self, states: &'s States) -> impl Iterator<Item = &'s (usize, usize)> + use<'s> {
        states.range((self.graph.edges.len() - 1, 0)..)
    }

    /// A value of each range that can come next. Ranges that overlap share one of these.
    fn numbers(&self, states: &States) -> BTreeSet<i32> {
        let steps = states.iter().flat_map(|&(state, _)| &self.graph.edges[state]);
        let sample = |(step, _): &(Step, usize)| match step {
            Step::Action(Action::Number(range)) => Some(range.sample()),
            _ => None,
        };
        steps.filter_map(sample).collect()
    }

    fn next(&mut self, states: &States, numbers: &BTreeSet<i32>) -> Result<Next, Stopped> {
        let steps = self.steps(states, numbers)?;
        steps.into_iter().map(|(symbol, states)| Ok((symbol, self.closure(states)?))).collect()
    }

    /// Where each symbol leads, before any step that reads nothing.
    fn steps(&mut self, states: &States, numbers: &BTreeSet<i32>) -> Result<Next, Stopped> {
        let mut next = Next::new();
        for &(state, block) in states {
            let edges = &self.graph.edges[state];
            self.spend(1 + edges.len())?;
            for (step, to) in edges {
                let mut add = |symbol| next.entry(symbol).or_default().insert((*to, block));
                match step {
                    Step::Word(id, _) => _ = add(Symbol::Word(*id)),
                    Step::Action(Action::Wildcard { .. }) => _ = add(Symbol::Wildcard),
                    Step::Action(Action::Number(range)) => {
                        let held = numbers.iter().filter(|&&number| range.value(number.into(), true).is_some());
                        held.for_each(|&number| _ = add(Symbol::Number(number)));
                    }
                    Step::Nothing | Step::Action(_) => {}
                }
            }
        }
        Ok(next)
    }

    /// The states that read or end something, and that `open` reaches without reading.
    fn closure(&mut self, mut open: States) -> Result<States, Stopped> {
        let mut reached = States::new();
        // Edges lead to higher states, so none is taken twice.
        while let Some((state, block)) = open.pop_first() {
            let edges = &self.graph.edges[state];
            self.spend(1 + edges.len())?;
            if edges.is_empty() || edges.iter().any(|(step, _)| reads(step)) {
                reached.insert((state, block));
            }
            open.extend(edges.iter().filter(|(step, _)| !reads(step)).map(|&(_, to)| (to, block)));
        }
        Ok(reached)
    }

    fn spend(&mut self, work: usize) -> Result<(), Stopped> {
        self.work += work;
        if self.work > MAX_WORK { Err(Stopped) } else { Ok(()) }
    }
}

fn reads(step: &Step) -> bool {
    matches!(step, Step::Word(..) | Step::Action(Action::Number(_) | Action::Wildcard { .. }))
}

/// They differ in one short stretch. "To" and "by" do too, but have nothing in common.
fn are_alike(one: &Known, other: &Known) -> bool {
    let [one, other] = [one, other].map(|word| &word.whole_letters[..]);
    let head = one.iter().zip(other).take_while(|(a, b)| a == b).count();
    let tail = one[head..].iter().rev().zip(other[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let stretch = one.len().max(other.len()) - head - tail;
    stretch == 1 || (stretch <= MAX_STRETCH && head + tail > 0)
}
