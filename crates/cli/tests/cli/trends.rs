//! `--by` on a column of dates.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Value, json};

use crate::Folder;
use crate::slices::with_errors;

/// Six calls a day from 6 January 2025, a Monday, to the end of February. `hyp_b` is worse from 10 February.
fn traffic() -> Folder {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(5);
    let mut rows = "id,date,speaker,reference,hyp_a,hyp_b\n".to_owned();
    let days = (6..=31).map(|day| (1, day)).chain((1..=28).map(|day| (2, day)));
    for (row, (month, day)) in days.rev().flat_map(|day| [day; 6]).enumerate() {
        let more = 2 * usize::from((month, day) >= (2, 10));
        let [a, b] = [0, more].map(|more| with_errors(random.random_range(0..3) + more));
        rows += &format!("{row},2025-{month:02}-{day:02}T09:{:02},s{row},{},{a},{b}\n", row % 60, with_errors(0));
    }
    Folder::with(&[("rows.csv", &rows)])
}

fn values(slices: &Value) -> Vec<&str> {
    slices.as_array().unwrap().iter().map(|slice| slice["value"].as_str().unwrap()).collect()
}

#[test]
fn dates_are_grouped_in_their_order_by_the_period_that_fits_or_is_given() {
    let system = traffic().system("score rows.csv --by date --by date:month --by date:day");
    let slices = &system["slices"];
    assert_eq!(values(&slices["date"]), Vec::from_iter((2..=9).map(|week| format!("2025-W0{week}"))));
    assert_eq!(values(&slices["date:month"]), ["2025-01", "2025-02"]);
    assert_eq!([&slices["date:month"][0]["utterances"], &slices["date:day"][53]["utterances"]], [26 * 6, 6]);
    let period = &slices["date"][4]["period"];
    assert_eq!(
        [&period["length"], &period["start"], &period["index"]],
        [&json!("week"), &json!("2025-02-03"), &json!(4)]
    );
}

#[test]
fn a_real_change_is_named_and_chance_is_not() {
    let folder = traffic();
    let summary = folder.json("score rows.csv --by date");
    let changed = |system: usize| {
        let slices = summary["systems"][system]["slices"]["date"].as_array().unwrap();
        let is_real = |slice: &&Value| slice["period"]["change"]["p_value"].as_f64().is_some_and(|p| p < 0.05);
        slices.iter().find(is_real).map(|slice| slice["value"].as_str().unwrap())
    };
    assert_eq!([changed(0), changed(1)], [None, Some("2025-W07")]);
    let printed = folder.printed("score rows.csv --by date");
    assert!(printed.contains("The WER of hyp_b rose by") && printed.contains("─●─"), "{printed}");
    assert!(printed.contains("hyp_a changed by no more than chance in 7 tested weeks"), "{printed}");
}

#[test]
fn shards_and_saved_runs_give_the_same_periods() {
    let folder = traffic();
    let together = folder.json("score rows.csv --by date:week --out run");
    for shard in [1, 2] {
        folder.json(&format!("score rows.csv --by date:week --shard {shard}/2 --out part{shard}"));
    }
    assert_eq!(folder.json("merge part1 part2"), together);
    assert_eq!(folder.json("compare run run")["comparisons"][0]["slices"]["date:week"].as_array().unwrap().len(), 8);
}

#[test]
fn values_that_are_no_dates_keep_their_rows_and_get_a_warning() {
    let score = |cells: &[&str], by: &str| {
        let rows = String::from_iter(cells.iter().map(|cell| format!("{cell},a,b\n")));
        Folder::with(&[("rows.csv", &format!("day,reference,hypothesis\n{rows}"))])
            .json(&format!("score rows.csv --by {by}"))
    };
    let summary = score(&["2025-03-02", "soon", "", "2025-03-01"], "day");
    assert_eq!(values(&summary["systems"][0]["slices"]["day"]), ["(none)", "soon", "2025-03-01", "2025-03-02"]);
    for (summary, cause) in [
        (summary, "they are no dates"),
        (score(&["igbo", "tiv"], "day:week"), "they are no dates"),
        (score(&["03/04/2025", "04/04/2025"], "day"), "nothing tells their day from their month"),
    ] {
        assert!(summary["warnings"][0].as_str().unwrap().contains(cause), "{}", summary["warnings"]);
    }
}
