//! Who a figure holds for: speakers in slices, systems within slices and kinds, terms, and places in long rows.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Value, json};

use crate::{Folder, assert_near, counts};

/// Ten words, of which the first `wrong` are wrong.
pub(crate) fn with_errors(wrong: usize) -> String {
    Vec::from_iter((0..10).map(|at| if at < wrong { "pear" } else { "apple" })).join(" ")
}

/// Each group is an accent, its speakers, and each system's errors in a row. A speaker has 30 rows.
pub(crate) fn groups(groups: &[(&str, usize, [usize; 2])]) -> Folder {
    let mut rows = "id,accent,speaker,reference,hyp_a,hyp_b\n".to_owned();
    for (group, &(accent, speakers, [a, b])) in groups.iter().enumerate() {
        for row in 0..30 * speakers {
            let [reference, a, b] = [0, a, b].map(with_errors);
            rows += &format!("{group}-{row},{accent},s{group}-{},{reference},{a},{b}\n", row % speakers);
        }
    }
    Folder::with(&[("rows.csv", &rows)])
}

fn named<'a>(slices: &'a Value, value: &str) -> &'a Value {
    slices.as_array().unwrap().iter().find(|slice| slice["value"] == value).unwrap()
}

fn flowed(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

#[test]
fn a_slice_of_one_or_few_speakers_is_thin_and_never_the_headline() {
    let folder = groups(&[("one", 1, [9, 9]), ("few", 4, [8, 8]), ("igbo", 5, [3, 3]), ("hausa", 6, [1, 1])]);
    let system = folder.system("score rows.csv --by accent --by speaker");
    for (value, speakers, thin) in [("one", 1, true), ("few", 4, true), ("igbo", 5, false)] {
        let slice = named(&system["slices"]["accent"], value);
        assert_eq!((&slice["speakers"], &slice["thin"]), (&json!(speakers), &json!(thin)));
        assert_eq!(slice["interval"].is_null(), speakers == 1);
    }
    assert_eq!(system["slice_gaps"]["accent"]["worst"], "igbo");
    // A slice of the speaker column stands for no one else.
    assert_eq!(system["slice_gaps"]["speaker"]["worst"], "s0-0");
    assert_eq!(system["slice_gaps"]["speaker"]["thin"], false);

    let report = groups(&[("one", 1, [9, 9]), ("igbo", 5, [3, 3])]).printed("score rows.csv --by accent");
    assert!(!report.contains("worst slice is one") && flowed(&report).contains("one (about 4 more)"), "{report}");
}

#[test]
fn commands_know_thin_slices_and_their_values_too() {
    let turn = |n: usize| {
        let (accent, speaker) = [("Hu\u{1ebf}", 0), ("Hue\u{302}\u{301}", 0), ("igbo", n), ("Igbo", n)][n % 4];
        json!({"id": n.to_string(), "intent": "stop", "accent": accent, "speaker": speaker.to_string()}).to_string()
    };
    let turns = Vec::from_iter((0..100).map(turn)).join("\n");
    let folder = Folder::with(&[("labels.jsonl", &turns), ("given.jsonl", &turns)]);
    let summary = folder.json("commands labels.jsonl given.jsonl --by accent");
    let slices = &summary["systems"][0]["slices"]["accent"];
    let lone = named(slices, "Hu\u{1ebf}");
    assert_eq!([&lone["command_turns"], &lone["speakers"], &lone["thin"]], [&json!(50), &json!(1), &json!(true)]);
    assert_eq!(named(slices, "igbo")["thin"], false);
    assert!(summary["warnings"].to_string().contains("letter case"));
}

#[test]
fn values_in_two_unicode_forms_are_one_and_in_two_cases_are_warned_of() {
    let rows = "place,reference,hypothesis\nHu\u{1ebf},a,a\nHue\u{302}\u{301},a,b\nVinh,a,a\n";
    let summary = Folder::with(&[("rows.csv", rows)]).json("score rows.csv --by place");
    assert_eq!(named(&summary["systems"][0]["slices"]["place"], "Hu\u{1ebf}")["utterances"], 2);
    assert_eq!(summary["warnings"], json!([]));
    let summary = Folder::with(&[("rows.csv", &format!("{rows}VINH,a,a\n"))]).json("score rows.csv --by place");
    assert_eq!(summary["systems"][0]["slices"]["place"].as_array().unwrap().len(), 3);
    assert!(summary["warnings"][0].as_str().unwrap().contains(r#""Vinh" and "VINH""#));
}

#[test]
fn the_report_says_where_the_best_system_loses() {
    let folder = groups(&[("igbo", 12, [1, 4]), ("hausa", 6, [3, 1]), ("tiv", 6, [2, 2]), ("one", 1, [9, 0])]);
    let tests = folder.json("score rows.csv --by accent")["comparisons"][0]["slices"]["accent"].take();
    assert_near(&named(&tests, "hausa")["difference"], -0.2, 1e-12);
    assert!(named(&tests, "hausa")["p_value"].as_f64().unwrap() < 0.01);
    assert_eq!((&named(&tests, "tiv")["p_value"], &named(&tests, "one")["p_value"]), (&json!(1.0), &Value::Null));
    let report = flowed(&folder.printed("score rows.csv --by accent"));
    assert!(
        report.contains("is best overall, but loses in hausa (to ") && report.contains("by 20.00 points)."),
        "{report}"
    );
}

#[test]
fn with_the_speakers_needed_an_interval_is_about_a_fifth_of_its_rate() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(5);
    let mut slices = |speakers: u64| {
        let mut rows = "set,speaker,reference,hypothesis\n".to_owned();
        for (set, speaker) in (0..40).flat_map(|set| (0..speakers).map(move |speaker| (set, speaker))) {
            let wrong = random.random_range(0..6);
            rows += &format!("set{set},{set}-{speaker},{},{}\n", with_errors(0), with_errors(wrong));
        }
        Folder::with(&[("rows.csv", &rows)]).system("score rows.csv --by set")["slices"]["set"].take()
    };
    let needed = slices(6)[0]["speakers_needed"].as_u64().unwrap();
    let share = |slice: &Value| {
        let [low, high, rate] =
            [&slice["interval"][0], &slice["interval"][1], &slice["rate"]].map(|it| it.as_f64().unwrap());
        (high - low) / 2.0 / rate
    };
    let mean = slices(needed).as_array().unwrap().iter().map(share).sum::<f64>() / 40.0;
    assert!((0.17..0.23).contains(&mean), "{needed} speakers give {mean}");
}

#[test]
fn kinds_have_intervals_tests_and_confusions_and_terms_have_rows() {
    let rows = (0..40).map(|row| {
        let a = ["take two met forming", "take two", "take two metformin", "take two metformin"][row % 4];
        format!("s{},take two metformin,{a},take {} metformin\n", row % 20, ["ten", "two", "two"][row % 3])
    });
    let rows = format!("speaker,reference,hyp_a,hyp_b\n{}s0,take it,take warfarin,take it\n", String::from_iter(rows));
    let folder = Folder::with(&[("rows.csv", &rows), ("words.csv", "kind,word\ndrug,metformin\ndrug,warfarin\n")]);
    let summary = folder.json("score rows.csv --words words.csv");
    let [a, b] = [0, 1].map(|system| &summary["systems"][system]);
    let [low, high] = [0, 1].map(|end| b["kinds"]["number"]["interval"][end].as_f64().unwrap());
    assert!(0.1 < low && low < 0.35 && 0.35 < high && high < 0.6);
    assert!(a["kinds"]["number"]["interval"][1].as_f64().unwrap() > 0.05, "no errors in 40 is not a rate of 0");
    let tests = &summary["comparisons"][0]["kinds"];
    for (kind, sign) in [("number", 1.0), ("drug", -1.0)] {
        assert!(tests[kind]["difference"].as_f64().unwrap() * sign > 0.0, "{tests}");
        assert!(tests[kind]["p_value"].as_f64().unwrap() < 0.05, "{tests}");
    }
    assert_eq!(b["confusions_by_kind"], json!({"number": [{"reference": "2", "hypothesis": "10", "count": 14}]}));
    let wrong = json!([{"text": null, "count": 10}, {"text": "met forming", "count": 10}]);
    assert_eq!(
        a["by_term"],
        json!([
            {"term": "metformin", "spoken": 40, "correct": 20, "invented": 0, "transcribed_as": wrong},
            {"term": "warfarin", "spoken": 0, "correct": 0, "invented": 1, "transcribed_as": []},
        ])
    );
    assert!(folder.printed("score rows.csv --words words.csv").contains("met forming ×10"));
}

/// Two calls in Rev's format, in each of which speakers 0 and 1 take turns.
fn calls() -> Folder {
    let folder = Folder::with(&[]);
    for side in ["ref", "old", "new"] {
        std::fs::create_dir(folder.path().join(side)).unwrap();
        for call in ["a", "b"] {
            let mut text = "token|speaker|ts|endTs|punctuation\n".to_owned();
            for at in 0..600 {
                let speaker = at / 10 % 2;
                let is_lost = side != "ref" && call == "a" && (400..410).contains(&at);
                let is_wrong = side == "new" && call == "b" && speaker == 1 && at % 5 == 2;
                let word = if is_wrong { "pear".into() } else { format!("zq{}", char::from(b'a' + (at % 23) as u8)) };
                text.extend((!is_lost).then(|| format!("{word}|{speaker}|{at}|{at}.9|\n")));
            }
            folder.write(&format!("{side}/{call}.nlp"), &text);
        }
    }
    folder
}

#[test]
fn a_call_is_sliced_by_the_speaker_of_each_word() {
    let folder = calls();
    let system = folder.system("score ref new --by speaker --by recording --normalize basic");
    let slices = &system["slices"]["speaker"];
    let expected =
        [("a/0", [300, 0, 10, 0]), ("a/1", [300, 0, 0, 0]), ("b/0", [300, 0, 0, 0]), ("b/1", [300, 60, 0, 0])];
    assert_eq!(slices.as_array().unwrap().len(), expected.len());
    for (speaker, expected) in expected {
        assert_eq!(counts(named(slices, speaker)), expected, "{speaker}");
    }
    assert_eq!(named(slices, "b/1")["kinds"]["content"]["errors"], 60);
    assert_eq!(system["slice_gaps"]["speaker"]["worst"], "b/1");
    assert_eq!(named(&system["slices"]["recording"], "a")["speakers"], 2);
}

#[test]
fn named_speakers_are_pooled_over_recordings() {
    let folder = Folder::with(&[
        ("ref.stm", "a 1 ada 0 2 red green\na 1 obi 2 5 blue pink\nb 1 obi 0 2 black\nb 1 ada 2 4 white\n"),
        (
            "hyp.ctm",
            "a 1 0 1 red\na 1 1 1 green\na 1 2 1 well\na 1 3 1 blue\na 1 4 1 pink\nb 1 0 1 slack\nb 1 2 1 white\n",
        ),
    ]);
    folder.write("hyp.txt", "a red green blue well pink\nb slack white\n");
    // Words with times are scored by segment, and a text without them by recording.
    for hypothesis in ["hyp.ctm", "hyp.txt"] {
        let slices = folder.system(&format!("score ref.stm {hypothesis} --by speaker"))["slices"]["speaker"].take();
        assert_eq!([counts(named(&slices, "ada")), counts(named(&slices, "obi"))], [[3, 0, 0, 0], [3, 1, 0, 1]]);
    }
}

#[test]
fn a_finding_points_to_a_time_in_a_long_recording() {
    let folder = calls();
    let finding = folder.system("score ref old --normalize basic")["findings"][0].take();
    assert_eq!(finding["places"], json!([{"id": "a", "step": 400, "position": 400, "seconds": 400.0}]));
    assert!(folder.printed("score ref old --normalize basic").contains("See a at 6:40"));
}

#[test]
fn so_do_dictated_marks_and_the_rows_where_systems_differ_most() {
    let folder = calls();
    let printed = flowed(&folder.printed("score ref ref old --name right --name old --normalize basic"));
    assert!(printed.contains("differ most in a (0 v 10) at 6:40"), "{printed}");

    let with_mark = |line: &str| match line.split('|').nth(2).and_then(|start| start.parse::<u32>().ok()) {
        Some(start @ 300..320) => format!("{line}\ncomma|0|{start}.9|{start}.95|\n"),
        _ => format!("{line}\n"),
    };
    folder.write("old/a.nlp", &String::from_iter(folder.read("ref/a.nlp").lines().map(with_mark)));
    let finding = folder.system("score ref old")["findings"][0].take();
    assert_eq!([&finding["code"], &finding["places"][0]["seconds"]], [&json!("spoken_punctuation"), &json!(300.9)]);
}

#[test]
fn shards_and_saved_runs_give_one_process_its_speakers() {
    let folder = calls();
    let options = "--by speaker --normalize basic";
    let together = folder.json(&format!("score ref old new {options}"));
    for shard in [1, 2] {
        folder.json(&format!("score ref old new {options} --shard {shard}/2 --out part{shard}"));
    }
    assert_eq!(folder.json("merge part1 part2"), together);
    for system in ["old", "new"] {
        folder.json(&format!("score ref {system} {options} --out runs/{system}"));
    }
    assert_eq!(folder.json("compare runs/old runs/new")["comparisons"], together["comparisons"]);
    assert!(named(&together["comparisons"][0]["slices"]["speaker"], "b/1")["p_value"].as_f64().unwrap() < 0.001);
}
