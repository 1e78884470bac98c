//! Blame and `compare` for sets of commands.

use serde_json::{Value, json};

use super::{BENCH, with_plan};
use crate::Folder;

const GRAMMAR: &str = "language: en
intents:
  light:
    data:
      - sentences: ['turn on the {room} light']
lists:
  room:
    values: [kitchen, hall]
";

/// Each turn has an id and these further keys, and asks for the kitchen's light. The system is stored outputs.
fn with_turns(turns: &[(&str, Value)], keys: &str) -> Folder {
    let folder = with_plan("");
    let label = |(id, more): &(&str, Value)| {
        let mut label = json!({ "id": id, "audio": "dose.ogg", "intent": "light", "slots": { "room": "kitchen" } });
        label.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        format!("{label}\n")
    };
    folder.write("labels.jsonl", &String::from_iter(turns.iter().map(label)));
    folder.write("grammar.yaml", GRAMMAR);
    folder.write("plan.toml", &format!("set = 'labels.jsonl'\n{keys}"));
    folder
}

fn blamed(blame: &Value) -> Value {
    blame.as_array().unwrap().iter().map(|it| (it["cause"].as_str().unwrap().to_owned(), it["rows"].clone())).collect()
}

#[test]
fn without_references_the_slots_are_the_evidence_and_a_condition_gets_what_it_adds() {
    let ids = ["right", "lost", "unmatched", "failed", "noisy"];
    let plan = "grammar = 'grammar.yaml'\n[[system]]\noutputs = { clean = 'clean.csv', telephone = 'phone.csv' }\n\
        [[condition]]\n[[condition]]\ntelephone = true";
    let folder = with_turns(&ids.map(|id| (id, json!({}))), plan);
    let said =
        "id,text\nright,turn on the kitchen light\nlost,turn on the chicken light\nunmatched,kitchen light please\n";
    folder.write("clean.csv", &format!("{said}noisy,turn on the kitchen light\n"));
    folder.write("phone.csv", &format!("{said}noisy,turn on the hall light\n"));
    let summary = folder.json(BENCH);
    let expected = json!({
        "failure": ["telephone/failed"], "narrow_band": ["telephone/noisy"], "recognition": ["telephone/lost"],
        "no_match": ["telephone/unmatched"],
    });
    assert_eq!(blamed(&summary["conditions"][1]["systems"][0]["command_blame"]), expected);
    let all =
        summary["systems"][0]["command_blame"].as_array().unwrap().iter().map(|it| it["errors"].as_u64().unwrap());
    let wrong = summary["overall"]["commands"]["systems"][0]["failures"].as_array().unwrap().len() as u64;
    assert_eq!((all.sum::<u64>(), wrong), (7, 7));
    assert!(folder.printed(BENCH).contains("What is to blame for commands"));
}

#[test]
fn with_references_the_grammar_is_told_from_the_recogniser() {
    let text = |text: &str| json!({ "text": text });
    let turns = [("words", text("turn on the kitchen light")), ("rule", text("kitchen light please"))];
    let folder = with_turns(&turns, "grammar = 'grammar.yaml'\n[[system]]\noutputs = 'out.csv'");
    folder.write("out.csv", "id,text\nwords,turn on the hall light\nrule,kitchen light peas\n");
    let blame = blamed(&folder.json(BENCH)["systems"][0]["command_blame"]);
    assert_eq!(blame, json!({ "recognition": ["words"], "understanding": ["rule"] }));
    let both = folder.json("compare study study/runs/clean");
    assert_eq!([&both["systems"][1]["errors"], &both["commands"]["systems"][1]["correct"]["of"]], [2, 2]);

    // The same folder serves when the references go, and when they come back.
    let labels = folder.read("labels.jsonl");
    for labels in [labels.replace("\"text\"", "\"note\""), labels] {
        folder.write("labels.jsonl", &labels);
        folder.json(BENCH);
        assert_eq!(folder.json("compare study study/runs/clean").get("systems").is_some(), labels.contains("\"text\""));
    }
}

#[test]
fn two_benches_of_commands_compare_turn_by_turn() {
    let ids = Vec::from_iter((0..30).map(|number| format!("t{number:02}")));
    let turns = Vec::from_iter(ids.iter().map(|id| (id.as_str(), json!({}))));
    let folder = with_turns(&turns, "reject_below = 0.5\n[[system]]\noutputs = 'out.jsonl'");
    let run = |out: &str, unsure: std::ops::Range<usize>| {
        let row = |(at, id): (usize, &String)| {
            let confidence = if unsure.contains(&at) { 0.1 } else { 0.9 };
            format!(
                "{}\n",
                json!({ "id": id, "intent": "light", "slots": { "room": "kitchen" }, "confidence": confidence })
            )
        };
        folder.write("out.jsonl", &String::from_iter(ids.iter().enumerate().map(row)));
        folder.json(&format!("bench plan.toml --out {out}"))
    };
    assert_eq!(blamed(&run("old", 0..1)["systems"][0]["command_blame"]), json!({ "threshold": ["t00"] }));
    run("near", 1..3);
    run("worse", 1..16);

    let near = folder.json("compare old near --fail-if-worse 1% --html page.html --tables tables");
    assert_eq!(
        near["commands"]["changes"],
        json!([{ "a": "old/runs/all/out", "b": "near/runs/all/out", "fixed": ["t00"], "broken": ["t01", "t02"] }])
    );
    crate::assert_near(&near["commands"]["comparisons"][0]["difference"], -1.0 / 30.0, 1e-9);
    assert_eq!((&near["schema"], &near["differences"][0]["what"]), (&json!(1), &json!("revision")));
    assert!(
        folder.read("page.html").contains("fixes 1 turn and breaks 2 turns")
            && folder.read("tables/commands.csv").contains("28")
    );
    assert_eq!(folder.run("compare old worse --fail-if-worse 1%").status.code(), Some(1));
    assert!(folder.run("compare worse old --fail-if-worse 1%").status.success());

    folder.write("labels.jsonl", &folder.read("labels.jsonl").replacen("kitchen", "hall", 1));
    run("other", 0..1);
    assert!(folder.refusal("compare old other").contains("its labels differ"));
}
