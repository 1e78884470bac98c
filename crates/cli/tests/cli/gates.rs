//! `compare --fail-if-worse`, and the tables that a comparison or a score writes.

use std::path::Path;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Value, json};

use crate::slices::{groups, with_errors};
use crate::{Folder, json_in};

/// Saves the columns `hyp_a` and `hyp_b` as the runs `a` and `b`.
fn save(folder: Folder, options: &str) -> Folder {
    for run in ["a", "b"] {
        folder.json(&format!("score rows.csv --hyp-column hyp_{run} --out {run} {options}"));
    }
    folder
}

/// The gate, and what went to standard error. The exit status must agree with the gate.
fn gate(folder: &Folder, arguments: &str) -> (Value, String) {
    let output = folder.run(&format!("compare {arguments} --json"));
    let gate = serde_json::from_slice::<Value>(&output.stdout).unwrap()["gate"].take();
    assert_eq!(output.status.code(), Some(i32::from(gate["passed"] == false)));
    (gate, String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_run_fails_only_if_it_is_worse_by_more_than_the_limit() {
    let folder = save(groups(&[("igbo", 8, [1, 2])]), "");
    for (arguments, passed) in
        [("a b --fail-if-worse 9%", false), ("a b --fail-if-worse 0.1", true), ("b a --fail-if-worse 0", true)]
    {
        assert_eq!(gate(&folder, arguments).0["passed"], passed, "{arguments}");
    }
    assert!(gate(&folder, "a b --fail-if-worse 0.05").1.contains("10.00 points worse than"));
    assert!(folder.refusal("compare a b a --fail-if-worse 1%").contains("two runs"));
    assert!(folder.refusal("compare a b --fail-if-worse 5").contains("percentage"));
}

#[test]
fn a_slice_that_got_worse_is_named_though_the_whole_got_better() {
    // A thin slice is still tested, over its speakers.
    for speakers in [4, 6] {
        let folder = save(groups(&[("igbo", 20, [3, 1]), ("tiv", speakers, [1, 3])]), "--by accent");
        let (gate, said) = gate(&folder, "a b --fail-if-worse 1%");
        let rise = &gate["rises"][0];
        assert_eq!([&gate["passed"], &rise["where"], &rise["value"]], [&json!(false), &json!("slice"), &json!("tiv")]);
        assert!(said.contains("in accent tiv (30.00%, from 10.00%)") && !said.contains("igbo"), "{said}");
    }
}

#[test]
fn one_speaker_does_not_stand_for_a_group_and_does_not_pass_unseen() {
    let people = || groups(&[("igbo", 20, [3, 1]), ("tiv", 1, [1, 3])]);
    let (by_accent, said) = gate(&save(people(), "--by accent"), "a b --fail-if-worse 1%");
    assert_eq!([&by_accent["passed"], &by_accent["rises"][0]["p_value"]], [&json!(true), &Value::Null]);
    assert!(said.contains("in accent tiv (30.00%, from 10.00%), but a slice of one speaker"), "{said}");
    let (by_speaker, said) = gate(&save(people(), "--by speaker"), "a b --fail-if-worse 1%");
    assert!(by_speaker["passed"] == false && said.contains("in speaker s1-0"), "{said}");

    // A set of one speaker is about that speaker alone.
    let alone = groups(&[("igbo", 1, [3, 1]), ("tiv", 1, [1, 3])]);
    alone.write("rows.csv", &alone.read("rows.csv").replace("s1-0", "s0-0"));
    assert_eq!(gate(&save(alone, "--by accent"), "a b --fail-if-worse 1%").0["passed"], false);
}

fn numbers_for_articles() -> Folder {
    let rows = (0..40).map(|row| format!("{row},the two cats,a two cats,the {} cats\n", ["two", "ten"][row % 2]));
    save(Folder::with(&[("rows.csv", &format!("id,reference,hyp_a,hyp_b\n{}", String::from_iter(rows)))]), "")
}

#[test]
fn a_kind_that_got_worse_is_named_even_in_runs_that_saved_no_kinds() {
    let folder = numbers_for_articles();
    for _ in 0..2 {
        let (gate, said) = gate(&folder, "a b --fail-if-worse 1%");
        assert_eq!((gate["rises"].as_array().unwrap().len(), &gate["rises"][0]["difference"]), (1, &json!(0.5)));
        assert!(said.contains("in kind number (50.00%, from 0.00%)"), "{said}");
        for file in ["a/utterances.jsonl", "b/utterances.jsonl"] {
            folder.write(file, &folder.read(file).replace("\"kinds\":", "\"unknown\":"));
        }
    }
}

#[test]
fn runs_of_the_first_release_pass_a_gate_and_make_a_page() {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let folder = Folder::with(&[]);
    let page = folder.path().join("report.html");
    let compared = json_in(&fixtures, &format!("compare run-v1 run-v1 --fail-if-worse 0 --html {}", page.display()));
    assert_eq!(compared["gate"]["passed"], true);
    assert!(folder.read("report.html").contains(r#"["S","gate","date","content"]"#));
}

#[test]
fn missing_rows_never_pass_unseen() {
    let all = String::from_iter((0..50).map(|row| format!("u{row} close the gate\n")));
    let folder =
        Folder::with(&[("ref.txt", &all), ("all.txt", &all), ("some.txt", &all.replace("u7 close the gate\n", ""))]);
    for missing in ["delete", "skip"] {
        for run in ["all", "some"] {
            folder.json(&format!("score ref.txt {run}.txt --missing {missing} --out {run}"));
        }
        let (lost, said) = gate(&folder, "all some --fail-if-worse 50%");
        assert!(lost["passed"] == false && said.contains("some is missing 1 row that all transcribed: u7"), "{said}");
        for runs in ["some all", "some some"] {
            let (gate, said) = gate(&folder, &format!("{runs} --fail-if-worse 0"));
            assert!(gate["passed"] == true && said.contains("is missing 1 row, which the gate leaves out"), "{said}");
        }
    }
}

#[test]
fn systems_are_paired_by_name_and_a_lost_one_fails() {
    let folder = groups(&[("igbo", 8, [1, 2])]);
    folder.json("score rows.csv --out both");
    assert_eq!(gate(&folder, "both both --fail-if-worse 0").0["passed"], true);
    folder.write("other.csv", &folder.read("rows.csv").replacen("hyp_a,hyp_b", "hyp_c,hyp_a", 1));
    folder.json("score other.csv --out other");
    let (gate, said) = gate(&folder, "both other --fail-if-worse 50%");
    assert_eq!((&gate["passed"], gate["absent_systems"].as_array().unwrap().len()), (&json!(false), 1));
    assert!(
        said.contains("is missing from the later run") && said.contains("--fail-if-worse does not check it"),
        "{said}"
    );
}

#[test]
fn equal_runs_seldom_fail_however_many_slices_are_tested() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(11);
    let mut suspects = 0;
    let failed = (0..40).filter(|_| {
        let mut rows = "id,accent,speaker,reference,hyp_a,hyp_b\n".to_owned();
        for row in 0..300 {
            let [a, b] = [(); 2].map(|()| with_errors(random.random_range(0..6)));
            rows += &format!("{row},g{},s{row},{},{a},{b}\n", row % 30, with_errors(0));
        }
        let gate = gate(&save(Folder::with(&[("rows.csv", &rows)]), "--by accent"), "a b --fail-if-worse 0").0;
        let looks_real = |rise: &Value| rise["uncorrected_p_value"].as_f64().is_some_and(|p| p < 0.05);
        suspects += usize::from(gate["rises"].as_array().unwrap().iter().any(looks_real));
        gate["passed"] == false
    });
    let failed = failed.count();
    assert!(failed <= 4 && suspects >= 10, "{failed} failed, and {suspects} would have without the correction");
}

#[test]
fn tables_hold_figures_as_numbers_and_text_as_text() {
    let folder = groups(&[("=1+1", 5, [1, 2]), ("@cmd", 5, [3, 2])]);
    folder.json("score rows.csv --by accent --tables tables");
    let totals = folder.read("tables/totals.csv");
    assert!(totals.starts_with("\u{feff}system,WER,95% interval from,95% interval to,errors,N,S,"), "{totals}");
    assert!(totals.contains("\"hyp_a\",0.2000,0.1270,0.2730,600,3000,600,0,0,"), "{totals}");
    // Every speaker has the same rate here, which leaves Wilson's interval for 600 of 3,000.
    assert!(totals.contains("\"hyp_b\",0.2000,0.1861,0.2147,600,3000,600,0,0,"), "{totals}");
    let slices = folder.read("tables/by-accent.csv");
    assert!(slices.contains("\n\"'=1+1\",5,0.1000,0.2000,") && slices.contains("\n\"'@cmd\","), "{slices}");

    assert!(folder.refusal("score rows.csv --tables tables.csv").contains(".xlsx"));
    folder.write("tables/totals.csv", &folder.read("rows.csv"));
    assert!(folder.refusal("score tables/totals.csv --tables tables").contains("one of the inputs"));
    assert_eq!(folder.read("tables/totals.csv"), folder.read("rows.csv"));

    let folder = numbers_for_articles();
    assert_eq!(folder.run("compare a b --fail-if-worse 0 --tables tables").status.code(), Some(1));
    assert!(folder.read("tables/gate.csv").contains("\"kind number\",0.0000,0.5000,50.00,"));
    assert!(folder.refusal("compare a b --html a/summary.json").contains("one of the inputs"));
}
