//! Parakeet and wav2vec2 through the command: small random checkpoints for the wiring, and real ones for accuracy.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::corpora::corpus;
use crate::transcribing::examples;
use crate::{Folder, lines_of_json};

const PARAKEET: &str = "nvidia/parakeet-tdt-0.6b-v3";
const WAV2VEC2: &str = "facebook/wav2vec2-base-960h";

fn random_model(family: &str, name: &str) -> String {
    format!("{}/../{family}/tests/data/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn words(row: &Value) -> Vec<&Value> {
    row["segments"].as_array().unwrap().iter().flat_map(|line| line["words"].as_array().unwrap()).collect()
}

#[test]
fn each_family_and_its_adapter_give_timed_words_in_batch_in_a_stream_and_in_a_bench() {
    let folder = examples();
    let models = [("parakeet", "small"), ("parakeet", "lora"), ("wav2vec2", "xlsr"), ("wav2vec2", "lora")];
    let mut plan = "set = 'manifest.jsonl'\n".to_owned();
    for (family, name) in models {
        let model = random_model(family, name);
        for flags in ["", "--terms terms.txt", "--stream --pace fast"] {
            folder.printed(&format!("transcribe garden.ogg --model {model} {flags} -o out.jsonl --overwrite"));
            let row = &lines_of_json(&folder.read("out.jsonl"))[0];
            let is_within = |word: &&Value| {
                let [start, end, confidence] = ["start", "end", "confidence"].map(|key| word[key].as_f64().unwrap());
                start <= end && Some(end) <= row["source"]["seconds"].as_f64() && (0.0..=1.0).contains(&confidence)
            };
            assert!(!words(row).is_empty() && words(row).iter().all(is_within), "{model} {flags}: {row}");
        }
        plan += &format!("[[system]]\nname = '{family}-{name}'\nmodel = '{model}'\n");
    }
    folder.write("families.toml", &plan);
    folder.printed("bench families.toml --out study");
    let report = folder.read("study/report.html");
    assert!(models.iter().all(|(family, name)| report.contains(&format!("{family}-{name}"))));
}

#[test]
fn an_option_of_another_family_and_an_unknown_architecture_are_refused_by_name() {
    let folder = examples();
    let refusal = |model: &str, flags: &str| folder.refusal(&format!("transcribe garden.ogg --model {model} {flags}"));
    assert!(refusal(&random_model("parakeet", "small"), "--prompt Hello").contains("cannot honour `prompt`"));
    assert!(refusal(&random_model("wav2vec2", "base"), "--beams 4").contains("cannot honour `beams`"));
    folder.write("config.json", r#"{"model_type": "moonshine"}"#);
    let message = refusal(".", "");
    assert!(message.contains("a moonshine model") && message.contains("transformers = \".\""), "{message}");
}

/// The score of `model` on `audio`, under Whisper's normaliser.
fn scored(folder: &Folder, model: &str, audio: &str, references: &str, flags: &str) -> Value {
    folder.printed(&format!("transcribe {audio} --model {model} {flags} -o out.jsonl --overwrite"));
    folder.system(&format!("score {references} out.jsonl --normalize whisper"))
}

fn errors(system: &Value) -> u64 {
    system["errors"].as_u64().unwrap()
}

fn path(name: &str) -> String {
    corpus(name).display().to_string()
}

/// Writes the 50 utterances as `plain.jsonl`, and as `lists.jsonl` with each row's rare words among 100 never spoken.
fn librispeech() -> Folder {
    let rows = |name: &str| lines_of_json(&std::fs::read_to_string(corpus(name)).unwrap());
    let lists = rows("librispeech-text/baseline-with-lists.jsonl");
    let lists = HashMap::<_, _>::from_iter(lists.iter().map(|row| (&row["id"], &row["terms"])));
    let mut plain = String::new();
    let mut with_lists = String::new();
    for mut row in rows("librispeech-audio/manifest.jsonl") {
        row["audio_filepath"] = json!(corpus("librispeech-audio").join(row["audio_filepath"].as_str().unwrap()));
        plain += &format!("{row}\n");
        row["terms"] = lists[&row["id"]].clone();
        with_lists += &format!("{row}\n");
    }
    Folder::with(&[("plain.jsonl", &plain), ("lists.jsonl", &with_lists)])
}

/// `theirs` is the number of errors that Transformers makes, by `perf/transformers_peer.py`.
fn assert_near_transformers_and_helped_by_terms(model: &str, theirs: u64) {
    let folder = librispeech();
    let [plain, biased] =
        ["plain.jsonl", "lists.jsonl"].map(|manifest| scored(&folder, model, manifest, "lists.jsonl", ""));
    assert!(errors(&plain) <= theirs + 5 && plain["confidence"]["auroc"].as_f64().unwrap() > 0.8, "{plain}");
    let gain = |rate: &str| plain["terms"][rate].as_f64().unwrap() - biased["terms"][rate].as_f64().unwrap();
    assert!(gain("b_wer") > 0.05 && gain("u_wer") > -0.005, "{} {}", plain["terms"], biased["terms"]);
}

#[test]
#[ignore = "needs MISHEARD_CORPORA"]
fn corpora_wav2vec2_is_as_good_as_in_transformers_and_terms_help() {
    assert_near_transformers_and_helped_by_terms(WAV2VEC2, 86);
}

#[test]
#[ignore = "needs MISHEARD_CORPORA, and fetches 2.5 GB"]
fn corpora_with_parakeet_is_as_good_as_in_transformers_and_terms_help() {
    assert_near_transformers_and_helped_by_terms(PARAKEET, 33);
}

#[test]
#[ignore = "needs MISHEARD_CORPORA, and fetches 2.5 GB"]
fn corpora_with_parakeet_takes_other_languages_a_long_recording_and_sounds_that_are_not_speech() {
    let folder = Folder::with(&[]);
    let rate = |audio: &str, references: &str| {
        scored(&folder, PARAKEET, &path(audio), &path(references), "")["rate"].as_f64().unwrap()
    };
    assert!(rate("fleurs/manifest.jsonl", "fleurs/manifest.jsonl") < 0.05);
    assert!(rate("librispeech-audio/libri_concat.flac", "librispeech-audio/libri_concat.stm") < 0.05);
    let rows = lines_of_json(&folder.printed(&format!("transcribe {} --model {PARAKEET}", path("non-speech"))));
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &row["text"])), [""; 3]);
}
