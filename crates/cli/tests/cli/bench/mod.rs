//! `misheard bench`, on the example speech.

mod blame;
mod commands;
mod mock;
mod plans;
mod readings;
mod repeating;
mod studies;
mod systems;
mod unlabelled;
mod workers;

use serde_json::Value;

use super::{Folder, lines_of_json};

const SPEECH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/speech");
const BENCH: &str = "bench plan.toml --out study";
const TINY: &str = "[[system]]\nmodel = 'openai/whisper-tiny'\n";
/// Prints the reference, and logs each call.
const PARROT: &str = "echo \"$MISHEARD_ID\" >> calls\ngrep \"\\\"$MISHEARD_ID\\\"\" manifest.jsonl | sed 's/.*\"text\": \"//; s/\"}//'\n";
const PARROT_SYSTEM: &str = "[[system]]\nname = 'parrot'\ncommand = ['sh', 'parrot.sh', '{audio}']\n";

/// A copy of the example speech, with a plan whose first two lines are given here.
fn with_plan(rest: &str) -> Folder {
    let folder = Folder::with(&[("parrot.sh", PARROT)]);
    for file in std::fs::read_dir(SPEECH).unwrap().flatten() {
        std::fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    set_plan(&folder, rest);
    folder
}

fn set_plan(folder: &Folder, rest: &str) {
    folder.write("plan.toml", &format!("set = 'manifest.jsonl'\nlang = 'en'\n{rest}"));
}

fn references() -> Vec<Value> {
    lines_of_json(&std::fs::read_to_string(format!("{SPEECH}/manifest.jsonl")).unwrap())
}

/// A system's score in a condition.
fn score(summary: &Value, condition: usize, system: usize) -> &Value {
    &summary["conditions"][condition]["score"]["systems"][system]
}

/// The kinds of its failures there, row by row.
fn failures(summary: &Value, condition: usize, system: usize) -> Vec<&str> {
    let rows = summary["conditions"][condition]["systems"][system]["failures"].as_array().unwrap();
    rows.iter().map(|row| row["kind"].as_str().unwrap()).collect()
}
