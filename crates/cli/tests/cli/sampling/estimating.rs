//! From a labelled sample to a verdict.

use serde_json::{Value, json};

use super::{assert_covers, assert_says, number, pool};
use crate::{Folder, assert_near};

fn labelled(systems: &str, words: usize) -> Folder {
    let folder = pool();
    folder.json(&format!("sample {systems} --budget-words {words} -o s.jsonl"));
    folder.write_rows("refs.jsonl", &folder.labels("s.jsonl"));
    folder
}

#[test]
fn the_pool_is_estimated_where_the_plain_rate_of_the_sample_is_too_high() {
    let folder = labelled("good.txt poor.txt --meta meta.csv --by accent", 1500);
    let truth = folder.json("score truth.txt good.txt poor.txt --meta meta.csv --by accent");
    let estimated = folder.json("estimate s.jsonl refs.jsonl --html page.html");
    let [poor, true_poor] = [&estimated, &truth].map(|result| &result["systems"][1]);
    assert_covers(poor, &true_poor["rate"]);
    assert_covers(&poor["kinds"]["negation"], &true_poor["kinds"]["negation"]["rate"]);
    assert_covers(&estimated["comparisons"][0], &truth["comparisons"][0]["difference"]);
    assert_near(
        &estimated["comparisons"][0]["difference"],
        number(&poor["rate"]) - number(&estimated["systems"][0]["rate"]),
        1e-12,
    );
    assert!(
        number(&poor["slices"]["accent"][1]["interval"][0]) > 2.0 * number(&poor["slices"]["accent"][0]["interval"][1])
    );
    assert_eq!(estimated["signature"], truth["signature"]);
    assert!(estimated["verdict"]["leader"] == "good" && estimated["verdict"]["settled"] == true);
    assert_says(&folder.read("page.html"), "<h1>good has the lowest estimated WER");
    assert_says(folder.printed("estimate s.jsonl refs.jsonl").lines().nth(1).unwrap(), "The lead is settled");

    let plain = folder.json("score refs.jsonl good.txt poor.txt");
    assert!(number(&plain["systems"][1]["rate"]) > number(&poor["interval"][1]));
    // References outside the sample change nothing, and neither does naming the hypotheses again.
    assert_eq!(folder.json("estimate s.jsonl truth.txt good.txt poor.txt")["systems"], estimated["systems"]);
}

#[test]
fn a_sample_of_everything_gives_the_figures_of_score() {
    let folder = labelled("good.txt poor.txt", 99_999);
    let options = "--meta meta.csv --by accent --unit char";
    let truth = folder.system(&format!("score truth.txt good.txt {options}"));
    let estimated = folder.system(&format!("estimate s.jsonl refs.jsonl good.txt {options}"));
    assert_eq!(estimated["interval"], json!([truth["rate"], truth["rate"]]));
    for slice in truth["slices"]["accent"].as_array().unwrap() {
        let mut slices = estimated["slices"]["accent"].as_array().unwrap().iter();
        assert_eq!(slices.find(|it| it["value"] == slice["value"]).unwrap()["rate"], slice["rate"]);
    }
    assert_eq!(folder.json("score refs.jsonl good.txt")["warnings"], json!([]));
}

#[test]
fn score_warns_of_a_sample_by_its_probabilities_or_by_its_ids() {
    let folder = labelled("good.txt poor.txt", 600);
    let warnings = |references: &str| folder.json(&format!("score {references} good.txt"))["warnings"].to_string();
    let typed = folder.rows("refs.jsonl").into_iter();
    let typed = typed.map(|row| format!("{} {}\n", row["id"].as_str().unwrap(), row["text"].as_str().unwrap()));
    folder.write("typed.txt", &String::from_iter(typed));
    assert_says(&warnings("typed.txt"), "misheard estimate s.jsonl typed.txt");
    folder.write("some.txt", &folder.read("truth.txt").lines().take(40).collect::<Vec<_>>().join("\n"));
    assert!(!warnings("some.txt").contains("biased"));
    std::fs::remove_file(folder.path().join("s.jsonl")).unwrap();
    assert_says(&warnings("refs.jsonl"), "biased");
}

