use super::*;

#[test]
fn missing_and_extra_hypotheses_are_reported() {
    let files = [("ref.txt", "u1 a\nu2 b\nu3 c\n"), ("hyp.txt", "u3 z\nu9 y\nu1 x\nu8 w\n")];
    let read = read(&files).unwrap();
    assert_eq!(read.brief(), ["u1|a|x", "u2|b|?", "u3|c|z"]);
    assert_eq!(read.report.extra, [2]);
    read.assert_warns("1 reference with no hypothesis: u2");
    read.assert_warns("2 hypotheses with no reference, not scored: u9, u8");
    let strict = InputOptions { refuse_missing: true, ..InputOptions::default() };
    assert_refused(read_with(&files, &strict), &["line 2", "\"u2\"", "--missing"]);
}

#[test]
fn a_repeated_id_names_both_lines() {
    assert_refused(pair("u1 a\nu2 b\nu1 c\n", "u1 a\nu2 b\n"), &["ref.txt, line 3", "on line 1"]);
    for hypothesis in ["u1 a\nu2 b\nu1 c\n", "u2 a\nu1 b\nu2 c\n", "u9 a\nu1 b\nu9 c\n"] {
        assert_refused(pair("u1 a\nu2 b\n", hypothesis), &["hyp.txt, line 3", "on line 1"]);
    }
    let table = read(&[("t.csv", "id,ref,hyp\nx,a,b\nx,c,d\n")]).unwrap();
    assert_eq!(table.brief(), ["x|a|b", "x|c|d"]);
    table.assert_warns("1 row with the id of an earlier one");
}

#[test]
fn files_with_nothing_to_pair_are_refused() {
    assert_refused(pair("u1 a\n", "utt_1 a\n"), &["share no id", "\"u1\"", "\"utt_1\""]);
    assert_refused(pair("", "\n"), &["ref.txt", "no rows"]);
    assert_refused(pair("u1 a\n", ""), &["hyp.txt", "no rows"]);
    assert_refused(read(&[("t.csv", "ref,hyp\n")]), &["no rows"]);
    assert_refused(read(&[("t.txt", "u1 a\n")]), &["REF HYP"]);
}

#[test]
fn ids_compare_in_nfc() {
    assert_eq!(pair("caf\u{e9}_1 a", "cafe\u{301}_1 b").unwrap().brief(), ["caf\u{e9}_1|a|b"]);
}

#[test]
fn long_files_pair_in_any_order_and_with_gaps() {
    let file = |numbers: Vec<usize>| numbers.iter().map(|number| format!("u{number} w{number}\n")).collect::<String>();
    let reference = file((0..9000).collect());
    let kept = || (0..9000).filter(|number| number % 7 != 3);
    for hypothesis in [file(kept().collect()), file(kept().rev().collect())] {
        let read = pair(&reference, &hypothesis).unwrap();
        assert_eq!((read.rows.len(), &read.report.extra[..]), (9000, &[0][..]));
        for (number, row) in read.brief().iter().enumerate() {
            let text = if number % 7 == 3 { "?".to_owned() } else { format!("w{number}") };
            assert_eq!(*row, format!("u{number}|w{number}|{text}"));
        }
    }
}

#[test]
fn equal_system_names_are_told_apart() {
    let files = ["ref.txt", "a/hyp.txt", "b/hyp.txt", "b/other.txt"].map(|name| (name, "u1 a"));
    assert_eq!(read(&files).unwrap().systems, ["a/hyp", "b/hyp", "other"]);
    assert_eq!(read(&[files[0], files[1], files[1]]).unwrap().systems, ["hyp", "hyp#2"]);
}

#[test]
fn columns_come_from_the_reference_then_meta_then_the_hypotheses() {
    let folder = Folder::new();
    let mut options = InputOptions {
        meta: Some(folder.write("meta.csv", "Speaker,accent,room\ns1,igbo,far\n")),
        columns: ["room", "accent", "snr", "speaker"].map(String::from).into(),
        ..InputOptions::default()
    };
    let files = [
        ("ref.csv", "id,client_id,room,text\nu1,s1,near,a\nu2,s2,near,b\n"),
        ("hyp.csv", "id,snr,terms,text\nu1,5,Ada; Obi,a\n"),
    ];
    let read = read_with(&files, &options).unwrap();
    assert_eq!(read.rows[0].facts.columns, ["near", "igbo", "5", "s1"]);
    assert_eq!(read.rows[1].facts.columns, ["near", "", "", "s2"]);
    assert_eq!(read.rows[0].facts.terms, ["Ada", "Obi"]);
    assert!(read.rows[1].facts.terms.is_empty());
    read.assert_warns("1 row of the reference not listed here: u2");
    options.columns = vec!["age".into()];
    assert_refused(read_with(&files, &options), &["\"age\"", "accent", "snr"]);
}

#[test]
fn meta_can_name_the_speaker() {
    let folder = Folder::new();
    let meta = Some(folder.write("meta.csv", "id,who,lang\nu1,ada,pcm\n"));
    let options = InputOptions { meta, speaker_column: Some("who".into()), ..InputOptions::default() };
    let read = read_with(&[("r.txt", "u1 a"), ("h.txt", "u1 a")], &options).unwrap();
    let facts = &read.rows[0].facts;
    assert_eq!((facts.speaker.as_str(), facts.language.as_str(), facts.columns.len()), ("ada", "pcm", 0));
}

#[test]
fn progress_reaches_the_end() {
    let folder = Folder::new();
    let path = folder.write("t.csv", format!("ref,hyp\n{}", "some words,other words\n".repeat(30_000)));
    let input = Input::open(&[path], &InputOptions::default()).unwrap();
    let progress = input.progress();
    assert!(progress.fraction().unwrap() < 1.0);
    input.finish().unwrap();
    assert_eq!(progress.fraction(), Some(1.0));
}
