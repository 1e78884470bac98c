//! Outcomes of voice commands, and the figures that follow from them.

use serde_json::{Value, json};

use crate::{Folder, assert_near};

const OUTCOMES: [&str; 8] = [
    "correct",
    "wrong_command",
    "missing_slot",
    "wrong_slot",
    "rejected",
    "no_response",
    "false_accept",
    "correctly_ignored",
];

pub(crate) fn outcomes(system: &Value) -> [u64; 8] {
    OUTCOMES.map(|outcome| system["outcomes"][outcome].as_u64().unwrap())
}

/// Rows as JSON Lines, with the ids t0, t1 and so on. A null is left out.
fn numbered(rows: impl IntoIterator<Item = Value>) -> String {
    let line = |(at, mut row): (usize, Value)| {
        row.as_object_mut()?.insert("id".into(), format!("t{at}").into());
        Some(format!("{row}\n"))
    };
    rows.into_iter().enumerate().filter_map(line).collect()
}

/// `labels.jsonl` and `system.jsonl`.
pub(crate) fn turns(pairs: impl IntoIterator<Item = (Value, Value)>) -> Folder {
    let (labels, predictions): (Vec<Value>, Vec<Value>) = pairs.into_iter().unzip();
    Folder::with(&[("labels.jsonl", &numbered(labels)), ("system.jsonl", &numbered(predictions))])
}

pub(crate) const RUN: &str = "commands labels.jsonl system.jsonl";

fn land() -> Value {
    json!({"intent": "land"})
}

fn moving(slots: Value) -> Value {
    json!({"intent": "move", "slots": slots})
}

fn ten_turns() -> Folder {
    let others = [json!({"intent": "take_off"}), json!({"intent": null}), Value::Null];
    turns(vec![land(); 7].into_iter().chain(others).map(|given| (land(), given)))
}

#[test]
fn each_rate_has_its_denominator_and_an_interval() {
    let system = ten_turns().system(RUN);
    assert_eq!(outcomes(&system), [7, 1, 0, 0, 1, 1, 0, 0]);
    for (outcome, rate) in [("correct", 0.7), ("wrong_command", 0.1), ("rejected", 0.1), ("no_response", 0.1)] {
        let found = &system["rates"][outcome];
        assert_eq!(
            [&found["rate"], &found["of"], &found["denominator"]],
            [&json!(rate), &json!(10), &json!("command_turns")]
        );
    }
    // Wilson's intervals for 7 and 0 of 10, from his formula.
    assert_near(&system["rates"]["correct"]["interval"][0], 0.3968, 1e-4);
    assert_near(&system["rates"]["correct"]["interval"][1], 0.8922, 1e-4);
    assert_near(&system["rates"]["wrong_slot"]["interval"][1], 0.2775, 1e-4);
    assert!(system["rates"]["false_accept"]["rate"].is_null() && system["slot_f1"].is_null());
}

#[test]
fn every_turn_has_one_outcome() {
    let meant = moving(json!({"direction": "left", "distance": 5}));
    let none = json!({"intent": null});
    let system = turns([
        (meant.clone(), moving(json!({"Distance": "Five", "direction": "left.", "speed": 2}))),
        (meant.clone(), land()),
        (meant.clone(), moving(json!({"direction": "left", "distance": null}))),
        (meant.clone(), moving(json!({"distance": -5}))),
        (land(), json!({"intent": "land", "decision": "rejected"})),
        (land(), Value::Null),
        (none.clone(), land()),
        (none.clone(), json!({"intent": "land", "decision": "rejected"})),
        (none, Value::Null),
    ])
    .system(RUN);
    assert_eq!(outcomes(&system), [1, 1, 1, 1, 1, 1, 1, 2]);
    assert_eq!([&system["command_turns"], &system["non_command_turns"], &system["extra_slots"]], [6, 3, 1]);
    assert_eq!([&system["rates"]["wrong_action"]["count"], &system["rates"]["wrong_action"]["of"]], [4, 9]);
    assert_eq!(system["intent_accuracy"], 0.5);
    assert_eq!(system["failures"][2], json!({"id": "t3", "outcome": "wrong_slot"}));
    let moves = json!({"intent": "move", "turns": 4, "right": 1, "predicted": {"land": 1, "move": 3}, "rejected": 0, "no_response": 0});
    assert_eq!(system["intents"][1], moves);
    let distance = ["right", "wrong", "missing", "extra"].map(|key| &system["slots"][0][key]);
    assert_eq!((&system["slots"][0]["name"], distance), (&json!("distance"), [1, 1, 2, 0].map(Value::from).each_ref()));
}

