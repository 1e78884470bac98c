//! Made-up systems, whose errors come in clips of differing difficulty and are partly shared.

use misheard_sampling::{Budget, Design, Difference, Estimator, Round, Strata, Sums, weighted_ratio};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::simulation::{Known, Outcome, SEEDS};

const CLIPS: usize = 1500;

pub struct Texts {
    pub references: Vec<String>,
    pub systems: Vec<Vec<String>>,
    /// The chance of an error in each clip, over that in a usual one.
    pub difficulties: Vec<f64>,
}

/// Each system makes its own errors at one of these rates, besides those that all make.
pub fn texts(rates: &[f64]) -> Texts {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut texts = Texts { references: Vec::new(), systems: vec![Vec::new(); rates.len()], difficulties: Vec::new() };
    for _ in 0..CLIPS {
        let difficulty = 3.0 * random.random::<f64>().powi(2);
        let words =
            Vec::from_iter((0..random.random_range(3..30)).map(|_| format!("w{}", random.random_range(0..999))));
        let shared = Vec::from_iter(words.iter().map(|_| random.random::<f64>() < 0.03 * difficulty));
        for (system, rate) in rates.iter().enumerate() {
            let written =
                words.iter().zip(&shared).map(|(word, &is_shared)| match random.random::<f64>() / difficulty {
                    chance if chance < rate / 4.0 => String::new(),
                    chance if chance < *rate => format!("own{system}"),
                    _ if is_shared => "shared".into(),
                    _ => word.clone(),
                });
            texts.systems[system].push(Vec::from_iter(written).join(" "));
        }
        texts.references.push(words.join(" "));
        texts.difficulties.push(difficulty);
    }
    texts
}

pub fn known(rates: &[f64]) -> Known {
    let Texts { references, systems, .. } = texts(rates);
    Known::new(&references, &Vec::from_iter(systems.iter().map(Vec::as_slice)))
}

fn words(words: f64) -> Round<'static> {
    Round { budget: Budget::Words(words), strata: Vec::new() }
}

#[test]
fn intervals_cover_and_fewer_words_are_needed_than_at_random() {
    let (outcome, [rates, differences]) = known(&[0.08, 0.06, 0.04]).simulate("three", 2000.0);
    outcome.assert_calibrated();
    assert!(rates > 2.0 && differences > 3.0, "{rates} and {differences}");
}

#[test]
fn near_copies_a_useless_system_and_many_systems_leave_it_valid() {
    for rates in [&[0.0002, 0.0][..], &[0.05, 0.04, 50.0], &[0.05; 8]] {
        known(rates).simulate("odd", 2000.0).0.assert_valid();
    }
}

#[test]
fn a_lone_system_gains_by_its_confidences_and_loses_no_validity_by_wrong_ones() {
    let Texts { references, systems, difficulties } = texts(&[0.15]);
    let simulate = |confidence: &dyn Fn(usize) -> Option<f32>| {
        let (outcome, _) = Known::with_confidences(&references, &[&systems[0]], confidence).simulate("lone", 2000.0);
        outcome.assert_valid();
        outcome.squared_errors[0]
    };
    let informed = simulate(&|clip| Some(1.0 - 0.2 * difficulties[clip] as f32));
    assert!(informed < 0.7 * simulate(&|_| None));
    simulate(&|clip| Some(0.3 * difficulties[clip] as f32));
}

#[test]
fn a_census_is_exact() {
    let known = known(&[0.08, 0.06]);
    let sample = known.design(1e9).draw(&[], 0);
    assert_eq!(sample.len(), CLIPS);
    let truth = known.truth(&known.all());
    let estimates = known.estimate(&known.label(&sample));
    assert_eq!(estimates.rates[0].as_ref().unwrap().interval(), Some([truth[0]; 2]));
    let [low, high] = estimates.differences[0].as_ref().unwrap().interval().unwrap();
    assert!(low == high && (low - truth[2]).abs() < 1e-12);
}

#[test]
fn an_extended_sample_is_valid_even_where_a_system_was_added_between_the_rounds() {
    let Texts { references, systems, .. } = texts(&[0.08, 0.06, 0.04]);
    let three = Known::new(&references, &[&systems[0], &systems[1], &systems[2]]);
    let two = Known::new(&references, &[&systems[0], &systems[1]]);
    let second = Design::new(&three.pool, &[words(1000.0), words(3000.0)]);
    for first in [three.design(1000.0), two.design(1000.0)] {
        let mut clips = 0.0;
        let outcome = Outcome::of(&three.truth(&three.all()), |seed| {
            let sample = second.draw(&first.draw(&[], seed), seed);
            clips += sample.iter().map(|selected| 1.0 / selected.probability).sum::<f64>() / SEEDS as f64;
            three.estimate(&three.label(&sample))
        });
        outcome.assert_calibrated();
        assert!((clips / CLIPS as f64 - 1.0).abs() < 0.005, "{clips}");
    }
}

