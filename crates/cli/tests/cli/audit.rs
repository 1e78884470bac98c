//! `audit`'s overlap and its checks of rows, and `score --train`.

use serde_json::{Value, json};

use crate::{Folder, counts};

const TEST: &str = "id,speaker,text
by-id,ann,nothing else is alike here
by-text,bo,Gate twenty-five is open.
by-near,bo,please climb to the top of the northern ridge now
by-speaker,cy,a fresh sentence
short,di,turn left now
empty,di,
";
const TRAIN: &str = r#"{"id": "by-id", "speaker": "cy", "text": "some other words"}
{"id": "t2", "speaker": "eve", "text": "gate 25 [noise] is open"}
{"id": "t3", "speaker": "eve", "text": "climb to the top of the southern ridge now"}
{"id": "t4", "speaker": "eve", "text": "turn right now"}
{"id": "t4", "speaker": "eve", "text": ""}
"#;

/// Five words that share none with those of another number.
fn sentence(number: usize) -> String {
    let letters = String::from_iter(number.to_string().bytes().map(|digit| char::from(digit - b'0' + b'b')));
    ["ka", "lo", "mi", "nu", "pe"].map(|start| format!("{start}{letters}q")).join(" ")
}

fn numbered(numbers: std::ops::Range<usize>, text: impl Fn(usize) -> String) -> String {
    numbers.map(|number| format!("utt{number} {}\n", text(number))).collect()
}

#[test]
fn each_kind_of_overlap_is_counted_apart() {
    let folder = Folder::with(&[("test.csv", TEST), ("train.jsonl", TRAIN)]);
    let audit = folder.json("audit test.csv --train train.jsonl");
    assert_eq!([&audit["schema"], &audit["rows"], &audit["clean"], &audit["training_rows"]], [1, 6, 3, 5]);
    assert_eq!(audit["overlap"], json!({"id": 1, "text": 1, "near_text": 1, "speaker": 1, "audio": null}));
    assert_eq!(audit["seen_rows"][2], json!({"id": "by-near", "shares": ["near_text"], "training_id": "t3"}));
    assert!(audit["warnings"][0].as_str().unwrap().contains("just number their rows"));
    assert!(folder.printed("audit test.csv --train train.jsonl").contains("3 of 6 rows are clean"));
    assert!(folder.json("audit test.csv").get("overlap").is_none());
}

#[test]
fn what_a_side_lacks_is_not_compared() {
    let folder = Folder::with(&[
        ("test.txt", "go up\ngo down\n"),
        ("train.txt", "stop here\nGo down!\n"),
        ("keyed.txt", "utt1 go up\nutt2 go down\n"),
        ("ids.txt", "utt2\nutt3\n"),
    ]);
    let overlap = |files: &str| folder.json(&format!("audit {files}"))["overlap"].take();
    let expected = |id: Value, text: Value, near: Value| json!({"id": id, "text": text, "near_text": near, "speaker": null, "audio": null});
    assert_eq!(overlap("test.txt --train train.txt"), expected(Value::Null, 1.into(), 0.into()));
    assert_eq!(overlap("keyed.txt --train ids.txt"), expected(1.into(), Value::Null, Value::Null));
    assert_eq!(overlap("keyed.txt --train ids.txt --train test.txt"), expected(1.into(), 2.into(), 0.into()));
}

#[test]
fn training_text_is_read_in_the_language_of_the_test() {
    let folder = Folder::with(&[
        ("test.csv", "id,lang,text\na,de,Es sind zwanzig Grad\nb,zh,今天天气很好我们去公园\nc,zh,明天下雨\n"),
        ("train.csv", "words\nes sind 20 Grad\n今天天气很好你们去公园\n"),
    ]);
    assert!(folder.refusal("audit test.csv --train train.csv").contains("--train-text-column"));
    let audit = folder.json("audit test.csv --train train.csv --train-text-column words");
    assert_eq!([&audit["overlap"]["text"], &audit["overlap"]["near_text"], &audit["clean"]], [1, 1, 1]);
}