#[test]
fn the_success_rule_decides_and_is_in_the_signature() {
    let meant = json!({"intent": "move", "slots": {"direction": "up", "speed": 2}, "optional_slots": ["speed"]});
    let given = [
        json!({"direction": "up", "speed": 2}),
        json!({"direction": "up"}),
        json!({"direction": "up", "speed": 2, "height": 1}),
        json!({"direction": "down", "speed": 2}),
    ];
    let folder = turns(given.map(|slots| (meant.clone(), moving(slots))));
    for (rule, expected) in [("intent", [4, 0, 0, 0]), ("required-slots", [3, 0, 0, 1]), ("exact", [1, 0, 1, 2])] {
        let result = folder.json(&format!("{RUN} --success {rule}"));
        assert_eq!(outcomes(&result["systems"][0])[..4], expected, "{rule}");
        assert!(result["signature"].as_str().unwrap().contains(&format!("success:{rule}")));
    }
    assert_eq!(folder.json(RUN)["success"], "required-slots");
}

#[test]
fn values_compare_in_the_language_of_their_row() {
    let same = [("en", json!(5), "5.0"), ("en", json!(2.5), "two point five"), ("vi", json!(15), "mười lăm")];
    let decimals = [
        ("vi", json!(2.5), "2,5"),
        ("de", json!(1.125), "1,125"),
        ("ja", json!(2.5), "2.5"),
        ("de", json!(1.5), "1.50E+00"),
    ];
    let different = [("de", json!(1.125), "1125"), ("en", json!("+"), "#"), ("en", json!(15), "1.5")];
    let pair = |(lang, meant, given): (&str, Value, &str)| {
        (json!({"intent": "move", "slots": {"by": meant}, "lang": lang}), moving(json!({"by": given})))
    };
    assert_eq!(turns(same.clone().into_iter().chain(decimals).map(pair)).system(RUN)["failures"], json!([]));
    assert_eq!(turns(different.map(pair)).system(RUN)["outcomes"]["wrong_slot"], 3);
    assert_eq!(turns(same.map(pair)).system(&format!("{RUN} --normalize none"))["outcomes"]["wrong_slot"], 3);
}

#[test]
fn slu_f1_gives_partial_credit() {
    let folder = turns([(moving(json!({"to": ["red barn", "gate"]})), moving(json!({"to": ["gate", "red bar"]})))]);
    let system = folder.system(RUN);
    assert_eq!(system["slot_f1"], 0.5);
    // Four matches, at distances of 1/2 by word and 1/8 by character.
    assert_near(&system["slu_f1"], 4.0 / 4.625, 1e-6);
}

#[test]
fn a_threshold_trades_wrong_actions_for_rejections() {
    let given = |intent: &str, confidence: f64| json!({"intent": intent, "confidence": confidence});
    let folder = turns([
        (land(), given("land", 0.9)),
        (land(), given("land", 0.5)),
        (land(), given("take_off", 0.4)),
        (json!({"intent": null}), given("land", 0.3)),
    ]);
    let result = folder.json(&format!("{RUN} --reject-below 50%"));
    assert_eq!(outcomes(&result["systems"][0]), [2, 0, 0, 0, 1, 0, 0, 1]);
    assert!(result["signature"].as_str().unwrap().contains("reject-below:0.5"));
    let sweep = &result["systems"][0]["sweep"];
    let point = |at: usize| ["correct", "rejected", "wrong_action"].map(|key| sweep[at][key].as_u64().unwrap());
    assert_eq!([0, 31, 50, 51, 100].map(point), [[2, 0, 2], [2, 0, 1], [2, 1, 0], [1, 2, 0], [0, 3, 0]]);
}

#[test]
fn missing_predictions_and_the_gate() {
    let folder = ten_turns();
    let skipped = folder.system(&format!("{RUN} --missing skip"));
    assert_eq!([&skipped["command_turns"], &skipped["missing"], &skipped["outcomes"]["no_response"]], [9, 1, 0]);
    assert!(folder.refusal(&format!("{RUN} --missing error")).contains("line 10: system has no prediction for \"t9\""));
    let status = |limit: &str| folder.run(&format!("{RUN} --fail-above {limit}")).status.code();
    assert_eq!(["10%", "0.09"].map(status), [Some(0), Some(1)]);
}

