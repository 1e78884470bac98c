//! The grammar crate through its public face.

mod confusable;
mod drone;
mod generated;
mod hassil;
mod margins;
mod nearest;
mod numbers;
mod reasons;
mod refusals;
mod syntax;
mod threshold;

use misheard_grammar::{Grammar, Matcher, Understood};

/// As in `move direction=left distance=5`.
fn shown(understood: &Understood) -> String {
    understood.slots.iter().fold(understood.intent.clone(), |text, (slot, value)| format!("{text} {slot}={value}"))
}

/// What `text` is taken for at a threshold, or `-` if it is rejected.
fn decision(matcher: &mut Matcher<'_>, text: &str, reject_below: f64) -> String {
    let accepted = matcher.understand(text).unwrap().filter(|understood| understood.confidence >= reject_below);
    accepted.as_ref().map_or("-".into(), shown)
}

#[track_caller]
fn assert_decisions(yaml: &str, reject_below: f64, cases: &[(&str, &str)]) {
    let grammar = Grammar::parse(yaml, None).unwrap();
    let mut matcher = grammar.matcher();
    let decided = cases.iter().map(|&(text, expected)| (text, expected, decision(&mut matcher, text, reject_below)));
    let wrong: Vec<_> = decided.filter(|case| case.1 != case.2).collect();
    assert!(wrong.is_empty(), "text, expected, found: {wrong:#?}");
}

/// A grammar whose one intent, `do`, has one sentence, on line 4.
fn one_sentence(template: &str, rest: &str) -> String {
    format!("intents:\n  do:\n    data:\n      - sentences: [{}]\n{rest}", serde_json::json!(template))
}
