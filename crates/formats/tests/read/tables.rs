use super::*;

fn csv(text: &str) -> Result<Read, Error> {
    read(&[("t.csv", text)])
}

#[test]
fn a_table_as_people_save_it_gives_the_same_rows() {
    let saved = [
        ("t.csv", "id,reference,hypothesis\nu1,\"a, b\",c\nu2,d,\n"),
        ("t.CSV", "sep=;\nReference\n\n ID ;Ground Truth;Prediction;;\nu1;a, b;c;;\n;;;;\nu2;d;;;\nTotal;;;;\n"),
        ("t.csv", "id, ref, hyp\nu1,\"a, b\", \"c\"\nid, ref, hyp\nu2, d,\n"),
        ("t.txt", "utt_id\ttext\tpred_text\nu1\t\"a, b\"\tc\nu2\td\t\n"),
        ("t.md", "```\n| id | ref | hyp |\n|---|---|---|\n| u1 | a, b | c |\n| u2 | d | |\n```\n"),
        ("t.json", "[\n{\"id\":\"u1\",\"ref\":\"a, b\",\"hyp\":\"c\"},\n{\"id\":\"u2\",\"ref\":\"d\",\"hyp\":\"\"}]"),
        ("t.json", "{\"id\":\"u1\",\"ref\":\"a, b\",\"hyp\":\"c\"}\n\n{\"HYP\":\"\",\"id\":\"u2\",\"ref\":\"d\"}"),
    ];
    for file in saved {
        assert_eq!(read(&[file]).unwrap().brief(), ["u1|a, b|c", "u2|d|"], "{file:?}");
    }
}

#[test]
fn quotes_may_hold_line_breaks_but_not_swallow_rows() {
    assert_eq!(csv("ref,hyp\n\"a\n\n\"\"b\"\"\",c\n").unwrap().brief(), ["1|a\n\n\"b\"|c"]);
    assert_refused(csv("ref,hyp\na,\"b\nc,d\n"), &["line 2", "quotation mark"]);
    assert_refused(csv("ref,hyp\n\"a,b\n\"c,d\n"), &["line 2", "quotation mark"]);
    assert_eq!(read(&[("t.tsv", "ref\thyp\n\"a\tb\nc\"\td\n")]).unwrap().brief(), ["1|\"a|b", "2|c\"|d"]);
}

#[test]
fn a_wrong_number_of_fields_is_refused() {
    assert_refused(csv("ref,hyp\na,b\nc, d,e\n"), &["line 3", "has 2 fields", "has 3"]);
    assert_refused(csv("ref,hyp\na\n"), &["line 2"]);
}

#[test]
fn columns_are_found_by_name_or_asked_for() {
    let several = csv("reference,hypA,nbrA,hyp_b,hyp_len\na,b,1,c,2\n").unwrap();
    assert_eq!(several.systems, ["hypA", "hyp_b"]);
    assert_eq!(csv("sentence,pred_sentence_tok,pred_sentence\na,b,c\n").unwrap().brief(), ["1|a|c"]);
    assert_eq!(csv("text,reference\nb,a\n").unwrap().brief(), ["1|a|b"]);
    assert_refused(csv("ref,small,large\na,b,c\n"), &["--hyp-column", "ref, small, large"]);
    assert_refused(csv("text,sentence,hyp\na,b,c\n"), &["--ref-column", "text, sentence"]);
    assert_refused(csv("ref,hyp,hyp\na,b,c\n"), &["--hyp-column"]);
    let options = InputOptions { hyp_columns: vec!["Large".into(), "small".into()], ..InputOptions::default() };
    assert_eq!(read_with(&[("t.csv", "ref,small,large\na,b,c\n")], &options).unwrap().brief(), ["1|a|c|b"]);
    assert_refused(read_with(&[("t.csv", "ref,small\na,b\n")], &options), &["\"Large\"", "ref, small"]);
    assert_refused(read_with(&[("r.txt", "u1 a"), ("h.txt", "u1 a")], &options), &["--hyp-column"]);
}

