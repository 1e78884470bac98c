//! What a sample holds, and how it is stored.

use serde_json::{Value, json};

use super::{CLIPS, assert_says, number, pool};
use crate::{Folder, assert_near, lines_of_json};

#[test]
fn a_sample_is_a_manifest_with_no_text_that_keeps_to_its_budget_and_its_floors() {
    let folder = pool();
    let arguments = "sample good.txt poor.txt --meta meta.csv --by accent --budget-minutes 8 -o s.jsonl";
    let summary = folder.json(arguments);
    let rows = folder.rows("s.jsonl");
    let minutes = rows.iter().map(|row| number(&row["duration"])).sum::<f64>() / 60.0;
    assert!((minutes - 8.0).abs() < 0.5, "{minutes}");
    assert_near(&summary["sample"]["minutes"], minutes, 1e-9);
    assert!(rows.iter().filter(|row| row["accent"] == "scots").count() >= 15);
    assert!(rows.iter().all(|row| row["audio_filepath"] == format!("audio/{}.wav", row["id"].as_str().unwrap())));
    assert!(!["river", "oak", "ash\""].iter().any(|word| folder.read("s.jsonl").contains(word)));
    assert!(number(&summary["expected_margins"]["rate"]) > 0.0);
    assert_eq!(folder.next(arguments), "label s.jsonl");
}

#[test]
fn only_the_seed_changes_a_sample() {
    let folder = pool();
    let draw =
        |more: &str| lines_of_json(&folder.printed(&format!("sample good.txt poor.txt --budget-words 900 {more}")));
    let first = draw("--threads 1");
    let reversed = String::from_iter(folder.read("good.txt").lines().rev().map(|line| format!("{line}\r\n")));
    folder.write("good.txt", &reversed);
    assert_eq!(first, draw("--threads 3"));
    assert_ne!(first[0]["id"], draw("--seed 1")[0]["id"]);
}

#[test]
fn an_extension_keeps_every_clip_and_raises_its_probability_to_that_of_one_larger_sample() {
    let folder = pool();
    folder.json("sample good.txt poor.txt --budget-words 600 -o s.jsonl");
    let first = folder.rows("s.jsonl");
    let summary = folder.json("sample --extend s.jsonl --budget-words 900");
    assert_near(&summary["added"]["words"], 900.0, 60.0);
    let second = folder.rows("s.jsonl");
    for (old, new) in first.iter().zip(&second) {
        assert!(old["id"] == new["id"] && number(&new["probability"]) > number(&old["probability"]));
    }
    folder.json("sample good.txt poor.txt --budget-words 1500 -o once.jsonl");
    let once = folder.rows("once.jsonl");
    let shared =
        Vec::from_iter(second.iter().filter_map(|row| Some((row, once.iter().find(|it| it["id"] == row["id"])?))));
    assert!(shared.len() > 10);
    shared.iter().for_each(|(row, other)| assert_near(&row["probability"], number(&other["probability"]), 1e-9));

    let replaced = folder.json("sample good.txt poor.txt --budget-words 600 --seed 3 -o s.jsonl");
    assert_says(&replaced["warnings"].to_string(), "s.jsonl held another sample");
}

#[test]
fn a_lone_system_is_drawn_by_its_confidences() {
    let row = |clip: usize| {
        let segments = json!([{"text": "one clip here", "confidence": if clip < 20 { 0.3 } else { 0.99 }}]);
        json!({"id": format!("u{clip:03}"), "text": "one clip here", "segments": segments})
    };
    let folder = Folder::with(&[]);
    folder.write_rows("own.jsonl", &Vec::from_iter((0..200).map(row)));
    let drawn = folder.json("sample own.jsonl --budget-words 120");
    assert_eq!(drawn["drawn_by"], "confidence");
    let rows = drawn["rows"].as_array().unwrap();
    let probability = |doubted: bool| {
        number(&rows.iter().find(|row| (row["id"].as_str() < Some("u020")) == doubted).unwrap()["probability"])
    };
    assert!(probability(true) > 3.0 * probability(false));
}

#[test]
fn the_columns_of_one_table_can_be_the_systems() {
    let folder = Folder::with(&[("both.csv", "id;old;new\nu1;a cat;the cat\nu2;yes;yes\n")]);
    let drawn = folder.json("sample both.csv --hyp-column old --hyp-column new --budget-words 99");
    assert_eq!(drawn["systems"], json!(["old", "new"]));
    assert!(drawn["rows"].as_array().unwrap().iter().all(|row| row["probability"] == 1.0));
    assert_says(&folder.refusal("sample both.csv --hyp-column old --hyp-column nwe --budget-words 99"), "\"nwe\"");
}

#[test]
fn what_cannot_be_drawn_is_refused_with_its_cause() {
    let folder = pool();
    folder.write("other.txt", "x1 some words\nx2 more words\n");
    folder.write("twice.txt", "u001 some words\nu001 more words\n");
    folder.write("foreign.jsonl", "{\"id\": \"u001\", \"probability\": 0.5}\n");
    for (arguments, cause) in [
        ("good.txt", "give one budget"),
        ("good.txt --budget-words 9 --budget-minutes 1", "give one budget"),
        ("good.txt --budget-minutes nan", "give one budget"),
        ("good.txt --budget-words 1", "too small"),
        ("good.txt --budget-minutes 5", "needs the clips' lengths"),
        ("good.txt other.txt --budget-words 99", "no id in common"),
        ("twice.txt --format kaldi --budget-words 99", "used twice"),
        ("good.txt --by dialect --meta meta.csv --budget-words 99", "no column \"dialect\""),
        ("good.txt --budget-words 99 -o good.txt", "one of the inputs"),
        ("good.txt --budget-words 99 -o s.csv", "JSON Lines"),
        ("good.txt --budget-words 99 --extend foreign.jsonl", "did not draw"),
    ] {
        assert_says(&folder.refusal(&format!("sample {arguments}")), cause);
    }
}

#[test]
fn a_sample_of_version_1_is_estimated_and_extended() {
    let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/sampling/sample-version-1.jsonl");
    let stored = &std::fs::read_to_string(fixture).unwrap();
    let folder = pool();
    folder.write("s.jsonl", stored);
    let estimated = folder.json("estimate s.jsonl truth.txt");
    assert_eq!(estimated["labelled"]["clips"], stored.lines().count());
    assert_eq!(estimated["pool"]["clips"], CLIPS);
    assert_eq!(estimated["systems"][1]["name"], "worse");
    assert_eq!(estimated["systems"][0]["slices"]["accent"][1]["value"], "scots");
    folder.json("sample --extend s.jsonl --budget-words 200 -o more.jsonl");
    let ids = |rows: Vec<Value>| Vec::from_iter(rows.into_iter().map(|mut row| row["id"].take()));
    assert!(ids(folder.rows("more.jsonl")).starts_with(&ids(folder.rows("s.jsonl"))));

    for (text, cause) in [
        (stored.replace("\"version\":1", "\"version\":2"), "format version 2"),
        (stored.split_once('\n').unwrap().1.to_owned(), "clips were drawn, and this has"),
        (format!("{stored}{}", folder.read("more.jsonl")), "of another sample"),
        (stored.replacen("\"probability\":0.", "\"probability\":7.", 1), "line 1: the probability is 7."),
        (stored[..stored.len() - 30].to_owned(), "not a row of a sample"),
    ] {
        folder.write("s.jsonl", &text);
        assert_says(&folder.refusal("estimate s.jsonl truth.txt"), cause);
    }
}
