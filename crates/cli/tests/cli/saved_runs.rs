use std::path::Path;

use serde_json::json;

use crate::{Folder, counts, json_in, lines_of_json};

fn folder() -> Folder {
    Folder::with(&[
        ("ref.txt", "u1 close the gate\nu2 stop now\nu3 go\n"),
        ("old.txt", "u1 close gate\nu2 top now\nu3 no\n"),
        ("new.txt", "u1 close the gate\nu2 stop\nu3 go\n"),
    ])
}

#[test]
fn a_run_has_a_row_per_utterance_and_system() {
    let folder = folder();
    let summary = folder.json("score ref.txt old.txt new.txt --out runs/both");
    let rows = lines_of_json(&folder.read("runs/both/utterances.jsonl"));
    assert_eq!(
        (rows.len(), &rows[0]["id"], &rows[1]["system"], counts(&rows[0])),
        (6, &json!("u1"), &json!("new"), [3, 0, 1, 0])
    );
    assert_eq!(rows[0]["alignment"][1], json!({"op": "deletion", "ref": "the", "hyp": null, "kind": "function"}));
    assert_eq!(serde_json::from_str::<serde_json::Value>(&folder.read("runs/both/summary.json")).unwrap(), summary);
}

#[test]
fn comparing_saved_runs_equals_scoring_together() {
    let folder = folder();
    folder.json("score ref.txt old.txt --out a");
    folder.json("score ref.txt new.txt --out b");
    let compared = folder.json("compare a b");
    let together = folder.json("score ref.txt old.txt new.txt");
    assert_eq!((&compared["comparisons"], &compared["systems"]), (&together["comparisons"], &together["systems"]));
}

#[test]
fn runs_that_do_not_compare_are_refused() {
    let folder = folder();
    folder.json("score ref.txt old.txt --out a");
    folder.json("score ref.txt new.txt --out b --normalize basic");
    assert!(folder.refusal("compare a b").contains("signature"));
    folder.json("score new.txt old.txt --out b");
    assert!(folder.refusal("compare a b").contains("references"));
    folder.json("score ref.txt new.txt --out b");
    folder.write("b/utterances.jsonl", folder.read("b/utterances.jsonl").lines().next().unwrap());
    assert!(folder.refusal("compare a b").contains("do not add up"));
    folder.write("b/run.json", r#"{"format": "misheard-run", "version": 99}"#);
    assert!(folder.refusal("compare a b").contains("version 99"));
}

#[test]
fn runs_of_two_scoring_versions_are_refused_with_the_reason() {
    let folder = folder();
    folder.json("score ref.txt old.txt --out new");
    let old = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/run-v1");
    let refusal = folder.refusal(&format!("compare {} new", old.display()));
    assert!(refusal.contains("scoring version 2") && refusal.contains("has version 1"), "{refusal}");
    assert!(refusal.contains("score both again"), "{refusal}");
}

#[test]
fn saving_never_costs_the_user_a_file() {
    let folder = folder();
    assert!(folder.refusal("score ref.txt old.txt --out .").contains("other files"));
    folder.json("score ref.txt old.txt --out run --dialect pcm");
    folder.write("run/notes.txt", "mine");
    let before = folder.read("run/utterances.jsonl");

    folder.write("twice.txt", "u1 a\nu1 b\nu2 c\n");
    folder.refusal("score ref.txt twice.txt --out run");
    assert_eq!(folder.read("run/utterances.jsonl"), before);

    folder.json("score ref.txt new.txt --out run --dialect pcm");
    assert!(folder.read("run/utterances.jsonl") != before && folder.read("run/notes.txt") == "mine");
    folder.write("run/unknown_dialect_pairs.csv", "kind,ref_word,hyp_word\nfaithful,stop,top\n");
    assert!(folder.refusal("score ref.txt old.txt --out run").contains("edited"));
}

#[test]
fn marked_pairs_feed_back_and_stay_text_in_a_spreadsheet() {
    let folder = Folder::with_pairs("say =sum,say @sum");
    folder.json("score rows.csv --normalize none --dialect pcm --out run");
    let pairs = folder.read("run/unknown_dialect_pairs.csv");
    folder.write("marked.csv", &pairs.replace("\n,'=sum,'@sum", "\nfaithful,'=sum,'@sum"));
    assert_eq!(
        folder.system("score rows.csv --normalize none --lexicon marked.csv")["dialect"]["faithful_variants"],
        1
    );
}

#[test]
fn a_run_of_format_version_1_opens_whole() {
    let summary = json_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures"), "compare run-v1 run-v1/");
    assert_eq!(counts(&summary["systems"][0]), [7, 2, 1, 0]);
    assert_eq!(summary["systems"][0]["dialect"]["overcorrections"], 1);
    assert_eq!(
        (&summary["comparisons"][0]["utterances"], &summary["comparisons"][0]["p_value"]),
        (&json!(2), &json!(1.0))
    );
}

fn hidden_entries(folder: &Path) -> Vec<String> {
    let names = folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.starts_with('.')).collect()
}

#[test]
fn a_run_that_is_killed_while_scoring_leaves_the_old_run_and_nothing_else() {
    let lines = "a b c\n".repeat(100_000);
    let folder = Folder::with(&[("ref.txt", &lines), ("old.txt", &lines)]);
    folder.printed("score ref.txt old.txt --format lines --brief --out run");
    let mut command = crate::command(folder.path(), "score ref.txt - --format lines --out run");
    let mut child = command.stdin(std::process::Stdio::piped()).spawn().unwrap();
    // A pipe holds far less than this, so the rows are being scored when the write returns.
    std::io::Write::write_all(child.stdin.as_mut().unwrap(), &lines.as_bytes()[6..]).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(hidden_entries(folder.path()), [""; 0]);
    assert!(folder.read("run/summary.json").contains("\"old\""));
}

#[test]
fn a_run_that_is_killed_between_its_renames_is_completed() {
    let moves = ["run.json", "summary.json", "utterances.jsonl", "run.json"];
    for (done, next) in
        (0..=moves.len()).flat_map(|done| [(done, "compare run new"), (done, "score rows.csv --out run")])
    {
        let folder = Folder::with_pairs("a b,a c");
        folder.printed("score rows.csv --out run");
        folder.write("rows.csv", "reference,hypothesis\na b,d e");
        folder.printed("score rows.csv --out new");
        folder.printed("score rows.csv --out run/.misheard-pending");
        let run = folder.path().join("run");
        for (step, name) in moves[..done].iter().enumerate() {
            match step {
                0 => std::fs::remove_file(run.join(name)).unwrap(),
                _ => std::fs::rename(run.join(".misheard-pending").join(name), run.join(name)).unwrap(),
            }
        }
        assert_eq!(folder.system(next)["errors"], 2, "{next} after {done} steps");
        assert_eq!(hidden_entries(&run), [""; 0]);
    }
}

#[test]
fn an_abandoned_draft_is_removed_and_one_in_use_is_not() {
    let folder = Folder::with_pairs("a b,a c");
    for draft in [".misheard-dead", ".misheard-live"] {
        std::fs::create_dir_all(folder.path().join(draft).join("new")).unwrap();
        folder.write(&format!("{draft}/in-use"), "");
    }
    let in_use = std::fs::File::open(folder.path().join(".misheard-live/in-use")).unwrap();
    in_use.lock().unwrap();
    folder.printed("score rows.csv --out run");
    assert_eq!(hidden_entries(folder.path()), [".misheard-live"]);
}