#[test]
fn a_manifest_gives_ids_and_audio() {
    let reference = r#"{"audio_filepath": "w/a.wav", "text": "x", "offset": 0, "duration": 2.5, "lang": "de"}"#;
    let hypothesis = r#"{"audio_filepath": "C:\\w\\a.flac", "text": "x", "pred_text": "y"}"#;
    let read = read(&[("r.jsonl", reference), ("h.jsonl", hypothesis)]).unwrap();
    assert_eq!(read.brief(), ["a|x|y"]);
    let facts = &read.rows[0].facts;
    assert!(PathBuf::from(&facts.audio).is_absolute() && facts.audio.ends_with("w/a.wav"));
    assert_eq!((facts.audio_span, facts.language.as_str()), (Some((0.0, 2.5)), "de"));
}

#[test]
fn null_is_not_an_empty_text() {
    let jsonl = |text| read(&[("t.jsonl", text)]);
    let read = jsonl("{\"id\":7.0,\"ref\":\"a\",\"hyp\":null}\n{\"id\":8,\"ref\":42}").unwrap();
    assert_eq!(read.brief(), ["7|a|?", "8|42|?"]);
    assert_refused(jsonl("{\"ref\":\"a\",\"hyp\":\"\"}\n{\"ref\":null,\"hyp\":\"b\"}"), &["line 2", "null"]);
    assert_refused(jsonl("{\"ref\":\"a\",\"hyp\":[\"b\"]}"), &["line 1", "must be text"]);
    assert_refused(jsonl("{\"ref\":\"a\",\"hyp\":\"\"}\n{\"ref\":\"a\n"), &["line 2", "not valid JSON"]);
    assert_refused(jsonl("[{\"ref\":\"a\",\n\"hyp\":\"\"},\n{\"hyp\":\"b\"}]"), &["line 3", "null"]);
}

#[test]
fn a_key_may_first_appear_late() {
    let text = "{\"ref\":\"a\",\"hyp\":\"b\"}\n".repeat(1200) + r#"{"ref":"a","hyp":"b","terms":["New York"]}"#;
    assert_eq!(read(&[("t.jsonl", &text)]).unwrap().rows[1200].facts.terms, ["New York"]);
}

#[test]
fn several_references_become_readings() {
    let listed = read(&[("t.jsonl", r#"{"ref":["a","b"],"hyp":"b"}"#)]).unwrap();
    let options = InputOptions { ref_columns: vec!["r1".into(), "r2".into()], ..InputOptions::default() };
    let columns = read_with(&[("t.csv", "r1,r2,hyp\na,b,b\n,c,c\n")], &options).unwrap();
    assert!(matches!(&listed.rows[0].reference.pieces[..], [misheard_core::Piece::Choice(two)] if two.len() == 2));
    assert_eq!(listed.rows[0].reference, columns.rows[0].reference);
    assert_eq!(columns.brief()[1], "2|c|c");
}

#[test]
fn segments_bring_confidences_to_the_text_that_they_spell() {
    let segments = r#""segments":[{"start":0,"end":1,"text":"a b","confidence":0.5}]"#;
    let rows = format!("{{\"id\":\"u1\",\"text\":\"a b\",{segments}}}\n{{\"id\":\"u2\",\"text\":\"c\",{segments}}}");
    let read = read(&[("r.txt", "u1 a\nu2 b"), ("h.jsonl", &rows)]).unwrap();
    assert_eq!(read.brief(), ["u1|a|a b", "u2|b|c"]);
    assert_eq!(read.rows[0].hypotheses[0].transcript.lines[0].confidence, Some(0.5));
}

#[test]
fn quoted_tabs_need_the_csv_reader() {
    let text = "ref\thyp\n\"a\tb\"\tc\n";
    assert_refused(read(&[("t.tsv", text)]), &["line 2", "--format csv"]);
    assert_eq!(csv(text).unwrap().brief(), ["1|a\tb|c"]);
}

#[test]
fn a_total_is_left_out_only_where_it_cannot_be_speech() {
    assert_eq!(csv("id,ref,hyp,n\nu1,total,,1\n,Total,,1\n").unwrap().brief(), ["u1|total|"]);
    csv("ref,hyp,n\na,b,1\nTotal,,1\n").unwrap().assert_warns("may be totals and not speech: line 3");
}
