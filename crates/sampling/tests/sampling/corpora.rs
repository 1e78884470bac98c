//! The figures of the manual, on real outputs from the folder that `MISHEARD_CORPORA` names.
//! `cargo test -p misheard-sampling corpora -- --ignored --nocapture` prints them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use misheard_sampling::{Budget, Design, Estimator, Round, Strata, Sums};

use crate::simulation::{Known, Outcome};

const BUDGETS: [f64; 2] = [2000.0, 5000.0];

fn corpus(path: &str) -> PathBuf {
    Path::new(&std::env::var_os("MISHEARD_CORPORA").expect("MISHEARD_CORPORA is not set")).join(path)
}

fn by_id(name: &str) -> BTreeMap<String, String> {
    let text = std::fs::read_to_string(corpus(&format!("librispeech-text/{name}.txt"))).unwrap();
    text.lines().map(|line| line.split_once(' ').unwrap_or((line, ""))).map(|(id, it)| (id.into(), it.into())).collect()
}

fn librispeech() -> [Vec<String>; 4] {
    ["reference", "baseline", "wfst", "deep-bias"].map(|name| by_id(name).into_values().collect())
}

/// The forecast of `sample` is within a factor of the intervals that `estimate` then gives.
#[track_caller]
fn assert_forecast(known: &Known, words: f64, outcome: &Outcome) {
    let forecast = known.design(words).margins(&known.pool).unwrap();
    let (rates, differences) = outcome.margins.split_at(known.pool.systems);
    let mean = |margins: &[f64]| margins.iter().sum::<f64>() / margins.len() as f64;
    let ratios = [forecast.rate / mean(rates), forecast.difference.unwrap() / mean(differences)];
    println!("  margins {:.4?}; the forecast is {ratios:.2?} times those", [mean(rates), mean(differences)]);
    assert!(ratios.iter().all(|ratio| (0.6..1.6).contains(ratio)), "{ratios:?}");
}

#[test]
#[ignore = "needs MISHEARD_CORPORA"]
fn librispeech_needs_half_the_words_for_a_rate_and_a_third_for_a_difference() {
    let [references, baseline, wfst, deep_bias] = librispeech();
    let known = Known::new(&references, &[&baseline, &wfst, &deep_bias]);
    assert_eq!(known.truth(&known.all())[0], 5029.0 / 52343.0);
    let results = BUDGETS.map(|words| known.simulate("librispeech", words));
    for (words, (outcome, [rates, differences])) in BUDGETS.into_iter().zip(results) {
        outcome.assert_calibrated();
        assert_forecast(&known, words, &outcome);
        assert!(rates >= 2.0 && differences >= 3.0, "{rates} and {differences}");
    }
}

#[test]
#[ignore = "needs MISHEARD_CORPORA"]
fn thai_intervals_cover_and_words_are_saved() {
    let column = |file: &str, name: &str| {
        let mut reader = csv::Reader::from_path(corpus(&format!("thai/result_{file}.csv"))).unwrap();
        let at = reader.headers().unwrap().iter().position(|column| column == name).unwrap();
        Vec::from_iter(reader.records().map(|record| record.unwrap()[at].to_owned()))
    };
    let [bing, cv70] = ["bing", "cv70"].map(|file| column(file, "pred_sentence_tok"));
    let known = Known::new(&column("bing", "sentence_tok"), &[&bing, &cv70]);
    for words in BUDGETS {
        let (outcome, [rates, differences]) = known.simulate("thai", words);
        outcome.assert_calibrated();
        assert_forecast(&known, words, &outcome);
        assert!(rates >= 2.0 && differences >= 1.8, "{rates} and {differences}");
    }
}

#[test]
#[ignore = "needs MISHEARD_CORPORA"]
fn near_copies_and_useless_systems_leave_it_valid() {
    let [references, baseline, wfst, deep_bias] = librispeech();
    let copy = |every: usize| {
        let rows = baseline.iter().zip(&deep_bias).enumerate();
        Vec::from_iter(rows.map(|(at, (own, other))| if at % every == 0 { other } else { own }.clone()))
    };
    let mut unrelated = baseline.clone();
    unrelated.rotate_left(100);
    let silent = vec![String::new(); baseline.len()];
    let cases: [(&str, &[&[String]]); 7] = [
        ("a copy but for 3% of rows", &[&baseline, &copy(33)]),
        ("a copy but for 0.3% of rows", &[&baseline, &copy(333)]),
        ("a near copy and a third", &[&baseline, &copy(33), &wfst]),
        ("a true copy", &[&baseline, &baseline]),
        ("an unrelated third", &[&baseline, &deep_bias, &unrelated]),
        ("a silent second", &[&baseline, &silent]),
        ("one system", &[&baseline]),
    ];
    let outcomes = cases.map(|(name, systems)| {
        let known = Known::new(&references, systems);
        BUDGETS.map(|words| known.simulate(name, words).0)
    });
    outcomes.iter().flatten().for_each(Outcome::assert_valid);
}

#[test]
#[ignore = "needs MISHEARD_CORPORA"]
fn small_samples_and_slices_are_covered() {
    let [references, baseline, wfst, deep_bias] = librispeech();
    let known = Known::new(&references, &[&baseline, &wfst, &deep_bias]);
    let (small, _) = known.simulate("a small sample", 400.0);

    let mut speakers = BTreeMap::<String, Vec<usize>>::new();
    for (clip, id) in by_id("reference").keys().enumerate() {
        speakers.entry(id.split('-').next().unwrap().into()).or_default().push(clip);
    }
    let strata = Strata { members: speakers.into_values().collect() };
    let design = Design::new(&known.pool, &[Round { budget: Budget::Words(5000.0), strata: vec![&strata] }]);
    let coverage = Vec::from_iter(strata.members.iter().step_by(4).map(|clips| {
        let sums = Sums::of(&known.pool, clips.iter().copied());
        let outcome = Outcome::of(&known.truth(clips), |seed| {
            let sample = known.label(&design.draw(&[], seed));
            let members = (0..sample.len()).filter(|&member| clips.contains(&sample[member].selected.clip));
            Estimator::new(&known.pool, &known.predictors, &sample).estimate(Some(&sums), &Vec::from_iter(members))
        });
        outcome.mean_coverage()
    }));
    println!("coverage for single speakers: {coverage:.3?}");
    assert!(coverage.iter().all(|&coverage| coverage >= 0.91), "{coverage:?}");
    small.assert_valid();
}
