use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use serde_json::json;

use crate::{Folder, assert_near, command, counts, json_in};

fn two_files() -> Folder {
    Folder::with(&[
        ("ref.txt", "u1 close the north gate\nu2 stop\nu3\n"),
        ("new.txt", "u3 bye\nu1 close a gate\nu9 stray\n"),
    ])
}

#[test]
fn every_row_is_accounted_for() {
    let summary = two_files().json("score ref.txt new.txt");
    let system = &summary["systems"][0];
    assert_eq!(counts(system), [5, 1, 2, 1]);
    assert_eq!(
        [&system["name"], &system["utterances"], &system["missing"], &system["extra"]],
        [&json!("new"), &json!(3), &json!(1), &json!(1)]
    );
    assert_near(&system["rate"], 0.8, 0.0);
    assert_near(&system["mer"], 4.0 / 6.0, 1e-12);
    assert_near(&system["wil"], 1.0 - 2.0 / 5.0 * 2.0 / 4.0, 1e-12);
    assert!(summary["warnings"].to_string().contains("u2") && summary["warnings"].to_string().contains("u9"));
}

#[test]
fn a_missing_hypothesis_can_be_skipped_or_refused() {
    let system = two_files().system("score ref.txt new.txt --missing skip");
    assert_eq!((counts(&system), &system["missing"], &system["utterances"]), ([4, 1, 1, 1], &json!(1), &json!(2)));
    assert!(two_files().refusal("score ref.txt new.txt --missing error").contains("u2"));
}

#[test]
fn rates_pass_one_and_are_null_without_a_reference() {
    assert_near(&Folder::with_pairs("stop,go away from there").system("score rows.csv")["rate"], 4.0, 0.0);
    let system = Folder::with_pairs(",thank you").system("score rows.csv");
    assert!(system["rate"].is_null() && system["errors"] == 2);
}

#[test]
fn a_brief_run_has_no_analysis() {
    let system = two_files().system("score ref.txt new.txt --brief");
    assert!(system.get("kinds").is_none() && system.get("interval").is_none());
    assert_eq!(counts(&system), [5, 1, 2, 1]);
}

#[test]
fn the_gate_fails_only_above_its_rate() {
    let status = |rate: &str| two_files().run(&format!("score ref.txt new.txt --fail-above {rate}")).status.code();
    assert_eq!(["80%", "0.8", "79.9%", "0.5", "80", "many"].map(status), [0, 0, 1, 1, 2, 2].map(Some));
}

#[test]
fn each_switch_changes_the_score_and_the_signature() {
    let cases = [
        ("--fillers drop", "um go left,go uh left"),
        ("--tags drop", "go [door slams] left,<unk> go left"),
        ("--hyphens join", "send an e-mail,send an email"),
        ("--compounds", "ice cream in the backyard,icecream in the back yard"),
        ("--replace own.csv", "sit on the sofa,sit on the couch"),
    ];
    for (switch, row) in cases {
        let folder = Folder::with_pairs(row);
        folder.write("own.csv", "from,to\ncouch,sofa\n");
        let plain = folder.json("score rows.csv");
        let switched = folder.json(&format!("score rows.csv {switch}"));
        assert!(plain["systems"][0]["errors"] != 0 && switched["systems"][0]["errors"] == 0, "{switch}");
        assert_ne!(plain["signature"], switched["signature"]);
        assert_eq!(folder.json(&format!("score rows.csv {switch} --brief"))["systems"][0]["errors"], 0, "{switch}");
    }
}

#[test]
fn spaces_count_only_on_request() {
    let folder = Folder::with_pairs("a b,ab");
    assert_eq!(counts(&folder.system("score rows.csv --unit char")), [2, 0, 0, 0]);
    assert_eq!(counts(&folder.system("score rows.csv --unit char --count-spaces")), [3, 0, 1, 0]);
}

#[test]
fn each_row_may_have_its_own_language() {
    let folder = Folder::with(&[("rows.csv", "lang,reference,hypothesis\ntr,IŞIK,ışık\nzh,我想喝茶,我想喝水\n")]);
    let summary = folder.json("score rows.csv");
    assert_eq!((counts(&summary["systems"][0]), &summary["unit"]), ([5, 1, 0, 0], &json!("char+word")));
    assert!(folder.json("score rows.csv --lang en")["warnings"].to_string().contains("without spaces"));
    assert!(folder.refusal("score rows.csv --lang Englisch!").contains("language tag"));
}

