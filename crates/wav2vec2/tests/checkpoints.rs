//! Logits and words against those of Transformers and PEFT. `scripts/fixtures/families_reference.py` writes the data.

#[path = "../../models/tests/common/families.rs"]
mod common;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use common::{assert_logits, copy, samples, set};
use misheard_kernels::{Kernels, Path as KernelPath};
use misheard_models::{Checkpoint, Error};
use misheard_speech::{Recognizer, Request, join_words};
use misheard_wav2vec2::{MODEL_TYPES, Wav2Vec2};
use serde::Deserialize;
use serde_json::json;

const SAMPLES: usize = 70_001;

#[derive(Deserialize)]
struct Reference {
    logits: Vec<f32>,
    text: String,
}

fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)
}

fn load(folder: impl AsRef<Path>, path: KernelPath) -> Result<Wav2Vec2, Error> {
    let checkpoint = Checkpoint::find(folder.as_ref().to_str().unwrap(), &MODEL_TYPES, None)?;
    Wav2Vec2::load(&checkpoint, Kernels::new(path).unwrap())
}

fn refusal(folder: impl AsRef<Path>) -> String {
    load(folder, KernelPath::Auto).err().map(|error| error.to_string()).unwrap_or_default()
}

#[test]
fn each_variant_computes_what_transformers_does_on_every_path() {
    let references: HashMap<String, Reference> =
        serde_json::from_slice(&std::fs::read(data("transformers.json")).unwrap()).unwrap();
    assert_eq!(references.len(), 5);
    for (name, reference) in references {
        for kernels in Kernels::available() {
            let model = load(data(&name), kernels.path()).unwrap();
            assert_logits(&model.logits(&samples(SAMPLES)), 11, &reference.logits, kernels.path(), &name);
        }
        let model = load(data(&name), KernelPath::F32).unwrap();
        assert_eq!(join_words(&model.words(&samples(SAMPLES), &model.bias(&[]).unwrap())), reference.text, "{name}");
    }
}

#[test]
fn pickled_shards_are_the_same_model() {
    let folder = copy(&[&data("xlsr"), &data("pickled")], &["model.safetensors"]);
    let [pickled, original] = [folder.path(), &data("xlsr")].map(|folder| load(folder, KernelPath::Auto).unwrap());
    assert_eq!(pickled.logits(&samples(SAMPLES)), original.logits(&samples(SAMPLES)));
}

#[test]
fn threads_change_nothing_and_any_length_is_taken() {
    let model = load(data("base"), KernelPath::Auto).unwrap();
    for count in [0, 399, 400, 720, SAMPLES] {
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| model.words(&samples(count), &model.bias(&["bad".into()]).unwrap()))
        });
        assert_eq!(one, three);
    }
}

#[test]
fn a_model_that_is_set_to_one_of_its_languages_refuses_the_others() {
    let model = load(data("mms"), KernelPath::Auto).unwrap();
    let takes = |tag: &str| model.check(&Request { language: Some(tag.into()), ..Request::default() }).is_ok();
    assert_eq!(["tr", "tur", "en"].map(takes), [true, true, false]);
}

#[test]
fn a_broken_checkpoint_names_the_cause() {
    for (file, key, value, cause) in [
        ("config.json", "num_hidden_layers", json!(1), "2 of encoder.layers"),
        ("config.json", "conv_stride", json!([5, 2]), "differ in length"),
        ("config.json", "feat_extract_norm", json!("batch"), "config.json: unknown variant"),
        ("config.json", "add_adapter", json!(true), "add_adapter"),
        ("vocab.json", "ß", json!(40), "vocab.json: it does not have the model's 15 labels"),
        ("processor_config.json", "feature_extractor/sampling_rate", json!(8000), "sampling_rate of 16000"),
    ] {
        let folder = copy(&[&data("base")], &[]);
        set(&folder.path().join(file), key, value);
        assert!(refusal(&folder).contains(cause), "{key}: {}", refusal(&folder));
    }
    assert!(refusal(copy(&[&data("base")], &["vocab.json"])).contains("it has no vocab.json"));
}

#[test]
fn an_adapter_has_its_own_revision_and_one_that_cannot_be_merged_says_why() {
    let adapter = |key: &str, value| {
        let folder = copy(&[&data("lora")], &[]);
        let config = folder.path().join("adapter_config.json");
        set(&config, "base_model_name_or_path", json!(data("base")));
        set(&config, key, value);
        folder
    };
    let revision = |folder: &Path| load(folder, KernelPath::Auto).unwrap().revision;
    assert_eq!(revision(adapter("lora_dropout", json!(0.5)).path()), revision(&data("lora")));
    assert_ne!(revision(adapter("lora_alpha", json!(4)).path()), revision(&data("lora")));
    for (key, value, cause) in [
        ("peft_type", json!("IA3"), "this is IA3; merge it"),
        ("init_lora_weights", json!("pissa_niter_4"), "needs a changed base model"),
        ("layer_replication", json!([[0, 1]]), "with layer_replication"),
        ("alpha_pattern", json!({ "(": 1 }), "adapter_config.json: "),
        ("base_model_name_or_path", json!(null), "names no base model"),
        ("base_model_name_or_path", json!("/content/model"), "its base /content/model: no such folder"),
        ("base_model_name_or_path", json!(data("lora")), "is an adapter too"),
        ("base_model_name_or_path", json!(data("hubert")), "which the base model lacks"),
    ] {
        let message = refusal(adapter(key, value));
        assert!(message.contains(cause), "{key}: {message}");
    }
}
