//! Agreement with the `hassil` package on the grammars and sentences that `hassil_cases.py` generates.

use std::process::Command;

use misheard_grammar::Grammar;
use serde::Deserialize;

use crate::decision;

#[derive(Deserialize)]
struct Generated {
    seed: u32,
    yaml: String,
    cases: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    text: String,
    best: Vec<String>,
    readings: Vec<String>,
}

#[test]
#[ignore = "needs python3 with hassil"]
fn exact_matches_are_hassils() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/grammar/hassil_cases.py");
    let output = Command::new("python3").arg(script).output().expect("python3 is on the path");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let mut texts = 0;
    let mut matched = 0;
    let mut same_choice = 0;
    let mut wrong = Vec::new();
    for line in String::from_utf8(output.stdout).unwrap().lines() {
        let Generated { seed, yaml, cases } = serde_json::from_str(line).unwrap();
        let grammar = Grammar::parse(&yaml, None).unwrap_or_else(|error| panic!("{error}\n{yaml}"));
        let mut matcher = grammar.matcher();
        for Case { text, best, readings } in cases {
            let ours = decision(&mut matcher, &text, 1.0);
            texts += 1;
            matched += usize::from(!best.is_empty());
            same_choice += usize::from(best.contains(&ours));
            if !best.is_empty() && !best.contains(&ours) {
                println!("seed {seed}: {text:?} is {ours}, where hassil prefers {}", best[0]);
            }
            if !(readings.contains(&ours) || (readings.is_empty() && ours == "-")) {
                wrong.push(format!("seed {seed}: {text:?} is {ours}, and in hassil {readings:?}"));
            }
        }
    }
    println!("{texts} texts, {matched} matched by hassil, {same_choice} with the same choice, {} differ", wrong.len());
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(matched > texts / 3 && matched < texts * 9 / 10, "both outcomes must be well tried");
    assert!(same_choice * 100 >= matched * 99, "hassil counts number words as template text, which seldom matters");
}
