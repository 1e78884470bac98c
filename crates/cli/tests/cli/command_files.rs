//! The files that `commands` reads: tables, SLURP's, transcripts with a grammar, and locks.

use std::path::Path;

use serde_json::json;

use crate::commands::{RUN, outcomes, turns};
use crate::{Folder, json_in};

const LABELS: &str = r#"{"id": "a", "intent": "move", "slots": {"direction": "up", "distance": 5}, "optional_slots": ["distance"]}
{"id": "b", "intent": "move", "slots": {"direction": "left", "distance": 2}}
{"id": "c", "intent": null, "slots": {}}
"#;
const GIVEN: &str = r#"{"id": "a", "intent": "move", "slots": {"direction": "up"}}
{"id": "b", "intent": "move", "slots": {"direction": "left", "distance": "three"}}
{"id": "c", "intent": null}
"#;
const EXPECTED: [u64; 8] = [1, 0, 0, 1, 0, 0, 0, 1];

#[test]
fn labels_in_any_usual_table_give_one_result() {
    let tables = [
        "id,intent,slot_direction,slot_distance,optional_slots\na,move,up,5,distance\nb,move,left,2,\nc,,,,\n",
        "\u{feff}Test set\r\n\r\nID;Intent;Slots.Direction;Slots.Distance;Optional\r\na;Move;up;5,0;Distance\r\n;;;;\r\nb;move;left;2,0;\r\nc;None;;;\r\nTotal;3;;;\r\n",
        "id,intent,slots,optional\na,move,direction=up; distance=5,distance\nb,move,\"{'direction': 'left', 'distance': 2}\",\nc,null,{},\n",
        "id,intent,direction,distance,noise,optional\na,move,up,5,low,distance\nb,move,left,2,low,\nc,,,,high,\n",
    ];
    for table in tables {
        let folder = Folder::with(&[("labels.csv", table), ("given.jsonl", GIVEN)]);
        assert_eq!(outcomes(&folder.system("commands labels.csv given.jsonl")), EXPECTED, "{table}");
    }
}

#[test]
fn columns_taken_as_slots_are_named_and_can_be_chosen() {
    let folder = Folder::with(&[
        ("labels.csv", "id,intent,distance,room\na,move,5,hall\n"),
        ("given.csv", "id,intent,distance,model\na,move,5,tiny\n"),
    ]);
    let result = folder.json("commands labels.csv given.csv");
    assert!(result["warnings"][0].as_str().unwrap().contains("Taken as slots: distance. Not taken: room."));
    assert_eq!(result["systems"][0]["outcomes"]["correct"], 1);
    let chosen = folder.system("commands labels.csv given.csv --slot-column distance,room");
    assert_eq!(chosen["outcomes"]["missing_slot"], 1);
    assert!(folder.refusal("commands labels.csv given.csv --slot-column speed").contains("no column \"speed\""));
}

#[test]
fn slurp_labels_are_judged_once_for_each_recording() {
    let sentence = json!({
        "slurp_id": 7, "sentence": "wake me at six", "intent": "set", "scenario": "alarm", "action": "set",
        "tokens": [{"surface": "wake"}, {"surface": "me"}, {"surface": "at"}, {"surface": "Six"}],
        "entities": [{"span": [3], "type": "time"}], "recordings": [{"file": "one.flac"}, {"file": "two.flac"}],
    });
    let given = |key: &str, id: &str| {
        json!({key: id, "scenario": "alarm", "action": "set", "entities": [{"type": "time", "filler": "six"}]})
            .to_string()
    };
    let folder = Folder::with(&[
        ("test.jsonl", &sentence.to_string()),
        ("heard.jsonl", &given("file", "two.flac")),
        ("read.jsonl", &given("slurp_id", "7")),
    ]);
    assert_eq!(outcomes(&folder.system("commands test.jsonl heard.jsonl --normalize none")), [1, 0, 0, 0, 0, 1, 0, 0]);
    assert_eq!(
        outcomes(&folder.system("commands test.jsonl read.jsonl --id-column slurp_id")),
        [1, 0, 0, 0, 0, 0, 0, 0]
    );
}

