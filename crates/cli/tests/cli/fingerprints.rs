//! `audit` finds a recording again after it was encoded, resampled, scaled or cut, and takes no other for it.

use std::path::PathBuf;

use misheard_audio::{RATE, Resampler};
use serde_json::Value;

use crate::corpora::corpus;
use crate::transcribing::examples;
use crate::{Folder, lines_of_json};

fn manifest(side: &str, paths: &[PathBuf]) -> String {
    let row = |(number, path)| {
        serde_json::json!({"id": format!("{side}{number}"), "audio": path, "text": ""}).to_string() + "\n"
    };
    paths.iter().enumerate().map(row).collect()
}

fn shared(test: &[PathBuf], train: &[PathBuf]) -> Value {
    let folder = Folder::with(&[("test.jsonl", &manifest("a", test)), ("train.jsonl", &manifest("b", train))]);
    folder.json("audit test.jsonl --train train.jsonl")["overlap"]["audio"].take()
}

fn resampled(samples: &[f32], from: usize, to: usize) -> Vec<f32> {
    let mut resampler = Resampler::new(from, to);
    let mut out = Vec::new();
    resampler.push(samples, &mut out);
    resampler.finish(&mut out);
    out
}

#[test]
fn a_changed_copy_is_found_and_the_same_voices_saying_other_things_are_not() {
    let folder = examples();
    folder.write_wav("quiet.wav", &Vec::from_iter(folder.samples("weather.ogg").iter().map(|sample| sample * 0.05)));
    folder.write_wav("cut.wav", &folder.samples("dose.ogg")[RATE + 77..3 * RATE]);
    folder.write_wav("phone.wav", &resampled(&resampled(&folder.samples("train.ogg"), RATE, 8000), 8000, RATE));
    folder.write("train.csv", "id,audio,text\na,quiet.wav,one\nb,cut.wav,two\nc,phone.wav,three\nd,gone.wav,four\n");
    let audit = folder.json("audit manifest.jsonl --train train.csv");
    let pairs = audit["seen_rows"].as_array().unwrap().iter().map(|row| [&row["id"], &row["training_id"]]);
    assert_eq!(Vec::from_iter(pairs), [["weather", "a"], ["dose", "b"], ["train", "c"]]);
    assert!(audit["overlap"]["audio"] == 3 && audit["warnings"].to_string().contains("gone.wav"), "{audit}");
}

#[test]
fn a_clip_is_found_within_a_long_recording_but_a_shared_opening_is_not_enough() {
    let folder = examples();
    let [weather, dose, train, garden] =
        ["weather", "dose", "train", "garden"].map(|name| folder.samples(&format!("{name}.ogg")));
    folder.write_wav("long.wav", &[&weather[..], &dose, &train].concat());
    folder.write_wav("opening.wav", &[&weather[..RATE], &garden].concat());
    let [long, opening, dose] = ["long.wav", "opening.wav", "dose.ogg"].map(|name| [folder.path().join(name)]);
    assert_eq!([shared(&dose, &long), shared(&long, &dose), shared(&opening, &long)], [1, 1, 0]);
}

#[test]
fn audio_too_short_for_a_fingerprint_is_found_by_its_samples() {
    let folder = examples();
    let samples = folder.samples("dose.ogg");
    for (name, start) in [("a.wav", RATE), ("b.wav", RATE), ("c.wav", 2 * RATE)] {
        folder.write_wav(name, &samples[start..start + RATE / 10]);
    }
    let [first, copy, other] = ["a.wav", "b.wav", "c.wav"].map(|name| [folder.path().join(name)]);
    assert_eq!([shared(&first, &copy), shared(&first, &other)], [1, 0]);
}

#[test]
#[ignore = "needs MISHEARD_CORPORA"]
fn the_nine_containers_of_the_corpora_are_one_recording() {
    let files = corpus("containers").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let files = Vec::from_iter(files.filter(|path| !path.ends_with("reference.txt")));
    for file in &files {
        assert_eq!(shared(&files, std::slice::from_ref(file)), 9, "{file:?}");
    }
}

/// `split` compares every row with every other, and the digits hold eight takes of each word by each speaker.
#[test]
#[ignore = "needs MISHEARD_CORPORA"]
fn no_two_utterances_of_the_corpora_are_one_recording() {
    for name in ["librispeech-audio", "digits"] {
        let rows = lines_of_json(&std::fs::read_to_string(corpus(name).join("manifest.jsonl")).unwrap());
        let paths = Vec::from_iter(rows.iter().map(|row| corpus(name).join(row["audio_filepath"].as_str().unwrap())));
        let notes = |paths: &[PathBuf]| {
            Folder::with(&[("all.jsonl", &manifest("a", paths))]).json("split all.jsonl --out sets")["notes"]
                .to_string()
        };
        assert!(!notes(&paths).contains("the same audio as another row"), "{name}");
        let copy = Folder::with(&[]);
        std::fs::copy(&paths[0], copy.path().join("copy")).unwrap();
        assert!(notes(&[&paths[..4], &[copy.path().join("copy")]].concat()).contains("kept in the same set: 1"));
    }
}