#[test]
fn following_each_last_line_leads_to_a_verdict() {
    let folder = labelled("good.txt rival.txt", 500);
    assert_says(&folder.printed("estimate s.jsonl truth.txt"), "The lead is not settled");
    for _ in 0..8 {
        if folder.json("estimate s.jsonl truth.txt")["verdict"]["settled"] == true {
            return;
        }
        let extend = folder.next("estimate s.jsonl truth.txt");
        assert_says(&extend, "sample --extend s.jsonl --budget-words ");
        assert_eq!(folder.next(&extend), "estimate s.jsonl references.txt");
    }
    panic!("it never settled");
}

#[test]
fn the_samples_of_pools_that_share_no_recording_can_be_joined() {
    let folder = pool();
    let draw = |clips: std::ops::Range<usize>, words: usize| {
        for system in ["good", "poor"] {
            let all = folder.read(&format!("{system}.txt"));
            folder.write(&format!("part-{system}.txt"), &Vec::from_iter(all.lines())[clips.clone()].join("\n"));
        }
        folder.printed(&format!("sample part-good.txt part-poor.txt --budget-words {words}"))
    };
    let first = draw(0..400, 500);
    folder.write("s.jsonl", &format!("{first}{}", draw(400..600, 1200)));
    let estimated = folder.json("estimate s.jsonl truth.txt good.txt poor.txt");
    assert_covers(&estimated["systems"][1], &folder.system("score truth.txt poor.txt")["rate"]);
    assert_says(&folder.refusal("sample good.txt poor.txt --extend s.jsonl --budget-words 99"), "joins the samples");

    folder.write("s.jsonl", &format!("{first}{}", draw(399..600, 1200)));
    assert_says(&folder.refusal("estimate s.jsonl truth.txt good.txt poor.txt"), "drawn from 601 recordings");
}

#[test]
fn numbers_and_dates_are_grouped_as_score_groups_them_and_a_worse_week_shows() {
    let folder = pool();
    let [good, poor] = ["good.txt", "poor.txt"].map(|name| folder.read(name));
    let lines = good.lines().zip(poor.lines()).enumerate();
    let lines = lines.map(|(clip, (good, poor))| if clip % 21 < 14 { good } else { poor });
    folder.write("live.txt", &Vec::from_iter(lines).join("\n"));
    let drawn = folder.json("sample live.txt rival.txt --meta meta.csv --by day:week --budget-words 2400 -o s.jsonl");
    assert_eq!(drawn["slices"]["day:week"].as_array().unwrap().len(), 3);

    let by = "--by day:week --by age";
    let estimated = folder.json(&format!("estimate s.jsonl truth.txt {by} --html page.html"));
    let truth = folder.system(&format!("score truth.txt live.txt --meta meta.csv {by}"));
    let slices = &estimated["systems"][0]["slices"];
    let values = |slices: &Value| Vec::from_iter(slices.as_array().unwrap().iter().map(|it| it["value"].clone()));
    for column in ["day:week", "age"] {
        assert_eq!(values(&slices[column]), values(&truth["slices"][column]));
    }
    let change = |week: usize| &slices["day:week"][week]["period"]["change"];
    assert!(number(&change(1)["p_value"]) > 0.05 && number(&change(2)["p_value"]) < 0.001, "{slices}");
    assert_covers(change(2), &truth["slices"]["day:week"][2]["period"]["change"]["difference"]);
    let page = folder.read("page.html");
    assert_says(&page, "The WER of live rose by");
    assert_says(&page, "rival is clearly ahead of live in 1 (2025-W12), and behind in none");
}

#[test]
fn copies_are_tied_and_need_no_more_labels() {
    let folder = labelled("good.txt good.txt --name a --name b", 500);
    let verdict = &folder.json("estimate s.jsonl refs.jsonl")["verdict"];
    assert!(verdict["settled"] == true && verdict["tied"] == json!(["b"]), "{verdict}");
}

#[test]
fn the_first_few_labels_of_a_sample_give_no_headline_rate() {
    let folder = labelled("good.txt rival.txt", 1500);
    folder.write_rows("few.jsonl", &folder.rows("refs.jsonl")[..3]);
    assert!(folder.printed("estimate s.jsonl few.jsonl").starts_with("It is too early for a WER"));
    assert_says(&folder.printed("estimate s.jsonl refs.jsonl"), "has the lowest estimated WER");
}