#[test]
fn bad_rows_are_refused_with_their_place() {
    let many = json!({"id": "a", "intent": "move", "slots": {"x": vec![1; 201]}}).to_string();
    let predictions = [
        (r#"{"id": "a", "intent": "move", "confidence": 87}"#, "line 2: the confidence is 87"),
        (r#"{"id": "a", "intent": "move", "decision": "maybe"}"#, "line 2: the decision is \"maybe\""),
        (r#"{"id": "a", "intent": ["move"]}"#, "line 2: the intent must be text"),
        (r#"{"id": "a", "intent": "move", "slots": "up"}"#, "line 2: \"up\" is not one slot"),
        (r#"{"id": "a", "intent": "move", "intent_ready": "noon"}"#, "line 2: intent_ready is noon"),
        (r#"{"intent": "move"}"#, "line 2: the row has no id"),
        (r#"{"id": "c", "intent": "move"}"#, "line 2: the id \"c\" is on line 1 too"),
        (&many, "line 2: a turn may have 200 slots"),
    ];
    let folder = Folder::with(&[("labels.jsonl", LABELS)]);
    for (row, cause) in predictions {
        folder.write("system.jsonl", &format!("{{\"id\": \"c\", \"intent\": null}}\n{row}\n"));
        assert!(folder.refusal(RUN).contains(&format!("system.jsonl, {cause}")), "{}", folder.refusal(RUN));
    }
    folder.write("system.jsonl", r#"{"id": "z", "intent": "move"}"#);
    assert!(folder.refusal(RUN).contains("share no id"));
    folder.write("system.jsonl", r#"{"id": "a", "text": "move up"}"#);
    assert!(folder.refusal(RUN).contains("for transcripts give --grammar"));

    let refusal = |label| turns([(label, json!({"intent": "move"}))]).refusal(RUN);
    assert!(refusal(json!({"intent": null, "slots": {"x": 1}})).contains("line 1: the label has slots and no intent"));
    assert!(
        refusal(json!({"intent": "move", "slots": {"x": 1}, "optional": ["y"]})).contains("\"y\" is marked optional")
    );
}

const GRAMMAR: &str = "language: en
intents:
  move:
    data:
      - sentences: ['move {direction} [{1..9:distance} meters]']
lists:
  direction:
    values: [up, left]
";

#[test]
fn a_grammar_understands_transcripts_in_any_format() {
    let cue = |text: &str| format!("1\n00:00:00,000 --> 00:00:01,000\n{text}\n");
    let folder = Folder::with(&[
        ("labels.jsonl", LABELS),
        ("grammar.yaml", GRAMMAR),
        ("kaldi.txt", "b move left three meters\na Move up!\nc lovely weather today\n"),
        (
            "table.csv",
            "id,text,speech_start,intent_ready\na,move up,0,1\nb,move left 3 meters,1,3\nc,,3,6\nd,move up,7,8\n",
        ),
    ]);
    std::fs::create_dir(folder.path().join("cues")).unwrap();
    for (id, text) in [("a", "move up"), ("b", "move left 3 meters"), ("c", "lovely weather today")] {
        folder.write(&format!("cues/{id}.srt"), &cue(text));
    }
    let run = |files: &str| folder.system(&format!("commands labels.jsonl {files} --grammar grammar.yaml"));
    for files in ["kaldi.txt --hyp-format kaldi", "table.csv", "cues"] {
        assert_eq!(outcomes(&run(files)), EXPECTED, "{files}");
    }
    let timed = run("table.csv");
    assert_eq!((&timed["latency"][0]["p50"], &timed["extra"]), (&json!(2.0), &json!(1)));
    folder.write("grammar.yaml", &GRAMMAR.replace("{direction}", "{way}"));
    assert!(folder.refusal("commands labels.jsonl table.csv --grammar grammar.yaml").contains("grammar.yaml"));
}

#[test]
fn the_drone_example_shows_every_outcome_in_both_languages() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/drone");
    for lang in ["en", "vi"] {
        let run = |heard: &str| {
            let result =
                json_in(&folder, &format!("commands labels-{lang}.jsonl {heard}-{lang}.jsonl --grammar {lang}.yaml"));
            outcomes(&result["systems"][0])
        };
        assert_eq!(run("labels"), [24, 0, 0, 0, 0, 0, 0, 8], "{lang}: the grammar understands what was said");
        assert_eq!(run("transcripts"), [18, 1, 1, 1, 2, 1, 1, 7], "{lang}");
    }
}

#[test]
fn frozen_labels_and_their_rule_cannot_change_unnoticed() {
    let folder = Folder::with(&[("labels.jsonl", LABELS), ("system.jsonl", GIVEN)]);
    assert!(folder.json(RUN)["frozen"].is_null() && folder.printed(RUN).contains("not frozen"));
    folder.printed("freeze labels.jsonl --success exact");
    let result = folder.json(RUN);
    assert_eq!([&result["success"], &result["frozen"]["rule"]], ["exact", "exact"]);
    assert!(folder.printed(&format!("{RUN} --html page.html")).contains("were frozen on"));
    assert!(folder.read("page.html").contains("were frozen on"));
    assert!(
        folder.refusal(&format!("{RUN} --success intent")).contains("the success rule was exact, and is now intent")
    );

    let relaid = LABELS.replace(r#""direction": "left", "distance": 2"#, r#""distance":2.0,"direction":"left""#);
    folder.write("labels.jsonl", &Vec::from_iter(relaid.lines().rev()).join("\r\n"));
    assert_eq!(folder.json(RUN)["frozen"], result["frozen"]);

    let edits = [("\"distance\": 2", "\"distance\": 3", "b"), ("[\"distance\"]", "[]", "a"), ("null", "\"land\"", "c")];
    for (from, to, id) in edits {
        folder.write("labels.jsonl", &LABELS.replace(from, to));
        assert!(folder.refusal(RUN).contains(&format!("1 row changed: {id}")), "{from}");
    }
    folder.printed("freeze labels.jsonl");
    let again = folder.json(RUN);
    assert_eq!((&again["frozen"]["revision"], &again["success"]), (&json!(2), &json!("exact")));
}

#[test]
fn one_lock_serves_both_score_and_commands() {
    let said =
        |text: &str| turns([(json!({"text": text, "intent": "land"}), json!({"text": "land", "intent": "land"}))]);
    let folder = said("land now");
    folder.printed("freeze labels.jsonl");
    let runs = [RUN, "score labels.jsonl system.jsonl"];
    assert!(runs.iter().all(|run| folder.json(run)["frozen"].is_object()));
    folder.write("labels.jsonl", &said("land").read("labels.jsonl"));
    assert!(runs.iter().all(|run| folder.refusal(run).contains("1 row changed: t0")));
}
