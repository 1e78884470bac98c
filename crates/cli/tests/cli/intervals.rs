//! Intervals and p-values, by simulation with errors that cluster by speaker.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::Folder;

const WORDS: usize = 10;
/// A speaker's error rate is a uniform draw squared, times 0.45: skewed, with this mean.
const TRUE_RATE: f64 = 0.15;

/// Two equally good systems, each with its own trouble with each speaker.
fn simulated_rows(random: &mut Xoshiro256PlusPlus, set: usize, speakers: usize) -> String {
    let mut rows = String::new();
    for speaker in 0..speakers {
        let rates = [(); 2].map(|()| 3.0 * TRUE_RATE * random.random::<f64>().powi(2));
        for _ in 0..random.random_range(4..12) {
            let mut heard = |rate: f64| {
                Vec::from_iter((0..WORDS).map(|_| if random.random_bool(rate) { "x" } else { "w" })).join(" ")
            };
            rows += &format!(
                "set{set},s{set}-{speaker},{},{},{}\n",
                ["w"; WORDS].join(" "),
                heard(rates[0]),
                heard(rates[1])
            );
        }
    }
    rows
}

#[test]
fn intervals_cover_the_true_rate_about_95_times_in_100() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(7);
    for speakers in [10, 30] {
        let rows = String::from_iter((0..400).map(|set| simulated_rows(&mut random, set, speakers)));
        let coverage = |speaker_column: &str| {
            let folder =
                Folder::with(&[("rows.csv", &format!("set,{speaker_column},reference,hypothesis,unused\n{rows}"))]);
            let sets = folder.system("score rows.csv --by set")["slices"]["set"].take();
            let covers = |set: &&serde_json::Value| {
                (set["interval"][0].as_f64()..=set["interval"][1].as_f64()).contains(&Some(TRUE_RATE))
            };
            sets.as_array().unwrap().iter().filter(covers).count() as f64 / 400.0
        };
        let by_speaker = coverage("speaker");
        let by_row = coverage("unnamed");
        println!("{speakers} speakers: {by_speaker} by speaker, {by_row} by row");
        assert!((0.92..=0.98).contains(&by_speaker) && by_row < 0.8);
    }
}

#[test]
fn equal_systems_seldom_look_different() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(7);
    let folder = Folder::with(&[]);
    let false_alarms = (0..200).filter(|&set| {
        folder
            .write("rows.csv", &format!("set,speaker,reference,hyp_a,hyp_b\n{}", simulated_rows(&mut random, set, 20)));
        folder.json("score rows.csv")["comparisons"][0]["p_value"].as_f64().unwrap() < 0.05
    });
    let false_alarms = false_alarms.count();
    println!("{false_alarms} of 200");
    assert!((3..=18).contains(&false_alarms));
}

#[test]
fn identical_systems_give_one_and_many_comparisons_are_corrected() {
    let rows = (0..60).map(|row| format!("a b c,a b {0},a b {0},x y {0}\n", ["c", "d"][row % 2]));
    let folder = Folder::with(&[("rows.csv", &format!("reference,hyp_a,hyp_b,hyp_c\n{}", String::from_iter(rows)))]);
    let pairs = folder.json("score rows.csv")["comparisons"].take();
    assert!(pairs[0]["p_value"] == 1.0 && pairs[0]["difference"] == 0.0);
    crate::assert_near(&pairs[1]["difference"], 2.0 / 3.0, 1e-12);
    crate::assert_near(&pairs[1]["p_value"], 3.0 * pairs[1]["uncorrected_p_value"].as_f64().unwrap(), 1e-12);
}
