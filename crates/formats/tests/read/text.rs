use std::io::Write;

use misheard_formats::{Format, Lines};

use super::*;

#[test]
fn encodings_line_ends_and_gzip_give_the_same_rows() {
    let text = "u1 café noir\nu2\n";
    let mut gzip = vec![];
    for line in text.split_inclusive('\n') {
        let mut member = flate2::write::GzEncoder::new(&mut gzip, flate2::Compression::fast());
        member.write_all(line.as_bytes()).unwrap();
        member.finish().unwrap();
    }
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let saved: [(&str, Vec<u8>); 6] = [
        ("a.txt", text.replace('\n', "\r\n").into()),
        ("a.txt", text.replace('\n', "\r").into()),
        ("a.txt", "\u{feff}u1\tcafé noir\n\n\u{feff}u2 ".into()),
        ("a.TXT", utf16),
        ("a.txt.GZ", gzip),
        ("a.tsv", "u1\tcafé noir\nu2\t\n".into()),
    ];
    let folder = Folder::new();
    for (name, bytes) in saved {
        let paths = [folder.write(name, bytes), folder.write("hyp", "u1 cafe\nu2 um\n")];
        assert_eq!(read_paths(&paths, &InputOptions::default()).unwrap().brief(), ["u1|café noir|cafe", "u2||um"]);
    }
}

#[test]
fn line_ends_may_straddle_blocks() {
    let folder = Folder::new();
    let mut lines = Lines::open(&folder.write("a", "x\r\n".repeat(300_000))).unwrap();
    while let Some(line) = lines.next_line().unwrap() {
        assert_eq!(line, "x");
    }
    assert_eq!(lines.number(), 300_000);
}

#[test]
fn lines_of_any_length_and_ending_come_whole_up_to_one_that_is_not_text() {
    let expected = Vec::from_iter((0..3000).map(|at| "é".repeat(if at % 97 == 0 { at * 5 } else { 1 + at % 40 })));
    let text =
        String::from_iter(expected.iter().enumerate().flat_map(|(at, line)| {
            [line.as_str(), if at % 500 > 100 { ["\n", "\r\n", "\r"][at % 7 % 3] } else { "\r" }]
        }));
    let folder = Folder::new();
    for bad in [&b"\xe9\n"[..], b"\0\n"] {
        let mut lines = Lines::open(&folder.write("a", [text.as_bytes(), bad, b"more\n"].concat())).unwrap();
        expected.iter().for_each(|line| assert_eq!(lines.next_line().unwrap(), Some(line.as_str())));
        assert_refused(lines.next_line().map(drop), &["line 3001", "UTF-8"]);
    }
}

#[test]
fn an_id_of_any_length_ends_at_any_white_space() {
    let ids = (1..20).flat_map(|length| ["~", "!", "é"].map(|last| "1".repeat(length) + last));
    let rows = Vec::from_iter(ids.zip([" ", "\t", "\u{a0}", "  "].into_iter().cycle()));
    let text = String::from_iter(rows.iter().map(|(id, gap)| format!("{id}{gap}so then\n")));
    let folder = Folder::new();
    let paths = [folder.write("a.txt", &text), folder.write("b.txt", &text)];
    let options = InputOptions { format: Some(Format::Kaldi), ..InputOptions::default() };
    let expected = Vec::from_iter(rows.iter().map(|(id, _)| format!("{id}|so then|so then")));
    assert_eq!(read_paths(&paths, &options).unwrap().brief(), expected);
}

#[test]
fn bytes_that_are_not_text_name_their_line() {
    let folder = Folder::new();
    for bytes in [&b"u1 a\nu2 caf\xe9\n"[..], b"u1 a\nu\x002\x00\n"] {
        let paths = [folder.write("a.txt", bytes), folder.write("b.txt", "u1 a\n")];
        assert_refused(read_paths(&paths, &InputOptions::default()), &["a.txt, line 2", "UTF-8"]);
    }
}

#[test]
fn a_line_past_the_limit_is_refused() {
    let folder = Folder::new();
    let mut lines = Lines::open(&folder.write("a", vec![b'a'; misheard_core::MAX_TEXT_BYTES + 1])).unwrap();
    assert_refused(lines.next_line().map(drop), &["line 1", "64 MiB"]);
}

#[test]
fn a_first_word_is_not_an_id() {
    let words =
        ["3rd", "1990s", "10am", "$5", "COVID-19", "10:30", "24-hour", "50-50", "MP3", "a", "1", "1984", "我有3个"];
    for word in words {
        let text = format!("{word} is here");
        assert_eq!(pair(&text, &text).unwrap().brief(), [format!("1|{text}|{text}")]);
    }
    let all = words.map(|word| format!("{word} is here\n")).concat();
    assert_eq!(pair(&all, &all).unwrap().rows[0].reference.text, "3rd is here");
    assert_eq!(
        pair("ha (laughs)", "Text, audio, and video").unwrap().brief(),
        ["1|ha (laughs)|Text, audio, and video"]
    );
}

