//! Every report begins with its answer, fits 100 columns, and shows no interval that says nothing.

use std::path::Path;

use crate::{Folder, command};

const OLD: &str = "old-organisation-with-a-long-name--whisper-large-v3-turbo-fine-tuned-on-calls-2025-01";
const NEW: &str = "new-organisation-with-a-long-name--whisper-large-v3-turbo-fine-tuned-on-calls-2025-06";
const REGION: &str = "the_region_in_which_the_caller_says_that_they_grew_up";
const DRONE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/drone");

/// The first paragraph on one line. The text must have no wide characters.
#[track_caller]
fn answer(folder: &Path, arguments: &str) -> String {
    // One pipe takes both streams, in the order in which a terminal shows them.
    let (mut reader, writer) = std::io::pipe().unwrap();
    let mut child = command(folder, arguments).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
    let shown = std::io::read_to_string(&mut reader).unwrap();
    assert!(child.wait().unwrap().code() < Some(2), "{shown}");
    // Bench tells of its progress before it has an answer.
    let lines = shown.lines().skip_while(|line| line.starts_with("note: new transcripts"));
    let is_whole = |line: &str| ["note: ", "warning: ", "failed: ", "Next: "].iter().any(|it| line.starts_with(it));
    assert_eq!(lines.clone().find(|line| !is_whole(line) && line.chars().count() > 100), None, "{shown}");
    Vec::from_iter(lines.take_while(|line| !line.is_empty())).join(" ")
}

#[track_caller]
fn assert_answers(folder: &Path, cases: &[(String, String)]) {
    for (arguments, start) in cases {
        let answer = answer(folder, arguments);
        assert!(answer.starts_with(start), "{arguments}: {answer}");
    }
}

/// 120 rows of 12 speakers, in which the old system loses a name and the new one sometimes a word.
fn with_long_names() -> Folder {
    let term = "Llanfairpwllgwyngyllgogerychwyrndrobwllllantysiliogogogoch";
    let mut references = format!("id,speaker,{REGION},date,text,audio_filepath\n");
    let mut old = "id,text\n".to_owned();
    let mut new = old.clone();
    for row in 0..120 {
        let id = format!("{}-{row}", "a-folder/of-recordings".repeat(5));
        let region = format!("{}{}", "somewhere a long way from anywhere else ".repeat(2), row % 2);
        let rest = format!("{0} and {0} and {0}", 1000 + row);
        references += &format!("{id},s{},{region},2025-0{}-01,go to {term} {rest},{row}.wav\n", row % 12, row % 3 + 1);
        old += &format!("{id},go to {} {rest}\n", format!("{term}{row}").to_lowercase());
        new += &format!("{id},go {} {term} {rest}\n", if row % 7 == 0 { "two" } else { "to" });
    }
    let systems = format!("[[system]]\noutputs = '{OLD}.csv'\nprice_per_hour = 1\n[[system]]\noutputs = '{NEW}.csv'");
    let plan = format!("set = 'manifest.csv'\nby = '{REGION}'\n{systems}\n[[condition]]\nname = '{REGION}'");
    let without_audio = references.replace("audio_filepath", "take");
    Folder::with(&[
        ("ref.csv", &without_audio),
        ("manifest.csv", &references),
        (&format!("{OLD}.csv"), &old),
        (&format!("{NEW}.csv"), &new),
        ("terms.txt", term),
        ("plan.toml", &plan),
    ])
}

#[test]
fn each_report_begins_with_its_answer_and_fits_with_long_names() {
    let folder = with_long_names();
    for name in [OLD, NEW] {
        std::fs::copy(format!("{DRONE}/transcripts-en.jsonl"), folder.path().join(format!("{name}.jsonl"))).unwrap();
        folder.printed(&format!("score ref.csv {name}.csv --by {REGION} --out {name}"));
    }
    for file in ["labels-en.jsonl", "en.yaml"] {
        std::fs::copy(format!("{DRONE}/{file}"), folder.path().join(file)).unwrap();
    }
    let both = format!("{OLD}.csv {NEW}.csv");
    let by = format!("--by {REGION}");
    let lowest = format!("{NEW} has the lowest WER, 1.8");
    assert_answers(
        folder.path(),
        &[
            (format!("score ref.csv {both} {by} --by date --terms terms.txt --punctuation"), lowest.clone()),
            (format!("score ref.csv {both} --brief"), lowest.clone()),
            (format!("compare {OLD} {NEW}"), lowest.clone()),
            (format!("compare {OLD} {NEW} --fail-if-worse 50%"), "Passed: ".into()),
            (format!("compare {NEW} {OLD} --fail-if-worse 1%"), format!("Failed: {OLD} is")),
            ("bench plan.toml --out study".into(), lowest),
            (
                format!(
                    "commands labels-en.jsonl {OLD}.jsonl {NEW}.jsonl --grammar en.yaml --by noise --wrong-action-target 15%"
                ),
                format!("{OLD} gets "),
            ),
            (
                format!("audit ref.csv --hyp {OLD}.csv --hyp {NEW}.csv --train ref.csv {by}"),
                "The audit of 120 rows found 120 rows seen in training".into(),
            ),
            (format!("sample {both} --meta ref.csv {by} --budget-words 400 -o sample.jsonl"), "Drew ".into()),
            ("estimate sample.jsonl ref.csv".into(), format!("{NEW} has the lowest estimated WER")),
            (
                format!("split ref.csv --balance {REGION} --out {OLD}-sets --shared-prompts"),
                "Split 120 rows into ".into(),
            ),
        ],
    );
}

