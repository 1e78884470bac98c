//! Choosing a threshold for a target, freezing it with the grammar, and comparing saved runs.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::command_turns::{MOTORS, WITH_GRAMMAR, motors};
use crate::commands::{RUN, turns};
use crate::{Folder, assert_near};

const TARGET: &str = "commands labels.jsonl system.jsonl --wrong-action-target 1% --by speaker";

/// Turn `at` has one of twenty speakers, and the intent and confidence that `given` gives it.
fn landings(count: usize, given: impl Fn(usize) -> (&'static str, f64)) -> Folder {
    turns((0..count).map(|at| {
        let (intent, confidence) = given(at);
        (
            json!({"intent": "land", "speaker": format!("s{}", at % 20)}),
            json!({"intent": intent, "confidence": confidence}),
        )
    }))
}

/// A tenth of each speaker's turns are wrong at 0.6, and a tenth are right at 0.5.
fn usual(at: usize) -> (&'static str, f64) {
    match at / 20 % 10 {
        0 => ("take_off", 0.6),
        1 => ("land", 0.5),
        _ => ("land", 0.9),
    }
}

fn speakers_of(system: &Value, half: &str) -> BTreeSet<String> {
    let turns = system["turns"].as_array().unwrap().iter().filter(|turn| turn["half"] == half);
    turns.map(|turn| turn["columns"]["speaker"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn the_threshold_is_chosen_on_some_speakers_and_reported_on_the_others() {
    let system = landings(1000, usual).system(TARGET);
    let chosen = &system["threshold"];
    assert_eq!([&chosen["verdict"], &chosen["chosen_by"], &chosen["split_by"]], ["met", "interval", "speakers"]);
    assert_eq!([&chosen["reject_below"], &chosen["held_out"]["correct"]["rate"]], [0.61, 0.8]);
    assert_eq!([&chosen["held_out"]["wrong_action"]["count"], &chosen["held_out"]["wrong_action"]["of"]], [0, 500]);
    let [tuning, held_out] = ["tuning", "held_out"].map(|half| speakers_of(&system, half));
    assert!(tuning.len() == 10 && held_out.len() == 10 && tuning.is_disjoint(&held_out));

    // Sure mistakes by the held-out speakers must show in the report, and must not move the threshold.
    let is_held_out = |at: usize| held_out.contains(&format!("s{}", at % 20));
    let worse = landings(1000, |at| if is_held_out(at) && at < 100 { ("take_off", 0.7) } else { usual(at) });
    let chosen = &worse.system(TARGET)["threshold"];
    assert_eq!((&chosen["reject_below"], &chosen["verdict"]), (&json!(0.61), &json!("missed")));
    let one_worse =
        landings(1000, |at| if is_held_out(at) && at < 20 && at % 3 == 0 { ("take_off", 0.7) } else { usual(at) });
    assert_eq!(one_worse.system(TARGET)["threshold"]["verdict"], "not_shown");
}

#[test]
fn no_wrong_action_in_44_turns_does_not_show_the_target() {
    let folder = turns(vec![(json!({"intent": "land"}), json!({"intent": "land", "confidence": 0.9})); 88]);
    let arguments = format!("{RUN} --wrong-action-target 1%");
    let chosen = &folder.system(&arguments)["threshold"];
    assert_eq!([&chosen["verdict"], &chosen["chosen_by"], &chosen["split_by"]], ["too_few_turns", "rate", "rows"]);
    assert_eq!([&chosen["turns_needed"], &chosen["held_out"]["wrong_action"]["of"]], [381, 44]);
    assert_near(&chosen["held_out"]["wrong_action"]["interval"][1], 0.0803, 1e-4);
    assert!(folder.printed(&arguments).contains("The set is too small to show the target"));
    let gated = folder.run(&format!("{RUN} --fail-above 1%"));
    assert!(gated.status.success() && String::from_utf8_lossy(&gated.stderr).contains("takes at least 381 turns"));
    assert!(folder.refusal(&format!("{RUN} --wrong-action-target 0")).contains("above 0"));
}

#[test]
fn rejecting_everything_is_no_way_to_reach_a_target() {
    let folder = landings(1000, |at| if at < 100 { ("take_off", 0.9) } else { ("land", 0.9) });
    let chosen = &folder.system(TARGET)["threshold"];
    assert_eq!((&chosen["verdict"], &chosen["reject_below"]), (&json!("unreachable"), &Value::Null));
    assert!(
        landings(200, |at| if at < 20 { ("take_off", 0.9) } else { ("land", 0.9) })
            .printed(TARGET)
            .contains("too small")
    );
    let one = turns([(json!({"intent": "land"}), json!({"intent": "land"}))]);
    assert_eq!(one.system(&format!("{RUN} --wrong-action-target 1%"))["threshold"]["verdict"], "too_few_turns");
}

#[test]
fn a_lock_holds_the_grammar_and_the_threshold() {
    let folder = motors();
    let plain = folder.json("freeze labels.jsonl");
    assert!(folder.read("labels.jsonl.lock").contains("\"version\": 1"));
    let held = folder.json("freeze labels.jsonl --grammar motors.yaml --reject-below 0.95");
    assert_ne!(plain["frozen"]["digest"], held["frozen"]["digest"]);
    assert_eq!(folder.json("freeze labels.jsonl")["written"], false);

    folder.write("motors.yaml", &format!("# Comments are no change.\n{MOTORS}"));
    let result = folder.json(WITH_GRAMMAR);
    assert_eq!([&result["reject_below"], &result["frozen"]["reject_below"]], [0.95, 0.95]);
    assert_eq!(result["systems"][0]["turns"][1]["reason"], "below_threshold");
    assert!(
        folder
            .refusal(&format!("{WITH_GRAMMAR} --reject-below 0.7"))
            .contains("the threshold was 0.95, and is now 0.7")
    );
    assert!(folder.refusal("commands labels.jsonl labels.jsonl").contains("a grammar was frozen, and none is given"));
    folder.write("motors.yaml", &MOTORS.replace("[tắt động cơ]", "[tắt động cơ, tắt máy]"));
    assert!(folder.refusal(WITH_GRAMMAR).contains("the grammar is not the one that was frozen"));
    folder.json("freeze labels.jsonl --grammar motors.yaml");
    let frozen = &folder.json(WITH_GRAMMAR)["frozen"];
    assert_eq!((&frozen["revision"], &frozen["reject_below"]), (&json!(3), &json!(0.95)));
}

#[test]
fn locks_of_version_2_and_saved_runs_of_version_1_stay_valid() {
    let folder = motors();
    let fixture =
        |name: &str| std::fs::read_to_string(format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    folder.write("labels.jsonl.lock", &fixture("lock-2/labels.jsonl.lock"));
    assert_eq!(folder.json(&format!("{WITH_GRAMMAR} --out new"))["reject_below"], 0.95);
    std::fs::create_dir(folder.path().join("old")).unwrap();
    let saved = &fixture("commands-out-1/commands.json");
    folder.write("old/commands.json", saved);
    assert_eq!(folder.json("compare old old")["commands"]["systems"][0]["wrong_action"]["count"], 1);
    let [old, new] =
        [saved, &folder.read("new/commands.json")].map(|text| serde_json::from_str::<Value>(text).unwrap());
    assert_eq!(old["labels"], new["labels"]);
}

#[test]
fn saved_runs_are_compared_and_gated() {
    let folder = landings(1000, usual);
    folder.json(&format!("{RUN} --reject-below 0.7 --out strict"));
    folder.json(&format!("{RUN} --reject-below 0.55 --out loose"));
    let status = |runs: &str| folder.run(&format!("compare {runs} --fail-if-worse 1%")).status.code().unwrap();
    assert_eq!(["strict loose", "loose strict", "strict strict"].map(status), [1, 0, 0]);
    let compared = &folder.json("compare strict loose")["commands"];
    assert_eq!([&compared["comparisons"][0]["difference"], &compared["comparisons"][1]["difference"]], [0.0, 0.1]);

    folder.json(&format!("{RUN} --success intent --out other"));
    assert!(folder.refusal("compare strict other").contains("other rules"));
    assert!(folder.refusal(&format!("{RUN} --out .")).contains("holds other files"));
}

#[test]
fn a_run_cannot_pass_the_gate_by_leaving_turns_out() {
    let folder = landings(100, usual);
    folder.json(&format!("{RUN} --missing skip --out whole"));
    folder.write("system.jsonl", &Vec::from_iter(folder.read("system.jsonl").lines().skip(20)).join("\n"));
    folder.json(&format!("{RUN} --missing skip --out part"));
    let compared = &folder.json("compare whole part")["commands"];
    assert_eq!((&compared["systems"][1]["correct"]["of"], &compared["changes"][0]["fixed"]), (&json!(80), &json!([])));
    let gated = folder.run("compare whole part --fail-if-worse 1%");
    assert!(gated.status.code() == Some(1) && String::from_utf8_lossy(&gated.stderr).contains("leaves out 20 turns"));
}
