//! Shards of `score`, merged, must be one process in every byte.

use std::fs;
use std::path::Path;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::json;

use crate::corpora::corpus;
use crate::severity::SMALL_MODEL;
use crate::{Folder, command, counts, json_in};

const WORDS: &str = "dem them dey they pipo people not can't Ibadan Lagos twenty 20 five Monday um the a go come \
    well-known ice cream icecream [noise] học_sinh colour color";

/// Two systems on 60 rows, with ties, gaps, confidences and a language that only one row has.
fn varied() -> Folder {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(9);
    let words = Vec::from_iter(WORDS.split_whitespace());
    let mut files = [const { String::new() }; 4];
    for row in 0..60 {
        let id = format!("u{row}");
        let said = Vec::from_iter((0..random.random_range(0..12)).map(|_| *words.choose(&mut random).unwrap()));
        let reference = json!({
            "id": id, "text": said.join(" "), "speaker": format!("s{}", row % 7), "age": 18 + row * 13 % 50,
            "accent": (["igbo", "hausa", ""][row % 3]), "lang": if row == 40 { "vi" } else { "en" },
            "terms": if row == 17 { "go come" } else { "" }, "audio": format!("{id}.wav"),
        });
        files[0] += &format!("{reference}\n");
        files[3] += &if row % 5 == 0 { format!("{reference}\n") } else { String::new() };
        for system in [1, 2].into_iter().filter(|system| row % 11 != *system) {
            let mut heard = Vec::new();
            for &word in said.iter().chain(&["go"]) {
                let other = *words.choose(&mut random).unwrap();
                heard.extend(
                    [vec![], vec![other], vec![word, other]].get(random.random_range(0..9)).unwrap_or(&vec![word]),
                );
            }
            let sure = |word: &str| json!({"text": word, "start": 0, "end": 1, "confidence": random.random::<f64>()});
            let text = heard.join(" ");
            let words = Vec::from_iter(heard.into_iter().map(sure));
            let segments = json!([{"start": 0, "end": 1, "text": text, "words": words}]);
            files[system] += &format!("{}\n", json!({"id": id, "text": text, "segments": segments}));
        }
    }
    files[2] += "{\"id\": \"stray\", \"text\": \"go\"}\n";
    let [reference, a, b, train] = files.each_ref().map(String::as_str);
    Folder::with(&[
        ("ref.jsonl", reference),
        ("a.jsonl", a),
        ("b.jsonl", b),
        ("train.jsonl", train),
        ("terms.txt", "Lagos\n"),
    ])
}

/// Scores in `inputs`, and merges in a folder that holds only the parts.
fn assert_merges_as_one(inputs: &Path, arguments: &str, shards: usize) {
    let out = Folder::with(&[]);
    let score = |flags: &str, name: &str| {
        let mut score = command(inputs, &format!("score {arguments} --json {flags} --out"));
        score.arg(out.path().join(name));
        score
    };
    let one = score("", "one").arg("--html").arg(out.path().join("one.html")).output().unwrap();
    assert!(one.status.success(), "{arguments}: {}", String::from_utf8_lossy(&one.stderr));
    let mut parts = Vec::from_iter((1..=shards).map(|number| number.to_string()));
    for part in &parts {
        assert!(score(&format!("--shard {part}/{shards}"), part).output().unwrap().status.success(), "{arguments}");
    }
    parts.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(1));
    let merged = out.run(&format!("merge {} --json --out merged --html merged.html", parts.join(" ")));
    assert!(merged == one, "{arguments}: {}", String::from_utf8_lossy(&merged.stderr));
    assert!(out.read("merged.html") == out.read("one.html"), "{arguments}");
    for name in ["run.json", "summary.json", "utterances.jsonl", "unknown_dialect_pairs.csv"] {
        let [one, merged] = ["one", "merged"].map(|run| fs::read(out.path().join(run).join(name)).ok());
        assert!(one == merged, "{arguments}: {name}");
    }
}

#[test]
fn merged_shards_are_one_process_under_any_options() {
    let folder = varied();
    for (flags, shards) in [
        ("", 1),
        ("--brief", 2),
        ("--by accent --by age --by accent,speaker --dialect pcm --terms terms.txt", 3),
        ("--missing skip --by lang --hide-below 0.4 --error-target 50% --weight name=3", 4),
        ("--train train.jsonl --lang en --compounds --fillers drop --tags drop --threads 1", 2),
        ("--unit char --count-spaces --normalize basic", 3),
        ("--normalize whisper --dialect pcm", 2),
        ("--costs sclite --normalize none --fragments --alternatives", 3),
    ] {
        assert_merges_as_one(folder.path(), &format!("ref.jsonl a.jsonl b.jsonl {flags}"), shards);
    }
    folder.write("words.csv", "kind,word\nfood,ice cream\nplace,Lagos\n");
    let own = format!("--words words.csv --critical food --by accent --meaning-model {SMALL_MODEL}");
    assert_merges_as_one(folder.path(), &format!("ref.jsonl a.jsonl b.jsonl {own}"), 3);
    folder.json("freeze ref.jsonl");
    assert_merges_as_one(folder.path(), "ref.jsonl a.jsonl", 2);
}

