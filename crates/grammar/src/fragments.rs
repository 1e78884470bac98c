//! Templates as a graph of fragments, which need not be whole words: "light[s]" has two.
//!
//! Each part is built after what follows it, so edges lead to lower states and a choice shares its continuation.

use std::sync::Arc;

use crate::Error;
use crate::file::{self, File, List};
use crate::range::NumberRange;
use crate::template::{MAX_DEPTH, Template};
use crate::words::{Reader, same_text};

const MAX_EDGES: usize = 4_000_000;

/// A step that reads no word of the grammar's own.
#[derive(Clone, Debug)]
pub(crate) enum Action {
    /// A slot's value begins.
    Open,
    /// Text of the value, as the grammar spells it.
    Spell(Arc<str>),
    Number(Arc<NumberRange>),
    Wildcard {
        line: usize,
    },
    /// The value ends. `out` replaces what was spelt.
    Close {
        slot: Option<Arc<str>>,
        out: Option<Arc<str>>,
    },
}

/// What a word decides, and so how freely it may be repaired.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Plain,
    /// It is in a sentence that sets fixed slots.
    ImpliesValue,
    Value,
}

pub(crate) enum Fragment {
    Nothing,
    Break,
    Letters(Box<str>, Role),
    Action(Action),
}

/// One entry of an intent's `data`.
#[derive(Debug)]
pub(crate) struct Block {
    pub intent: String,
    pub slots: Vec<(String, String)>,
    /// If there are any, the text must have one of them.
    pub keywords: Vec<String>,
    pub start: usize,
}

/// State 0 ends every sentence.
pub(crate) struct Fragments {
    pub edges: Vec<Vec<(Fragment, usize)>>,
    pub blocks: Vec<Block>,
}

impl Fragments {
    pub(crate) fn new(file: &File, language: &str, reader: &mut Reader) -> Result<Self, Error> {
        let mut builder = Builder { file, language, reader, edges: vec![Vec::new()], size: 0, open: Vec::new() };
        let mut blocks = Vec::new();
        for (name, intent) in &file.intents {
            if intent.value.data.is_empty() || intent.value.data.iter().any(|block| block.value.sentences.is_empty()) {
                return Err(Error::at(
                    file::line(intent),
                    format!("the intent {name} lacks `sentences` in its `data`"),
                ));
            }
            for block in &intent.value.data {
                blocks.push(builder.block(name, &block.value)?);
            }
        }
        Ok(Self { edges: builder.edges, blocks })
    }
}

struct Builder<'a> {
    file: &'a File,
    language: &'a str,
    reader: &'a mut Reader,
    edges: Vec<Vec<(Fragment, usize)>>,
    size: usize,
    /// The rules and lists being built, outermost first.
    open: Vec<String>,
}

#[derive(Clone, Copy)]
struct Scope<'a> {
    block: &'a file::Block,
    role: Role,
    /// Whether its text becomes a slot's value.
    is_spelt: bool,
    line: usize,
    depth: usize,
}

impl<'a> Builder<'a> {
    fn block(&mut self, intent: &str, block: &'a file::Block) -> Result<Block, Error> {
        for (key, context) in [("requires", &block.requires_context), ("excludes", &block.excludes_context)] {
            if let Some(first) = context.values().next() {
                let cause = format!("`{key}_context` is not supported, since a transcript comes with no context");
                return Err(Error::at(file::line(first), cause));
            }
        }
        let slots = block
            .slots
            .iter()
            .map(|(slot, value)| file::slot_value(&value.value, file::line(value)).map(|value| (slot.clone(), value)));
        let slots = slots.collect::<Result<Vec<_>, _>>()?;
        let role = if slots.is_empty() { Role::Plain } else { Role::ImpliesValue };
        let starts = block.sentences.iter().map(|sentence| {
            self.source(
                &sentence.value,
                Scope { block, role, is_spelt: false, line: file::line(sentence), depth: 0 },
                0,
            )
        });
        let starts = starts.collect::<Result<_, _>>()?;
        let keywords = block.required_keywords.clone();
        Ok(Block { intent: intent.to_owned(), slots, keywords, start: self.one_of(starts) })
    }

    fn source(&mut self, text: &str, scope: Scope<'a>, next: usize) -> Result<usize, Error> {
        self.build(&Template::parse(text).map_err(|cause| Error::at(scope.line, cause.to_string()))?, scope, next)
    }

