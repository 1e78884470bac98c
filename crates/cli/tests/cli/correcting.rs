//! `misheard correct`.

use serde_json::json;

use crate::{Folder, lines_of_json};

fn with_terms(name: &str, text: &str) -> Folder {
    Folder::with(&[("terms.txt", "warfarin\napixaban\n"), (name, text)])
}

#[test]
fn each_change_has_its_layer_reason_and_place() {
    let folder = with_terms("heard.txt", "u1 Café, then warfrin.\nu2 Nothing else.\n");
    let rows = lines_of_json(&folder.printed("correct heard.txt --terms terms.txt"));
    let change = json!({
        "from": "warfrin.", "to": "warfarin.", "layer": "terms", "reason": "sounds like the term \"warfarin\"",
        "start": 11, "end": 20,
    });
    assert_eq!(rows[0], json!({ "id": "u1", "text": "Café, then warfarin.", "corrections": [change] }));
    assert_eq!(rows[1], json!({ "id": "u2", "text": "Nothing else.", "corrections": [] }));
    let document = folder.json("correct heard.txt --terms terms.txt");
    assert_eq!((&document["changed_rows"], &document["transcripts"]), (&json!(1), &json!(rows)));
}

#[test]
fn reads_what_score_reads_as_hypotheses() {
    let files = [
        ("a.txt", "take warfrin\n", "1"),
        ("a.trn", "take warfrin (s1-1)\n", "s1-1"),
        ("a.csv", "id,reference,hypothesis\nu1,take warfarin,take warfrin\n", "u1"),
        ("a.ctm", "call A 0 1 take 0.9\ncall A 1 1 warfrin 0.4\n", "call"),
        ("a.srt", "1\n00:00:00,000 --> 00:00:02,000\ntake warfrin\n", "a"),
    ];
    for (name, text, id) in files {
        let row = &with_terms(name, text).json(&format!("correct {name} --terms terms.txt"))["transcripts"][0];
        assert_eq!([&row["id"], &row["text"]], [id, "take warfarin"], "{name}");
    }
}

#[test]
fn a_percent_sign_in_the_punctuation_column_is_not_lost() {
    let folder = with_terms("a.nlp", "token|speaker|ts|endTs|punctuation\nwarfrin|1|0|1|\nrose|1|1|2|\n12|1|2|3|%.\n");
    folder.printed("correct a.nlp --terms terms.txt -o b.jsonl");
    assert_eq!(lines_of_json(&folder.read("b.jsonl"))[0]["text"], "warfarin rose 12%");
    folder.write("said.csv", "id,reference\na,warfarin rose twelve percent\n");
    assert_eq!(folder.system("score said.csv b.jsonl")["errors"], 0);
}

#[test]
fn a_terms_column_holds_for_its_row_alone() {
    let folder = Folder::with(&[("a.csv", "id,text,terms\nu1,take warfrin,warfarin\nu2,take warfrin,\n")]);
    for threads in [1, 2] {
        let rows = lines_of_json(&folder.printed(&format!("correct a.csv --threads {threads}")));
        assert_eq!([&rows[0]["text"], &rows[1]["text"]], ["take warfarin", "take warfrin"]);
    }
}

#[test]
fn a_transcribed_row_keeps_its_fields_and_can_be_scored() {
    let word = |text, start, end| json!({ "text": text, "start": start, "end": end, "confidence": 0.5 });
    let segment = |text, words| json!([{ "start": 0.0, "end": 3.0, "text": text, "confidence": 0.5, "words": words }]);
    let words = vec![word("Take", 0.0, 1.0), word("a", 1.0, 2.0), word("pixaban.", 2.0, 3.0)];
    let row =
        json!({ "id": "u1", "text": "Take a pixaban.", "segments": segment("Take a pixaban.", words), "cut": [] });
    let folder = with_terms("a.jsonl", &format!("{row}\n"));
    assert_eq!(folder.printed("correct a.jsonl --terms terms.txt -o b.jsonl"), "");
    let row = &lines_of_json(&folder.read("b.jsonl"))[0];
    assert_eq!(row["segments"], segment("Take apixaban.", vec![word("Take", 0.0, 1.0), word("apixaban.", 1.0, 3.0)]));
    assert_eq!(row["cut"], json!([]));
    folder.write("said.txt", "u1 take apixaban\n");
    assert_eq!(folder.system("score said.txt b.jsonl")["errors"], 0);
    let again = &folder.json("correct b.jsonl --terms terms.txt")["transcripts"][0];
    assert_eq!([&again["corrections"], &again["input_corrections"]], [&json!([]), &row["corrections"]]);
}

#[test]
fn a_script_is_followed_from_row_to_row() {
    let folder = Folder::with(&[
        ("script.txt", "We sail tomorrow if the weather allows."),
        ("a.txt", "u1 we sail tomorrow if the\nu2 whether allows\n"),
    ]);
    let row = &folder.json("correct a.txt --script script.txt --threads 2")["transcripts"][1];
    assert_eq!([&row["text"], &row["corrections"][0]["layer"]], ["weather allows", "script"]);
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let folder = with_terms("a.txt", "u1 take warfrin\n");
    folder.write("empty.txt", "\n");
    folder.write("bad.jsonl", "{\"id\":\"u1\",\"text\":\"a\"}\n{\"id\":\"u2\",\"text\":\"b\",\"terms\":{}}\n");
    folder.write("two.csv", "id,hyp_a,hyp_b\nu1,a,b\n");
    let cases = [
        ("a.txt", "give --terms, --script or --context"),
        ("a.txt --terms absent.txt", "absent.txt"),
        ("a.txt --script empty.txt", "empty.txt: the file is empty"),
        ("a.txt --terms terms.txt -o a.txt", "one of the inputs"),
        ("a.txt --terms terms.txt --lang 12", "12"),
        ("bad.jsonl", "bad.jsonl, line 2: terms must be"),
        ("two.csv --terms terms.txt", "choose with --hyp-column"),
    ];
    for (arguments, cause) in cases {
        let message = folder.refusal(&format!("correct {arguments}"));
        assert!(message.contains(cause), "{arguments}: {message}");
    }
}

#[test]
fn context_mends_a_homophone_but_not_in_a_dialect() {
    let row = |id, lang| format!("{id},{lang},I think their is a problem with the engine\n");
    let folder = Folder::with(&[("rows.csv", &format!("id,lang,text\n{}{}", row("a", "en"), row("b", "pcm")))]);
    let rows = &folder.json("correct rows.csv --context")["transcripts"];
    assert_eq!(rows[0]["text"], "I think there is a problem with the engine");
    assert!(rows[0]["corrections"][0]["layer"] == "context" && rows[1]["corrections"][0].is_null());
}
