//! `audit`'s warnings that references began as one system's output, on honest and on contaminated references.

use std::collections::HashMap;
use std::path::Path;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::corpora::corpus;
use crate::{Folder, json_in};

const WORDS: [&str; 12] = [
    "river", "stone", "cloud", "paper", "window", "garden", "bridge", "candle", "market", "forest", "engine", "ladder",
];
const AUDIT: &str = "ref.txt --hyp a.txt --hyp b.txt --hyp c.txt";

fn suspicions(folder: &Path, arguments: &str) -> Vec<String> {
    let audit = json_in(folder, &format!("audit {arguments}"));
    let found = audit["suspicions"].as_array().unwrap().iter();
    let warned = found.inspect(|found| assert!(audit["warnings"].as_array().unwrap().contains(&found["text"])));
    warned.map(|found| ["system", "code"].map(|key| found[key].as_str().unwrap()).join(" ")).collect()
}

/// Three systems with these error rates, and references that keep a share of the first one's errors.
/// With `twins`, the third mostly repeats the second.
fn simulate(rates: [f64; 3], kept: f64, twins: bool) -> Vec<String> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(5);
    let mut files: [String; 4] = Default::default();
    for row in 0..600 {
        files.iter_mut().for_each(|file| file.push_str(&format!("\nutt{row}")));
        for _ in 0..12 {
            let said = WORDS[random.random_range(0..WORDS.len())];
            let [a, b, c] = rates
                .map(|rate| if random.random_bool(rate) { WORDS[random.random_range(0..WORDS.len())] } else { said });
            let c = if twins && random.random_bool(0.95) { b } else { c };
            let written = if random.random_bool(kept) { a } else { said };
            files.iter_mut().zip([written, a, b, c]).for_each(|(file, word)| file.extend([" ", word]));
        }
    }
    let [reference, a, b, c] = &files;
    suspicions(Folder::with(&[("ref.txt", reference), ("a.txt", a), ("b.txt", b), ("c.txt", c)]).path(), AUDIT)
}

#[test]
fn errors_left_in_the_references_point_to_their_system() {
    assert_eq!(simulate([0.1; 3], 0.5, false), ["a lone_agreement"]);
    assert_eq!(simulate([0.25, 0.05, 0.1], 0.5, false), ["a lone_agreement"]);
    assert_eq!(simulate([0.1; 3], 1.0, true), ["a lone_agreement", "a near_copy"]);
}

#[test]
fn a_better_system_raises_no_alarm() {
    for (rates, twins) in [([0.1; 3], false), ([0.02, 0.2, 0.2], false), ([0.04, 0.15, 0.15], true)] {
        assert_eq!(simulate(rates, 0.0, twins), [""; 0], "{rates:?}");
    }
}

#[test]
fn shared_spellings_point_to_their_system() {
    let spellings = [
        ["colour", "color"],
        ["cannot", "can't"],
        ["twenty", "20"],
        ["e-mail", "email"],
        ["centre", "center"],
        ["mister", "Mr."],
    ];
    let file = |choice: fn(usize) -> usize| {
        String::from_iter(
            (0..60).map(|row| format!("utt{row} they said {} today\n", spellings[row % 6][choice(row % 6)])),
        )
    };
    let folder = Folder::with(&[("ref.txt", &file(|_| 0)), ("a.txt", &file(|_| 1)), ("b.txt", &file(|_| 0))]);
    assert_eq!(suspicions(folder.path(), "ref.txt --hyp a.txt --hyp b.txt"), ["b spelling_habits"]);
    folder.write("ref.txt", &file(|habit| habit % 2));
    assert_eq!(suspicions(folder.path(), "ref.txt --hyp a.txt --hyp b.txt"), [""; 0]);
}

#[test]
#[ignore = "needs MISHEARD_CORPORA"]
fn the_corpora_raise_no_alarm() {
    for (name, arguments) in [
        ("librispeech-text", "reference.jsonl --hyp baseline.txt --hyp wfst.txt --hyp deep-bias.txt"),
        ("librispeech-text", "reference.jsonl --hyp baseline.txt --hyp deep-bias.txt"),
        ("earnings21", "reference --hyp google --hyp amazon --hyp microsoft"),
        ("thai", "result_cv70.csv --lang th --hyp result_cv70.csv --hyp result_bing.csv"),
        ("naija", "sample15.csv --hyp-column naija-finetuned --hyp-column whisper-large-v3 --hyp-column whisper-small"),
    ] {
        assert_eq!(suspicions(&corpus(name), arguments), [""; 0], "{name}");
    }
}

#[test]
#[ignore = "needs MISHEARD_CORPORA"]
fn corpora_references_with_most_rows_left_uncorrected() {
    let read = |name: &str| std::fs::read_to_string(corpus("librispeech-text").join(format!("{name}.txt"))).unwrap();
    let reference = read("reference");
    let systems = ["baseline", "wfst", "deep-bias"].map(read);
    let folder = Folder::with(&[("a.txt", &systems[0]), ("b.txt", &systems[1]), ("c.txt", &systems[2])]);
    for (name, system) in ["a", "b", "c"].iter().zip(&systems) {
        let drafts: HashMap<_, _> = system.lines().map(|line| (line.split(' ').next(), line)).collect();
        let lines = reference.lines().enumerate();
        let lines = lines.map(|(row, line)| if row % 5 < 3 { drafts[&line.split(' ').next()] } else { line });
        folder.write("ref.txt", &Vec::from_iter(lines).join("\n"));
        assert_eq!(suspicions(folder.path(), AUDIT), [format!("{name} lone_agreement")]);
    }
}