    /// The state from which `template` leads to `next`.
    fn build(&mut self, template: &Template, mut scope: Scope<'a>, next: usize) -> Result<usize, Error> {
        self.size += 1;
        if self.size > MAX_EDGES {
            let cause = format!("with its rules and lists in place, the grammar passes the limit of {MAX_EDGES} parts");
            return Err(Error::at(scope.line, cause));
        }
        if scope.depth > MAX_DEPTH {
            let cause = format!("brackets, rules and lists are nested deeper than the limit of {MAX_DEPTH}");
            return Err(Error::at(scope.line, cause));
        }
        scope.depth += usize::from(matches!(template, Template::OneOf(_) | Template::AnyOrder(_)));
        match template {
            Template::Text(text) => Ok(self.text(text, scope, next)),
            Template::Sequence(items) => items.iter().rev().try_fold(next, |next, item| self.build(item, scope, next)),
            Template::OneOf(items) => {
                let starts = items.iter().map(|item| self.build(item, scope, next)).collect::<Result<_, _>>()?;
                Ok(self.one_of(starts))
            }
            Template::AnyOrder(items) => {
                // By the set of items still to come.
                let mut states = vec![self.step(Fragment::Break, next)];
                for left in 1..1usize << items.len() {
                    let firsts = items.iter().enumerate().filter(|(at, _)| left >> at & 1 == 1);
                    let starts = firsts.map(|(at, item)| self.build(item, scope, states[left ^ 1 << at]));
                    let starts = starts.collect::<Result<_, _>>()?;
                    let start = self.one_of(starts);
                    states.push(self.step(Fragment::Break, start));
                }
                Ok(states[states.len() - 1])
            }
            Template::Rule(name) => {
                let rule = scope.block.expansion_rules.get(name).or(self.file.expansion_rules.get(name));
                let rule = rule.ok_or_else(|| Error::at(scope.line, format!("there is no expansion rule <{name}>")))?;
                self.inside(format!("<{name}>"), scope, |builder| {
                    builder.source(&rule.value, Scope { line: file::line(rule), ..scope }, next)
                })
            }
            Template::List { list: name, slot } => {
                let slot = slot.as_deref().map(Arc::from);
                let inline = List::inline(name);
                let mut line = scope.line;
                let listed = scope.block.lists.get(name).or(self.file.lists.get(name));
                let list = listed.inspect(|list| line = file::line(list)).map(|list| &list.value).or(inline.as_ref());
                let list = list.ok_or_else(|| Error::at(line, format!("there is no list {{{name}}}")))?;
                self.inside(format!("{{{name}}}"), scope, |builder| builder.list(list, line, slot, scope, next))
            }
        }
    }

    fn inside(
        &mut self,
        name: String,
        scope: Scope<'a>,
        build: impl FnOnce(&mut Self) -> Result<usize, Error>,
    ) -> Result<usize, Error> {
        if let Some(first) = self.open.iter().position(|open| *open == name) {
            let cycle = self.open[first..].join(" → ");
            return Err(Error::at(scope.line, format!("{name} refers to itself: {cycle} → {name}")));
        }
        self.open.push(name);
        let start = build(self);
        self.open.pop();
        start
    }

    fn list(
        &mut self,
        list: &List,
        line: usize,
        slot: Option<Arc<str>>,
        scope: Scope<'a>,
        next: usize,
    ) -> Result<usize, Error> {
        let name = self.open.last().cloned().unwrap_or_default();
        let close =
            |out: Option<String>| Fragment::Action(Action::Close { slot: slot.clone(), out: out.map(Arc::from) });
        let as_spelt = self.step(close(None), next);
        let start = match (&list.values, &list.range, list.wildcard) {
            (None, None, true) => self.step(Fragment::Action(Action::Wildcard { line: scope.line }), as_spelt),
            (None, Some(range), false) => {
                range.check(self.language).map_err(|error| Error::at(line, format!("the range {name} {error}")))?;
                self.step(Fragment::Action(Action::Number(range.clone().into())), as_spelt)
            }
            (Some(values), None, false) => {
                let mut starts = Vec::new();
                for entry in values.iter().filter(|entry| !entry.value.0.said.trim().is_empty()) {
                    let value = &entry.value.0;
                    let line = file::line(entry);
                    let out = value.out.as_ref().map(|out| file::slot_value(out, line)).transpose()?;
                    let is_spelt = scope.is_spelt || out.is_none();
                    let end = if out.is_some() { self.step(close(out), next) } else { as_spelt };
                    let scope = Scope { role: Role::Value, is_spelt, line, ..scope };
                    starts.push(if value.said.contains(['(', ')', '[', ']', '{', '}', '<', '>', '|']) {
                        self.source(&value.said, scope, end)?
                    } else {
                        self.build(&Template::Text(value.said.clone()), scope, end)?
                    });
                }
                self.one_of(starts)
            }
            _ => return Err(Error::at(line, format!("the list {name} needs one of `values`, `range` and `wildcard`"))),
        };
        Ok(self.step(Fragment::Action(Action::Open), start))
    }

    fn text(&mut self, text: &str, Scope { role, is_spelt, .. }: Scope<'a>, next: usize) -> usize {
        let mut starts = vec![self.letters(text, role, next)];
        // "Twenty five" in a template also matches "25".
        let trimmed = text.trim();
        if trimmed.contains([' ', '-']) {
            let phrase = self.reader.phrase(trimmed);
            if !same_text(&self.reader.word_by_word(trimmed), &phrase) {
                let phrase = phrase.into_iter().map(|word| word.text).collect::<Vec<_>>().join(" ");
                starts.push(self.letters(&text.replace(trimmed, &phrase), role, next));
            }
        }
        let start = self.one_of(starts);
        if is_spelt { self.step(Fragment::Action(Action::Spell(text.into())), start) } else { start }
    }

    fn letters(&mut self, text: &str, role: Role, mut next: usize) -> usize {
        let mut spaced = String::new();
        for c in text.chars() {
            if self.reader.stands_alone(c) { spaced.extend([' ', c, ' ']) } else { spaced.push(c) }
        }
        for (at, letters) in spaced.rsplit(char::is_whitespace).enumerate() {
            if at > 0 {
                next = self.step(Fragment::Break, next);
            }
            if !letters.is_empty() {
                next = self.step(Fragment::Letters(letters.into(), role), next);
            }
        }
        next
    }

    fn step(&mut self, fragment: Fragment, next: usize) -> usize {
        self.state(vec![(fragment, next)])
    }

    fn one_of(&mut self, starts: Vec<usize>) -> usize {
        match starts[..] {
            [only] => only,
            _ => self.state(starts.into_iter().map(|start| (Fragment::Nothing, start)).collect()),
        }
    }

    fn state(&mut self, edges: Vec<(Fragment, usize)>) -> usize {
        self.size += edges.len();
        self.edges.push(edges);
        self.edges.len() - 1
    }
}
