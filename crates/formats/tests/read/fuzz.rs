//! Files pieced together at random are read or refused, and never panic.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\n", "\r", " ", " ", "\t", ",", ",", ";", "|", "\"", "\"", "(", ")", "{", "}", "[", "]", "/", ":", "---", "id",
    "ref", "hyp", "text", "u1", "u2", "1", "a", "é", "語", "\u{feff}", "\u{a0}", "Total", "(s-1)\n", "null",
    "{\"id\":\"u1\",\"text\":\"a\"}\n", "{\"ref\":[],\"hyp\":1,\"audio\":[],\"segments\":[1]}\n",
];

fn file() -> impl Strategy<Value = (&'static str, String)> {
    let ending = prop::sample::select(&["txt", "txt", "csv", "tsv", "jsonl", "json", "trn", "kaldi"]);
    let start = prop::sample::select(&["", "", "id,ref,hyp\n", "ref\thyp\n", "text\n", "u1 a\n"]);
    let pieces = prop::collection::vec(prop::sample::select(PIECES), 0..14);
    (ending, start, pieces).prop_map(|(ending, start, pieces)| (ending, start.to_owned() + &pieces.concat()))
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_row_is_whole(files in prop::collection::vec(file(), 1..4), alternatives: bool) {
        let folder = Folder::new();
        let write = |(number, (ending, text))| folder.write(&format!("{number}.{ending}"), text);
        let paths: Vec<_> = files.into_iter().enumerate().map(write).collect();
        if let Ok(read) = read_paths(&paths, &InputOptions { alternatives, ..InputOptions::default() }) {
            prop_assert!(!read.rows.is_empty());
            prop_assert_eq!(read.report.extra.len(), read.systems.len());
            for row in &read.rows {
                prop_assert!(!row.id.is_empty());
                prop_assert_eq!(row.hypotheses.len(), read.systems.len());
            }
        }
    }
}
