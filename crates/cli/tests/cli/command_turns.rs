//! Why each turn came out as it did, and trying single sentences.

use serde_json::{Value, json};

use crate::Folder;
use crate::commands::{RUN, outcomes, turns};

pub(crate) const MOTORS: &str = "language: vi
intents:
  motor_off: {data: [{sentences: [tắt động cơ]}]}
  motor_on: {data: [{sentences: [bật động cơ]}]}
";
pub(crate) const WITH_GRAMMAR: &str = "commands labels.jsonl system.jsonl --grammar motors.yaml";

pub(crate) fn motors() -> Folder {
    let off = json!({"text": "tắt động cơ", "intent": "motor_off"});
    let transcripts = ["tắt động cơ", "tắc động cơ", "bắt động cơ", "bật động cơ", "tắt động", "trời đẹp", ""];
    let commands = transcripts.map(|text| (off.clone(), json!({"text": text})));
    let others = [(off.clone(), Value::Null), (json!({"intent": null}), json!({"text": "ai tắt động cơ"}))];
    let folder = turns(commands.into_iter().chain(others));
    folder.write("motors.yaml", MOTORS);
    folder
}

fn column<'a>(rows: &'a Value, key: &str) -> Vec<&'a str> {
    rows.as_array().unwrap().iter().map(|row| row[key].as_str().unwrap()).collect()
}

#[test]
fn each_turn_has_its_transcript_match_confidence_and_reason() {
    let folder = motors();
    let system = folder.system(&format!("{WITH_GRAMMAR} --reject-below 0.95 --out run"));
    let reasons =
        "exact_match below_threshold ambiguous other_intent no_match no_match empty_transcript no_response blocked";
    assert_eq!(column(&system["turns"], "reason").join(" "), reasons);
    let doubted = &system["turns"][1];
    assert_eq!(doubted["match"], json!({"intent": "motor_off", "slots": {}}));
    assert_eq!([&doubted["reference"], &doubted["transcript"]], ["tắt động cơ", "tắc động cơ"]);
    assert_eq!(doubted["confidence"], 0.887);
    assert!(doubted["detail"].as_str().unwrap().ends_with("Accepted, it would have been correct."));

    let saved = Vec::from_iter(folder.read("run/turns.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()));
    let mut expected = system["turns"].as_array().unwrap().clone();
    expected.iter_mut().for_each(|turn| turn["system"] = "system".into());
    assert_eq!(Value::Array(saved), Value::Array(expected));
}

#[test]
fn the_terminal_lists_as_many_turns_as_are_asked_for() {
    let folder = motors();
    let listed = |flags: &str| folder.printed(&format!("{WITH_GRAMMAR}{flags}")).matches("\n  reason  ").count();
    assert_eq!(["", " --turns failed", " --turns all"].map(listed), [5, 6, 9]);
    let turn = "t3: wrong command
  reference   tắt động cơ
  transcript  bật động cơ
  label       motor_off
  match       motor_on, confidence 1
  reason      other intent. The intent is motor_on, not motor_off.";
    assert!(folder.printed(WITH_GRAMMAR).contains(turn));
}

#[test]
fn a_value_under_the_wrong_slot_is_told_from_a_missing_one() {
    let moving = |slots: Value| json!({"intent": "move", "slots": slots});
    let given = [
        json!({"speed": 2}),
        json!({"speed": 2, "height": "five"}),
        json!({"speed": 5, "distance": 2}),
        json!({"speed": 2, "height": 7}),
        json!({"speed": 2, "distance": 7}),
        json!({"speed": 2, "distance": 5, "height": 5}),
    ];
    let folder = turns(given.map(|slots| (moving(json!({"distance": 5, "speed": 2})), moving(slots))));
    let system = folder.system(RUN);
    let reasons =
        ["missing_value", "misplaced_value", "misplaced_value", "missing_value", "wrong_value", "as_labelled"];
    assert_eq!(column(&system["turns"], "reason"), reasons);
    assert_eq!(outcomes(&system)[..4], [1, 0, 2, 3]);
    assert_eq!(system["turns"][1]["detail"], "The distance \"5\" was given as height.");
    assert_eq!(system["turns"][1]["match"]["slots"], json!({"speed": 2, "height": "five"}));
    assert_eq!((&system["slots"][0]["name"], &system["slots"][0]["misplaced"]), (&json!("distance"), &json!(2)));
    assert_eq!(folder.system(&format!("{RUN} --success exact"))["turns"][5]["reason"], "extra_slot");
}

#[test]
fn a_system_s_own_rejections_are_told_apart() {
    let given = [json!({"intent": null}), json!({"intent": "land", "decision": "rejected", "confidence": 0.1})];
    let system =
        turns(given.map(|given| (json!({"intent": "land"}), given))).system(&format!("{RUN} --reject-below 0.5"));
    assert_eq!(column(&system["turns"], "reason"), ["no_intent", "rejected_by_system"]);
}

#[test]
fn confusable_sentences_are_warned_of() {
    let result = motors().json(WITH_GRAMMAR);
    let warning = "one slip would confuse sentences of the grammar\n  \"bật động cơ\" is motor_on, and \"tắt động cơ\" is motor_off";
    assert!(result["warnings"].as_array().unwrap().contains(&json!(warning)), "{}", result["warnings"]);
    assert_eq!(column(&result["confusable"]["pairs"], "slip"), ["letter"]);
}

#[test]
fn a_sentence_can_be_tried_with_no_files() {
    let folder = Folder::with(&[("g.yaml", "intents: {take_off: {data: [{sentences: [take off]}]}}")]);
    let tried = &folder.json("commands --grammar g.yaml --try takeoff --try land")["sentences"];
    assert_eq!(column(tried, "reason"), ["repaired", "no_match"]);
    assert_eq!([&tried[0]["accepted"], &tried[1]["accepted"]], [true, false]);
    let printed = folder.printed("commands --grammar g.yaml --try takeoff --reject-below 0.99");
    assert!(
        printed
            .starts_with("takeoff: rejected\n  match       take_off, confidence 0.925\n  reason      below threshold.")
    );
    assert!(folder.refusal("commands --try land").contains("--grammar"));
    assert!(folder.refusal("commands --grammar g.yaml --try take off").contains("cannot be used with"));
}
