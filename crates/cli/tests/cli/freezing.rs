//! `freeze`, and what `score` makes of a lock.

use crate::Folder;

const REFERENCE: &str = "utt1 take off\nutt2 climb to five metres\nutt3 land at the café\n";

fn frozen() -> Folder {
    let folder = Folder::with(&[("ref.txt", REFERENCE), ("hyp.txt", REFERENCE)]);
    assert_eq!(folder.json("freeze ref.txt --made typed-from-<audio>")["rows"], 3);
    folder
}

#[test]
fn every_report_says_whether_the_set_was_frozen() {
    let folder = frozen();
    let date = folder.json("freeze ref.txt")["frozen"]["date"].as_str().unwrap().to_owned();
    for (files, sentence) in
        [("ref.txt hyp.txt", format!("were frozen on {date}.")), ("hyp.txt ref.txt", "were not frozen.".into())]
    {
        assert!(folder.printed(&format!("score {files} --html report.html")).contains(&sentence));
        assert!(folder.read("report.html").contains(&sentence));
        assert!(!folder.read("report.html").contains("from-<audio>"));
    }
    assert_eq!(folder.json("score ref.txt hyp.txt --out a")["frozen"]["made"], "typed-from-<audio>");
    assert_eq!(folder.json("score hyp.txt ref.txt --out b").get("frozen"), Some(&serde_json::Value::Null));
    assert!(folder.json("compare a b")["frozen"].is_null());
}

#[test]
fn a_change_is_refused_with_its_rows_until_it_is_frozen_again() {
    let folder = frozen();
    folder.write("ref.txt", "utt1 Take off\nutt3 land at the café\nutt4 hover\n");
    let message = folder.refusal("score ref.txt hyp.txt --out run");
    for part in ["1 row changed: utt1\n", "1 row added: utt4\n", "1 row removed: utt2\n", "misheard freeze ref.txt"] {
        assert!(message.contains(part), "{message}");
    }
    assert!(!folder.path().join("run").exists());
    assert!(String::from_utf8(folder.run("freeze ref.txt").stderr).unwrap().contains("1 row changed: utt1"));
    let frozen = &folder.json("score ref.txt hyp.txt")["frozen"];
    assert_eq!((&frozen["revision"], &frozen["made"]), (&2.into(), &"typed-from-<audio>".into()));
}

#[test]
fn layout_is_not_content() {
    let folder = frozen();
    let lock = folder.read("ref.txt.lock");
    for saved_again in [
        "\u{feff}utt3\tland at the cafe\u{301}\r\n\r\nutt1\ttake  off \r\nutt2\tclimb to five metres",
        "id;reference;hyp_a\nutt2;climb to five metres;climb\nutt1;\"take off\";\nutt3;land at the café;land\n",
    ] {
        folder.write("ref.txt", saved_again);
        assert_eq!(folder.json("score ref.txt hyp.txt --alternatives")["frozen"]["revision"], 1);
        assert_eq!(folder.json("freeze ref.txt")["written"], false);
        assert_eq!(folder.read("ref.txt.lock"), lock);
    }
}

#[test]
fn a_table_may_gain_hypotheses_but_not_be_scored_on_another_column() {
    let folder = Folder::with(&[("rows.csv", "id,reference\na,go up\na,go on\nb,go down\n")]);
    folder.json("freeze rows.csv");
    folder.write("rows.csv", "id,hypothesis,reference,fixed\na,go,go on,go on\nb,go,go down,go\na,go,go up,go up\n");
    assert!(folder.json("score rows.csv")["frozen"].is_object());
    assert!(folder.refusal("score rows.csv --ref-column fixed").contains("1 row changed: b\n"));
    assert!(folder.refusal("score rows.csv --ref-column reference --ref-column fixed").contains("changed"));
}

#[test]
fn without_ids_the_order_is_content() {
    let folder = Folder::with(&[("ref.txt", "go up\ngo down\nstop\n"), ("hyp.txt", "go up\ngo down\nstop\n")]);
    folder.json("freeze ref.txt");
    folder.write("ref.txt", "go down\ngo up\nstop\n");
    assert!(folder.refusal("score ref.txt hyp.txt").contains("2 rows changed: 1, 2\n"));
}

#[test]
fn folders_and_timed_files_are_frozen_too() {
    let folder =
        Folder::with(&[("ref.stm", "call 1 ann 0.0 2.0 good morning\n"), ("hyp.ctm", "call 1 0.1 0.4 good\n")]);
    folder.json("freeze ref.stm");
    assert!(folder.json("score ref.stm hyp.ctm --speakers cp")["frozen"].is_object());
    folder.write("ref.stm", "call 1 ann 0.0 3.0 good morning\n");
    assert!(folder.refusal("score ref.stm hyp.ctm").contains("1 row changed"));

    std::fs::create_dir(folder.path().join("refs")).unwrap();
    folder.write("refs/call.txt", "good\nmorning");
    assert_eq!(folder.json("freeze refs/")["lock"], "refs.lock");
    folder.write("refs/call.txt", "good evening");
    assert!(folder.refusal("score refs hyp.ctm").contains("1 row changed: call"));
}

#[test]
fn a_lock_that_cannot_be_read_is_neither_ignored_nor_overwritten() {
    let folder = frozen();
    let lock = folder.read("ref.txt.lock");
    let newer = lock.replace("\"version\": 1", "\"version\": 99");
    for (text, cause) in [(&lock[..lock.len() / 2], "not a lock"), ("", "not a lock"), (&newer, "upgrade")] {
        folder.write("ref.txt.lock", text);
        assert!(folder.refusal("score ref.txt hyp.txt").contains(cause));
        assert!(folder.refusal("freeze ref.txt").contains(cause));
        assert_eq!(folder.read("ref.txt.lock"), text);
    }
}

#[test]
fn locks_of_version_1_stay_valid() {
    let folder = Folder::with(&[
        ("ref.stm", include_str!("../fixtures/lock-1/ref.stm")),
        ("ref.stm.lock", include_str!("../fixtures/lock-1/ref.stm.lock")),
    ]);
    let frozen = &folder.json("score ref.stm ref.stm")["frozen"];
    assert_eq!(
        (&frozen["made"], &frozen["digest"]),
        (&"written as a test".into(), &"fd9f70703470a7282f5267e984fdc4a2".into())
    );
}

#[test]
fn locks_of_labels_of_version_1_stay_valid() {
    let fixture = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/lock-1");
    let [labels, lock] =
        ["labels.jsonl", "labels.jsonl.lock"].map(|name| std::fs::read_to_string(fixture.join(name)).unwrap());
    let folder = Folder::with(&[("labels.jsonl", &labels), ("labels.jsonl.lock", &lock)]);
    assert_eq!(folder.json("commands labels.jsonl labels.jsonl")["frozen"]["rule"], "exact");
    assert_eq!(folder.json("score labels.jsonl labels.jsonl")["frozen"]["made"], "written as a test");
    folder.write("labels.jsonl", &labels.replace("\"metres\": 5", "\"metres\": 6"));
    assert!(folder.refusal("commands labels.jsonl labels.jsonl").contains("1 row changed: climb"));
}
