//! Whether a recogniser writes a dialect as it was spoken, or rewrites it as the standard language.

use std::cmp::Reverse;
use std::ops::Range;

use foldhash::HashSet;
use misheard_align::graph::{Costs, Graph, Problem, Role};

use super::likeness::Likeness;
use super::{pairing, phrase_ids, steps_of_tokens};
use crate::compare::Aligned;
use crate::error::RowError;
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
            let reference = phrase_ids(tokenizer, &pair.reference);
            let written = phrase_ids(tokenizer, &pair.hypothesis);
            if reference != written && !written.is_empty() {
                lexicon.links.extend(reference.iter().flat_map(|&one| written.iter().map(move |&other| (one, other))));
                if pair.faithful { &mut lexicon.faithful } else { &mut lexicon.rewrites }.add(&reference, written);
            }
        }
        lexicon
    }

    pub(super) fn links(&self, reference: u32, hypothesis: u32) -> bool {
        self.links.contains(&(reference, hypothesis))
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
    ) -> Result<Causes, RowError> {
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
                    let ref_side = &aligned.reference.ids;
                    let text = |&id: &u32| self.vocabulary.text(id);
                    let around = &ref_side
                        [step.reference.saturating_sub(CONTEXT)..ref_side.len().min(step.reference + CONTEXT + 1)];
                    unknown.push(UnknownPair {
                        reference: text(&ref_side[step.reference]).into(),
                        hypothesis: text(&aligned.hypothesis.ids[step.hypothesis]).into(),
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
    fn forgive(&mut self, aligned: &Aligned) -> Result<Option<Aligned>, RowError> {
        let ref_side = &aligned.reference;
        let hyp_side = &aligned.hypothesis;
        let written: HashSet<u32> = hyp_side.ids.iter().copied().collect();
        // Per arc: its token, and the reference position that it stands at.
        let mut graph = Graph::default();
        let mut arcs = Vec::new();
        let mut arriving = vec![Vec::new(); ref_side.len() + 1];
        for (at, &token) in ref_side.ids.iter().enumerate() {
            let start = [graph.ends().as_slice(), &arriving[at]].concat();
            for (length, variant) in self
                .lexicon
                .faithful
                .at(&ref_side.ids[at..])
                .filter(|found| found.1.iter().all(|id| written.contains(id)))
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
        if arcs.len() == ref_side.len() {
            return Ok(None);
        }
        graph.continue_from(&[graph.ends().as_slice(), &arriving[ref_side.len()]].concat());

        let problem = Problem {
            reference: &graph,
            hypothesis: &Graph::chain(&hyp_side.ids),
            costs: Costs::UNIT,
            same: |a, b| a == b,
        };
        let steps = problem.align().map_err(|_| RowError::TooLargeForLexicon)?;
        let mut forgiven = Aligned { hypothesis: hyp_side.clone(), ..Aligned::default() };
        for step in steps {
            step.reference
                .into_iter()
                .for_each(|arc| forgiven.reference.push(arcs[arc].0, ref_side.places[arcs[arc].1]));
            forgiven.ops.push(step.op);
        }
        let mut runs = Vec::new();
        forgiven.find_runs(&mut runs);
        pairing::pair_up(&mut forgiven, &runs, self.lexicon, self.likeness, self.vocabulary);
        Ok((Counts::of(&forgiven.ops).errors() < Counts::of(&aligned.ops).errors()).then_some(forgiven))
    }

    /// Per step, whether it lies where a listed phrase faces its standard form.
    fn rewritten_steps(&self, aligned: &Aligned) -> Vec<bool> {
        let ref_steps = steps_of_tokens(&aligned.ops, Op::Insert);
        let hyp_steps = steps_of_tokens(&aligned.ops, Op::Delete);
        let mut rewritten = vec![false; aligned.ops.len()];
        for at in 0..aligned.reference.len() {
            for (length, standard) in self.lexicon.rewrites.at(&aligned.reference.ids[at..]) {
                let reference = &ref_steps[at..at + length];
                let is_error = |steps: &[usize]| steps.iter().any(|&step| aligned.ops[step] != Op::Hit);
                let facing: Range<usize> = {
                    let after = |step: usize| hyp_steps.partition_point(|&hypothesis| hypothesis < step);
                    (after(reference[0]) + 1).saturating_sub(standard.len())..after(reference[length - 1] + 1)
                };
                let written = facing.filter(|&start| aligned.hypothesis.ids[start..].starts_with(standard));
                if let Some(hypothesis) = written
                    .map(|start| &hyp_steps[start..start + standard.len()])
                    .find(|hypothesis| is_error(hypothesis) && is_error(reference))
                {
                    reference.iter().chain(hypothesis).for_each(|&step| rewritten[step] = true);
                    break;
                }
            }
        }
        rewritten
    }
}
