//! The grammar as a graph of normalised words. Fragments are joined first, so "colo[u]r" and "what['s]" normalise
//! as the words they make.

use foldhash::HashMap;
use misheard_core::Kind;

use crate::Error;
use crate::blocking::Phrase;
use crate::fragments::{Action, Block, Fragment, Fragments, Role};
use crate::repairs;
use crate::words::Reader;

/// Letters and steps spent on joining fragments, which multiply inside one word.
const MAX_JOINING: usize = 50_000_000;
const MAX_SPELLINGS: usize = 200_000;

pub(crate) type WordId = usize;

#[derive(Debug)]
pub(crate) struct Known {
    pub text: String,
    pub kind: Kind,
    /// Its letters as a reader counts them, each with its marks.
    pub whole_letters: Vec<char>,
    /// Its letters with their marks apart, so that a wrong tone is one edit.
    pub letters: Vec<char>,
}

#[derive(Clone, Debug)]
pub(crate) enum Step {
    Nothing,
    Word(WordId, Role),
    Action(Action),
}

/// Edges lead to higher states, and the last state ends every sentence.
#[derive(Debug, Default)]
pub(crate) struct Graph {
    pub edges: Vec<Vec<(Step, usize)>>,
    pub blocks: Vec<Block>,
    pub words: Vec<Known>,
    pub ids: HashMap<String, WordId>,
    pub skip_phrases: Vec<Vec<String>>,
    pub blocking: Vec<Phrase>,
}

/// A word under way.
#[derive(Clone)]
struct Partial {
    letters: String,
    role: Role,
    actions: Vec<Action>,
    state: usize,
}

impl Graph {
    pub(crate) fn new(fragments: Fragments, skip_words: &[String], reader: &mut Reader) -> Result<Self, Error> {
        let mut graph = Self::default();
        let mut joiner = Joiner { fragments: &fragments, work: 0 };
        let mut spellings: HashMap<String, Vec<WordId>> = HashMap::default();
        // By fragment state: the edges that lead there, until it has a state here.
        let mut waiting: Vec<Vec<(usize, usize)>> = vec![Vec::new(); fragments.edges.len()];
        let mut starts: HashMap<usize, usize> = fragments.blocks.iter().map(|block| (block.start, 0)).collect();
        for old in (0..fragments.edges.len()).rev() {
            let state = graph.edges.len();
            if starts.get_mut(&old).map(|start| *start = state).is_none() && waiting[old].is_empty() && old > 0 {
                continue;
            }
            std::mem::take(&mut waiting[old]).into_iter().for_each(|(from, edge)| graph.edges[from][edge].1 = state);
            graph.edges.push(Vec::new());
            for Partial { letters, role, actions, state: target } in joiner.words_from(old)? {
                if spellings.len() > MAX_SPELLINGS {
                    return Err(Error::new(format!("the grammar passes the limit of {MAX_SPELLINGS} different words")));
                }
                let ids = spellings.entry(letters).or_insert_with_key(|letters| graph.learn(letters, reader));
                let steps = ids.iter().map(|&id| Step::Word(id, role)).chain(actions.into_iter().map(Step::Action));
                waiting[target].push(graph.chain(state, steps));
            }
        }
        let mut texts = |phrase: &String| Vec::from_iter(reader.word_by_word(phrase).into_iter().map(|word| word.text));
        graph.skip_phrases = skip_words.iter().map(&mut texts).filter(|phrase| !phrase.is_empty()).collect();
        for block in fragments.blocks {
            let keywords = block.keywords.iter().map(|keyword| texts(keyword).join(" ")).collect();
            graph.blocks.push(Block { start: starts[&block.start], keywords, ..block });
        }
        Ok(graph)
    }

    fn learn(&mut self, spelling: &str, reader: &mut Reader) -> Vec<WordId> {
        let ids = reader.word_by_word(spelling).into_iter().map(|word| {
            *self.ids.entry(word.text).or_insert_with_key(|text| {
                self.words.push(Known {
                    text: text.clone(),
                    kind: word.kind,
                    whole_letters: text.chars().collect(),
                    letters: repairs::letters(text),
                });
                self.words.len() - 1
            })
        });
        ids.collect()
    }

    /// Adds a path from `from`, and returns its last edge, which has no target yet.
    fn chain(&mut self, mut from: usize, mut steps: impl Iterator<Item = Step>) -> (usize, usize) {
        let mut step = steps.next().unwrap_or(Step::Nothing);
        for following in steps {
            let state = self.edges.len();
            self.edges[from].push((std::mem::replace(&mut step, following), state));
            self.edges.push(Vec::new());
            from = state;
        }
        self.edges[from].push((step, 0));
        (from, self.edges[from].len() - 1)
    }
}

struct Joiner<'a> {
    fragments: &'a Fragments,
    work: usize,
}

impl Joiner<'_> {
    /// Each way on from `state`, as far as the end of a word or one step that has no letters.
    fn words_from(&mut self, state: usize) -> Result<Vec<Partial>, Error> {
        let mut whole = Vec::new();
        let mut open = vec![Partial { letters: String::new(), role: Role::Plain, actions: Vec::new(), state }];
        while let Some(word) = open.pop() {
            let started = !word.letters.is_empty();
            let mut ends_here = started && word.state == 0;
            for (fragment, next) in &self.fragments.edges[word.state] {
                self.spend(1 + word.letters.len() + word.actions.len())?;
                let mut longer = Partial { state: *next, ..word.clone() };
                match fragment {
                    Fragment::Action(Action::Wildcard { line }) if self.is_glued(&word.letters, *next)? => {
                        return Err(Error::at(*line, "a wildcard inside a word is not supported; put spaces round it"));
                    }
                    Fragment::Break | Fragment::Action(Action::Number(_) | Action::Wildcard { .. }) if started => {
                        ends_here = true;
                        continue;
                    }
                    Fragment::Nothing | Fragment::Break => {}
                    Fragment::Action(action) => longer.actions.push(action.clone()),
                    Fragment::Letters(letters, role) => {
                        longer.letters += letters;
                        longer.role = longer.role.max(*role);
                    }
                }
                if longer.letters.is_empty() { whole.push(longer) } else { open.push(longer) }
            }
            whole.extend(ends_here.then_some(word));
        }
        Ok(whole)
    }

    /// Whether a wildcard between `before` and `next` can touch a letter.
    fn is_glued(&mut self, before: &str, next: usize) -> Result<bool, Error> {
        let mut open = vec![next];
        while let Some(state) = open.pop() {
            for (fragment, next) in &self.fragments.edges[state] {
                self.spend(1)?;
                match fragment {
                    Fragment::Letters(letters, _) if letters.starts_with(char::is_alphabetic) => return Ok(true),
                    Fragment::Letters(..) | Fragment::Break | Fragment::Action(Action::Number(_)) => {}
                    Fragment::Nothing | Fragment::Action(_) => open.push(*next),
                }
            }
        }
        Ok(before.trim_end_matches(['\'', '’']).ends_with(char::is_alphabetic))
    }

    fn spend(&mut self, work: usize) -> Result<(), Error> {
        self.work += work;
        if self.work > MAX_JOINING {
            return Err(Error::new("choices with no space between them make too many words; put spaces between them"));
        }
        Ok(())
    }
}