#[test]
fn skipped_clips_widen_the_intervals_and_are_not_counted_as_right() {
    let known = known(&[0.08, 0.06]);
    let truth = known.truth(&known.all());
    let design = known.design(3000.0);
    let skipping = |is_skipped: &dyn Fn(usize, usize) -> bool| {
        Outcome::of(&truth, |seed| {
            let mut sample = known.label(&design.draw(&[], seed));
            let skipped = sample.iter_mut().enumerate().filter(|(at, it)| is_skipped(*at, it.selected.clip));
            skipped.for_each(|(_, observation)| observation.counts = None);
            known.estimate(&sample)
        })
    };
    let stopped_early = skipping(&|at, _| at >= 90);
    stopped_early.assert_calibrated();
    assert!(stopped_early.margins[0] > 1.25 * skipping(&|_, _| false).margins[0]);
    let hard_ones = skipping(&|at, clip| at % 2 == 0 && known.pool.clips[clip].distances[0] > 3);
    assert!(hard_ones.coverage.iter().all(|&coverage| coverage >= 0.91), "{hard_ones:?}");
}

#[test]
fn a_rare_kind_of_error_is_covered_even_by_samples_that_hold_none() {
    let known = known(&[0.08, 0.06]);
    let design = known.design(1500.0);
    let of_clip = |clip: usize| [u64::from(clip.is_multiple_of(75)), u64::from(clip.is_multiple_of(3))];
    let mut without = 0;
    let covered = (0..SEEDS).filter(|&seed| {
        let sample = known.label(&design.draw(&[], seed));
        let all = Vec::from_iter(0..sample.len());
        let ratio = weighted_ratio(&sample, &all, |member, _| of_clip(sample[member].selected.clip)).unwrap();
        without += u64::from(ratio.value == 0.0);
        ratio.interval().is_some_and(|[low, high]| (low..=high).contains(&0.04))
    });
    let covered = covered.count();
    assert!(covered >= 930 && without > 100, "{covered} and {without}");
}

/// Looking again after each extension gives chance more tries than one interval allows for.
#[test]
fn extending_until_the_lead_is_settled_seldom_settles_on_the_wrong_system() {
    let known = known(&[0.0605, 0.06]);
    let truth = known.truth(&known.all())[2];
    let rounds = [800.0, 800.0, 1600.0, 3200.0, 6400.0].map(words);
    let designs = Vec::from_iter((1..=rounds.len()).map(|count| Design::new(&known.pool, &rounds[..count])));
    let is_wrong = |&seed: &u64| {
        let mut sample = Vec::new();
        let verdict = designs.iter().find_map(|design| {
            sample = design.draw(&sample, seed);
            let [low, high] = known.estimate(&known.label(&sample)).differences[0].as_ref()?.interval()?;
            (low * high > 0.0).then_some(low * truth < 0.0)
        });
        verdict == Some(true)
    };
    let wrong = (0..SEEDS).filter(is_wrong).count();
    println!("with a true gap of {truth:.4}, five looks settle on the wrong system {wrong} times");
    assert!(truth.abs() < 0.003 && wrong < 100, "{truth} and {wrong}");
}

#[test]
fn the_change_between_two_parts_of_a_pool_is_covered() {
    let known = known(&[0.08, 0.06]);
    let strata = Strata { members: vec![(0..1200).collect(), (1200..CLIPS).collect()] };
    let design = Design::new(&known.pool, &[Round { budget: Budget::Words(2000.0), strata: vec![&strata] }]);
    let sums = [0, 1].map(|part| Sums::of(&known.pool, strata.members[part].iter().copied()));
    let truth = known.truth(&strata.members[1])[0] - known.truth(&strata.members[0])[0];
    let is_covered = |&seed: &u64| {
        let sample = known.label(&design.draw(&[], seed));
        let estimator = Estimator::new(&known.pool, &known.predictors, &sample);
        let [earlier, later] = [0, 1].map(|part| {
            let members = (0..sample.len()).filter(|&at| usize::from(sample[at].selected.clip >= 1200) == part);
            estimator.estimate(Some(&sums[part]), &Vec::from_iter(members)).rates.remove(0).unwrap()
        });
        let test = Difference::between(&earlier, &later).test();
        let [low, high] = test.interval.unwrap();
        let p_value = test.uncorrected_p_value.unwrap();
        assert!((low * high > 0.0) == (p_value < 0.05) || (p_value - 0.05).abs() < 1e-3);
        (low..=high).contains(&truth)
    };
    let covered = (0..SEEDS).filter(is_covered).count();
    assert!((940..=990).contains(&covered), "{covered}");
}

#[test]
fn the_words_said_to_settle_a_gap_mostly_do() {
    let known = known(&[0.066, 0.06]);
    let first = known.design(800.0);
    let words_of = |clip: usize| known.pool.clips[clip].words;
    let truth = known.truth(&known.all())[2];
    let mut settled = Vec::new();
    for seed in 0..800 {
        let sample = first.draw(&[], seed);
        let difference = known.estimate(&known.label(&sample)).differences.remove(0).unwrap();
        // The promise holds where the gap is as it seems.
        if (difference.value / truth - 1.0).abs() < 0.25 {
            let costs = Vec::from_iter(sample.iter().map(|selected| words_of(selected.clip)));
            let left = known.all().into_iter().map(words_of).sum::<f64>() - costs.iter().sum::<f64>();
            let second = Design::new(&known.pool, &[words(800.0), words(left * difference.share_to_settle(&costs))]);
            let later = known.estimate(&known.label(&second.draw(&sample, seed))).differences.remove(0).unwrap();
            settled.push(later.interval().unwrap()[1] < 0.0);
        }
    }
    let share = settled.iter().filter(|&&is_settled| is_settled).count() as f64 / settled.len() as f64;
    assert!(settled.len() > 30 && (0.65..0.97).contains(&share), "{share} of {}", settled.len());
}