#[test]
fn vietnamese_counts_syllables_unless_the_reference_joins_them() {
    let summary = Folder::with_pairs("học sinh đi học,học_sinh đi học").json("score rows.csv --lang vi");
    assert_eq!((counts(&summary["systems"][0]), &summary["unit"]), ([4, 0, 0, 0], &json!("syllable")));
    let summary = Folder::with_pairs("học_sinh đi học,học sinh đi học").json("score rows.csv --lang vi");
    assert_eq!((counts(&summary["systems"][0]), &summary["unit"]), ([3, 0, 0, 0], &json!("word")));
}

fn many_rows() -> Folder {
    let rows = (0..6000)
        .map(|row| format!("s{},w{} and w{} Paris,w{} w{} paris\n", row % 17, row % 13, row % 7, row % 11, row % 7));
    Folder::with(&[("rows.csv", &format!("speaker,reference,hypothesis\n{}", String::from_iter(rows)))])
}

#[test]
fn threads_change_nothing() {
    let folder = many_rows();
    let [one, five] = [1, 5]
        .map(|threads| folder.json(&format!("score rows.csv --by speaker --out run{threads} --threads {threads}")));
    assert_eq!(one, five);
    assert!(folder.read("run1/utterances.jsonl") == folder.read("run5/utterances.jsonl"));
}

#[test]
fn a_closed_pipe_ends_the_output_quietly() {
    let folder = many_rows();
    for arguments in ["score rows.csv --show all --brief", "normalize rows.csv"] {
        let mut child =
            command(folder.path(), arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && !String::from_utf8_lossy(&output.stderr).contains("error"));
    }
}

#[test]
fn normalize_prints_a_line_for_each_line() {
    let mut child = command(Path::new("."), "normalize").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"Dr. Lindo can't pay $25.\r\n\nOK").unwrap();
    assert_eq!(child.wait_with_output().unwrap().stdout, b"doctor lindo can not pay 25 dollars\n\nokay\n");
}

#[test]
fn the_worst_rows_are_shown_on_request() {
    let shown = String::from_utf8(two_files().run("score ref.txt new.txt --brief --show 1").stdout).unwrap();
    assert!(shown.contains("north") && !shown.contains("bye"), "{shown}");
    assert!(two_files().refusal("score ref.txt new.txt --row u7").contains("u7"));
}

#[test]
fn the_report_is_written_but_never_over_an_input() {
    let folder = two_files();
    folder.json("score ref.txt new.txt --html pages/report.html");
    assert!(folder.read("pages/report.html").contains("north"));
    assert!(folder.refusal("score ref.txt new.txt --html new.txt").contains("one of the inputs"));
}

#[test]
fn the_example_in_the_readme_scores() {
    let summary =
        json_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."), "score examples/clinic.csv --by microphone");
    assert!(summary["comparisons"][0]["difference"].as_f64().unwrap() < 0.0);
}

#[test]
fn show_says_why_it_has_nothing_to_show() {
    let folder = Folder::with(&[("ref.txt", "u1\nu2 go\nu3 stop\n"), ("hyp.txt", "u1\nu2 go\n")]);
    let shown = folder.printed("score ref.txt hyp.txt --missing skip --row u1 --row u3");
    assert!(shown.contains("Both sides are empty.") && shown.contains("skipped: no hypothesis"), "{shown}");
    let stderr = folder.run("score ref.txt ref.txt --show 3").stderr;
    assert!(String::from_utf8_lossy(&stderr).contains("no row has an error"));
}

#[test]
fn a_report_never_replaces_a_list() {
    let folder = Folder::with_pairs("to Lagos,to legos");
    folder.write("terms.txt", "Lagos");
    assert!(folder.refusal("score rows.csv --terms terms.txt --html terms.txt").contains("one of the inputs"));
    assert_eq!(folder.read("terms.txt"), "Lagos");
}

#[test]
fn audio_in_place_of_text_is_named() {
    let folder = Folder::with(&[("talk.wav", "RIFF\0\0\0\0WAVE"), ("ref.txt", "talk hello")]);
    assert!(folder.refusal("score ref.txt talk.wav").contains("talk.wav: this is audio"));
}
