//! Workers: batches, faults and restarts, in `bench` and in `transcribe`.

use serde_json::{Value, json};

use super::{BENCH, failures, score, set_plan, with_plan};
use crate::{Folder, lines_of_json};

/// Answers with the references, in reverse order, and logs each start and request. `FAULT` runs for each item.
const WORKER: &str = r#"
import json, os, sys, time, wave
said = {row["id"]: row["text"] for row in map(json.loads, open("manifest.jsonl"))}
log = open("log", "a", buffering=1)
print("start", file=log)
print("loading the model", end="")
print(json.dumps({"ready": True, "batch": int(sys.argv[1])}))
for line in sys.stdin:
    items = json.loads(line)["items"]
    print(*(item["id"] for item in items), file=log)
    results = []
    for item in items:
        id = item["id"]
        assert item["lang"] == "en" and wave.open(item["audio"]).getframerate() == 16000
        result = {"id": id, "text": said[id], "words": [{"word": said[id].split()[0], "start": 0.25, "end": 0.5}]}
        FAULT
        results += [result] if result else []
    print(json.dumps({"results": results[::-1]}))
print("end", file=log)
"#;

fn with_worker(batch: usize, fault: &str, keys: &str) -> Folder {
    let folder = with_plan(&format!("[[system]]\nworker = ['python3', 'mine.py', '{batch}']\n{keys}"));
    folder.write("mine.py", &WORKER.replace("FAULT", fault));
    folder
}

/// What the worker logged since this was last asked.
fn log(folder: &Folder) -> Vec<String> {
    let lines = folder.read("log").lines().map(str::to_owned).collect();
    folder.write("log", "");
    lines
}

fn failed_row(summary: &Value) -> &Value {
    &summary["conditions"][0]["systems"][0]["failures"][0]
}

#[test]
fn a_worker_starts_once_and_only_when_there_is_work() {
    let folder = with_worker(4, "pass", "[[condition]]\n[[condition]]\ntelephone = true");
    let summary = folder.json(BENCH);
    let batches = ["weather dose train meeting", "garden library"];
    assert_eq!(log(&folder), [&["start"][..], &batches, &batches, &["end"]].concat());
    assert_eq!((&summary["systems"][0]["name"], &score(&summary, 1, 0)["errors"]), (&json!("mine"), &json!(0)));
    // The shares of a batch's work add up to its time, and each row waits for all of it.
    let first = &lines_of_json(&folder.read("study/heard.jsonl"))[..4];
    crate::assert_near(&first[0]["wait"], first.iter().map(|row| row["work"].as_f64().unwrap()).sum(), 1e-9);

    assert_eq!(folder.json(BENCH), summary);
    assert!(log(&folder).is_empty());
}

#[test]
fn a_fault_costs_only_the_row_that_is_to_blame() {
    let cases = [
        (
            "print('out of memory', file=sys.stderr); os._exit(3)",
            "error",
            "exit status: 3; its standard error ends: out of memory",
        ),
        (
            "print('step 1', file=sys.stderr); print('rubbish')",
            "bad_reply",
            "printed: rubbish; its standard error ends: step 1",
        ),
        ("os.write(1, b'\\xff\\n')", "bad_reply", "not UTF-8"),
        ("result['id'] = 'another'", "bad_reply", "one result for each id"),
        ("os.system('sleep 600 &'); os._exit(0)", "error", "exit status: 0"),
        ("result = None", "bad_reply", "lack this id"),
        ("result = {'id': id}", "bad_reply", "no `text`"),
        ("result = {'id': id, 'error': 'too short'}", "error", "too short"),
    ];
    for (fault, kind, message) in cases {
        let summary = with_worker(4, &format!("if id == 'train': {fault}"), "").json(BENCH);
        assert_eq!(failures(&summary, 0, 0), [kind], "{fault}");
        let row = failed_row(&summary);
        assert!(row["id"] == "train" && row["message"].as_str().unwrap().contains(message), "{fault}: {row}");
        assert_eq!(score(&summary, 0, 0)["errors"], score(&summary, 0, 0)["deletions"]);
    }
}

#[test]
fn a_worker_that_hangs_is_stopped() {
    let folder = with_worker(1, "print('stuck', file=sys.stderr); time.sleep(600)", "timeout = 0.2");
    folder.write("manifest.jsonl", &Vec::from_iter(folder.read("manifest.jsonl").lines().take(2)).join("\n"));
    assert_eq!(failures(&folder.json(BENCH), 0, 0), ["timeout"; 2]);
    assert_eq!(log(&folder).iter().filter(|line| *line == "start").count(), 2);
}

