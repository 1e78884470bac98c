//! Resuming, scoring again, shards, comparing and the stored format.

use serde_json::{Value, json};

use super::{BENCH, PARROT, PARROT_SYSTEM, TINY, set_plan, with_plan};
use crate::{Folder, counts, lines_of_json};

const NOISY: &str = "[[condition]]\n[[condition]]\nnoise = 'pink'\nsnr = 10\n";

/// How often the system was run since this was last asked.
fn calls(folder: &Folder) -> usize {
    let count = folder.read("calls").lines().count();
    folder.write("calls", "");
    count
}

fn without_times(mut summary: Value) -> Value {
    summary["systems"].as_array_mut().unwrap().iter_mut().for_each(|system| system["modes"] = Value::Null);
    summary
}

#[test]
fn only_what_changed_is_heard_again() {
    let folder = with_plan(&format!("{PARROT_SYSTEM}{NOISY}"));
    let rerun = |plan: &str| {
        set_plan(&folder, plan);
        folder.json(BENCH);
        calls(&folder)
    };
    let first = folder.json(BENCH);
    assert_eq!((calls(&folder), folder.json(BENCH), calls(&folder)), (12, first, 0));
    folder.write("study/transcripts/clean/mine.csv", "id,text\ndose,hello");
    let renamed = PARROT_SYSTEM.replace("'parrot'", "'polly'");
    assert_eq!(rerun(&format!("normalize = 'none'\nterms = 'terms.txt'\n{renamed}correct = 'terms'\n{NOISY}")), 0);
    assert!(!folder.path().join("study/transcripts/clean/parrot.jsonl").exists());
    set_plan(&folder, "[[system]]\noutputs = 'study/transcripts/clean/mine.csv'");
    assert!(folder.refusal(BENCH).contains("where the bench writes its own"));
    assert_eq!(rerun(&format!("seed = 2\n{PARROT_SYSTEM}{NOISY}")), 6);
    let plan = format!("{PARROT_SYSTEM}{NOISY}");
    assert_eq!(rerun(&plan), 0);

    std::fs::copy(folder.path().join("train.ogg"), folder.path().join("dose.ogg")).unwrap();
    assert_eq!(rerun(&plan), 2);
    std::fs::rename(folder.path().join("dose.ogg"), folder.path().join("moved.ogg")).unwrap();
    folder.write("manifest.jsonl", &folder.read("manifest.jsonl").replace("dose.ogg", "moved.ogg"));
    assert_eq!(rerun(&plan), 0);
    assert_eq!(rerun(&format!("seed = 3\n{plan}")), 6);
    // A run that is killed leaves half a line.
    let journal = folder.read("study/heard.jsonl");
    folder.write("study/heard.jsonl", &journal[..journal.len() - 30]);
    assert_eq!(rerun(&format!("seed = 3\n{plan}")), 1);
    folder.write("parrot.sh", &format!("{PARROT}# edited"));
    assert_eq!(rerun(&plan), 12);
    let weighted = PARROT_SYSTEM.replace("'{audio}'", "'--weights=weights.bin'");
    for (weights, heard) in [("1", 6), ("1", 0), ("2", 6)] {
        folder.write("weights.bin", weights);
        assert_eq!(rerun(&weighted), heard);
    }
}

#[test]
fn a_run_is_scored_again_without_its_audio_or_system() {
    let folder = with_plan(PARROT_SYSTEM);
    let first = folder.json(BENCH);
    let again = format!("{BENCH} --score-only");
    ["parrot.sh", "dose.ogg"].iter().for_each(|file| std::fs::remove_file(folder.path().join(file)).unwrap());
    assert_eq!(folder.json(&again), first);
    folder.write("manifest.jsonl", &folder.read("manifest.jsonl").replace("cold", "warm"));
    assert_eq!(folder.json(&again)["overall"]["score"]["systems"][0]["errors"], 1);
    folder.write("manifest.jsonl", &folder.read("manifest.jsonl").replace("train.ogg", "garden.ogg"));
    assert!(folder.refusal(&again).contains("no transcript of \"train\""));
    set_plan(&folder, &format!("{PARROT_SYSTEM}{NOISY}"));
    folder.write("manifest.jsonl", &folder.read("manifest.jsonl").replacen("garden.ogg", "train.ogg", 1));
    assert!(folder.refusal(&again).contains("no transcript of \"weather\" by parrot in pink-10dB"));
}

#[test]
fn shards_merge_into_the_figures_of_one_process() {
    let folder = with_plan(&format!("{TINY}[[condition]]\nvoice = true\nvoice_snr = 10"));
    let whole = without_times(folder.json(BENCH));
    (1..=2).for_each(|part| drop(folder.json(&format!("bench plan.toml --shard {part}/2 --out {part}"))));
    assert_eq!(without_times(folder.json("merge 2 1 --out merged")), whole);

    assert!(folder.refusal("merge 1 --out other").contains("2/2"));
    assert!(folder.refusal("merge 1 2 2 --out other").contains("repeated"));
    assert!(folder.refusal("merge 1 study --out other").contains("not a shard"));
    let over_the_whole = folder.run(&format!("{BENCH} --shard 1/2")).stderr;
    assert!(String::from_utf8_lossy(&over_the_whole).contains("removes the report"));

    let journal = folder.read("2/heard.jsonl");
    folder.write("2/heard.jsonl", &journal.replace("\"revision\":\"", "\"revision\":\"0"));
    assert!(folder.refusal("merge 1 2 --out other").contains("another revision"));
    folder.write("2/bench.json", &folder.read("2/bench.json").replace("voice_snr = 10", "voice_snr = 9"));
    assert!(folder.refusal("merge 1 2 --out other").contains("another plan"));
}

