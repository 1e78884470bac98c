//! Features and logits against those of Transformers, and each way of storing a checkpoint.
//! `scripts/fixtures/whisper_reference.py` writes the data.

#[path = "../../models/tests/common/families.rs"]
mod common;

use std::f64::consts::TAU;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use half::{bf16, f16};
use misheard_kernels::{Kernels, Path as KernelPath};
use misheard_models::{Checkpoint, Error};
use misheard_speech::{Recognizer, Request};
use misheard_whisper::{Decode, Decoding, Ending, MODEL_TYPE, Model, Padding, Pass, Whisper};
use safetensors::tensor::{Dtype, SafeTensors, TensorView};
use serde::Deserialize;
use serde_json::{Value, json};
use tempfile::TempDir;

#[derive(Deserialize)]
struct Reference {
    tokens: Vec<u32>,
    every: usize,
    features: Vec<f32>,
    logits: Vec<Vec<f32>>,
}

fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)
}

fn read_json(path: PathBuf) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

fn samples() -> Vec<f32> {
    let sample = |time: f64| 0.3 * (TAU * (200.0 + 1400.0 * time) * time).sin() + 0.01 * (TAU * 440.0 * time).sin();
    (0..40_000).map(|at| sample(f64::from(at) / 16e3) as f32).collect()
}

fn load(name: impl AsRef<Path>, path: KernelPath) -> Result<Model, Error> {
    Model::load(&Checkpoint::find(name.as_ref().to_str().unwrap(), &[MODEL_TYPE], None)?, Kernels::new(path).unwrap())
}

/// The largest errors of features and of logits.
fn errors(model: &Model, name: &str, padding: Padding) -> (f32, f32) {
    let reference: Reference = serde_json::from_value(read_json(data("transformers.json"))[name].take()).unwrap();
    let worst = |ours: &[f32], every, theirs: &[f32]| {
        ours.iter().step_by(every).zip(theirs).map(|(a, b)| (a - b).abs()).max_by(f32::total_cmp).unwrap()
    };
    let logits = model.logits(&samples(), &reference.tokens, padding);
    let of_logits = logits.iter().zip(&reference.logits).map(|(ours, theirs)| worst(ours, reference.every, theirs));
    (worst(&model.features(&samples()), 37, &reference.features), of_logits.max_by(f32::total_cmp).unwrap())
}

struct Layout {
    dtype: Dtype,
    shards: usize,
    rename: fn(&str) -> String,
    has_tokenizer_json: bool,
    generation: Value,
}

impl Default for Layout {
    fn default() -> Self {
        let generation = json!({ "is_multilingual": true });
        Self { dtype: Dtype::F16, shards: 1, rename: str::to_owned, has_tokenizer_json: true, generation }
    }
}

impl Layout {
    fn save(&self) -> TempDir {
        let folder = TempDir::new().unwrap();
        let write = |name: &str, json: &Value| std::fs::write(folder.path().join(name), json.to_string()).unwrap();
        write("config.json", &read_json(data("small/config.json")));
        write("generation_config.json", &self.generation);
        let unprintable: Vec<u32> = (0..=0x20).chain(0x7F..=0xA0).chain([0xAD]).collect();
        let letter = |byte| {
            char::from_u32(unprintable.iter().position(|&b| b == byte).map_or(byte, |at| 256 + at as u32)).unwrap()
        };
        let vocab: Value = (0..256).map(|byte| (letter(byte).to_string(), byte)).collect();
        let special =
            "endoftext startoftranscript en de translate transcribe startoflm startofprev nospeech notimestamps";
        let special = special.split(' ').map(|name| format!("<|{name}|>")).zip(256..);
        if self.has_tokenizer_json {
            let added = special.map(|(content, id)| {
                json!({ "id": id, "content": content, "special": true, "single_word": false, "lstrip": false, "rstrip": false, "normalized": false })
            });
            let model = json!({ "type": "BPE", "vocab": vocab, "merges": [] });
            write("tokenizer.json", &json!({ "added_tokens": Value::from_iter(added), "model": model }));
        } else {
            write("vocab.json", &vocab);
            write("added_tokens.json", &special.collect());
            std::fs::write(folder.path().join("merges.txt"), "#version: 0.2\n").unwrap();
        }
        let index = self.save_weights(folder.path());
        if self.shards > 1 {
            write("model.safetensors.index.json", &json!({ "weight_map": index }));
        }
        folder
    }

