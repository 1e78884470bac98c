//! `severity`, `--meaning`, and the kinds that it rests on.

use std::fmt::Write;
use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::corpora::corpus;
use crate::{Folder, assert_near, lines_of_json};

pub(crate) const SMALL_MODEL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../context/tests/data/bert");

fn severities(folder: &Folder) -> Vec<f64> {
    lines_of_json(&folder.read("run/utterances.jsonl")).iter().map(|row| row["severity"].as_f64().unwrap()).collect()
}

#[test]
fn the_worst_row_is_shown_first_with_its_reasons() {
    let folder = Folder::with_pairs("a cat on a mat,the cat in the mat\nhe is afebrile,he is febrile\nfine,fine");
    let system = folder.system("score rows.csv --out run");
    assert_near(&system["severity"], severities(&folder).iter().sum(), 1e-9);
    assert_eq!(system["severity_parts"]["reversal"], 8.0);
    let printed = folder.printed("score rows.csv --show 1");
    assert!(printed.contains("reversal 8.0, letters") && !printed.contains("REF a"), "{printed}");
    assert!(folder.system("score rows.csv --brief").get("severity").is_none());
}

#[test]
fn a_kind_of_the_users_own_can_be_critical() {
    let folder = Folder::with_pairs("give hydroxyzine now,give hydralazine now");
    folder.write("words.csv", "kind,word\ndrug,Hydroxyzine\n");
    for (flags, critical) in [("", 0), ("--critical drug", 1)] {
        let system = folder.system(&format!("score rows.csv --words words.csv --out run {flags}"));
        assert_eq!([&system["kinds"]["drug"]["errors"], &system["critical_utterances"]], [1, critical]);
        assert_eq!(lines_of_json(&folder.read("run/utterances.jsonl"))[0]["alignment"][1]["kind"], "drug");
    }
    assert!(folder.refusal("score rows.csv --critical drug").contains("--words"));
}

#[test]
fn the_headline_says_what_was_not_looked_for() {
    let printed = Folder::with_pairs("ฉันไม่กิน,ฉันกิน").printed("score rows.csv --lang th").replace('\n', " ");
    assert!(printed.contains("Not looked for: names") && printed.contains("reversals"), "{printed}");
}

#[test]
fn a_rate_over_the_whole_is_explained() {
    let explains =
        |rows| Folder::with_pairs(rows).printed("score rows.csv").replace('\n', " ").contains("can pass 100%");
    assert!(explains("take two,take 1 tablet 4 times") && !explains("take two,take ten"));
}

#[test]
fn a_sentence_model_adds_a_part_and_is_signed() {
    let folder = Folder::with_pairs("they to two,they too two\nthere,there");
    let plain = folder.json("score rows.csv");
    let judged = folder.json(&format!("score rows.csv --meaning-model {SMALL_MODEL}"));
    assert!(judged["signature"].as_str().unwrap().contains("|meaning:blake3-"));
    let [before, after] = [&plain, &judged].map(|summary| &summary["systems"][0]);
    let meaning = after["severity_parts"]["meaning"].as_f64().unwrap();
    assert_near(&after["severity"], before["severity"].as_f64().unwrap() + meaning, 1e-9);
    assert!(folder.refusal("score rows.csv --meaning-model nowhere").contains("nowhere"));
}

fn fit(flags: &[&str]) -> Value {
    let mut script = Command::new("python3");
    script.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/fit_severity.py"));
    let output = script.arg(env!("CARGO_BIN_EXE_misheard")).arg(corpus("hats/preferences.tsv")).args(flags).output();
    let output = output.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
#[ignore = "needs MISHEARD_CORPORA"]
fn severity_sides_with_people_on_the_corpora() {
    for (flags, least, factor) in [(&[][..], 0.72, "letters_factor"), (&["--meaning"], 0.77, "meaning_factor")] {
        let fit = fit(flags);
        assert!(["cross_validated", "as_built"].iter().all(|key| fit[key].as_f64() >= Some(least)), "{fit}");
        assert_near(&fit[factor], 1.0, 0.2);
    }
}

#[test]
#[ignore = "fetches 480 MB"]
fn with_the_default_model_a_critical_error_outranks_an_article() {
    let short = "Tell Ada the dose was not increased to 2 tablets";
    let long = "After the ward round we agreed with Ada that the evening dose was not increased to 2 tablets because \
        her kidneys were still recovering from last week's infection";
    let changes = [("the ", "a "), ("the ", ""), ("not ", ""), ("increased", "decreased"), ("2", "3"), ("Ada", "Ida")];
    let rows = [short, long].map(|said| changes.map(|(from, to)| format!("{said},{}", said.replacen(from, to, 1))));
    let folder = Folder::with_pairs(&rows.as_flattened().join("\n"));
    folder.json("score rows.csv --meaning --out run");
    for row in severities(&folder).chunks(changes.len()) {
        assert!(row[2..].iter().all(|&critical| critical > row[0].max(row[1])), "{row:?}");
    }
}

/// Against empty hypotheses every word is an error, and so shows its kind.
#[test]
#[ignore = "needs MISHEARD_CORPORA"]
fn names_are_found_in_lower_cased_corpora() {
    let mut rows = String::new();
    let mut are_names = Vec::new();
    for entry in fs::read_dir(corpus("earnings21/reference")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "nlp") {
            let tags: Value = serde_json::from_slice(&fs::read(path.with_extension("wer_tag.json")).unwrap()).unwrap();
            let table = fs::read_to_string(&path).unwrap();
            let cells = Vec::from_iter(table.lines().skip(1).map(|line| Vec::from_iter(line.split('|'))));
            let is_name = |tag: &str| ["PERSON", "ORG", "GPE"].iter().any(|name| tags[tag]["entity_type"] == *name);
            are_names.extend(cells.iter().map(|cells| cells[7].split('\'').any(is_name)));
            let text = Vec::from_iter(cells.iter().map(|cells| cells[0].to_lowercase())).join(" ");
            writeln!(rows, "{}", json!({"reference": text, "hypothesis": ""})).unwrap();
        }
    }
    let folder = Folder::with(&[("rows.jsonl", &rows)]);
    folder.json("score rows.jsonl --normalize none --out run");
    let saved = lines_of_json(&folder.read("run/utterances.jsonl"));
    let steps = saved.iter().flat_map(|row| row["alignment"].as_array().unwrap());
    let found = Vec::from_iter(steps.map(|step| step["kind"] == "name"));
    assert_eq!([found.len(), are_names.len()], [96_681; 2]);
    let right = found.iter().zip(&are_names).filter(|(found, is_name)| **found && **is_name).count() as f64;
    let [precision, recall] = [found, are_names].map(|all| right / all.iter().filter(|&&is| is).count() as f64);
    println!("precision {precision:.3}, recall {recall:.3}");
    assert!(precision >= 0.8 && recall >= 0.4, "{precision} {recall}");
}
