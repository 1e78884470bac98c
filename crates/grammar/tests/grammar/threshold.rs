//! The measurements behind the default threshold. `--nocapture` prints the table of `docs/measurements.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use misheard_grammar::{DEFAULT_REJECT_BELOW, Grammar};
use serde_json::{Value, json};

use crate::{drone, shown};

const THRESHOLDS: [f64; 6] = [0.5, 0.6, 0.7, 0.8, 0.9, 1.0];

fn corpus(path: &str) -> String {
    let folder = std::env::var_os("MISHEARD_CORPORA").expect("MISHEARD_CORPORA names the data folder");
    std::fs::read_to_string(PathBuf::from(folder).join(path)).unwrap()
}

fn librispeech(file: &str) -> BTreeMap<String, String> {
    let text = corpus(&format!("librispeech-text/{file}.txt"));
    text.lines().filter_map(|line| line.split_once(' ')).map(|(id, text)| (id.into(), text.into())).collect()
}

fn rows(path: &str) -> Vec<Value> {
    corpus(path).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Prints the counts of right and wrong actions by threshold, and returns their shares at the default.
fn measure(name: &str, yaml: &str, cases: &[(String, String)]) -> [f64; 2] {
    let grammar = Grammar::parse(yaml, None).unwrap();
    let mut matcher = grammar.matcher();
    let mut outcomes = Vec::new();
    for (text, meant) in cases {
        let Some(found) = matcher.understand(text).unwrap() else { continue };
        let right = shown(&found) == *meant;
        if !right && (DEFAULT_REJECT_BELOW..1.0).contains(&found.confidence) {
            eprintln!("    {text:?} became {} at {}", shown(&found), found.confidence);
        }
        outcomes.push((right, found.confidence));
    }
    let counts = |least: f64| {
        [true, false].map(|right| outcomes.iter().filter(|outcome| outcome.0 == right && outcome.1 >= least).count())
    };
    let cells = THRESHOLDS.map(counts).map(|[right, wrong]| format!("{right} / {wrong}"));
    println!("| {name} | {} | {} |", cases.len(), cells.join(" | "));
    counts(DEFAULT_REJECT_BELOW).map(|count| count as f64 / cases.len() as f64)
}

/// Each command with one error at each word in turn: a letter changed, lost or added, the word lost, joined to the
/// next or replaced, or a word put before it.
fn misheard(commands: &[(impl AsRef<str>, impl AsRef<str>)], extra: [&str; 4]) -> Vec<(String, String)> {
    let mut cases = BTreeSet::new();
    for (text, meant) in commands {
        let words: Vec<&str> = text.as_ref().split(' ').collect();
        for (at, word) in words.iter().enumerate() {
            let turn = cases.len();
            let letters: Vec<char> = word.chars().collect();
            let (head, tail) = letters.split_at(turn % letters.len());
            let [head, tail, shorter] = [head, tail, &tail[1..]].map(String::from_iter);
            let letter = ['a', 'e', 'i', 'o', 'n', 't', 's'][turn % 7];
            let other = extra[turn % 4];
            for changed in [
                format!("{head}{letter}{shorter} "),
                format!("{head}{shorter} "),
                format!("{head}{letter}{tail} "),
                String::new(),
                word.to_string(),
                format!("{other} "),
                format!("{other} {word} "),
            ] {
                let hypothesis = format!("{} {changed}{}", words[..at].join(" "), words[at + 1..].join(" "));
                if hypothesis.trim() != text.as_ref() {
                    cases.insert((hypothesis.trim().to_owned(), meant.as_ref().to_owned()));
                }
            }
        }
    }
    cases.into_iter().collect()
}

/// Rhino's syntax as hassil's: `[a, b]` is a choice, `(a)` is optional and `$list:slot` is a slot.
fn coffee_grammar() -> String {
    let rhino: Value = serde_saphyr::from_str(&corpus("coffee-orders/coffee_maker.yaml")).unwrap();
    let template = |expression: &Value| {
        let swapped = expression.as_str().unwrap().chars().map(|c| "[](),".find(c).map_or(c, |at| b"()[]|"[at].into()));
        let word = |word: &str| word.strip_prefix('$').map_or(word.to_owned(), |slot| format!("{{{slot}}}"));
        Vec::from_iter(String::from_iter(swapped).split(' ').map(word)).join(" ")
    };
    let context = &rhino["context"];
    let sentences = Vec::from_iter(context["expressions"]["orderDrink"].as_array().unwrap().iter().map(template));
    let lists = context["slots"].as_object().unwrap().iter().map(|(name, values)| (name, json!({"values": values})));
    json!({"intents": {"orderDrink": {"data": [{"sentences": sentences}]}}, "lists": BTreeMap::from_iter(lists)})
        .to_string()
}

/// The orders have labels and no transcripts, so each is put into words here.
fn coffee_orders() -> Vec<(String, String)> {
    let order = |(row, opening): (&Value, &str)| {
        let slots = row["slots"].as_object().unwrap();
        let slots = BTreeMap::from_iter(slots.iter().map(|(slot, value)| (&slot[..], value.as_str().unwrap().trim())));
        let said = |names: &[&str]| Vec::from_iter(names.iter().filter_map(|name| slots.get(name).copied()));
        let drink = said(&["size", "roast", "numberOfShots", "coffeeDrink"]).join(" ");
        let text = format!("{opening} a {drink} with {}", said(&["milkAmount", "sugarAmount"]).join(" and "));
        let meant = slots.iter().fold("orderDrink".to_owned(), |text, (slot, value)| format!("{text} {slot}={value}"));
        (text.trim_end_matches(" with ").to_owned(), meant)
    };
    let openings = ["brew", "can I get", "I'd like", "make me"].into_iter().cycle();
    rows("coffee-orders/manifest.jsonl").iter().zip(openings).map(order).collect()
}

#[test]
#[ignore = "needs MISHEARD_CORPORA"]
fn the_default_recovers_commands_and_rejects_the_corpora() {
    let english = ["the", "uh", "and", "well"];
    let coffee = coffee_grammar();
    let orders = coffee_orders();
    assert_eq!(measure("coffee orders as labelled", &coffee, &orders), [1.0, 0.0]);
    for (name, yaml, cases) in [
        ("drone, English", drone::ENGLISH, misheard(&drone::sentences("en")[0], english)),
        ("drone, Vietnamese", drone::VIETNAMESE, misheard(&drone::sentences("vi")[0], ["và", "ờ", "là", "xong"])),
        ("coffee orders", &coffee, misheard(&orders, english)),
    ] {
        let [right, wrong] = measure(&format!("{name}, one simulated error"), yaml, &cases);
        assert!(right > 0.35 && wrong < 0.08, "{name}");
    }

    // Real recognition errors: each short LibriSpeech sentence is an intent of its own.
    let references = librispeech("reference");
    let short = BTreeMap::from_iter(references.iter().filter(|row| row.1.split(' ').count() <= 8));
    let intents = BTreeMap::from_iter(short.values().map(|text| (text, json!({"data": [{"sentences": [text]}]}))));
    let hypothesis =
        librispeech("baseline").into_iter().filter_map(|(id, text)| Some((text, short.get(&id)?.to_string())));
    let with_errors = Vec::from_iter(hypothesis.filter(|(hypothesis, said)| hypothesis != said));
    let [right, wrong] = measure("LibriSpeech, real errors", &json!({"intents": intents}).to_string(), &with_errors);
    assert!(right > 0.15 && wrong == 0.0);

    let slurp = rows("slurp/test.jsonl").into_iter().map(|row| row["sentence"].as_str().unwrap().to_owned());
    let sentences = Vec::from_iter(references.into_values().chain(slurp));
    // Short scraps of speech come nearer to a command than whole sentences do.
    let openings = sentences.iter().flat_map(|text| (1..=3).map(|n| Vec::from_iter(text.split(' ').take(n)).join(" ")));
    let openings = Vec::from_iter(BTreeSet::from_iter(openings));
    for (kind, texts) in [("sentences", sentences), ("openings", openings)] {
        let cases = Vec::from_iter(texts.into_iter().map(|text| (text, String::new())));
        // The coffee grammar is far slower to search, so it gets every third text.
        for (name, yaml, step) in [("drone", drone::ENGLISH, 1), ("coffee", &coffee, 3)] {
            let cases = Vec::from_iter(cases.iter().step_by(step).cloned());
            assert!(measure(&format!("unrelated {kind}, {name}"), yaml, &cases)[1] < 0.002);
        }
    }
}