#[test]
fn the_clean_rows_are_scored_apart_by_the_same_metric() {
    let heard = |number| if number < 340 { sentence(number) } else { sentence(number).replacen("ka", "ga", 1) };
    let folder = Folder::with(&[
        ("ref.txt", &numbered(0..500, sentence)),
        ("clean.txt", &numbered(340..500, sentence)),
        ("hyp.txt", &numbered(0..500, heard)),
        ("train.txt", &numbered(0..340, |number| sentence(number + 1000))),
    ]);
    assert_eq!(folder.json("audit ref.txt --train train.txt")["clean"], 160);
    let system = folder.system("score ref.txt hyp.txt --train train.txt");
    let [clean, seen] = [0, 1].map(|place| &system["slices"]["seen"][place]);
    assert_eq!([&clean["value"], &seen["value"]], ["clean", "seen"]);
    assert_eq!([&clean["utterances"], &seen["utterances"], &seen["errors"]], [160, 340, 0]);
    assert_eq!(counts(clean), counts(&folder.system("score clean.txt hyp.txt")));
    assert_eq!(counts(&system), counts(&folder.system("score ref.txt hyp.txt")));
}

#[test]
fn seen_crosses_with_other_columns_and_ignores_the_normaliser() {
    let folder = Folder::with(&[("test.csv", TEST), ("train.jsonl", TRAIN)]);
    let system = folder.system("score test.csv test.csv --train train.jsonl --by seen,speaker --normalize none");
    let slices = system["slices"]["seen,speaker"].as_array().unwrap();
    let mut values = Vec::from_iter(slices.iter().map(|slice| format!("{} {}", slice["value"], slice["utterances"])));
    values.sort();
    assert_eq!(values, [r#""clean, cy" 1"#, r#""clean, di" 2"#, r#""seen, ann" 1"#, r#""seen, bo" 2"#]);
    assert!(folder.refusal("score test.csv test.csv --train train.jsonl --brief").contains("--train"));
}

#[test]
fn faults_of_the_rows_are_listed() {
    let rows =
        "id,text\na,Gate nine.\nb,gate 9\nb,it is <UNK> (as agreed)\nc,\nd,[noise]\ne,so (inaudible) [noise] [noise]\n";
    let folder = Folder::with(&[("test.csv", rows)]);
    let audit = folder.json("audit test.csv");
    assert_eq!(audit["duplicate_ids"], json!(["b"]));
    assert_eq!(audit["duplicate_texts"], json!([{"text": "gate 9", "rows": ["a", "b"]}]));
    assert_eq!(audit["empty_rows"], json!(["c", "d"]));
    let tags = [("[noise]", vec!["d", "e"]), ("(inaudible)", vec!["e"]), ("<unk>", vec!["b"])];
    assert_eq!(audit["tags"], json!(tags.map(|(text, rows)| json!({"text": text, "rows": rows}))));
    let printed = folder.printed("audit test.csv");
    assert!(["Duplicate ids", "gate 9", "[noise]", "the whole set"].iter().all(|part| printed.contains(part)));
}

#[test]
fn thin_slices_are_named() {
    let row = |number| format!("utt{number},{},{}\n", if number < 3 { "rare" } else { "usual" }, sentence(number));
    let folder = Folder::with(&[("test.csv", &format!("id,accent,text\n{}", String::from_iter((0..60).map(row))))]);
    let expected = json!([{"column": "accent", "value": "rare", "utterances": 3, "ref_len": 15}]);
    assert_eq!(folder.json("audit test.csv --by accent")["thin_slices"], expected);
}

#[test]
fn a_likely_mistake_is_where_every_system_agrees_against_the_reference() {
    let rows = "id,reference,x,y\na,so land on the rof,no land on the roof,so land on the roof\n\
                b,go up,go up,go out\nc,fly home,fly home now,Fly home now.\n";
    let folder = Folder::with(&[("rows.csv", rows)]);
    let mistakes = json!([
        {"id": "c", "before": "fly home", "reference": "", "hypothesis": "now", "after": ""},
        {"id": "a", "before": "land on the", "reference": "rof", "hypothesis": "roof", "after": ""},
    ]);
    assert_eq!(folder.json("audit rows.csv --hyp-column x --hyp-column y")["likely_mistakes"], mistakes);
    assert_eq!(folder.json("audit rows.csv --hyp-column x")["likely_mistakes"], json!([]));
}

#[test]
fn an_audit_goes_on_where_the_lock_differs() {
    let folder = Folder::with(&[("test.csv", TEST)]);
    folder.json("freeze test.csv");
    assert!(folder.json("audit test.csv")["frozen"].is_object());
    folder.write("test.csv", &TEST.replace("fresh", "new"));
    let audit = folder.json("audit test.csv");
    assert!(audit["frozen"].is_null() && audit["warnings"][0].as_str().unwrap().contains("changed: by-speaker"));
}