    fn save_weights(&self, folder: &Path) -> Value {
        let original = std::fs::read(data("small/model.safetensors")).unwrap();
        let convert = |&bytes: &[u8; 2]| match (self.dtype, f16::from_le_bytes(bytes).to_f32()) {
            (Dtype::F32, value) => value.to_le_bytes().to_vec(),
            (Dtype::BF16, value) => bf16::from_f32(value).to_le_bytes().to_vec(),
            _ => bytes.to_vec(),
        };
        let tensors = SafeTensors::deserialize(&original).unwrap().tensors();
        let mut index = json!({});
        for (shard, tensors) in tensors.chunks(tensors.len().div_ceil(self.shards)).enumerate() {
            let file = if self.shards > 1 { format!("model-{shard}.safetensors") } else { "model.safetensors".into() };
            let bytes: Vec<Vec<u8>> =
                tensors.iter().map(|(_, view)| view.data().as_chunks().0.iter().flat_map(convert).collect()).collect();
            let views = tensors.iter().zip(&bytes).map(|((name, view), bytes)| {
                index[(self.rename)(name)] = file.clone().into();
                ((self.rename)(name), TensorView::new(self.dtype, view.shape().to_vec(), bytes).unwrap())
            });
            safetensors::serialize_to_file(views, None, &folder.join(&file)).unwrap();
        }
        index
    }
}

#[test]
fn whisper_tiny_computes_what_transformers_does_on_every_path() {
    for kernels in Kernels::available() {
        let model = load("openai/whisper-tiny", kernels.path()).unwrap();
        let (features, logits) = errors(&model, "tiny", Padding::Full);
        let tolerance = if kernels.path() == KernelPath::F32 { 0.005 } else { 1.5 };
        assert!(features < 1e-3 && logits < tolerance, "{kernels:?}: {features} {logits}");
        assert_eq!(model.revision.len(), 40);
    }
}

#[test]
fn every_layout_gives_the_same_logits() {
    let layouts = [
        Layout::default(),
        Layout { dtype: Dtype::F32, has_tokenizer_json: false, ..Layout::default() },
        Layout { dtype: Dtype::BF16, shards: 3, ..Layout::default() },
        Layout { rename: |name| name.replace("model.", ""), ..Layout::default() },
        Layout { rename: |name| name.replace("model.decoder.embed_tokens", "proj_out"), ..Layout::default() },
    ];
    for (number, layout) in layouts.iter().enumerate() {
        let (features, logits) = errors(&load(layout.save(), KernelPath::F32).unwrap(), "small", Padding::Full);
        assert!(features < 1e-3 && logits < 1e-3, "{number}: {features} {logits}");
    }
    let revision = |layout: &Layout| load(layout.save(), KernelPath::Auto).unwrap().revision;
    assert_eq!(revision(&layouts[0]), revision(&layouts[2]));
}

#[test]
fn lora_and_dora_adapters_give_the_logits_of_peft() {
    let base = Layout::default().save();
    for name in ["lora", "dora"] {
        let adapter = common::copy(&[&data(name)], &[]);
        common::set(&adapter.path().join("adapter_config.json"), "base_model_name_or_path", json!(base.path()));
        let model = load(&adapter, KernelPath::F32).unwrap();
        let logits = model.logits(&common::samples(40_000), &[257, 258, 261, 265, 104, 105], Padding::Full).concat();
        let theirs: Vec<f32> = serde_json::from_value(read_json(data("peft.json"))[name].take()).unwrap();
        common::assert_logits(&logits, 7, &theirs, KernelPath::F32, name);
    }
}

#[test]
fn distilled_and_english_only_models_decode_with_a_prompt_terms_and_beams() {
    // A distilled model keeps the alignment heads of its teacher.
    let distilled = json!({ "is_multilingual": true, "alignment_heads": [[25, 6]] });
    for (generation, has_tokenizer_json) in [(distilled, true), (json!({}), false)] {
        let folder = Layout { generation, has_tokenizer_json, ..Layout::default() }.save();
        let decoding = Decoding { beams: 10, max_new_tokens: Some(9), ..Decoding::default() };
        let whisper = Whisper::new(Arc::new(load(&folder, KernelPath::Auto).unwrap()), decoding);
        let request =
            |tag: &str| Request { language: Some(tag.into()), terms: vec!["Zoë".into()], prompt: "<|de|> é".into() };
        let pass = Pass { request: &request("en-GB"), prefix: &[], forbid_repeats: false };
        let decoded = whisper.decode(&samples(), pass).unwrap();
        assert_eq!((decoded.language.as_str(), decoded.ending), ("en", Ending::Limit));
        assert_eq!(whisper.check(&request("de")).is_ok(), has_tokenizer_json);
        assert!(whisper.check(&request("xx")).is_err());
    }
}

