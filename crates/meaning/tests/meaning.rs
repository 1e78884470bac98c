//! Agreement with sentence-transformers, from `scripts/fixtures/meaning_reference.py`.

use std::fs;
use std::path::Path;

use misheard_core::SentenceModel;
use misheard_meaning::{DEFAULT_MODEL, Sentences};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tempfile::TempDir;

fn expected<T: DeserializeOwned>(pointer: &str) -> T {
    let all: Value = serde_json::from_str(include_str!("data/sentence-transformers.json")).unwrap();
    serde_json::from_value(all.pointer(pointer).unwrap().clone()).unwrap()
}

fn embed(model: &Sentences, pointer: &str) -> Vec<Vec<f32>> {
    expected::<Vec<String>>(pointer).iter().map(|text| model.embed(text)).collect()
}

fn largest_gap(found: &[Vec<f32>], pointer: &str) -> f32 {
    let expected: Vec<Vec<f32>> = expected(pointer);
    assert_eq!(found.len(), expected.len());
    let pairs = found.iter().zip(&expected).flat_map(|(found, expected)| found.iter().zip(expected));
    pairs.map(|(found, expected)| (found - expected).abs()).max_by(f32::total_cmp).unwrap()
}

/// A copy of a small random model, with these files beside it.
fn small(kind: &str, files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../context/tests/data").join(kind)).unwrap() {
        let entry = entry.unwrap();
        fs::copy(entry.path(), folder.path().join(entry.file_name())).unwrap();
    }
    fs::create_dir(folder.path().join("1_Pooling")).unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

fn load(folder: &TempDir, threads: usize) -> Result<Sentences, misheard_meaning::Error> {
    Sentences::load(folder.path().to_str().unwrap(), Some(threads), None)
}

#[test]
fn both_architectures_and_poolings_agree() {
    let first = [("1_Pooling/config.json", r#"{"pooling_mode_cls_token": true, "pooling_mode_mean_tokens": false}"#)];
    for kind in ["bert", "distilbert"] {
        for (pooling, files) in [("mean", &[][..]), ("cls", &first)] {
            let model = load(&small(kind, files), 1).unwrap();
            assert!(largest_gap(&embed(&model, "/small"), &format!("/{kind}/{pooling}")) < 0.01, "{kind} {pooling}");
        }
    }
}

#[test]
fn neither_threads_nor_the_folder_change_anything() {
    let [one, other] = [1, 3].map(|threads| load(&small("bert", &[]), threads).unwrap());
    assert_eq!(embed(&one, "/sentences"), embed(&other, "/sentences"));
    assert_eq!(one.name(), other.name());
    assert_ne!(one.name(), load(&small("distilbert", &[]), 1).unwrap().name());
}

#[test]
fn a_model_that_would_give_other_vectors_is_refused() {
    let cases = [
        ("1_Pooling/config.json", r#"{"pooling_mode_max_tokens": true}"#, "only pooling by the mean"),
        ("modules.json", r#"[{"type": "sentence_transformers.models.Dense"}]"#, "a Dense module"),
        ("config.json", r#"{"model_type": "mpnet"}"#, "mpnet"),
        ("tokenizer.json", "{", "tokenizer.json"),
    ];
    for (file, text, cause) in cases {
        let refusal = load(&small("bert", &[(file, text)]), 1).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
#[ignore = "fetches 480 MB"]
fn the_default_model_agrees() {
    let model = Sentences::load(DEFAULT_MODEL, None, None).unwrap();
    let vectors = embed(&model, "/sentences");
    let cosine = |one: &[f32], other: &[f32]| one.iter().zip(other).map(|(a, b)| a * b).sum();
    let cosines = Vec::from_iter(vectors.iter().map(|one| vectors.iter().map(|other| cosine(one, other)).collect()));
    let gaps = [largest_gap(&cosines, "/cosines"), largest_gap(&vectors, "/starts")];
    println!("{gaps:?}");
    assert!(gaps.iter().all(|&gap| gap < 0.01));
    assert!(model.name().starts_with(&format!("{DEFAULT_MODEL}@")));
}
