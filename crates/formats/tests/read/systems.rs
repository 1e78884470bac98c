//! Several systems' files, each laid out in its own way.

use misheard_formats::RepeatedIds;

use super::*;

const FILES: [(&str, &str); 4] = [
    ("ref.csv", "utt_no,text\nu1,good day\n"),
    ("a.csv", "clip,guess\nu1,good say\n"),
    ("b.jsonl", "{\"id\": \"u1\", \"decoded\": \"could day\"}\n{\"id\": \"u2\", \"decoded\": \"\"}\n"),
    ("c.txt", "u1 good day\n"),
];

fn strings(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}

#[test]
fn each_file_takes_the_columns_that_it_has_and_the_name_that_it_is_given() {
    let options = InputOptions {
        id_column: Some("utt_no,clip".into()),
        hyp_columns: strings(&["guess", "decoded"]),
        system_names: strings(&["Old", "New", "Vendor"]),
        ..InputOptions::default()
    };
    let read = read_with(&FILES, &options).unwrap();
    assert_eq!(read.brief(), ["u1|good day|good say|could day|good day"]);
    assert_eq!(read.systems, ["Old", "New", "Vendor"]);

    let misspelt = InputOptions { hyp_columns: strings(&["guess", "decoded", "gues"]), ..options.clone() };
    assert_refused(read_with(&FILES, &misspelt), &["no column \"gues\""]);
    let too_few = InputOptions { system_names: strings(&["Old"]), ..options.clone() };
    assert_refused(read_with(&FILES, &too_few), &["in this order: a, b, c"]);
    let twice = InputOptions { system_names: strings(&["Old", "New", "Old"]), ..options };
    assert_refused(read_with(&FILES, &twice), &["of its own"]);
}

#[test]
fn a_repeated_id_is_settled_by_choice() {
    let files = [("ref.txt", "u1 yes\nu2 no\n"), ("hyp.txt", "u1 yet\nu2 no\nu1 yes\n")];
    assert_refused(read(&files), &["--repeated-ids"]);
    for (which, first_row) in [(RepeatedIds::First, "u1|yes|yet"), (RepeatedIds::Last, "u1|yes|yes")] {
        let read = read_with(&files, &InputOptions { repeated_ids: Some(which), ..InputOptions::default() }).unwrap();
        assert_eq!(read.brief(), [first_row, "u2|no|no"]);
        assert!(read.report.notes.iter().any(|note| note.contains("1 row left out")), "{:?}", read.report);
    }
}

#[test]
fn pairing_by_position_is_always_said() {
    let lines = InputOptions { format: Some(misheard_formats::Format::Lines), ..InputOptions::default() };
    for (name, options) in [("csv", InputOptions::default()), ("txt", InputOptions::default()), ("txt", lines)] {
        let read = read_with(
            &[(&format!("r.{name}"), "text\nyes\nno\n"), (&format!("h.{name}"), "text\nyes\nso\n")],
            &options,
        )
        .unwrap();
        assert!(read.report.notes.iter().any(|note| note.contains("paired by position")), "{:?}", read.report);
    }
}

#[test]
fn terms_may_be_a_table_or_one_line() {
    let folder = Folder::new();
    for (name, text) in [
        ("a.txt", "warfarin\nAda Eze\n"),
        ("a.txt", "warfarin, Ada Eze\n"),
        ("a.txt", "warfarin; Ada Eze"),
        ("a.txt", "term\tboost\nwarfarin\t10\nAda Eze\t5\n"),
        ("a.txt", "warfarin\t10\nAda Eze\t2.5\n"),
        ("a.csv", "Term\nwarfarin\n\"Ada Eze\"\n"),
        ("a.csv", "Our list;\nkind;name\ndrug;warfarin\nperson;Ada Eze\n"),
        ("a.csv", "warfarin,\n\"Ada Eze\",\n"),
        ("a.json", "[\"warfarin\", \"Ada Eze\"]"),
        ("a.jsonl", "{\"term\": \"warfarin\"}\n{\"term\": \"Ada Eze\"}\n"),
    ] {
        assert_eq!(misheard_formats::read_terms(&folder.write(name, text)).unwrap(), ["warfarin", "Ada Eze"], "{text}");
    }
    for text in ["Eze, Ada\nname\n", "name\nEze, Ada\n", "2,4-D\n", "Acme, Inc.\nWord, Ltd.\n"] {
        assert_eq!(misheard_formats::read_terms(&folder.write("a.txt", text)).unwrap(), Vec::from_iter(text.lines()));
    }
    assert_refused(
        misheard_formats::read_terms(&folder.write("a.csv", "drug,class\nwarfarin,blood\n")),
        &["no column is named term"],
    );
}
