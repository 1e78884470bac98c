//! What the tests of each family share. `scripts/fixtures/families_reference.py` makes the same samples.
#![allow(dead_code)]

use std::f64::consts::TAU;
use std::fs;
use std::path::Path;

use misheard_kernels::Path as KernelPath;
use tempfile::TempDir;

pub fn samples(count: usize) -> Vec<f32> {
    let sample = |at: usize| {
        let time = at as f64 / 16e3;
        let tone = 0.3 * (TAU * (200.0 + 700.0 * time) * time).sin() * (TAU * 3.0 * time).sin();
        (tone + ((at * at * 7919 % 10_007) as f64 / 10_007.0 - 0.4) / 20.0) as f32
    };
    (0..count).map(sample).collect()
}

/// Holds every `step`th of `ours` to `theirs`. Narrow random layers magnify the rounding of single frames, so a quantised
/// path is held by its median difference, which is about 1 for unrelated logits.
#[track_caller]
pub fn assert_logits(ours: &[f32], step: usize, theirs: &[f32], path: KernelPath, name: &str) {
    assert_eq!(ours.len().div_ceil(step), theirs.len());
    let mut differences = Vec::from_iter(ours.iter().step_by(step).zip(theirs).map(|(a, b)| (a - b).abs()));
    differences.sort_by(f32::total_cmp);
    let largest = differences[differences.len() - 1];
    let median = differences[differences.len() / 2];
    let is_close = if path == KernelPath::F32 { largest < 1e-3 } else { median < 0.25 && largest.is_finite() };
    assert!(is_close, "{name} on {path}: median {median}, largest {largest}");
}

/// A copy of the files of `folders`, but for those named in `left_out`.
pub fn copy(folders: &[&Path], left_out: &[&str]) -> TempDir {
    let copy = TempDir::new().unwrap();
    for entry in folders.iter().flat_map(|folder| folder.read_dir().unwrap().flatten()) {
        if !left_out.iter().any(|&name| entry.file_name() == name) {
            fs::copy(entry.path(), copy.path().join(entry.file_name())).unwrap();
        }
    }
    copy
}

/// Sets a value of a JSON file, by a path such as `encoder_config/hidden_size`.
pub fn set(file: &Path, key: &str, value: serde_json::Value) {
    let mut json: serde_json::Value = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
    *key.split('/').fold(&mut json, |json, part| &mut json[part]) = value;
    fs::write(file, json.to_string()).unwrap();
}
