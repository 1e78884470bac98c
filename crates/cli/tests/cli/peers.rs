//! Agreement with NIST's sclite on generated transcripts.

use std::process::Command;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::{Folder, lines_of_json};

const ROWS: usize = 2000;

fn transcript(random: &mut Xoshiro256PlusPlus, words: &[&str]) -> String {
    let row = |row: usize| {
        let words = Vec::from_iter((0..random.random_range(0..12)).map(|_| *words.choose(random).unwrap()));
        format!("{} (s-{row})\n", words.join(" "))
    };
    (0..ROWS).map(row).collect()
}

#[test]
#[ignore = "needs Debian's sctk"]
fn every_row_agrees_with_sctk() {
    let plain = ["ab", "AB", "abc", "cd", "ef", "gh"];
    let marked = [&plain[..], &["{ ab / cd ef }", "{ gh / @ }", "{ ef / { cd / abc } ab }"]].concat();
    let partial = [&marked[..], &["(ab)", "(ef)", "a-", "-d"]].concat();
    let cases = [
        (&plain[..], &plain[..], "", ""),
        (&marked, &plain, "", ""),
        (&marked, &marked, "", ""),
        (&partial, &plain, "-F -D", "--fragments --optional-words"),
    ];
    let mut random = Xoshiro256PlusPlus::seed_from_u64(7);
    for (said, heard, theirs, ours) in cases {
        let folder =
            Folder::with(&[("ref.trn", &transcript(&mut random, said)), ("hyp.trn", &transcript(&mut random, heard))]);
        let arguments = format!("sclite -r ref.trn trn -h hyp.trn trn -i spu_id -o pra stdout {theirs}");
        let report =
            Command::new("sctk").args(arguments.split_whitespace()).current_dir(folder.path()).output().unwrap().stdout;
        let report = String::from_utf8(report).unwrap();
        let expected = Vec::from_iter(report.lines().filter_map(|line| line.strip_prefix("Scores: (#C #S #D #I) ")));

        folder.json(&format!("score ref.trn hyp.trn --costs sclite --normalize none --out run {ours}"));
        let rows = lines_of_json(&folder.read("run/utterances.jsonl"));
        let scores = |row: &serde_json::Value| {
            format!("{} {} {} {}", row["hits"], row["substitutions"], row["deletions"], row["insertions"])
        };
        let differing = rows.iter().zip(&expected).filter(|(row, expected)| scores(row) != **expected);
        let differing = Vec::from_iter(differing.map(|(row, expected)| {
            format!("{} | {} | {} | {expected}", row["reference"], row["hypothesis"], scores(row))
        }));
        assert!(
            expected.len() == ROWS && differing.is_empty(),
            "{} differ: {:#?}",
            differing.len(),
            &differing[..differing.len().min(6)]
        );
    }
}
