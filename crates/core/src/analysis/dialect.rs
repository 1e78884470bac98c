//! Whether a recogniser writes a dialect as it was spoken, or rewrites it as the standard language.

use std::cmp::Reverse;
use std::ops::Range;

use foldhash::HashSet;
use misheard_align::graph::{Costs, Graph, MAX_ARCS, Problem, Role};

use super::likeness::Likeness;
use super::{pairing, phrase_ids, steps_of_tokens};
use crate::compare::Aligned;
use crate::summary::Causes;
use crate::text::{Phrases, Tokenizer, Vocabulary};
use crate::{Counts, LexiconPair, Op, UnknownPair};

/// Words on each side of a substitution in its example.
const CONTEXT: usize = 4;

/// The built-in lexicon of a dialect, by its language tag.
pub fn built_in_lexicon(dialect: &str) -> Option<Vec<LexiconPair>> {
    let table = dialect.eq_ignore_ascii_case("pcm").then_some(include_str!("../../data/dialects/pcm.csv"))?;
    let pairs = table.lines().skip(1).filter_map(|line| {
        let (kind, pair) = line.split_once(',')?;
        let (reference, hypothesis) = pair.split_once(',')?;
        Some(LexiconPair { faithful: kind == "faithful", reference: reference.into(), hypothesis: hypothesis.into() })
    });
    Some(pairs.collect())
}

/// Reference phrases, each with one thing it may be written as. Pairs never chain.
#[derive(Default)]
pub(super) struct Lexicon {
    faithful: Phrases<Vec<u32>>,
    rewrites: Phrases<Vec<u32>>,
    /// Each word of a pair's one side with each word of its other.
    links: HashSet<(u32, u32)>,
}

impl Lexicon {
    pub(super) fn new(pairs: &[LexiconPair], tokenizer: &mut Tokenizer) -> Self {
        let mut lexicon = Self::default();
        // "wetin" written as "what is" is that whole pair, not "what" and a stray word.
        let mut longest_first = Vec::from_iter(pairs);
        longest_first.sort_by_key(|pair| Reverse(pair.hypothesis.len()));
        for pair in longest_first {
            let said = phrase_ids(tokenizer, &pair.reference);
            let written = phrase_ids(tokenizer, &pair.hypothesis);
            if said != written && !written.is_empty() {
                lexicon.links.extend(said.iter().flat_map(|&one| written.iter().map(move |&other| (one, other))));
                if pair.faithful { &mut lexicon.faithful } else { &mut lexicon.rewrites }.add(&said, written);
            }
        }
        lexicon
    }

    pub(super) fn links(&self, said: u32, heard: u32) -> bool {
        self.links.contains(&(said, heard))
    }
}

pub(super) struct Examiner<'a> {
    pub lexicon: &'a Lexicon,
    pub likeness: &'a mut Likeness,
    pub vocabulary: &'a Vocabulary,
}

