//! Stopping and going on.

use std::path::Path;

use misheard_store::{Journal, Record};
use serde::Deserialize;

#[derive(Deserialize)]
struct Count {
    id: String,
    n: u32,
}

impl Record for Count {
    const OPENING: &str = r#"{"id":"#;

    fn key(&self) -> &str {
        &self.id
    }
}

fn open(path: &Path) -> Result<Journal<Count>, misheard_store::Error> {
    Journal::open(path, &|line| serde_json::from_slice(line))
}

fn line(id: &str, n: u32) -> String {
    format!(r#"{{"id":"{id}","n":{n}}}"#)
}

#[test]
fn a_run_that_is_cut_at_any_byte_goes_on_to_the_same_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("journal.jsonl");
    let ids = ["a", "b", "c"];
    let whole = String::from_iter(ids.map(|id| line(id, 1) + "\n"));
    for length in 0..=whole.len() {
        std::fs::write(&path, &whole[..length]).unwrap();
        let mut journal = open(&path).unwrap();
        let lacking = Vec::from_iter(ids.into_iter().filter(|id| journal.get(id).is_none()));
        assert_eq!(lacking.len(), 3 - whole[..length].matches('\n').count());
        lacking.into_iter().rev().for_each(|id| journal.append(Count { id: id.into(), n: 1 }, &line(id, 1)).unwrap());
        assert_eq!(journal.close_in_order(ids.into_iter()).unwrap(), 0);
        assert_eq!(std::fs::read_to_string(&path).unwrap(), whole);
    }
}

#[test]
fn the_later_record_wins_and_those_of_other_runs_stay() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("journal.jsonl");
    std::fs::write(&path, [line("a", 1), String::new(), line("z", 1), line("a", 2) + "\n"].join("\n")).unwrap();
    let journal = open(&path).unwrap();
    assert_eq!(journal.get("a").unwrap().n, 2);
    assert!(open(&path).err().unwrap().to_string().contains("another run is writing it"));
    assert_eq!(journal.close_in_order(["a"].into_iter()).unwrap(), 1);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), format!("{}\n{}\n", line("z", 1), line("a", 2)));
}

#[test]
fn another_kind_of_file_is_refused_and_left_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("notes.txt");
    std::fs::write(&path, "my notes").unwrap();
    assert!(open(&path).err().unwrap().to_string().contains("notes.txt, line 1: "));
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "my notes");
}