#[test]
fn a_comparison_says_what_else_differed() {
    let folder = with_plan(&format!("{PARROT_SYSTEM}{NOISY}"));
    folder.json(BENCH);
    let differing = |runs: &str| {
        let found = folder.json(&format!("compare {runs}"))["differences"].take();
        Vec::from_iter(found.as_array().unwrap().iter().map(|it| it["what"].as_str().unwrap().to_owned()))
    };
    assert_eq!(differing("study/runs/clean study/runs/pink-10dB"), ["condition", "seed"]);
    assert!(folder.printed("compare study/runs/clean study/runs/pink-10dB").contains("pink noise at 10 dB SNR"));
    folder.write("parrot.sh", &format!("{PARROT}# edited"));
    folder.json("bench plan.toml --out edited");
    assert_eq!(differing("study edited"), ["revision"]);
    folder.write(
        "edited/bench.json",
        &folder.read("edited/bench.json").replace("\"complete\": true", "\"complete\": false"),
    );
    assert!(folder.refusal("compare study/runs/clean edited/runs/clean").contains("not finished"));

    set_plan(&folder, &format!("normalize = 'basic'\n{PARROT_SYSTEM}{NOISY}"));
    folder.json("bench plan.toml --out edited");
    assert!(folder.refusal("compare study edited").contains("the normalizer differs: standard in"));
    set_plan(&folder, &format!("{PARROT_SYSTEM}{NOISY}"));
    folder.write("manifest.jsonl", &folder.read("manifest.jsonl").replace("cold", "warm"));
    folder.json("bench plan.toml --out edited");
    assert!(folder.refusal("compare study edited").contains("the set differs"));
}

#[test]
fn a_stream_keeps_its_drafts_and_its_finals_spell_its_text() {
    let folder = with_plan(&format!("{TINY}[latency]\nbudget = 0.001"));
    folder.write("manifest.jsonl", folder.read("manifest.jsonl").lines().last().unwrap());
    let modes = folder.json(BENCH)["systems"][0]["modes"].take();
    assert_eq!((&modes[1]["mode"], &modes[1]["meets_budget"]), (&json!("streaming"), &json!(false)));
    assert!(modes[1]["rate"].as_f64().unwrap() < 0.3);
    let stream = lines_of_json(&folder.read("study/heard.jsonl")).pop().unwrap();
    let updates = stream["updates"].as_array().unwrap();
    let finals =
        updates.iter().filter(|update| update["final"] == true).flat_map(|update| update["words"].as_array().unwrap());
    assert_eq!(Vec::from_iter(finals.map(|word| word["text"].as_str().unwrap())).join(" "), stream["text"]);
    // No word can be shown before it is spoken.
    assert!(updates.iter().all(|update| update["words"][0]["start"].as_f64() < update["at"].as_f64()));
}

/// One recording of 10 s. Batch takes 2 s; the stream's drafts and finals are written out in the journal.
#[test]
fn version_1_opens_and_its_latencies_are_those_worked_out_by_hand() {
    let folder = Folder::with(&[]);
    let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/bench-v1");
    std::fs::create_dir(folder.path().join("study")).unwrap();
    for file in ["plan.toml", "manifest.jsonl", "study/bench.json", "study/heard.jsonl"] {
        std::fs::copy(format!("{fixture}/{file}"), folder.path().join(file)).unwrap();
    }
    let summary = folder.json(&format!("{BENCH} --score-only"));
    assert_eq!(counts(&summary["overall"]["score"]["systems"][0]), [3, 0, 0, 0]);
    assert_eq!(summary["systems"][0]["sweep"][1]["deletions"], 2);
    let [batch, stream] = [0, 1].map(|at| &summary["systems"][0]["modes"][at]);
    let waits =
        |mode: &Value| [0, 1, 2].map(|at| ["p50", "p95"].map(|key| mode["latencies"][at][key].as_f64().unwrap()));
    assert_eq!(waits(batch), [[4.0, 11.0], [9.0, 10.0], [2.0, 2.0]]);
    assert_eq!(waits(stream), [[1.0, 1.5], [1.5, 2.0], [0.5, 0.5]]);
    assert_eq!([batch, stream].map(|mode| &mode["real_time_factor"]), [0.2, 0.6]);
    assert_eq!([batch, stream].map(|mode| &mode["meets_budget"]), [false, true]);
    assert_eq!((&batch["longest_within_budget"], &stream["taken_back"]), (&json!(2.5), &json!(0.25)));
    crate::assert_near(&stream["loss"]["difference"], 1.0 / 3.0, 1e-9);

    folder.write("study/bench.json", &folder.read("study/bench.json").replace("\"version\": 1", "\"version\": 2"));
    assert!(folder.refusal(&format!("{BENCH} --score-only")).contains("upgrade"));
}
