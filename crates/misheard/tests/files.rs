//! Scoring files and comparing saved runs, as a Rust program does.

use std::path::Path;

use misheard::{Normalizer, Options};

const CRATES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

#[test]
fn files_pair_by_id_and_give_the_figures_of_lists() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| {
        let path = folder.path().join(name);
        std::fs::write(&path, text).unwrap();
        path
    };
    let references = write("ref.txt", "u1 Gate nine is open.\nu2 We can't stay.\n");
    let old = write("old.csv", "id,text\nu2,we can stay\nu1,gate 9 is open\n");
    let new = write("new.txt", "u1 gate nine is open\n");
    for options in [Options::default(), Options::default().normalizer(Normalizer::None)] {
        let found = misheard::score_files(&references, &[&old, &new], &options).unwrap();
        let systems: [(&str, &[&str]); 2] =
            [("old", &["gate 9 is open", "we can stay"]), ("new", &["gate nine is open", ""])];
        let listed = misheard::compare(&["Gate nine is open.", "We can't stay."], &systems, &options).unwrap();
        for (of_file, of_list) in found.scores().iter().zip(listed.scores()) {
            assert_eq!((of_file.name(), of_file.counts()), (of_list.name(), of_list.counts()));
        }
        assert_eq!(found.differences(), listed.differences());
        assert!(found.warnings().iter().any(|warning| warning.contains("1 reference with no hypothesis: u2")));
    }

    let broken = write("broken.jsonl", "{\"id\": \"u1\", \"text\": \"a\"}\n{\"id\": \"u2\", \"text\": \"a\"}\n{\n");
    let error = misheard::score_files(&references, &[&broken], &Options::default()).unwrap_err();
    assert!(error.to_string().contains("broken.jsonl, line 3"), "{error}");
}

#[test]
fn released_runs_compare() {
    let run = Path::new(CRATES).join("cli/tests/fixtures/run-v1");
    let found = misheard::compare_runs(&[&run, &run]).unwrap();
    let scores = found.scores();
    assert_eq!(scores[0].counts(), scores[scores.len() / 2].counts());
    assert!(scores[0].counts().errors() > 0);
    assert!(found.differences().iter().any(|pair| pair.difference == Some(0.0)));
    assert!(misheard::compare_runs(&[CRATES]).unwrap_err().to_string().contains("run.json"));
}
