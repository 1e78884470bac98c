//! A bench reads outputs as `score` and `commands` do.

use serde_json::json;

use super::{BENCH, score, with_plan};
use crate::{Folder, counts, lines_of_json};

fn stored(keys: &str, outputs: (&str, &str)) -> Folder {
    let plan = format!("set = 'set.csv'\nid_column = 'take'\n[[system]]\noutputs = '{}'\n{keys}", outputs.0);
    Folder::with(&[("plan.toml", &plan), ("set.csv", "take,audio,text\n1,a.wav,go up\n2,b.wav,stop now\n"), outputs])
}

#[test]
fn stored_transcripts_are_paired_and_chosen_as_by_score() {
    for (keys, outputs) in [
        ("", ("out.csv", "take,text\n2,stop cow\n1,go up\n")),
        ("id_column = 'n'", ("out.csv", "n,text\n2,stop cow\n1,go up\n")),
        ("hyp_column = 'vendor'", ("out.csv", "id,text,vendor\n2,stop now,stop cow\n1,go up,go up\n")),
        ("hyp_format = 'lines'", ("out.txt", "go up\nstop cow\n")),
    ] {
        let summary = stored(keys, outputs).json(BENCH);
        assert_eq!(counts(score(&summary, 0, 0)), [4, 1, 0, 0], "{keys}");
    }
    let guessed = stored("", ("out.csv", "id,text,vendor\n1,go up,no\n2,stop now,no\n")).json(BENCH);
    assert!(guessed["notes"].to_string().contains("hypothesis: text"));
    assert!(stored("", ("out.csv", "id,hyp_a,hyp_b\n1,go,up\n")).refusal(BENCH).contains("several systems"));
    assert!(stored("hyp_format = 'lines'", ("out.txt", "a\nb\nc\n")).refusal(BENCH).contains("out.txt"));
}

#[test]
fn a_comparison_notices_other_outputs_and_other_noise_under_the_same_names() {
    let differing = |folder: &Folder| folder.json("compare study edited")["differences"][0]["what"].take();
    let folder = stored("", ("out.csv", "id,text\n1,go up\n2,stop\n"));
    folder.json(BENCH);
    folder.write("out.csv", "id,text\n1,go up\n2,stop now\n");
    folder.json("bench plan.toml --out edited");
    assert_eq!(differing(&folder), "revision");

    let folder = with_plan("[[system]]\ncommand = ['true']\n[[condition]]\nnoise = 'hum.ogg'\nsnr = 5");
    for (noise, out) in [("dose.ogg", "study"), ("train.ogg", "edited")] {
        std::fs::copy(folder.path().join(noise), folder.path().join("hum.ogg")).unwrap();
        folder.json(&format!("bench plan.toml --out {out}"));
    }
    assert_eq!(differing(&folder), "mixed_audio");
}

#[test]
fn a_prediction_has_the_outcome_that_commands_gives_it_whether_stored_or_printed() {
    let folder = with_plan("");
    let label = json!({ "id": "a", "audio": "dose.ogg", "text": "go", "intent": "move", "slots": { "distance": 5 } });
    folder.write("labels.jsonl", &label.to_string());
    folder.write("grammar.yaml", "intents: {move: {data: [{sentences: [go], slots: {distance: 5}}]}}");
    let systems = "[[system]]\noutputs = 'row.jsonl'\n[[system]]\ncommand = ['cat', 'row.jsonl']";
    folder.write("plan.toml", &format!("set = 'labels.jsonl'\ngrammar = 'grammar.yaml'\n{systems}"));
    for (fields, outcome) in [
        (r#""predicted_intent": "stop""#, "wrong_command"),
        (r#""intent": null, "decision": "no_response""#, "no_response"),
        (r#""intent": "none""#, "rejected"),
        (r#""intent": "move", "slots": {"distance": {"value": 5}}"#, "correct"),
        (r#""intent": "move", "slots": [{"name": "distance", "value": 6}]"#, "wrong_slot"),
        (r#""intent": {"name": "move"}, "slot_distance": 5"#, "correct"),
    ] {
        folder.write("row.jsonl", &format!(r#"{{"id": "a", "text": "go", {fields}}}"#));
        let alone = folder.system("commands labels.jsonl row.jsonl");
        let summary = folder.json(BENCH);
        assert_eq!(alone["outcomes"][outcome], 1, "{fields}");
        for system in 0..2 {
            assert_eq!(summary["overall"]["commands"]["systems"][system]["outcomes"], alone["outcomes"], "{fields}");
            assert!(super::failures(&summary, 0, system).is_empty(), "{fields}");
            assert_eq!(score(&summary, 0, system)["hits"], 1);
        }
    }
}

#[test]
fn start_and_end_cut_a_file_that_rows_share() {
    let folder = with_plan("[[system]]\ncommand = ['true']");
    let heard = |rows: &str| {
        folder.write("set.csv", &format!("id,audio,start,end,text\n{rows}"));
        folder.write("plan.toml", "set = 'set.csv'\n[[system]]\ncommand = ['true']");
        let warnings = folder.json(BENCH)["warnings"].to_string();
        let rows = lines_of_json(&folder.read("study/transcripts/clean/true.jsonl"));
        (Vec::from_iter(rows.iter().map(|row| row["source"]["seconds"].as_f64().unwrap())), warnings)
    };
    assert_eq!(heard("a,dose.ogg,0,1.5,x\nb,dose.ogg,1.5,2,y").0, [1.5, 0.5]);
    let (seconds, warnings) = heard("a,dose.ogg,60,61,x\nb,train.ogg,61,62,y");
    assert!(seconds.iter().all(|&whole| whole > 2.0) && warnings.contains("transcribed whole"));
    folder.write("set.csv", "id,audio,start,end,text\na,dose.ogg,0,1,x\nb,dose.ogg,2,1,y");
    assert!(folder.refusal(BENCH).contains("set.csv, line 3: the row runs from 2 to 1"));
    folder.write("set.csv", "id,audio,channel,text\na,dose.ogg,agent,x\nb,dose.ogg,caller,y");
    assert!(folder.json(BENCH)["warnings"].to_string().contains("channel column"));
    folder.write("set.csv", "id,audio,channel,text\na,dose.ogg,1,x\nb,train.ogg,#REF!,y");
    assert!(folder.json(BENCH)["warnings"].to_string().contains("as it holds #REF!"));
}

#[test]
fn writing_nothing_does_not_meet_a_budget_but_an_intent_alone_does() {
    let folder = with_plan("");
    folder.write("labels.jsonl", r#"{"id": "a", "audio": "dose.ogg", "intent": "go"}"#);
    let systems = "[[system]]\ncommand = ['true']\n[[system]]\ncommand = ['echo', '{\"intent\": \"go\"}']";
    folder.write("plan.toml", &format!("set = 'labels.jsonl'\n{systems}\n[latency]\nbudget = 3600"));
    let summary = folder.json(BENCH);
    assert_eq!([0, 1].map(|at| &summary["systems"][at]["modes"][0]["meets_budget"]), [false, true]);
}
