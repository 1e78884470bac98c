//! The command as `--no-default-features` builds it.
#![cfg(not(any(feature = "transcribe", feature = "parquet", feature = "xlsx")))]

use std::process::{Command, Output};

fn run(arguments: &str) -> Output {
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");
    Command::new(env!("CARGO_BIN_EXE_misheard")).current_dir(examples).args(arguments.split(' ')).output().unwrap()
}

#[test]
fn it_scores_text() {
    let output = run("score clinic.csv --json");
    let summary: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(summary["systems"][0]["utterances"], 18);
}

#[test]
fn it_names_the_feature_that_a_command_or_a_format_needs() {
    let cases = [
        ("transcribe speech/dose.ogg --lang en", "transcribe"),
        ("correct clinic.csv --terms speech/terms.txt", "transcribe"),
        ("bench speech/plan.toml --out study", "bench"),
        ("serve --port 0", "serve"),
        ("label speech --port 0", "serve"),
        ("score clinic.csv --format parquet", "parquet"),
        ("score clinic.csv --format xlsx", "xlsx"),
    ];
    for (arguments, feature) in cases {
        let output = run(arguments);
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2), "{arguments}");
        assert!(message.contains(&format!("feature `{feature}`")), "{arguments}: {message}");
    }
}
