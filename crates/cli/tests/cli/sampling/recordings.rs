//! Long recordings, which are sampled in parts.

use serde_json::{Value, json};

use super::{WORDS, assert_covers, assert_says, number};
use crate::{Folder, assert_near};

/// Ten minutes with a pause after every seventh word, and no word for the minute from 200 s or after 560 s.
fn spoken() -> impl Iterator<Item = (usize, f64)> {
    let times = (0..1120).map(|at| (at, at as f64 * 0.4 + (at / 7) as f64 * 0.7));
    times.filter(|(_, start)| !(200.0..260.0).contains(start))
}

/// A system that is wrong in every so many words, and early or late by `shift` seconds.
fn ctm(every: usize, shift: f64) -> String {
    let word = |at: usize| if at.is_multiple_of(every) { "oak" } else { WORDS[at * at % 5] };
    spoken().map(|(at, start)| format!("call 1 {:.2} 0.35 {}\n", start + shift, word(at))).collect()
}

fn calls() -> Folder {
    let meta = "id,audio_filepath,offset,duration\ncall,call.wav,100,600\n";
    Folder::with(&[("a.ctm", &ctm(10, 0.0)), ("b.ctm", &ctm(4, 0.08)), ("c.ctm", &ctm(20, 0.3)), ("meta.csv", meta)])
}

/// What someone would type who heard each clip.
fn type_references(folder: &Folder) {
    let label = |row: &Value| {
        let start = number(&row["offset"]) - 100.0;
        let heard = spoken().filter(|(_, at)| (start..start + number(&row["duration"])).contains(&(at + 0.175)));
        json!({"id": row["id"], "text": Vec::from_iter(heard.map(|(at, _)| WORDS[at * at % 5])).join(" ")})
    };
    folder.write_rows("refs.jsonl", &Vec::from_iter(folder.rows("s.jsonl").iter().map(label)));
}

#[test]
fn the_clips_cover_every_second_and_every_word_once() {
    let folder = calls();
    let summary = folder.json("sample a.ctm b.ctm --meta meta.csv --budget-minutes 11 -o s.jsonl");
    assert!(summary["cut_recordings"] == 1 && number(&summary["wordless_clips"]) >= 3.0, "{summary}");
    let mut rows = folder.rows("s.jsonl");
    rows.sort_by(|a, b| number(&a["offset"]).total_cmp(&number(&b["offset"])));
    let mut now = 100.0;
    for row in &rows {
        assert_near(&row["offset"], now, 1e-6);
        assert!((5.0..=20.0).contains(&number(&row["duration"])), "{row}");
        now += number(&row["duration"]);
    }
    assert!((now - 700.0).abs() < 1e-6);

    type_references(&folder);
    let errors = spoken().filter(|(at, _)| at.is_multiple_of(4)).count();
    assert_near(
        &folder.json("estimate s.jsonl refs.jsonl")["systems"][1]["rate"],
        errors as f64 / spoken().count() as f64,
        1e-12,
    );
}

#[test]
fn a_later_system_is_judged_on_the_clips_that_were_labelled() {
    let folder = calls();
    folder.json("sample a.ctm b.ctm --meta meta.csv --budget-minutes 2 -o s.jsonl");
    folder.json("sample --extend s.jsonl --budget-minutes 2");
    type_references(&folder);
    let estimated = folder.json("estimate s.jsonl refs.jsonl a.ctm c.ctm");
    assert_covers(&estimated["systems"][1], &json!(0.05));
    assert_near(&estimated["pool"]["minutes"], 10.0, 1e-6);

    assert_says(&folder.refusal("sample a.ctm c.ctm --extend s.jsonl --budget-minutes 1"), "were cut by the times of");
    folder.write("plain.jsonl", "{\"id\": \"call\", \"text\": \"river stone\"}\n");
    assert_says(&folder.refusal("estimate s.jsonl refs.jsonl a.ctm plain.jsonl"), "plain gives no times");
    assert_says(&folder.refusal("sample a.ctm plain.jsonl --budget-minutes 2"), "a system gives no times");
    let uncut = folder.json("sample a.ctm plain.jsonl --budget-minutes 20");
    assert_says(&uncut["warnings"].to_string(), "1 long recording not cut");
}