#[test]
fn shards_may_be_empty() {
    let folder = Folder::with_pairs("go { up / down } (now),go down\nstop,top");
    assert_merges_as_one(folder.path(), "rows.csv --alternatives --lang de", 5);
    let printed = folder.run("score rows.csv --shard 5/5 --out part");
    assert!(printed.status.success() && String::from_utf8_lossy(&printed.stderr).contains("shard 5/5 alone"));
}

#[test]
#[ignore = "needs MISHEARD_CORPORA"]
fn merged_shards_are_one_process_on_the_corpora() {
    for (name, arguments, shards) in [
        ("librispeech-text", "reference.jsonl baseline.txt wfst.txt deep-bias.txt --by speaker", 7),
        ("earnings21", "reference google microsoft --terms oracle_list.txt", 3),
        ("sctk", "lvc_ref.stm lvc_hypc.ctm --costs sclite --normalize none", 4),
        ("sctk", "tests.ref tests.hyp --format trn --costs sclite --normalize none --fragments --optional-words", 2),
        ("meeteval", "ref.stm hyp.stm --speakers cp", 3),
        ("thai", "result_cv70.csv --lang th --unit dictionary", 2),
    ] {
        assert_merges_as_one(&corpus(name), arguments, shards);
    }
}

#[test]
fn the_gate_is_that_of_the_whole_set() {
    let folder = Folder::with_pairs("go up,go up\nstop now,top now");
    folder.json("score rows.csv --shard 1/2 --out 1");
    assert_eq!(folder.system("score rows.csv --shard 2/2 --out 2")["rate"], 0.5);
    assert_eq!(
        ["25%", "24%"].map(|limit| folder.run(&format!("merge 1 2 --fail-above {limit}")).status.code()),
        [Some(0), Some(1)]
    );
    assert!(folder.refusal("score rows.csv --shard 1/2 --out 1 --fail-above 1%").contains("--fail-above"));
}

#[test]
fn parts_of_different_runs_are_refused() {
    let folder = varied();
    folder.json("score ref.jsonl a.jsonl --by accent --shard 1/2 --out 1");
    let refusal = |arguments: &str| {
        folder.json(&format!("score ref.jsonl {arguments} --shard 2/2 --out 2"));
        folder.refusal("merge 1 2 --out run")
    };
    assert!(refusal("a.jsonl --by accent --normalize basic").contains("signatures differ"));
    assert!(refusal("a.jsonl --by age").contains("settings differ, with --by"));
    assert!(refusal("a.jsonl --by accent --hide-below 0.1").contains("--hide-below 0.1"));
    assert!(refusal("b.jsonl --by accent").contains("systems differ"));
    // Each edit is in the first row, which the second shard does not score.
    for (name, from, to, cause) in [
        ("ref.jsonl", "\"text\":\"", "\"text\":\"oh ", "references differ"),
        ("ref.jsonl", "igbo", "edo", "columns"),
        ("a.jsonl", "\"confidence\":0.", "\"confidence\":0.0", "hypotheses of a differ"),
    ] {
        let text = folder.read(name);
        folder.write(name, &text.replacen(from, to, 1));
        assert!(refusal("a.jsonl --by accent").contains(cause), "{cause}");
        folder.write(name, &text);
    }
    assert!(!folder.path().join("run").exists());
}

#[test]
fn shards_that_do_not_make_the_whole_are_refused() {
    let folder = Folder::with_pairs("a,a\nb,c\nd,d\ne,f");
    for (shard, out) in [("1/3", "1"), ("2/3", "2"), ("3/3", "3"), ("2/2", "half")] {
        folder.json(&format!("score rows.csv --shard {shard} --out {out}"));
    }
    folder.json("score rows.csv --out run");
    for (parts, cause) in [
        ("2", "2 shards are missing: 1/3, 3/3"),
        ("1 2 3 2", "shard 2/3 is repeated"),
        ("1 half 3", "the same N"),
        ("1 2 run", "run: this folder is not a part"),
        ("1 2 rows.csv", "one kind at a time"),
        ("1 2 3 --out 3", "not a saved run"),
        ("1 2 3 --html 3/rows.jsonl", "one of the inputs"),
        ("1 2 3 --html rows.csv", "one of the inputs"),
    ] {
        assert!(folder.refusal(&format!("merge {parts}")).contains(cause), "{parts}");
    }
    let rows = folder.read("1/rows.jsonl");
    let manifest = folder.read("1/part.json");
    for (name, text, cause) in [
        ("1/part.json", manifest.replace("\"version\": 1", "\"version\": 2").as_str(), "version 2"),
        ("1/part.json", &manifest[..manifest.len() / 2], "cut short"),
        ("1/rows.jsonl", rows.split_inclusive('\n').next().unwrap(), "cut short"),
    ] {
        folder.write("1/part.json", &manifest);
        folder.write(name, text);
        let refusal = folder.refusal("merge 1 2 3");
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn parts_of_format_version_1_merge() {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/parts-1");
    let merged = json_in(&fixture, "merge 2 1");
    let system = &merged["systems"][0];
    assert_eq!(counts(system), [10, 2, 3, 1]);
    assert_eq!((&system["missing"], &system["kinds"]["negation"]["errors"]), (&json!(1), &json!(1)));
    assert_eq!((&system["dialect"]["overcorrections"], &system["terms"]["spoken"]), (&json!(1), &json!(1)));
    assert_eq!((&system["confidence"]["words"], &system["slices"]["accent"][0]["value"]), (&json!(4), &json!("edo")));
}