#[test]
fn a_broken_checkpoint_names_the_file_and_the_cause() {
    let broken = |file: &str, change: &dyn Fn(Vec<u8>) -> Option<Vec<u8>>| {
        let folder = Layout::default().save();
        let path = folder.path().join(file);
        change(std::fs::read(&path).unwrap())
            .map_or_else(|| std::fs::remove_file(&path), |bytes| std::fs::write(&path, bytes))
            .unwrap();
        load(&folder, KernelPath::Auto).err().unwrap()
    };
    let replace = |from: &'static str, to: &'static str| {
        move |bytes| Some(String::from_utf8(bytes).unwrap().replace(from, to).into_bytes())
    };
    let zeroed = |count: usize| move |bytes: Vec<u8>| Some([&bytes[..bytes.len() - count], &vec![0; count]].concat());
    let cases = [
        (broken("model.safetensors", &zeroed(10_000)), "is filled with zeros"),
        (broken("model.safetensors", &zeroed(400)), "is filled with zeros"),
        (broken("config.json", &replace("\"encoder_layers\":2", "\"encoder_layers\":1")), "2 of encoder.layers"),
        (
            broken("model.safetensors", &|bytes| Some(bytes[..50_000].to_vec())),
            "model.safetensors: it has 50000 of its",
        ),
        (broken("model.safetensors", &|_| Some(b"version https://git-lfs".to_vec())), "git lfs pull"),
        (broken("model.safetensors", &|_| None), "has no model.safetensors"),
        (broken("tokenizer.json", &|_| None), "has no tokenizer.json"),
        (broken("config.json", &replace("\"d_model\":16", "\"d_model\":16000000")), "config.json gives"),
        (broken("config.json", &replace("\"whisper\"", "\"wav2vec2\"")), "a wav2vec2 model"),
        (load("./no/such/folder", KernelPath::Auto).err().unwrap(), "no such folder"),
    ];
    cases.iter().for_each(|(message, wanted)| assert!(message.to_string().contains(wanted), "{message}"));
}

#[test]
fn a_fine_tune_decodes_in_its_own_language_and_task() {
    let decode = |mut generation: Value, language: Option<&str>, detect_language| {
        generation["is_multilingual"] = true.into();
        // So that random weights write words.
        generation["suppress_tokens"] = (0..=255_u8).filter(|byte| !byte.is_ascii_lowercase()).collect();
        let model = load(Layout { generation, ..Layout::default() }.save(), KernelPath::F32)?;
        let decoding = Decoding { max_new_tokens: Some(12), detect_language, ..Decoding::default() };
        let request = &Request { language: language.map(str::to_owned), ..Request::default() };
        let pass = Pass { request, prefix: &[], forbid_repeats: false };
        let decoded = Whisper::new(Arc::new(model), decoding).decode(&samples(), pass).unwrap();
        Ok::<_, Error>((decoded.language, decoded.words))
    };
    let [english, german] = ["en", "de"].map(|tag| decode(json!({}), Some(tag), false).unwrap());
    let detected = decode(json!({}), None, false).unwrap();
    assert_ne!(english.1, german.1);
    for (own, expected) in [
        (json!({ "language": "German" }), &german),
        (json!({ "language": "<|de|>", "task": "transcribe" }), &german),
        (json!({ "language": "en", "forced_decoder_ids": [[1, 259]] }), &english),
        (json!({ "forced_decoder_ids": [[1, 259], [2, 261]] }), &german),
        (json!({ "forced_decoder_ids": [[1, 258], [2, 261]] }), &english),
        (json!({ "forced_decoder_ids": [[1, null], [2, 261]] }), &detected),
    ] {
        assert_eq!(decode(own.clone(), None, false).unwrap(), *expected, "{own}");
        assert_eq!(decode(own.clone(), Some("en"), false).unwrap(), english, "{own}");
        assert_eq!(decode(own.clone(), None, true).unwrap(), detected, "{own}");
    }
    let translated = decode(json!({ "language": "de", "task": "translate" }), None, false).unwrap();
    assert_ne!(translated, german);
    assert_eq!(decode(json!({ "forced_decoder_ids": [[1, 259], [2, 260]] }), None, false).unwrap(), translated);
    for own in [json!({ "language": "hindi" }), json!({ "task": "summarise" })] {
        assert!(decode(own, None, false).unwrap_err().to_string().contains("generation_config.json: "));
    }
}
