//! Runs the binary as a user does.

mod analysis;
mod audit;
mod bench;
mod command_files;
mod command_thresholds;
mod command_turns;
mod commands;
mod contamination;
mod corpora;
mod correcting;
mod correcting_corpora;
mod families;
mod fingerprints;
mod freezing;
mod gates;
mod help;
mod intervals;
mod limits;
mod peers;
mod python_keywords;
mod readings;
mod reference_pages;
mod sampling;
mod saved_runs;
mod scoring;
mod severity;
mod shards;
mod slices;
mod splitting;
mod switches;
mod terminal_reports;
mod transcribing;
mod trends;

use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

/// A folder to run in.
struct Folder(tempfile::TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    /// `rows.csv` with these rows under the header `reference,hypothesis`.
    fn with_pairs(rows: &str) -> Self {
        Self::with(&[("rows.csv", &format!("reference,hypothesis\n{rows}\n"))])
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path().join(name)).unwrap()
    }

    fn run(&self, arguments: &str) -> Output {
        command(self.path(), arguments).output().unwrap()
    }

    fn json(&self, arguments: &str) -> Value {
        json_in(self.path(), arguments)
    }

    fn printed(&self, arguments: &str) -> String {
        let output = self.run(arguments);
        assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn system(&self, arguments: &str) -> Value {
        self.json(arguments)["systems"][0].take()
    }

    /// The message of a run that must be refused.
    fn refusal(&self, arguments: &str) -> String {
        let output = self.run(arguments);
        assert_eq!(output.status.code(), Some(2), "{arguments}");
        String::from_utf8(output.stderr).unwrap()
    }
}

fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_misheard"));
    command.current_dir(folder).args(arguments.split_whitespace());
    command
}

fn json_in(folder: &Path, arguments: &str) -> Value {
    let output = command(folder, arguments).arg("--json").output().unwrap();
    assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// Holds a generated file of the repository to `text`. With `UPDATE` set, it writes the file first.
#[track_caller]
fn assert_generated(file: &str, text: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(file);
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(&path, text).unwrap();
    }
    let committed = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    assert!(committed == text, "{file} is stale; run: UPDATE=1 cargo test -p misheard-cli {test}");
}

/// N, S, D and I.
fn counts(system: &Value) -> [u64; 4] {
    ["ref_len", "substitutions", "deletions", "insertions"].map(|key| system[key].as_u64().unwrap())
}

#[track_caller]
fn assert_near(value: &Value, expected: f64, tolerance: f64) {
    assert!((value.as_f64().unwrap() - expected).abs() <= tolerance, "{value} is not within {tolerance} of {expected}");
}

fn lines_of_json(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