impl Examiner<'_> {
    /// The causes of the errors that are left once faithful variants are forgiven.
    pub(super) fn examine(
        &mut self,
        aligned: &Aligned,
        id: &str,
        unknown: &mut Vec<UnknownPair>,
    ) -> Result<Causes, String> {
        let forgiven = self.forgive(aligned)?;
        let aligned = forgiven.as_ref().unwrap_or(aligned);
        let rewritten = self.rewritten_steps(aligned);
        let mut causes = Causes::default();
        for (step, rewritten) in aligned.steps().zip(rewritten) {
            match step.op {
                Op::Hit => {}
                _ if rewritten => causes.normalization += 1,
                Op::Insert => causes.noise += 1,
                Op::Delete => causes.phonetic += 1,
                Op::Substitute => {
                    causes.phonetic += 1;
                    let said = &aligned.said.ids;
                    let text = |&id: &u32| self.vocabulary.text(id);
                    let around = &said[step.said.saturating_sub(CONTEXT)..said.len().min(step.said + CONTEXT + 1)];
                    unknown.push(UnknownPair {
                        reference: text(&said[step.said]).into(),
                        hypothesis: text(&aligned.heard.ids[step.heard]).into(),
                        count: 1,
                        example_id: id.into(),
                        example: around.iter().map(text).collect::<Vec<_>>().join(" "),
                    });
                }
            }
        }
        Ok(causes)
    }

    /// A second alignment in which a whole variant is a hit, if that has fewer errors.
    fn forgive(&mut self, aligned: &Aligned) -> Result<Option<Aligned>, String> {
        let said = &aligned.said;
        let heard = &aligned.heard;
        let written: HashSet<u32> = heard.ids.iter().copied().collect();
        // Per arc: its token, and the reference position that it stands at.
        let mut graph = Graph::default();
        let mut arcs = Vec::new();
        let mut arriving = vec![Vec::new(); said.len() + 1];
        for (at, &token) in said.ids.iter().enumerate() {
            let start = [graph.ends().as_slice(), &arriving[at]].concat();
            for (length, variant) in
                self.lexicon.faithful.at(&said.ids[at..]).filter(|found| found.1.iter().all(|id| written.contains(id)))
            {
                graph.continue_from(&start);
                variant.iter().for_each(|&id| graph.push(id, Role::Exact));
                arcs.extend(variant.iter().map(|&id| (id, at)));
                arriving[at + length].extend(graph.ends());
            }
            graph.continue_from(&start);
            graph.push(token, Role::Token);
            arcs.push((token, at));
        }
        if arcs.len() == said.len() {
            return Ok(None);
        }
        graph.continue_from(&[graph.ends().as_slice(), &arriving[said.len()]].concat());

        let problem = Problem {
            reference: &graph,
            hypothesis: &Graph::chain(&heard.ids),
            costs: Costs::UNIT,
            same: |a, b| a == b,
        };
        let steps = problem
            .align()
            .map_err(|_| format!("with a lexicon a row may have {MAX_ARCS} units on both sides together"))?;
        let mut forgiven = Aligned { heard: heard.clone(), ..Aligned::default() };
        for step in steps {
            step.reference.into_iter().for_each(|arc| forgiven.said.push(arcs[arc].0, said.places[arcs[arc].1]));
            forgiven.ops.push(step.op);
        }
        pairing::pair_up(&mut forgiven, self.lexicon, self.likeness, self.vocabulary);
        Ok((Counts::of(&forgiven.ops).errors() < Counts::of(&aligned.ops).errors()).then_some(forgiven))
    }

    /// Per step, whether it lies where a listed phrase faces its standard form.
    fn rewritten_steps(&self, aligned: &Aligned) -> Vec<bool> {
        let said_steps = steps_of_tokens(&aligned.ops, Op::Insert);
        let heard_steps = steps_of_tokens(&aligned.ops, Op::Delete);
        let mut rewritten = vec![false; aligned.ops.len()];
        for at in 0..aligned.said.len() {
            for (length, standard) in self.lexicon.rewrites.at(&aligned.said.ids[at..]) {
                let said = &said_steps[at..at + length];
                let is_error = |steps: &[usize]| steps.iter().any(|&step| aligned.ops[step] != Op::Hit);
                let facing: Range<usize> = {
                    let after = |step: usize| heard_steps.partition_point(|&heard| heard < step);
                    (after(said[0]) + 1).saturating_sub(standard.len())..after(said[length - 1] + 1)
                };
                let written = facing.filter(|&start| aligned.heard.ids[start..].starts_with(standard));
                if let Some(heard) = written
                    .map(|start| &heard_steps[start..start + standard.len()])
                    .find(|heard| is_error(heard) && is_error(said))
                {
                    said.iter().chain(heard).for_each(|&step| rewritten[step] = true);
                    break;
                }
            }
        }
        rewritten
    }
}
