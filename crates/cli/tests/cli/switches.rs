//! The switches from their flags to every output, and their agreement with meeteval and with NIST's filter.

use std::fmt::Write;
use std::process::Command;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Value, json};

use crate::{Folder, counts, lines_of_json};

const GLM: &str = r#";; Rules of each kind that NIST's files have.
* name "test.glm"
* format = 'NIST1'
* copy_no_hit = 'T'
* case_sensitive = 'F'
UH      =>  %HESITATION  / [ ] __ [ ] ;; a comment
UH-HUH  =>  %BCACK       / [ ] __ [ ]
GONNA   => GOING TO
mr.     => MISTER / [ ] __ [ ]
FALKNER => FAULKNER / [WILLIAM ] __
T.      => TEE / __ [ SHIRT]
[ALL RIGHT] => [ALRIGHT] / [ ] __ [ ]
;; INPUT_DEPENDENT_APPLICATION = "ctm"
[HE'S] => [{HE IS / HE HAS}] / [ ] __ [ ]
;; INPUT_DEPENDENT_APPLICATION = "(trn|stm)"
[IT'S] => [{IT IS / IT HAS}] / [ ] __ [ ]
;; INPUT_DEPENDENT_APPLICATION = "ref"
OK => OKAY / [ ] __ [ ]
"#;
const WORDS: &str = "uh uh-huh %hesitation gonna Gonnabe going to Mr. mister william falkner faulkner t. tee shirt t-shirt \
    all right alright he's it's he it is has ok okay";

#[test]
fn punctuation_reaches_the_terminal_the_page_saved_runs_and_shards() {
    let folder = Folder::with_pairs("\"Yes, I can.\",yes I can full stop\nWhy not?,Why not.\nGo.,Go.");
    let score = "score rows.csv --punctuation --spoken-punctuation";
    let whole = folder.json(&format!("{score} --out run --html page.html"));
    let system = &whole["systems"][0];
    assert_eq!((&system["errors"], &system["punctuation"]["rate"]), (&json!(0), &json!(0.5)));
    assert_eq!(system["punctuation"]["marks"]["."]["recall"], 1.0);
    assert_eq!(system["capitals"]["errors"], 1);
    assert!(folder.read("page.html").contains("Punctuation and capitals"));
    assert!(folder.printed(score).contains("question mark"));
    assert_eq!(serde_json::from_str::<Value>(&folder.read("run/summary.json")).unwrap(), whole);
    for shard in [1, 2] {
        folder.json(&format!("{score} --shard {shard}/2 --out part{shard}"));
    }
    assert_eq!(folder.json("merge part1 part2")["systems"], whole["systems"]);
    assert!(folder.system("score rows.csv").get("punctuation").is_none());
}

#[test]
fn every_switch_changes_the_signature_and_speakers_name_the_rate() {
    let folder = Folder::with(&[("a.stm", "r 1 ada 0 2 good day\n"), ("a.glm", GLM), ("b.glm", ";;\nA => B\n")]);
    let switches = [
        "",
        "--spoken-punctuation",
        "--punctuation",
        "--glm a.glm",
        "--glm b.glm",
        "--speakers cp",
        "--speakers tcp",
        "--speakers tcp --collar 2",
    ];
    let signature = |switch| folder.json(&format!("score a.stm a.stm --brief {switch}"))["signature"].to_string();
    assert_eq!(std::collections::HashSet::from(switches.map(signature)).len(), switches.len());
    assert!(folder.printed("score a.stm a.stm --speakers cp").contains("cpWER"));
    assert!(folder.printed("score a.stm a.stm --speakers tcp").contains("tcpWER"));
    assert!(folder.refusal("score a.stm a.stm --collar 5").contains("without --speakers tcp"));
    assert!(folder.refusal("score a.stm a.stm --speakers tcp --collar=-1").contains("from 0 to"));
}

#[test]
fn systems_take_the_names_that_they_are_given() {
    let folder =
        Folder::with(&[("r.txt", "u1 yes\n"), ("a.csv", "id,guess\nu1,no\nu1,yes\n"), ("b.csv", "id,said\nu1,no\n")]);
    let run = folder
        .json("score r.txt a.csv b.csv --hyp-column guess --hyp-column said --name Old --name New --repeated-ids last");
    let systems =
        Vec::from_iter(run["systems"].as_array().unwrap().iter().map(|one| json!([one["name"], one["errors"]])));
    assert_eq!(systems, [json!(["Old", 0]), json!(["New", 1])]);
}

#[test]
fn a_decimal_comma_in_a_slot_is_a_point() {
    let predictions = r#"{"id": "u1", "intent": "up", "slots": {"metres": 2.5}}
{"id": "u2", "intent": "up", "slots": {"metres": 25}}"#;
    let folder =
        Folder::with(&[("labels.csv", "id;intent;slot_metres\nu1;up;2,5\nu2;up;2,5\n"), ("p.jsonl", predictions)]);
    let outcomes = folder.system("commands labels.csv p.jsonl")["outcomes"].take();
    assert_eq!([&outcomes["correct"], &outcomes["wrong_slot"]], [1, 1], "{outcomes}");
}

fn words(random: &mut Xoshiro256PlusPlus, from: &[&str], most: usize) -> String {
    Vec::from_iter((0..random.random_range(0..=most)).map(|_| *from.choose(random).unwrap())).join(" ")
}

fn shell(folder: &Folder, script: &str) -> String {
    let path = format!("/usr/lib/sctk/bin:{}", std::env::var("PATH").unwrap());
    let output =
        Command::new("sh").args(["-ec", script]).env("PATH", path).current_dir(folder.path()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "needs Debian's sctk"]
fn a_glm_agrees_with_sctk() {
    const ROWS: usize = 400;
    let plain = Vec::from_iter(WORDS.split(' '));
    let marked = [&plain[..], &["(uh)", "(gonna)", "{ gonna / ok }", "go-"]].concat();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(7);
    let mut files = <[String; 4]>::default();
    for row in 0..ROWS {
        let [ref_trn, hyp_trn, stm, ctm] = &mut files;
        let reference = words(&mut random, &marked, 8);
        let hypothesis = words(&mut random, &plain, 8);
        writeln!(ref_trn, "{reference} (s-{row:03})").unwrap();
        writeln!(hyp_trn, "{hypothesis} (s-{row:03})").unwrap();
        writeln!(stm, "r 1 s {}.00 {}.00 {reference}", row * 8, row * 8 + 8).unwrap();
        // The first word of a row lies across the end of the row before.
        for (at, word) in hypothesis.split_whitespace().enumerate().skip(usize::from(row == 0)) {
            writeln!(ctm, "r 1 {:.2} 0.84 {word} 0.9", (row * 8 + at) as f64 - 0.35).unwrap();
        }
    }
    let folder = Folder::with(&[
        ("a.glm", GLM),
        ("ref.trn", &files[0]),
        ("hyp.trn", &files[1]),
        ("ref.stm", &files[2]),
        ("hyp.ctm", &files[3]),
    ]);
    for (reference, hypothesis, ids) in [("trn", "trn", "-i spu_id"), ("stm", "ctm", "")] {
        for (hyphens, ours) in [("-dh", ""), ("", "--hyphens keep")] {
            let report = shell(
                &folder,
                &format!(
                    "csrfilt.sh {hyphens} -i {reference} -t ref a.glm < ref.{reference} > r
                 csrfilt.sh {hyphens} -i {hypothesis} -t hyp a.glm < hyp.{hypothesis} > h
                 sclite -r r {reference} -h h {hypothesis} {ids} -F -D -o pra stdout"
                ),
            );
            let theirs = Vec::from_iter(report.lines().filter_map(|line| line.strip_prefix("Scores: (#C #S #D #I) ")));
            let options = "--costs sclite --normalize none --fragments --optional-words --out run";
            folder.json(&format!("score ref.{reference} hyp.{hypothesis} --glm a.glm {options} {ours}"));
            let rows = lines_of_json(&folder.read("run/utterances.jsonl"));
            assert_eq!((rows.len(), theirs.len()), (ROWS, ROWS));
            for (row, theirs) in rows.iter().zip(theirs) {
                let own =
                    format!("{} {} {} {}", row["hits"], row["substitutions"], row["deletions"], row["insertions"]);
                assert_eq!(own, theirs, "{hypothesis} {hyphens}: {} | {}", row["reference"], row["hypothesis"]);
            }
        }
    }
}

/// The figures are those of meeteval 0.4.3 for these files. `checks/meeteval_peer.py` compares random meetings.
#[test]
fn tcp_splits_errors_as_meeteval_does() {
    let reference = "r 1 ada 0 4 we sail at noon\nr 1 obi 3 5 bring a coat\nr 1 ada 20 22 and a hat\n";
    let hypothesis = "r 1 1 0 4 we fail at moon\nr 1 2 9 11 bring coat\nr 1 1 21 23 a hat too\nr 1 3 30 31 yes\n";
    let folder = Folder::with(&[("ref.stm", reference), ("hyp.stm", hypothesis)]);
    for (collar, expected) in [(0, [10, 2, 5, 5]), (5, [10, 3, 3, 3]), (20, [10, 2, 2, 2])] {
        assert_eq!(
            counts(&folder.system(&format!("score ref.stm hyp.stm --normalize none --speakers tcp --collar {collar}"))),
            expected
        );
    }
}
