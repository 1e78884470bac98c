//! The fast kernels give the very steps of their plain twins.

use misheard_align::graph::{Costs, Graph, Problem, Role};
use misheard_align::{Aligner, Op, plain};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Default::default()
    }
}

/// A reference, and a hypothesis spoiled in one of the ways recognisers fail.
fn spoiled(lengths: std::ops::Range<usize>) -> impl Strategy<Value = (Vec<u32>, Vec<u32>)> {
    let words = prop_oneof![Just(2u32), Just(12), Just(2000), Just(6000)]
        .prop_flat_map(move |size| vec((0..size, 0..size, 0..100u8), lengths.clone()));
    (words, 0..30u8, 0..6u8, 0.0..1.0, 0.0..1.0).prop_map(|(words, rate, failure, a, b): (_, _, _, f64, f64)| {
        let reference: Vec<u32> = words.iter().map(|word| word.0).collect();
        let mut hypothesis = Vec::new();
        for &(word, other, roll) in &words {
            match (roll < rate, roll % 3) {
                (false, _) => hypothesis.push(word),
                (true, 0) => hypothesis.push(other),
                (true, 1) => hypothesis.extend([word, other]),
                (true, _) => {}
            }
        }
        let place = |share: f64| (share * hypothesis.len() as f64) as usize;
        let from = place(a.min(b));
        let to = place(a.max(b));
        match failure {
            0 => drop(hypothesis.drain(from..to)),
            1 => drop(hypothesis.splice(from..from, [0, 1, 1].repeat(to - from))),
            2 => hypothesis.rotate_left(from),
            3 => hypothesis = words.iter().map(|word| word.1).collect(),
            _ => {}
        }
        (reference, hypothesis)
    })
}

fn assert_matches_oracle(reference: &[u32], hypothesis: &[u32]) {
    let mut aligner = Aligner::default();
    for (reference, hypothesis) in [(reference, hypothesis), (hypothesis, reference)] {
        let expected = plain::align(reference, hypothesis);
        let mut ops = Vec::new();
        aligner.align(reference, hypothesis, &mut ops);
        assert!(ops == expected, "the steps differ");
        let count = |kind| ops.iter().filter(|&&op| op == kind).count();
        assert_eq!(aligner.count(reference, hypothesis), [Op::Substitute, Op::Delete, Op::Insert].map(count));
        assert_eq!(aligner.distance(reference, hypothesis), errors(ops));
    }
}

fn errors(ops: impl IntoIterator<Item = Op>) -> usize {
    ops.into_iter().filter(|&op| op != Op::Hit).count()
}

/// Gives some tokens an alternative of up to three others, or makes them optional.
fn with_alternatives(tokens: &[u32], rolls: &[u8]) -> Graph {
    let mut graph = Graph::default();
    for (&token, &roll) in tokens.iter().zip(rolls.iter().cycle()) {
        let start = graph.ends().clone();
        graph.push(token, if roll == 0 { Role::Optional } else { Role::Token });
        if (1..=5).contains(&roll) {
            let mut ends = graph.ends().clone();
            graph.continue_from(&start);
            match roll {
                4 => graph.push(0, Role::Silence),
                5 => graph.push(1, Role::Exact),
                _ => (0..roll).for_each(|other| graph.push(other.into(), Role::Token)),
            }
            ends.extend(graph.ends());
            graph.continue_from(&ends);
        }
    }
    graph
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn utterances((reference, hypothesis) in spoiled(0..140)) {
        assert_matches_oracle(&reference, &hypothesis);
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn documents((reference, hypothesis) in spoiled(180..2600)) {
        assert_matches_oracle(&reference, &hypothesis);
    }

    #[test]
    fn graphs((reference, hypothesis) in prop_oneof![spoiled(0..20), spoiled(200..700)], rolls in vec(0..20u8, 1..40)) {
        let reference = with_alternatives(&reference, &rolls);
        let hypothesis = Graph::chain(&hypothesis);
        for costs in [Costs::UNIT, Costs::SCLITE] {
            let problem = Problem { reference: &reference, hypothesis: &hypothesis, costs, same: |a, b| a == b };
            prop_assert!(problem.align() == problem.align_plainly());
        }
    }

    #[test]
    fn a_graph_of_one_reading_has_the_edit_distance((reference, hypothesis) in spoiled(0..400)) {
        let expected = errors(plain::align(&reference, &hypothesis));
        let reference = Graph::chain(&reference);
        let hypothesis = Graph::chain(&hypothesis);
        let problem = Problem { reference: &reference, hypothesis: &hypothesis, costs: Costs::UNIT, same: |a, b| a == b };
        prop_assert_eq!(errors(problem.align().unwrap().iter().map(|step| step.op)), expected);
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    /// Long enough for the way back to recurse twice; the hypothesis is cut to keep the oracle small.
    #[test]
    fn documents_of_many_blocks((reference, hypothesis) in spoiled(17_000..18_000)) {
        let thinned: Vec<u32> = hypothesis.into_iter().step_by(60).collect();
        assert_matches_oracle(&reference, &thinned);
    }

    #[test]
    fn long_alignments_are_valid_and_as_short_as_the_distance((reference, hypothesis) in spoiled(40_000..41_000)) {
        let mut aligner = Aligner::default();
        let mut ops = Vec::new();
        aligner.align(&reference, &hypothesis, &mut ops);
        let mut said = reference.iter();
        let mut heard = hypothesis.iter();
        for &op in &ops {
            let said = (op != Op::Insert).then(|| said.next().unwrap());
            let heard = (op != Op::Delete).then(|| heard.next().unwrap());
            prop_assert_eq!(said == heard, op == Op::Hit);
        }
        prop_assert!(said.next().is_none() && heard.next().is_none());
        prop_assert_eq!(errors(ops), aligner.distance(&hypothesis, &reference));
    }
}