#[test]
fn skipped_clips_are_reported_and_count_neither_as_right_nor_as_silence() {
    let folder = labelled("good.txt poor.txt --meta meta.csv", 1500);
    let mut rows = folder.rows("refs.jsonl");
    let mut estimate = |change: &dyn Fn(&mut Vec<Value>)| {
        change(&mut rows);
        folder.write_rows("refs.jsonl", &rows);
        folder.json("estimate s.jsonl refs.jsonl good.txt rival.txt poor.txt")
    };
    let marked = estimate(&|rows| {
        rows.truncate(rows.len() - 30);
        rows[0]["mark"] = "Wrong language".into();
        rows[1]["mark"] = "unintelligible".into();
        rows[2]["text"] = "[unintelligible]".into();
    });
    let counts =
        ["unlabelled", "unintelligible", "wrong_language"].map(|it| marked["skipped"][it].as_array().unwrap().len());
    assert_eq!(counts, [30, 2, 1]);
    assert_says(&marked["warnings"].to_string(), "skipped clips stand for");
    assert_eq!(marked["next"]["command"], "misheard label s.jsonl");
    assert_covers(&marked["systems"][2], &folder.system("score truth.txt poor.txt")["rate"]);
    assert_eq!(estimate(&|rows| drop(rows.drain(..3)))["systems"], marked["systems"]);

    let silent = estimate(&|rows| rows[0]["mark"] = "no_speech".into());
    assert!(number(&silent["systems"][0]["rate"]) > number(&marked["systems"][0]["rate"]));
    assert_says(&estimate(&|rows| rows[1]["text"] = "".into())["warnings"].to_string(), "1 empty reference");
}

#[test]
fn two_typists_and_a_column_of_the_references_are_estimated_too() {
    let folder = labelled("good.txt poor.txt", 1500);
    let mut rows = folder.rows("refs.jsonl");
    for (at, row) in rows.iter_mut().enumerate() {
        row["noise"] = ["calm", "loud"][at % 2].into();
    }
    for row in &mut rows[..40] {
        row["first_pass"] = "red green blue black".into();
        row["second_pass"] = "red green blue white".into();
    }
    folder.write_rows("refs.jsonl", &rows);
    let estimated = folder.json("estimate s.jsonl refs.jsonl --by noise");
    assert_eq!(estimated["between_people"]["clips"], 40);
    assert_near(&estimated["between_people"]["rate"], 0.25, 1e-12);
    let calm = &estimated["systems"][0]["slices"]["noise"][0];
    assert!(calm["clips"].is_null() && calm["labelled_clips"] == rows.len().div_ceil(2), "{calm}");
    assert_covers(calm, &estimated["systems"][0]["rate"]);
}

#[test]
fn what_would_give_a_wrong_figure_is_refused() {
    let folder = labelled("good.txt poor.txt", 600);
    folder.write("part.txt", &folder.read("good.txt").lines().take(300).collect::<Vec<_>>().join("\n"));
    folder.write("lines.txt", "river stone\nyellow market\n");
    folder.write("other.txt", "x1 river stone\nx2 yellow market\n");
    let mut rows = folder.rows("refs.jsonl");
    folder.write_rows("twice.jsonl", &[rows[0].clone(), rows[0].clone()]);
    rows[3]["mark"] = "dunno".into();
    folder.write_rows("marked.jsonl", &rows);
    for (arguments, cause) in [
        ("s.jsonl refs.jsonl part.txt", "drawn from 600 recordings, but the hypotheses cover 300"),
        ("refs.jsonl refs.jsonl refs.jsonl", "its probabilities imply a pool of about"),
        ("refs.jsonl refs.jsonl", "give the systems' outputs"),
        ("s.jsonl lines.txt", "the rows have no ids"),
        ("s.jsonl other.txt", "no clip of the sample has a reference"),
        ("s.jsonl twice.jsonl", "is on line 1 too"),
        ("s.jsonl marked.jsonl", "\"dunno\""),
        ("s.jsonl refs.jsonl --by accent", "no column \"accent\""),
        ("s.jsonl refs.jsonl --html good.txt", "one of the inputs"),
        ("truth.txt refs.jsonl", "line 1: this is not a row of a sample"),
    ] {
        assert_says(&folder.refusal(&format!("estimate {arguments}")), cause);
    }
    // Ids and probabilities are all that a sample from another tool needs.
    let foreign = folder.json("estimate refs.jsonl refs.jsonl good.txt poor.txt");
    assert_eq!(foreign["systems"], folder.json("estimate s.jsonl refs.jsonl")["systems"]);

    folder.json("freeze refs.jsonl");
    folder.write("refs.jsonl", &folder.read("refs.jsonl").replace("river", "rover"));
    assert_says(&folder.refusal("estimate s.jsonl refs.jsonl"), "differs from what was frozen");
}
