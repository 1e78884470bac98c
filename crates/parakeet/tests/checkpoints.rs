//! Logits and words against those of Transformers. `scripts/fixtures/families_reference.py` writes the data.

#[path = "../../models/tests/common/families.rs"]
mod common;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use common::{assert_logits, copy, samples, set};
use misheard_kernels::{Kernels, Path as KernelPath};
use misheard_models::{Checkpoint, Error};
use misheard_parakeet::{MODEL_TYPE, Parakeet};
use misheard_speech::{Word, join_words};
use serde::Deserialize;
use serde_json::json;

#[derive(Deserialize)]
struct Reference {
    samples: usize,
    tokens: Vec<u32>,
    logits: Vec<f32>,
    text: String,
    /// The frame of each token.
    starts: Vec<u32>,
}

fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)
}

fn references() -> HashMap<String, Vec<Reference>> {
    serde_json::from_slice(&std::fs::read(data("transformers.json")).unwrap()).unwrap()
}

fn load(folder: impl AsRef<Path>, path: KernelPath, beams: usize) -> Result<Parakeet, Error> {
    let checkpoint = Checkpoint::find(folder.as_ref().to_str().unwrap(), &[MODEL_TYPE], None)?;
    Parakeet::load(&checkpoint, Kernels::new(path).unwrap(), beams)
}

fn words(model: &Parakeet, count: usize, terms: &[&str]) -> Vec<Word> {
    model.words(&samples(count), &model.bias(&Vec::from_iter(terms.iter().map(|&term| term.to_owned()))).unwrap())
}

#[test]
fn it_computes_what_transformers_does_on_every_path_and_with_an_adapter() {
    for (name, references) in references() {
        for kernels in Kernels::available() {
            let model = load(data(&name), kernels.path(), 1).unwrap();
            for Reference { samples: count, tokens, logits, .. } in &references {
                assert_logits(&model.logits(&samples(*count), tokens), 7, logits, kernels.path(), &name);
            }
        }
    }
}

#[test]
fn the_greedy_search_writes_the_words_of_transformers_at_its_times() {
    let model = load(data("small"), KernelPath::F32, 1).unwrap();
    // On the first, a single frame, Transformers stops at its own limit of tokens.
    for Reference { samples: count, text, starts, .. } in &references()["small"][1..] {
        let words = words(&model, *count, &[]);
        assert_eq!(join_words(&words), *text);
        for word in words {
            assert!(starts.contains(&((word.start / 0.08).round() as u32)) && word.end > word.start, "{word:?}");
            assert!(word.confidence > 0.0 && word.confidence < 1.0);
        }
    }
}

#[test]
fn threads_change_nothing_and_any_length_up_to_the_longest_is_taken() {
    let model = load(data("small"), KernelPath::Auto, 3).unwrap();
    for count in [0, 1, 319, 320, 480_256] {
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| words(&model, count, &["bad"]))
        });
        assert_eq!(one, three);
    }
}

#[test]
fn a_term_is_favoured_and_one_that_the_model_cannot_write_changes_nothing() {
    let model = load(data("small"), KernelPath::F32, 5).unwrap();
    let plain = words(&model, 272_000, &[]);
    assert_eq!(words(&model, 272_000, &["a東京", " "]), plain);
    let letters = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"];
    let count = |words: &[Word], term: &str| words.iter().filter(|word| word.letters() == term).count();
    let [before, after] = letters.iter().fold([0, 0], |[before, after], &term| {
        [before + count(&plain, term), after + count(&words(&model, 272_000, &[term]), term)]
    });
    assert!(after > before + before / 2, "{before} {after}");
}

#[test]
fn a_broken_checkpoint_names_the_cause() {
    for (file, key, value, cause) in [
        ("config.json", "encoder_config/num_hidden_layers", json!(1), "2 of encoder.layers"),
        ("config.json", "num_decoder_layers", json!(1), "more layers than num_decoder_layers"),
        ("config.json", "encoder_config/hidden_size", json!(16_000_000), "config.json gives"),
        ("config.json", "encoder_config/hidden_act", json!("gelu"), "own activations"),
        ("config.json", "durations", json!([0, 1]), "joint.head.weight has the shape"),
        ("preprocessor_config.json", "sampling_rate", json!(8000), "preprocessor_config.json: only a sampling_rate"),
    ] {
        let folder = copy(&[&data("small")], &[]);
        set(&folder.path().join(file), key, value);
        let message = load(&folder, KernelPath::Auto, 1).err().map(|error| error.to_string()).unwrap_or_default();
        assert!(message.contains(cause), "{key}: {message}");
    }
}