#[test]
fn ids_are_recognised() {
    for [a, b] in [["utt1", "utt2"], ["3764-168670-0020", "533-1-0001"], ["001", "007"], ["1", "2"], ["a", "b"]] {
        let read = pair(&format!("{a} yes\n{b} no\n"), &format!("{b} now\n")).unwrap();
        assert_eq!(read.brief(), [format!("{a}|yes|?"), format!("{b}|no|now")]);
        assert!(read.report.notes[0].contains("read as kaldi"));
    }
    assert_eq!(pair("red\tyes\nblue\tno", "blue\tnow\nred\tyes").unwrap().brief(), ["red|yes|yes", "blue|no|now"]);
}

#[test]
fn doubt_about_ids_is_refused() {
    assert_refused(pair("u1 a\nu2 b\n", "hello\nworld\n"), &["hyp.txt, line 1", "--format"]);
    assert_refused(pair("u1 a\nwrapped b\nu2 c\n", "u1 a\nu2 c\n"), &["ref.txt, line 2", "--format"]);
    assert_refused(pair("red a\nblue b\n", "blue b\nred a\n"), &["another order", "--format"]);
    assert_refused(pair("17 a\n40 b\n", "17 a\n40 b\n"), &["numbers", "--format"]);
    assert_refused(pair("utt1,a b\nutt2,c d\n", "utt1,a\nutt2,c\n"), &["no header"]);
    assert_refused(read(&[("r.csv", "id,text\nred,a\n"), ("h.txt", "red a\n")]), &["line 1", "--hyp-format kaldi"]);
    let long: String = (0..1500).map(|number| format!("u{number} a\n")).collect();
    assert_refused(pair(&format!("{long}wrapped words\n"), &long), &["line 1501", "--format kaldi"]);
    let options = InputOptions { format: Some(Format::Kaldi), ..InputOptions::default() };
    assert_eq!(read_with(&[("r", "red a"), ("h", "red b")], &options).unwrap().brief(), ["red|a|b"]);
}

#[test]
fn blank_lines_are_rows_except_at_the_end() {
    assert_eq!(pair("yes\n\nno\n\n\n", "\num\nno").unwrap().brief(), ["1|yes|", "2||um", "3|no|no"]);
    assert_eq!(pair("yes\nno\n", "yes\n\n").unwrap().brief(), ["1|yes|yes", "2|no|"]);
    assert_eq!(pair("yes\n\n\n", "yes\num\n").unwrap().brief(), ["1|yes|yes", "2||um"]);
    assert_refused(pair("yes\nno\nso\n", "yes\n"), &["has 3 rows", "has 1 row,", "--format document"]);
    assert_refused(pair("yes\n", "yes\nno\nso\n"), &["has 1 row ", "has 3 rows"]);
}

#[test]
fn a_document_is_one_row() {
    let options = InputOptions { format: Some(Format::Document), ..InputOptions::default() };
    assert_eq!(read_with(&[("r.txt", "a\nb\n"), ("h.txt", "a b")], &options).unwrap().brief(), ["r|a\nb|a b"]);
}

#[test]
fn trn_has_speakers_alternatives_and_ids_of_any_case() {
    let options = InputOptions { columns: vec!["speaker".into()], ..InputOptions::default() };
    let files = [("a.ref", ";; note\na { b / c } (AB-1)\n (AB-2)\n"), ("a.hyp", "um (ab-2)\na c (ab-1)\n")];
    let read = read_with(&files, &options).unwrap();
    assert_eq!(read.brief(), ["AB-1|a { b / c }|a c", "AB-2||um"]);
    assert!(!read.rows[0].reference.pieces.is_empty());
    assert_eq!([&read.rows[1].facts.speaker, &read.rows[1].facts.columns[0]], ["AB", "AB"]);
    assert_refused(pair("a (s-1)\nb\nc (s-3)\n", "a (s-1)\n"), &["ref.txt, line 2"]);
}

#[test]
fn folders_pair_by_relative_name() {
    let folder = Folder::new();
    for (name, text) in
        [("r/x/a.txt", "one\ntwo"), ("r/b.TXT", "b"), ("r/.hidden", ""), ("r/b.wav", ""), ("h/x/a.txt", "one")]
    {
        folder.write(name, text);
    }
    let read = read_paths(&[folder.path("r"), folder.path("h")], &InputOptions::default()).unwrap();
    assert_eq!(read.brief(), ["b|b|?", "x/a|one\ntwo|one"]);
    assert_eq!(read.systems, ["h"]);
    read.assert_warns("1 file of another kind left out: b.wav");
}