#[test]
#[ignore = "needs MISHEARD_CORPORA"]
fn each_report_begins_with_its_answer_and_fits_on_the_corpora() {
    let corpora = std::path::PathBuf::from(std::env::var_os("MISHEARD_CORPORA").unwrap());
    let folder = Folder::with(&[]);
    let files = ["reference.jsonl", "baseline.txt", "wfst.txt", "deep-bias.txt"].map(|file| ("librispeech-text", file));
    for (set, file) in files.into_iter().chain([("slurp", "test.jsonl"), ("slurp", "google_hermit_predictions.jsonl")])
    {
        std::fs::copy(corpora.join(set).join(file), folder.path().join(file)).unwrap();
    }
    let systems = "baseline.txt wfst.txt deep-bias.txt";
    let cases = [
        (format!("score reference.jsonl {systems} --by speaker"), "deep-bias has the lowest WER"),
        ("commands test.jsonl google_hermit_predictions.jsonl".into(), "google_hermit_predictions gets "),
        ("audit reference.jsonl --hyp baseline.txt --hyp wfst.txt".into(), "The audit of 2,939 rows found "),
        (format!("sample {systems} --budget-words 2000 -o sample.jsonl"), "Drew "),
        ("estimate sample.jsonl reference.jsonl".into(), "deep-bias has the lowest estimated WER"),
        ("split reference.jsonl --out sets".into(), "Split 2,939 rows into "),
    ];
    assert_answers(folder.path(), &cases.map(|(arguments, start)| (arguments, start.to_owned())));
}

#[test]
fn an_interval_that_says_nothing_gives_way_to_the_reason() {
    let speakers = |rows: &str| format!("reference,hypothesis,speaker\n{rows}\n");
    let cases = [
        (speakers("a b c,a b c,x\nd e,d e,y\nf,f,z"), "0.00% (too few errors for an interval)"),
        (speakers("a b c,a b c,x\nd e f,u v f,y\ng h,k k,y"), "50.00% (too few speakers for an interval)"),
        (speakers("a b c d,a b c e,x\na b c d e,a b c d f,y"), "22.22% (too few speakers for an interval)"),
        (speakers("a b,a b,x\nc d,e f,y\ng h,g h,z"), "33.33% (too little data for an interval)"),
    ];
    for (rows, said) in cases {
        let folder = Folder::with(&[("rows.csv", &rows)]);
        let printed = folder.printed("score rows.csv --by speaker --html report.html --tables tables");
        let [low, high] = [0, 1].map(|end| folder.system("score rows.csv")["interval"][end].as_f64().unwrap() * 100.0);
        for view in [printed, folder.read("report.html")] {
            assert!(view.contains(said) && !view.contains(&format!("{low:.2}–{high:.2}%")), "{view}");
        }
        assert!(!folder.read("tables/totals.csv").contains("too few"));
    }
}

#[test]
fn an_audit_s_answer_counts_one_leaked_row_as_one_fault() {
    let row =
        |row: usize| format!("u{row},s{row},{}\n", Vec::from_iter((0..20).map(|at| format!("w{row}x{at}"))).join(" "));
    let [test, train] = [100, 1].map(|rows| format!("id,speaker,text\n{}", String::from_iter((0..rows).map(row))));
    let folder = Folder::with(&[("test.csv", &test), ("train.csv", &train)]);
    let answer = answer(folder.path(), "audit test.csv --train train.csv");
    assert!(answer.starts_with("The audit of 100 rows found 1 row seen in training."), "{answer}");
}

#[test]
fn every_help_fits() {
    let folder = Folder::with(&[]);
    let program = misheard_cli::declaration();
    for name in program.get_subcommands().map(|command| command.get_name()).chain([""]) {
        let help = folder.printed(&format!("{name} --help"));
        assert_eq!(help.lines().find(|line| line.chars().count() > 100), None);
    }
}
