//! Probabilities, budgets and floors.

use misheard_sampling::{Budget, Design, Round, Strata};

use crate::synthetic::known;

#[test]
fn clips_are_drawn_as_often_as_their_probabilities_say_in_one_round_and_in_two() {
    const DRAWS: u64 = 3000;
    let known = known(&[0.08, 0.06]);
    let strata = Strata { members: vec![(0..40).collect(), (40..known.counts.len()).collect()] };
    let rounds = [
        Round { budget: Budget::Words(2000.0), strata: Vec::new() },
        Round { budget: Budget::Words(9000.0), strata: vec![&strata] },
    ];
    let designs = [1, 2].map(|count| Design::new(&known.pool, &rounds[..count]));
    let mut times = [(); 2].map(|()| vec![0.0; known.counts.len()]);
    for seed in 0..DRAWS {
        let mut sample = Vec::new();
        for (design, times) in designs.iter().zip(&mut times) {
            sample = design.draw(&sample, seed);
            for selected in &sample {
                assert!((selected.probability - design.probabilities[selected.clip]).abs() < 1e-12);
                times[selected.clip] += 1.0;
            }
        }
    }
    for (design, times) in designs.iter().zip(times) {
        for (probability, times) in design.probabilities.iter().zip(times) {
            let expected = probability * DRAWS as f64;
            assert!((times - expected).abs() <= 4.5 * (expected * (1.0 - probability)).sqrt(), "{times}, {expected}");
        }
    }
}

#[test]
fn every_sample_keeps_near_its_budget_and_no_clip_is_out_of_reach() {
    let known = known(&[0.08, 0.06]);
    let design = known.design(2000.0);
    for seed in 0..200 {
        let words: f64 = design.draw(&[], seed).iter().map(|selected| known.pool.clips[selected.clip].words).sum();
        assert!((words - 2000.0).abs() < 50.0, "{words}");
    }
    let mean = design.probabilities.iter().sum::<f64>() / design.probabilities.len() as f64;
    assert!(design.probabilities.iter().all(|&probability| probability > mean / 4.0));
}

#[test]
fn small_slices_get_their_floor_and_a_column_of_too_many_gives_way() {
    let known = known(&[0.08, 0.06]);
    let accents = Strata { members: vec![(0..3).collect(), (3..40).collect(), (40..known.counts.len()).collect()] };
    let speakers = Strata { members: known.all().chunks(3).map(Vec::from).collect() };
    let round = Round { budget: Budget::Words(2000.0), strata: vec![&accents, &speakers] };
    let design = Design::new(&known.pool, &[round]);
    assert!(design.floors[0] >= 10.0 && design.floors[1] == 0.0, "{:?}", design.floors);
    for seed in 0..100 {
        let sample = design.draw(&[], seed);
        let count = |slice: usize| sample.iter().filter(|it| accents.members[slice].contains(&it.clip)).count();
        assert!(count(0) == 3 && count(1) as f64 >= design.floors[0]);
    }
}
