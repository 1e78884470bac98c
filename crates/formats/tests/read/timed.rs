use super::*;

#[test]
fn stm_and_ctm_are_told_from_their_lines() {
    let stm = "call A ada 0.0 2.0 good day\ncall A obi 2.0 4.0 hello\n";
    let ctm = "call A 0.1 0.5 good\ncall A 0.7 0.5 say\ncall A 2.5 0.5 hello\n";
    let options = InputOptions { columns: vec!["speaker".into()], ..InputOptions::default() };
    let read = read_with(&[("r.txt", stm), ("h.ctm", ctm)], &options).unwrap();
    assert_eq!(read.rows[0].hypotheses[0].transcript.text, "good say");
    assert_eq!(read.rows[1].facts.columns, ["obi"]);
}

#[test]
fn a_table_keeps_its_columns_beside_a_timed_side() {
    let options = InputOptions { columns: vec!["accent".into()], ..InputOptions::default() };
    let files = [("r.csv", "id,accent,text\nA1,igbo,yes\nb2,hausa,no\n"), ("h.ctm", "a1 1 0 1 yes\nb2 1 0 1 now\n")];
    let read = read_with(&files, &options).unwrap();
    assert_eq!(read.rows[0].facts.columns, ["igbo"]);
    assert_eq!(read.rows[1].hypotheses[0].transcript.text, "now");
}

#[test]
fn plain_lines_are_one_document_beside_a_timed_side() {
    let read =
        read(&[("ref.txt", "good\nday\n"), ("talk.srt", "1\n00:00:00,000 --> 00:00:01,000\ngood day\n")]).unwrap();
    assert_eq!(read.rows.len(), 1);
    assert_eq!(read.rows[0].hypotheses[0].transcript.text, "good day");
}

#[test]
fn spoken_forms_lie_beside_their_reference() {
    let folder = Folder::new();
    folder.write("r/a.nlp", "token|speaker|ts|endTs|punctuation|case|tags|wer_tags\n20|0||||CA|['0:CARDINAL']|['0']\n");
    folder.write("r/a.norm.json", r#"{"0": {"candidates": [{"verbalization": ["twenty"]}], "class": "CARDINAL"}}"#);
    folder.write("h/a.txt", "twenty");
    for no_spoken_forms in [false, true] {
        let options = InputOptions { no_spoken_forms, ..InputOptions::default() };
        let read = read_paths(&[folder.path("r"), folder.path("h")], &options).unwrap();
        assert_eq!(read.rows[0].reference.pieces.is_empty(), no_spoken_forms);
        assert_eq!(read.report.warnings, [""; 0]);
    }
}

#[test]
fn json_of_an_unknown_shape_is_refused() {
    assert_refused(read(&[("r.txt", "yes"), ("h.json", r#"{"answer": {"said": "yes"}}"#)]), &["h.json", "Whisper"]);
}