#[test]
fn a_worker_that_never_gets_ready_ends_the_run_with_its_own_words() {
    let folder = with_plan("");
    let cases = [
        ("'import absent_module'", "", "No module named 'absent_module'"),
        ("'print(\"hello\")'", "", "before it printed {\"ready\": true}; it last printed: hello"),
        ("'input()'", "start_timeout = 0.2", "`start_timeout`"),
        ("'print(\"{\\\"ready\\\": true, \\\"batch\\\": 0}\")'", "", "a batch from 1 to 1024"),
    ];
    for (code, keys, cause) in cases {
        set_plan(&folder, &format!("[[system]]\nworker = ['python3', '-c', {code}]\n{keys}"));
        let message = folder.refusal(BENCH);
        assert!(message.contains("plan.toml, line 3: ") && message.contains(cause), "{message}");
    }
}

#[test]
fn a_worker_that_cannot_be_started_again_is_given_up() {
    let folder = with_worker(1, "open('broken', 'w'); os._exit(1)", "[[condition]]\n[[condition]]\ntelephone = true");
    folder.write(
        "mine.py",
        &folder.read("mine.py").replace("print(\"load", "assert not os.path.exists('broken')\nprint(\"load"),
    );
    let summary = folder.json(BENCH);
    assert_eq!(failures(&summary, 0, 0), ["error"; 6]);
    assert_eq!(failures(&summary, 1, 0), ["error"; 6]);
    assert_eq!(log(&folder), ["start", "weather", "start", "start", "start"]);
}

#[test]
fn replies_are_journalled_as_they_arrive() {
    // The first recording is answered only when all the others are in the journal.
    let wait = "while id == 'weather' and len(open('study/heard.jsonl').readlines()) < 5: time.sleep(0.01)";
    let folder = with_worker(1, wait, "concurrency = 2\ntimeout = 120");
    assert_eq!(score(&folder.json(BENCH), 0, 0)["errors"], 0);
    assert_eq!(lines_of_json(&folder.read("study/heard.jsonl"))[5]["id"], "weather");
}

#[test]
fn transcribe_takes_any_system_and_keeps_the_order() {
    let wait = "while id == 'weather' and 'library' not in open('log').read(): time.sleep(0.01)";
    let folder = with_worker(1, wait, "concurrency = 2\n[[system]]\ncommand = ['echo', 'hello']");
    folder
        .write("manifest.jsonl", &folder.read("manifest.jsonl").replace("\"dose.ogg\"", "\"dose.ogg\", \"offset\": 1"));
    let rows = lines_of_json(&folder.printed("transcribe manifest.jsonl --plan plan.toml --system mine"));
    let starts = Vec::from_iter(rows.iter().map(|row| json!([row["id"], row["segments"][0]["words"][0]["start"]])));
    assert_eq!(starts[..3], [json!(["weather", 0.25]), json!(["dose", 1.25]), json!(["train", 0.25])]);

    let inline = "transcribe manifest.jsonl --lang en --system worker=['python3','mine.py','4'] -o mine.jsonl";
    assert_eq!([0, 1].map(|_| folder.json(inline)["resumed"].take()), [0, 6]);
    assert_eq!(folder.system("score manifest.jsonl mine.jsonl")["errors"], 0);
    assert_eq!(folder.printed("transcribe dose.ogg --plan plan.toml --system echo --format txt"), "hello\n");

    assert!(folder.refusal("transcribe dose.ogg --plan plan.toml").contains("one of these: mine, echo"));
    assert!(folder.refusal("transcribe dose.ogg --system mine").contains("as TOML on one line"));
    assert!(folder.refusal("transcribe dose.ogg --system command=['true'] --beams 2").contains("--beams"));
    assert!(folder.refusal("transcribe dose.ogg --system command=['true'] --terms terms.txt").contains("terms"));
    assert!(folder.refusal("transcribe dose.ogg --system command=['false']").contains("dose.ogg: exit status: 1"));
}

#[test]
fn subtitles_are_cut_by_the_times_of_words_and_refused_without_them() {
    let folder = with_plan("");
    let word = |(word, start): (&str, f64)| json!({ "word": word, "start": start, "end": start + 0.5 });
    let words = [("good", 0.0), ("morning", 0.5), ("all", 3.0)].map(word);
    folder.write("said", &json!({ "text": "Good morning, all!", "words": words }).to_string());
    let transcribe = "transcribe dose.ogg --system command=['cat','said'] --format";
    let cues = "1\n00:00:00,000 --> 00:00:01,000\nGood morning,\n\n2\n00:00:03,000 --> 00:00:03,500\nall!\n\n";
    assert_eq!(folder.printed(&format!("{transcribe} srt")), cues);
    folder.write("said", "good morning");
    for format in ["srt", "vtt", "ctm"] {
        assert!(folder.refusal(&format!("{transcribe} {format}")).contains("needs times"), "{format}");
    }
}