#[test]
fn word_errors_stand_apart_from_outcomes() {
    let said = json!({"text": "land now", "intent": "land"});
    let given = |text: &str, intent: &str| (said.clone(), json!({"text": text, "intent": intent}));
    let mut pairs = vec![given("Land now.", "land"), (said.clone(), land())];
    pairs.extend(vec![given("land now", "stop"); 2].into_iter().chain(vec![given("land", "land"); 3]));
    pairs.extend(vec![given("hand out", "stop"); 4]);
    let words = &turns(pairs).system(RUN)["transcripts"];
    assert_eq!([&words["utterances"], &words["errors"], &words["ref_len"]], [10, 11, 20]);
    let cells = ["right_command_right", "right_command_wrong", "wrong_command_right", "wrong_command_wrong"];
    assert_eq!(cells.map(|cell| &words[format!("transcript_{cell}")]), [1, 2, 3, 4]);
    assert!(ten_turns().system(RUN).get("transcripts").is_none());
}

#[test]
fn latency_names_its_start_and_end() {
    let timed = |at: u32| {
        let label = json!({"intent": "land", "speech_start": 100 * at});
        (label, json!({"intent": "land", "decision_ready_ms": 100_000 * at + 10 * at}))
    };
    let expected = json!({"start": "speech_start", "end": "decision_ready", "turns": 100, "p50": 0.5, "p90": 0.9, "p95": 0.95, "p99": 0.99, "max": 1.0});
    assert_eq!(turns((1..=100).map(timed)).system(RUN)["latency"], json!([expected]));
    let backwards = turns([(land(), json!({"intent": "land", "audio_arrival": 2, "intent_ready": 1}))]);
    assert!(backwards.refusal(RUN).contains("line 1: in \"t0\", intent_ready is before audio_arrival"));
}

#[test]
fn slices_and_comparisons() {
    let folder = turns((0..60).map(|at| (land(), if at < 20 { json!({"intent": "stop"}) } else { land() })));
    let meta: String = (0..60).map(|at| format!("t{at},{}\n", if at < 30 { "wind" } else { "calm" })).collect();
    folder.write("meta.csv", &format!("id,noise\n{meta}"));
    let result = folder.json(&format!("{RUN} labels.jsonl --by noise --meta meta.csv"));
    let worst = &result["systems"][0]["slices"]["noise"][0];
    assert_eq!((&worst["value"], outcomes(worst)), (&json!("wind"), [10, 20, 0, 0, 0, 0, 0, 0]));
    for (pair, (measure, sign)) in
        result["comparisons"].as_array().unwrap().iter().zip([("correct", 1.0), ("wrong_action", -1.0)])
    {
        assert_eq!([&pair["measure"], &pair["a"], &pair["b"]], [measure, "system", "labels"]);
        assert_near(&pair["difference"], sign / 3.0, 1e-9);
        assert_near(&pair["p_value"], 0.0, 0.01);
    }
    assert_eq!(folder.json(&format!("{RUN} system.jsonl"))["comparisons"][0]["p_value"], 1.0);
    assert!(folder.refusal(&format!("{RUN} --by noise")).contains("there is no column \"noise\""));
}

#[test]
fn errors_that_bunch_by_speaker_widen_the_interval() {
    let width = |speaker_of: fn(u32) -> u32| {
        let turn = |at| {
            (json!({"intent": "land", "speaker": speaker_of(at)}), if at < 50 { json!({"intent": ""}) } else { land() })
        };
        let interval = &turns((0..200).map(turn)).system(RUN)["rates"]["correct"]["interval"];
        interval[1].as_f64().unwrap() - interval[0].as_f64().unwrap()
    };
    assert!(width(|at| at / 25) > 3.0 * width(|at| at % 8));
}

#[test]
fn both_reports_show_the_figures_and_keep_markup_as_text() {
    let markup = "<img src=x>\u{1b}[2J";
    let folder = turns([(land(), land()), (land(), json!({"intent": markup, "slots": {markup: markup}}))]);
    let printed = folder.printed(&format!("{RUN} --html report.html"));
    let page = folder.read("report.html");
    assert!(printed.contains("wrong command") && printed.contains("1 / 2") && !printed.contains('\u{1b}'));
    assert!(page.contains("system gets 50.00% of 2 commands right") && page.contains("img src=x"));
    assert!(!page.contains("<img") && page.matches("<script").count() == 1);
    assert!(folder.refusal(&format!("{RUN} --html labels.jsonl")).contains("one of the inputs"));
}
