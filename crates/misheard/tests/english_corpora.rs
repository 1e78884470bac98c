//! The normaliser on real English, from the folder in `MISHEARD_CORPORA`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use misheard_core::{Counter, Normalize, Normalizer, Settings, TextSettings, Transcript};
use serde_json::Value;

fn corpus(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("MISHEARD_CORPORA").expect("MISHEARD_CORPORA names the data folder")).join(name)
}

fn calls(side: &str) -> Vec<PathBuf> {
    let files = corpus("earnings21").join(side).read_dir().unwrap().map(|entry| entry.unwrap().path());
    files.filter(|file| file.extension().unwrap() == "nlp").collect()
}

/// The fields of each token: its text is the first, its punctuation the fifth and its tags the seventh.
fn tokens(call: &Path) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(call).unwrap();
    text.lines().skip(1).map(|line| line.split('|').map(str::to_owned).collect()).collect()
}

#[derive(Debug, Default)]
struct Share {
    forms: f64,
    accepted: f64,
    probability: f64,
    accepted_probability: f64,
}

/// Each spoken form that is not the written one is scored against it.
fn spoken_forms_accepted() -> BTreeMap<String, Share> {
    let mut counter = Counter::new(&Settings::default()).unwrap();
    let mut shares = BTreeMap::<String, Share>::new();
    for call in calls("reference") {
        let forms: Value = serde_json::from_slice(&std::fs::read(call.with_extension("norm.json")).unwrap()).unwrap();
        let tokens = tokens(&call);
        for entity in tokens.chunk_by(|one, other| one[6] == other[6]) {
            let entry = &forms[entity[0][6].trim_start_matches(['[', '\'']).split(':').next().unwrap()];
            let written = Vec::from_iter(entity.iter().map(|token| token[0].as_str())).join(" ");
            for candidate in entry["candidates"].as_array().into_iter().flatten() {
                let spoken = candidate["verbalization"].as_array().unwrap().iter().map(|word| word.as_str().unwrap());
                let spoken = Vec::from_iter(spoken).join(" ");
                if spoken.eq_ignore_ascii_case(&written) {
                    continue;
                }
                let [reference, hypothesis] =
                    [&written, &spoken].map(|text| Transcript { text: text.clone(), ..Transcript::default() });
                let is_accepted = counter.errors(&reference, &hypothesis).unwrap().0 == 0;
                let probability = candidate["probability"].as_f64().unwrap_or(0.0);
                for class in [entry["class"].as_str().unwrap(), "all"] {
                    let share = shares.entry(class.to_owned()).or_default();
                    share.forms += 1.0;
                    share.accepted += f64::from(is_accepted);
                    share.probability += probability;
                    share.accepted_probability += probability * f64::from(is_accepted);
                }
            }
        }
    }
    shares
}

#[test]
#[ignore = "needs MISHEARD_CORPORA"]
fn corpora_spoken_forms_are_accepted_unaided() {
    let shares = spoken_forms_accepted();
    let all = &shares["all"];
    assert_eq!(all.forms, 9354.0);
    assert!(all.accepted / all.forms > 0.825 && all.accepted_probability / all.probability > 0.935, "{all:?}");
    // Most other forms of money leave out the currency, or read $1.9 as "one dollar nine", and must stay errors.
    assert!((0.45..0.5).contains(&(shares["MONEY"].accepted / shares["MONEY"].forms)), "{shares:?}");
    for class in ["ABBREVIATION", "ALPHANUMERIC", "CARDINAL", "ORDINAL", "PERCENT", "WEBSITE"] {
        assert!(shares[class].accepted / shares[class].forms > 0.96, "{class}: {:?}", shares[class]);
    }
}

#[test]
#[ignore = "needs MISHEARD_CORPORA"]
fn corpora_text_is_the_same_when_normalised_twice() {
    let mut texts = Vec::new();
    for call in ["reference", "google", "amazon", "microsoft"].into_iter().flat_map(calls) {
        let tokens = tokens(&call);
        for sentence in tokens.split_inclusive(|token| token[4] == ".") {
            texts.push(Vec::from_iter(sentence.iter().map(|token| [&*token[0], &token[4]].concat())).join(" "));
        }
    }
    for file in ["librispeech-text/baseline.txt", "earnings21/distractor_list.txt"] {
        texts.extend(std::fs::read_to_string(corpus(file)).unwrap().lines().map(str::to_owned));
    }
    assert!(texts.len() > 10_000);
    for normalizer in [Normalizer::Basic, Normalizer::Standard] {
        let mut normalize = Normalize::new(&TextSettings { normalizer, ..TextSettings::default() }, None).unwrap();
        let mut once = |text: &str| Vec::from_iter(normalize.units(text)).join(" ");
        let changed = texts.iter().filter_map(|text| {
            let first = once(text);
            let second = once(&first);
            (first != second).then_some([text.clone(), first, second])
        });
        let changed = Vec::from_iter(changed);
        assert!(changed.is_empty(), "{} texts: {changed:#?}", changed.len());
    }
}
