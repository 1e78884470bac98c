//! What `misheard correct` achieves on public data. `--nocapture` shows the figures of docs/measurements.md.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::Value;

use crate::corpora::corpus;
use crate::{Folder, lines_of_json};

const WORDS: f64 = 52_343.0;

fn path(set: &str, name: &str) -> String {
    corpus(set).join(name).display().to_string()
}

fn libri(name: &str) -> String {
    path("librispeech-text", name)
}

/// In the order in which they were read aloud.
fn rows(name: &str) -> Vec<Value> {
    let mut rows = lines_of_json(&std::fs::read_to_string(libri(name)).unwrap());
    rows.sort_by_key(|row| row["id"].to_string());
    rows
}

fn write_rows(folder: &Folder, name: &str, rows: &[Value]) {
    folder.write(name, &String::from_iter(rows.iter().map(|row| format!("{row}\n"))));
}

fn without_terms(mut rows: Vec<Value>) -> Vec<Value> {
    rows.iter_mut().for_each(|row| row["terms"] = Value::Null);
    rows
}

/// Corrects into `out.jsonl`, and counts the changes.
fn correct(folder: &Folder, arguments: &str) -> f64 {
    let counts = &folder.json(&format!("correct {arguments} -o out.jsonl"))["corrections"];
    number(&counts["terms"]) + number(&counts["script"])
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
#[ignore = "needs MISHEARD_CORPORA"]
fn terms_mend_rare_words() {
    let folder = Folder::with(&[]);
    correct(&folder, &libri("baseline-with-lists.jsonl"));
    let score = |name: &str| folder.system(&format!("score {} {name} --normalize none", libri("reference.jsonl")));
    let before = score(&libri("baseline.txt"));
    let after = score("out.jsonl");
    for system in [&before, &after] {
        println!("WER {} {}", system["rate"], system["terms"]);
    }
    // The speakers with odd numbers had no part in fitting the weights.
    let is_odd = |row: &Value| row["speaker"].as_str().unwrap().ends_with(['1', '3', '5', '7', '9']);
    write_rows(&folder, "odd.jsonl", &Vec::from_iter(rows("reference.jsonl").into_iter().filter(is_odd)));
    let [held_out_before, held_out_after] = [&libri("baseline.txt"), "out.jsonl"]
        .map(|name| folder.system(&format!("score odd.jsonl {name} --normalize none"))["terms"].clone());
    println!("odd speakers: {held_out_before} to {held_out_after}");
    assert!(number(&held_out_before["b_wer"]) > 0.32 && number(&held_out_after["b_wer"]) <= 0.195);
    assert!(number(&held_out_after["u_wer"]) <= number(&held_out_before["u_wer"]));
    assert!(number(&after["terms"]["b_wer"]) <= 0.19);
    assert!(number(&after["terms"]["u_wer"]) <= number(&before["terms"]["u_wer"]));
}

#[test]
#[ignore = "needs MISHEARD_CORPORA"]
fn terms_never_spoken_change_little() {
    let folder = Folder::with(&[]);
    let mut heard = rows("baseline-with-lists.jsonl");
    for (row, said) in heard.iter_mut().zip(rows("reference.jsonl")) {
        row["terms"].as_array_mut().unwrap().retain(|term| !said["terms"].as_array().unwrap().contains(term));
    }
    write_rows(&folder, "heard.jsonl", &heard);
    let changes = correct(&folder, "heard.jsonl");
    println!("{changes} false changes in {WORDS} words");
    assert!(changes < WORDS / 1000.0);
}

#[test]
#[ignore = "needs MISHEARD_CORPORA"]
fn earnings_gain_recall_and_no_errors() {
    let folder = Folder::with(&[]);
    let at = |name| path("earnings21", name);
    let reference = at("reference");
    let terms = at("oracle_list.txt");
    for system in ["google", "amazon", "microsoft", "rev-kaldi-ctm"] {
        let changes = correct(&folder, &format!("{} --terms {terms}", at(system)));
        let scored = folder.json(&format!("score {reference} {} out.jsonl --terms {terms} --missing skip", at(system)));
        let [before, after] = [0, 1]
            .map(|at| &scored["systems"][at])
            .map(|scored| [&scored["rate"], &scored["terms"]["recall"], &scored["terms"]["precision"]].map(number));
        println!("{system}: {changes} changes; WER, recall, precision {before:.4?} to {after:.4?}");
        assert!(after[0] <= before[0] && after[1] > before[1]);
    }
}

/// The references as a speaker's notes: a tenth of the rows were improvised, a tenth are followed by a sentence that
/// was skipped, and a tenth of the words were said differently. Also gives the number of those words.
fn loose_script(said: &[&str]) -> (String, usize) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(7);
    let words = Vec::from_iter(said.iter().flat_map(|text| text.split(' ')));
    let mut script = String::new();
    let mut swapped = 0;
    for text in said {
        let fate = random.random_range(0..10);
        for word in text.split(' ').filter(|_| fate != 0) {
            let other = if random.random_ratio(1, 10) { words.choose(&mut random).unwrap() } else { word };
            swapped += usize::from(other != word);
            script.extend([other, " "]);
        }
        if fate == 1 {
            script.extend(said.choose(&mut random).unwrap().rsplit(' ').flat_map(|word| [word, " "]));
        }
    }
    (script, swapped)
}

#[test]
#[ignore = "needs MISHEARD_CORPORA"]
fn a_script_mends_what_was_read_and_leaves_the_rest() {
    let folder = Folder::with(&[]);
    let said = without_terms(rows("reference.jsonl"));
    write_rows(&folder, "said.jsonl", &said);
    write_rows(&folder, "heard.jsonl", &without_terms(rows("baseline-with-lists.jsonl")));
    let texts = Vec::from_iter(said.iter().map(|row| row["text"].as_str().unwrap()));
    let (loose, swapped) = loose_script(&texts);
    for (name, script, most) in [("exact", texts.join("\n"), 0.05), ("loose", loose, 0.065)] {
        folder.write(name, &script);
        let changes = correct(&folder, &format!("heard.jsonl --script {name}"));
        let rate = number(&folder.system("score said.jsonl out.jsonl --normalize none --brief")["rate"]);
        println!("{name} script: {changes} changes, WER {rate:.4}");
        assert!(rate <= most);
    }
    let changes = correct(&folder, "said.jsonl --script loose");
    println!("{changes} false changes to faultless text, in which {swapped} words were said differently");
    assert!(changes < swapped as f64 / 50.0);

    // Half of the speakers, with the books of the other half as their script.
    let half = (said.len() / 2..).find(|&at| said[at]["speaker"] != said[at - 1]["speaker"]).unwrap();
    write_rows(&folder, "half.jsonl", &said[..half]);
    folder.write("other", &texts[half..].join("\n"));
    let changes = correct(&folder, "half.jsonl --script other");
    let words: usize = texts[..half].iter().map(|text| text.split(' ').count()).sum();
    println!("{changes} false changes in {words} words with an unrelated script");
    assert!(changes < words as f64 / 2000.0);
}
