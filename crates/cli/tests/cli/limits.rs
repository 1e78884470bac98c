//! Input just within and just past the limits that `docs/reference/limits.md` lists.

use crate::Folder;

#[test]
fn over_100_systems_are_scored_only_in_brief() {
    let table = |systems: usize| {
        let header = String::from_iter((0..systems).map(|system| format!(",hyp_{system}")));
        Folder::with(&[("rows.csv", &format!("reference{header}\ngo{}\n", ",go".repeat(systems)))])
    };
    assert_eq!(table(100).json("score rows.csv")["comparisons"].as_array().unwrap().len(), 4950);
    assert!(table(101).refusal("score rows.csv").contains("101 systems are over the limit of 100"));
    assert_eq!(table(101).json("score rows.csv --brief")["systems"].as_array().unwrap().len(), 101);
}

#[test]
fn over_2000_language_tags_are_refused_unless_one_language_is_given() {
    let rows = String::from_iter((0..2001).map(|row| format!("go,go,zu-x-{row}\n")));
    let folder = Folder::with(&[("rows.csv", &format!("reference,hypothesis,lang\n{rows}")), ("terms.txt", "Lagos")]);
    for command in ["score rows.csv --brief", "audit rows.csv", "correct rows.csv --terms terms.txt"] {
        assert!(folder.refusal(command).contains("2000 language tags"), "{command}");
        assert_eq!(folder.json(&format!("{command} --lang zu"))["schema"], 1);
    }
}

#[test]
fn over_100_speakers_are_refused_by_cpwer() {
    let segments = String::from_iter((0..101).map(|at| format!("call 1 s{at} {at} {} hello\n", at + 1)));
    let folder = Folder::with(&[("call.stm", &segments)]);
    assert!(folder.refusal("score call.stm call.stm --speakers cp").contains("101 speakers"));
}

#[test]
fn numbers_out_of_range_are_refused_and_threads_are_capped() {
    let folder = Folder::with_pairs("to Lagos,to lagos");
    assert!(folder.refusal("score rows.csv --shard 1/10001 --out part").contains("10000 shards"));
    assert!(folder.refusal("score rows.csv --hide-below 101%").contains("from 0 to 1"));
    folder.write("terms.txt", "Lagos");
    assert_eq!(folder.json("correct rows.csv --terms terms.txt --threads 100000")["rows"], 1);
}

#[test]
fn a_term_may_have_1000_characters_and_a_list_a_million_terms() {
    let folder = Folder::with_pairs("go,go");
    folder.write("terms.txt", &format!("Lagos\n{}\n", "é".repeat(1000)));
    assert_eq!(folder.system("score rows.csv --terms terms.txt")["terms"]["spoken"], 0);
    folder.write("terms.txt", &format!("Lagos\n{}\n", "é".repeat(1001)));
    assert!(folder.refusal("score rows.csv --terms terms.txt").contains("terms.txt, line 2: a term is over"));
    folder.write("terms.txt", &"Lagos\n".repeat(1_000_001));
    assert!(folder.refusal("score rows.csv --terms terms.txt").contains("line 1000001: the list is over"));
    folder.write("rows.csv", &format!("reference,hypothesis,terms\ngo,go,{};Lagos\n", "a".repeat(1001)));
    assert!(folder.refusal("score rows.csv").contains("rows.csv, line 2: a term is over"));
}
