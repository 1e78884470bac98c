//! Meanings that must stay apart, and written forms against their readings. The pairs are model-labelled.

use misheard::{Kind, Options};
use misheard_core::{Counter, Settings, Transcript};
use serde_json::Value;

/// The errors, which must be the same by every way of counting, over the N of the canonical reference.
fn errors(reference: &str, hypothesis: &str, options: &Options) -> u64 {
    let counts = misheard::count(&[reference], &[hypothesis], options).unwrap();
    assert_eq!(misheard::score(&[reference], &[hypothesis], options).unwrap().counts(), counts, "{reference}");
    assert_eq!(counts.ref_len() as usize, misheard::normalize(reference, options).unwrap().len(), "{reference}");
    counts.errors()
}

fn assert_rows(rows: &str) {
    let mut wrong = Vec::new();
    for pair in rows.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let text = |key: &str| pair[key].as_str().unwrap();
        let options = Options::default().language(text("lang")).normalizer(text("normalize").parse().unwrap());
        let errors = errors(text("ref"), text("hyp"), &options);
        if pair["errors"].as_u64().map_or(errors == 0, |right| errors != right) {
            wrong.push(format!("{}: {errors}", text("id")));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn transcript(text: &str) -> Transcript {
    Transcript { text: text.into(), ..Transcript::default() }
}

/// Each pair is tried with either text as the reference, and again inside a sentence.
fn assert_pairs(file: &str) {
    let mut wrong = Vec::new();
    for section in file.split("\n[").skip(1) {
        let (heading, lines) = section.split_once("]\n").unwrap();
        let (language, normalizers) = heading.split_once(' ').unwrap();
        for normalizer in normalizers.split(' ') {
            let mut settings = Settings { language: Some(language.into()), ..Settings::default() };
            settings.text.normalizer = normalizer.parse().unwrap();
            let mut counter = Counter::new(&settings).unwrap();
            for line in lines.lines().filter(|line| !line.is_empty() && !line.starts_with("# ")) {
                let signs = [(" == ", 0..=0), (" =1= ", 1..=1), (" != ", 1..=u64::MAX)];
                let ((one, other), right) =
                    signs.into_iter().find_map(|it| Some((line.split_once(it.0)?, it.1))).unwrap();
                for (reference, hypothesis) in [(one, other), (other, one)] {
                    for frame in ["{}", "one more,\n{}; thanks to all"] {
                        let [reference, hypothesis] =
                            [reference, hypothesis].map(|it| transcript(&frame.replace("{}", it)));
                        let errors = counter.counts(&reference, &hypothesis).unwrap().errors();
                        if !right.contains(&errors) || counter.errors(&reference, &hypothesis).unwrap().0 != errors {
                            wrong.push(format!("{normalizer}: {line}: {errors}"));
                        }
                    }
                }
            }
        }
    }
    wrong.dedup();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn different_meanings_stay_apart() {
    assert_rows(include_str!("meanings.jsonl"));
    assert_pairs(include_str!("meanings.txt"));
}

#[test]
fn written_english_agrees_with_its_readings_only() {
    assert_rows(include_str!("spoken-english.jsonl"));
    assert_pairs(include_str!("spoken-english.txt"));
}

#[test]
fn normalize_prints_one_form() {
    for (texts, form) in [
        (["OK", "okay"], "okay"),
        ([".5mg", "point five milligrams"], "0.5 milligrams"),
        (["2 mcg/kg", "two micrograms per kilogram"], "2 micrograms per kilogram"),
        (["B12", "b twelve"], "b 12"),
        (["INR>3", "INR greater than three"], "inr greater than 3"),
        (["didn 't", "did n't"], "did not"),
        (["at one point, 5 mg", "At one point. Five mg"], "at 1 point, 5 milligrams"),
        (["2,50,000", "two lakh fifty thousand"], "250000"),
    ] {
        assert_eq!(texts.map(|text| misheard::normalize(text, &Options::default()).unwrap().join(" ")), [form; 2]);
    }
}

#[test]
fn a_wrong_digit_is_one_number_error() {
    for [reference, hypothesis] in
        [["call 555-0142", "call five five five oh one four three"], ["room four oh seven", "room 408"]]
    {
        let score = misheard::score(&[reference], &[hypothesis], &Options::default()).unwrap();
        assert_eq!((score.counts().substitutions, score.counts().errors(), score.errors_of(Kind::Number)), (1, 1, 1));
    }
}

#[test]
fn dropping_fillers_keeps_units_and_acronyms() {
    let mut settings = Settings::default();
    settings.text.drop_fillers = true;
    let mut counter = Counter::new(&settings).unwrap();
    let mut errors = |one: &str, other: &str| counter.counts(&transcript(one), &transcript(other)).unwrap().errors();
    assert_eq!(errors("a 5 mm cut", "a 5 cut"), 1);
    assert_eq!(errors("go to the ER now", "go to the now"), 1);
    assert_eq!(errors("mm, er, go", "go"), 0);
}

/// Both are over the limit of a row with alternatives, or have no word in common to anchor the readings.
#[test]
fn readings_are_accepted_in_rows_of_any_size() {
    let text =
        |call: &str| "and so on ".repeat(45_000) + &String::from_iter((0..300).map(|at| format!("{call} w{at} ")));
    let written = text("call 555-0142 on April 9");
    let spoken = text("call five five five oh one four two on april ninth");
    assert_eq!(misheard::count(&[&written], &[&spoken], &Options::default()).unwrap().errors(), 0);

    let written = "555-0142, 867-5309, ".repeat(30);
    let spoken = "five five five oh one four two, eight six seven five three oh nine, ".repeat(30);
    assert_eq!(
        [errors(&written, &spoken, &Options::default()), errors(&spoken, &written, &Options::default())],
        [0, 0]
    );
}
